"""The functions of `numpy.linalg` that cut off small singular values.

A cut-off is an ordinary comparison of the run, so a singular value near it is a close call.
"""

from fractions import Fraction
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.linalg.factorizations import decomposed
from rulejudge.arithmetic.arrays.linalg.kernels import LinAlgError
from rulejudge.arithmetic.arrays.linalg.stacks import matrices
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.arrays.storage.noisy import NoisyReals
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.signals import Undetermined

EPSILON = Fraction(1, 2**52)
PINV_CUTOFF = Fraction(1, 10**15)
USUAL_CUTOFF = Fraction(1, 10**8)
"""A student's own test for 0 may be as coarse as this."""


@provides("numpy.linalg.matrix_rank")
def matrix_rank(np: Numpy, A: Any, tol: Any = None, *, rtol: Any = None) -> Any:
    if np.ndim(A) < 2:
        return int(np.any(np.asarray(A) != 0))
    values = decomposed(np, A).S
    if tol is not None:
        return np.sum(values > np.asarray(tol)[..., None], axis=-1)
    if rtol is None:
        # A matrix that is given, and not computed, keeps its zeros within NumPy's cut-off.
        is_given = isinstance(np.reals, NoisyReals) and np.reals.known(matrices(np, A).data) is not None
        rtol = USUAL_CUTOFF if is_given else EPSILON * max(np.shape(A)[-2:])
    return np.sum(_is_kept(np, values, rtol), axis=-1)


@provides("numpy.linalg.pinv")
def pinv(np: Numpy, a: Any, rcond: Any = None, *, rtol: Any = None) -> Any:
    a, given = matrices(np, a), rtol if rcond is None else rcond
    inverse, rank, _ = _pseudoinverse(np, a, PINV_CUTOFF if given is None else given)
    if given is None:
        _need_rank(np, rank, min(a.shape[-2:]))
    return inverse


@provides("numpy.linalg.lstsq")
def lstsq(np: Numpy, a: Any, b: Any, rcond: Any = None) -> tuple[Any, Any, Any, Any]:
    a, b = np.asarray(a, float), np.asarray(b, float)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise LinAlgError("Incompatible dimensions")
    is_default = rcond is None or np.reals.floats(np.asarray(rcond, float).data) < 0
    inverse, rank, values = _pseudoinverse(np, a, EPSILON * max(a.shape) if is_default else rcond)
    if is_default:
        _need_rank(np, rank, a.shape[1])
    x = inverse @ b
    if not rank == a.shape[1] < len(a):
        return x, np.zeros(0), rank, values
    misses = b - a @ x
    return x, np.atleast_1d(np.sum(misses * misses, axis=0)), rank, values


def _need_rank(np: Numpy, rank: Any, full: int) -> None:
    """Refuse to prove a solution that the normal equations cannot give."""
    if isinstance(np.arithmetic, Exact) and np.any(rank < full):
        raise Undetermined("the least-squares solution is not unique, and no `rcond=` asks for the shortest")


def _pseudoinverse(np: Numpy, a: Any, cutoff: Any) -> tuple[Any, Any, Any]:
    """The pseudoinverse, the rank and the singular values."""
    if a.shape[-2] < a.shape[-1]:
        inverse, rank, values = _pseudoinverse(np, a.mT, cutoff)
        return inverse.mT, rank, values
    left, values, right = decomposed(np, a)
    is_kept = _is_kept(np, values, cutoff)
    inverse = right.mT / np.where(is_kept, values, np.inf)[..., None, :] @ left.mT
    if isinstance(np.reals, NoisyReals) and np.reals.arithmetic.expands:
        # A solution by the normal equations errs by this, which has the square of the condition number.
        inverse = inverse + inverse @ inverse.mT @ np.wrap(_error_of_gram(np.reals, a)) @ inverse
    return inverse, np.sum(is_kept, axis=-1), values


def _is_kept(np: Numpy, values: Any, cutoff: Any) -> Any:
    return values > np.asarray(cutoff, float)[..., None] * values[..., :1]


def _error_of_gram(reals: NoisyReals, a: Any) -> Any:
    """The rounding error of A'A, which is relative to the lengths of the two columns."""
    lengths = numpy.sqrt(reals.floats((a * a).sum(axis=-2).data))
    reaches = lengths[..., None] * lengths[..., None, :]
    return reals.from_floats(reaches * reals.noise(reaches.shape))
