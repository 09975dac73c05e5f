"""Products of arrays other than `dot` and `matmul`."""

import math
import string
from collections import Counter
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from rulejudge.arithmetic.arrays.convolution import positions
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Misuse


@provides("numpy.outer", "numpy.linalg.outer")
def outer(np: Numpy, a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


@provides()
def inner(np: Numpy, a: Any, b: Any) -> Any:
    return tensordot(np, a, b, (-1, -1)) if np.ndim(a) and np.ndim(b) else np.multiply(a, b)


@provides()
def vdot(np: Numpy, a: Any, b: Any) -> Any:
    return np.ravel(a) @ np.ravel(b)


@provides()
def trace(np: Numpy, a: Any, offset: Any = 0, axis1: Any = 0, axis2: Any = 1) -> Any:
    return np.sum(np.diagonal(a, offset, axis1, axis2), axis=-1)


@provides()
def tensordot(np: Numpy, a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    of_a, of_b = axes if isinstance(axes, tuple | list) else (range(-axes, 0), range(axes))
    of_a, of_b = normalize_axis_tuple(of_a, a.ndim), normalize_axis_tuple(of_b, b.ndim)
    shared = [a.shape[each] for each in of_a]
    if shared != [b.shape[each] for each in of_b]:
        raise ValueError("shape-mismatch for sum")
    a, b = np.moveaxis(a, of_a, range(-len(shared), 0)), np.moveaxis(b, of_b, range(len(shared)))
    rows, columns, count = a.shape[: a.ndim - len(shared)], b.shape[len(shared) :], math.prod(shared)
    product = a.reshape((math.prod(rows), count)) @ b.reshape((count, math.prod(columns)))
    return product.reshape(rows + columns)[()]


@provides()
def kron(np: Numpy, a: Any, b: Any) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    rank = max(a.ndim, b.ndim)
    of_a, of_b = ((1,) * (rank - each.ndim) + each.shape for each in (a, b))
    a = a.reshape([part for size in of_a for part in (size, 1)])
    b = b.reshape([part for size in of_b for part in (1, size)])
    return np.reshape(a * b, [m * n for m, n in zip(of_a, of_b, strict=True)])


@provides("numpy.cross", "numpy.linalg.cross")
def cross(np: Numpy, a: Any, b: Any, *, axis: Any = -1) -> Any:
    a, b = np.moveaxis(a, axis, -1), np.moveaxis(b, axis, -1)
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise Misuse("NumPy is dropping `cross` for vectors not of length 3; write a[0] * b[1] - a[1] * b[0]")
    ahead, behind = [1, 2, 0], [2, 0, 1]
    return np.moveaxis(a[..., ahead] * b[..., behind] - a[..., behind] * b[..., ahead], -1, axis)


@provides()
def einsum(np: Numpy, subscripts: Any, *operands: Any, optimize: Any = False) -> Any:
    """The sum of products that the subscripts describe.

    The operands are multiplied from the left, and an index is summed once no later one has it.
    """
    if not isinstance(subscripts, str):
        raise Misuse("einsum with lists of axes is not covered; give the subscripts as a string")
    arrays = [np.asarray(operand) for operand in operands]
    np.spend(sum(array.size for array in arrays))
    terms, output = _explicit_subscripts(subscripts, [array.ndim for array in arrays])
    letters = output + "".join(sorted(set("".join(terms)) - set(output)))
    product: Any = None
    for k, (array, term) in enumerate(zip(arrays, terms, strict=True)):
        factor = _aligned(np, array, term, letters)
        product = factor if product is None else product * factor
        needed = output + "".join(terms[k + 1 :])
        if done := tuple(letters.index(letter) for letter in sorted(set(term) - set(needed))):
            product = np.sum(product, axis=done, keepdims=True)
    if all(array.kind == "b" for array in arrays):
        product = product.astype(bool)
    return product.reshape(product.shape[: len(output)])[()]


def _explicit_subscripts(subscripts: str, ranks: list[int]) -> tuple[list[str], str]:
    """The letters of each operand and of the output, with unused ones in place of `...`."""
    numpy.einsum(subscripts, *(numpy.zeros((1,) * rank) for rank in ranks))  # It raises NumPy's own errors.
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    if not arrow:
        counts = Counter(filter(str.isalpha, inputs))
        output = "..." + "".join(sorted(letter for letter, count in counts.items() if count == 1))
    spare = "".join(letter for letter in string.ascii_letters if letter not in subscripts)
    terms = inputs.split(",")
    hidden = [rank - len(term.replace("...", "")) for term, rank in zip(terms, ranks, strict=True)]
    terms = [term.replace("...", spare[:count][::-1]) for term, count in zip(terms, hidden, strict=True)]
    return terms, output.replace("...", spare[: max(hidden)][::-1])


def _aligned(np: Numpy, array: Any, term: str, letters: str) -> Any:
    """The operand with an axis for each of the letters. One that it repeats is a diagonal."""
    own = "".join(letter for letter in letters if letter in term)
    places = numpy.einsum(f"{term}->{own}", positions(array))
    shape = [places.shape[own.index(letter)] if letter in own else 1 for letter in letters]
    return np.ravel(array)[np.wrap(numpy.asarray(places).reshape(shape))]
