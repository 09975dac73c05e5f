"""Running a kernel on each matrix of a stack, in the run's kind of real."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy
from flint import arb

from rulejudge.arithmetic.arrays.linalg.balls import BallKernels
from rulejudge.arithmetic.arrays.linalg.kernels import Breakdown, Kernels, LinAlgError, LongKernels
from rulejudge.arithmetic.arrays.linalg.noise import NoisyKernels
from rulejudge.arithmetic.arrays.module import MAX_ELEMENTS, Numpy
from rulejudge.arithmetic.arrays.storage.noisy import NoisyReals
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.numbers import Number, Wrapped
from rulejudge.arithmetic.signals import Imprecise

WORK_PER_MATRIX = 300
NOT_FINITE = "the matrix holds an infinity or a NaN"


def matrices(np: Numpy, a: Any, is_square: bool = False) -> Any:
    """The argument as a stack of matrices of reals."""
    a = np.asarray(a, float)
    if a.ndim < 2:
        raise LinAlgError(f"{a.ndim}-dimensional array given. Array must be at least two-dimensional")
    if is_square and a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    return a


def kernels(np: Numpy, shows_vectors: bool = False) -> Kernels:
    """The run's kernels. Vectors that the teacher's code gets to see have their signs put to the test."""
    arithmetic = np.arithmetic
    if isinstance(arithmetic, Exact):
        return BallKernels(arithmetic)
    if isinstance(np.reals, NoisyReals):
        return NoisyKernels(np.reals, shows_vectors)
    # Short floats are factorized in float64 and then rounded, as NumPy does with float32.
    return Kernels() if np.reals.is_float else LongKernels(arithmetic.real(1).value.context)


def for_each_matrix(
    np: Numpy, kernel: Callable[..., Any], stacks: Sequence[Any], shapes: Sequence[tuple[int, ...]], work: int
) -> list[Any]:
    """The kernel's results as arrays, given the shape of each for one matrix, and the work for one."""
    outer = stacks[0].shape[:-2]
    total = math.prod(outer) * (work + WORK_PER_MATRIX)
    for done in range(0, total, MAX_ELEMENTS):  # That limit is for memory, which this work does not take.
        np.spend(min(total - done, MAX_ELEMENTS))
    results = [kernel(*each) for each in zip(*(_unpacked(np, stack) for stack in stacks), strict=True)]
    parts = [results] if len(shapes) == 1 else [[each[k] for each in results] for k in range(len(shapes))]
    return [_packed(np, part, outer + shape) for part, shape in zip(parts, shapes, strict=True)]


def _unpacked(np: Numpy, stack: Any) -> Any:
    if np.reals.is_float:
        values = np.reals.floats(stack.data)
        if not numpy.isfinite(values).all():
            raise Breakdown(NOT_FINITE)
    else:
        numbers = np.reals.scalars(stack.data)
        if any(number.is_infinite or number.is_nan for number in numbers):
            raise Breakdown(NOT_FINITE)
        is_exact = isinstance(np.arithmetic, Exact)
        values = numpy.array([arb(each.value) if is_exact else each.value for each in numbers], object)
    return values.reshape(math.prod(stack.shape[:-2]), *stack.shape[-2:]).tolist()


def _packed(np: Numpy, nested: Any, shape: tuple[int, ...]) -> Any:
    if np.reals.is_float:
        return np.wrap(np.reals.from_floats(numpy.array(nested, float).reshape(shape)))
    assert isinstance(np.arithmetic, Wrapped)
    values = numpy.array(nested, object).ravel().tolist()
    if isinstance(np.arithmetic, Exact) and not all(value.is_finite() for value in values):
        raise Imprecise("a matrix is too uncertain")
    return np.wrap(np.reals.pack([Number(np.arithmetic, value) for value in values]).reshape(shape))
