"""Matrix products."""

import math
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.conversion import without_overflow
from rulejudge.arithmetic.arrays.module import ELEMENTS_PER_STEP, MAX_ELEMENTS, Numpy, provides
from rulejudge.arithmetic.arrays.storage import Table, is_real

PRODUCTS_PER_STEP = 16
"""The number of terms of a matrix product that count as one step.

A term is cheaper than an element of a result, above all in the proof.
"""
PRODUCTS_AT_ONCE = 2**17


@provides()
def matmul(np: Numpy, a: Any, b: Any, out: Any = None) -> Any:
    x, y = np.common(a, b)
    if not (x.ndim and y.ndim) or x.shape[-1] != y.shape[-min(y.ndim, 2)]:
        raise ValueError(f"arrays of shapes {x.shape} and {y.shape} have no matrix product")
    left, right = (x[None] if x.ndim == 1 else x), (y[:, None] if y.ndim == 1 else y)
    batch = numpy.broadcast_shapes(left.shape[:-2], right.shape[:-2]) if x.ndim + y.ndim > 3 else ()
    shape = batch + x.shape[-2:-1] + y.shape[1:][-1:]
    size, inner = math.prod(shape), x.shape[-1]
    np.spend(x.size + y.size + size)
    work = size * inner * ELEMENTS_PER_STEP // PRODUCTS_PER_STEP
    for done in range(0, work, MAX_ELEMENTS):
        np.spend(min(work - done, MAX_ELEMENTS))
    if not is_real(x):
        result = np.wrap(without_overflow(numpy.matmul, x, y))
    elif size and inner:
        result = np.wrap(_in_parts(np, left, right, size * inner).reshape(shape))
    else:
        result = np.zeros(shape)[()]
    return result if out is None else out.store(result)


def _in_parts(np: Numpy, left: Table, right: Table, products: int) -> Table:
    """The product, found a few rows at a time, so that its terms need little memory."""
    parts = min(products // PRODUCTS_AT_ONCE + 1, left.shape[-2])
    if parts == 1:
        return np.reals.matmul(left, right)
    return numpy.concatenate(
        [np.reals.matmul(rows, right) for rows in numpy.array_split(left, parts, -2)], -2
    )


@provides()
def vecdot(np: Numpy, x1: Any, x2: Any, *, axis: Any = -1) -> Any:
    return np.sum(np.moveaxis(x1, axis, -1) * np.moveaxis(x2, axis, -1), -1)


@provides()
def dot(np: Numpy, a: Any, b: Any) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if not (a.ndim and b.ndim):
        return a * b
    if b.ndim <= 2:
        return matmul(np, a, b)
    columns = np.moveaxis(b, -2, 0)
    return matmul(np, a, columns.reshape(len(columns), -1)).reshape(a.shape[:-1] + columns.shape[1:])
