"""The norms and the products of `numpy.linalg`."""

import math
import operator
from functools import reduce
from typing import Any

from numpy.lib.array_utils import normalize_axis_tuple

from rulejudge.arithmetic.arrays.linalg.factorizations import inv, svdvals
from rulejudge.arithmetic.arrays.linalg.kernels import LinAlgError
from rulejudge.arithmetic.arrays.linalg.stacks import matrices
from rulejudge.arithmetic.arrays.module import Numpy, provides


@provides("numpy.linalg.norm")
def norm(np: Numpy, x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = np.asarray(x, float)
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    order = _order(np, ord)
    if len(axes) not in (1, 2) and (order is not None or axis is not None):
        raise ValueError("Improper number of dimensions to norm.")
    if order is None or (len(axes), order) in ((1, 2), (2, "fro")):
        return np.sqrt(np.sum(x * x, axis=axes, keepdims=keepdims))
    x = np.moveaxis(x, axes, range(-len(axes), 0))
    size = _vector_norm(np, x, order, ord) if len(axes) == 1 else _matrix_norm(np, x, order)
    return np.expand_dims(size, axes) if keepdims else size


def _order(np: Numpy, given: Any) -> float | str | None:
    if given is None or isinstance(given, str):
        return given
    return float(np.reals.floats(np.asarray(given, float).data))


def _vector_norm(np: Numpy, x: Any, order: float | str, power: Any) -> Any:
    if isinstance(order, str):
        raise ValueError(f"Invalid norm order {order!r} for vectors")
    if math.isinf(order):
        return (np.max if order > 0 else np.min)(abs(x), axis=-1)
    if order == 0:
        return np.sum(x != 0, axis=-1).astype(float)
    if order == 1:
        return np.sum(abs(x), axis=-1)
    return np.sum(abs(x) ** power, axis=-1) ** (1 / np.asarray(power, float))


def _matrix_norm(np: Numpy, x: Any, order: float | str) -> Any:
    if order == "nuc":
        return np.sum(svdvals(np, x), axis=-1)
    if isinstance(order, str) or abs(order) not in (1, 2, math.inf):
        raise ValueError("Invalid norm order for matrices.")
    sizes = svdvals(np, x) if abs(order) == 2 else np.sum(abs(x), axis=-2 if abs(order) == 1 else -1)
    return (np.max if order > 0 else np.min)(sizes, axis=-1)


@provides("numpy.linalg.cond")
def cond(np: Numpy, x: Any, p: Any = None) -> Any:
    order = _order(np, p)
    if order not in (None, 2, -2):
        return norm(np, x, p, (-2, -1)) * norm(np, inv(np, x), p, (-2, -1))
    values = svdvals(np, x)
    largest, least = values[..., 0], values[..., -1]
    ratio = least / largest if order == -2 else largest / least
    return np.where(np.isnan(ratio), np.inf, ratio)[()]


@provides("numpy.linalg.matrix_power")
def matrix_power(np: Numpy, a: Any, n: Any) -> Any:
    a, n = np.asarray(a), operator.index(n)
    size = matrices(np, a, is_square=True).shape[-1]
    if n == 0:
        return np.broadcast_to(np.eye(size, dtype=a.dtype), a.shape).copy()
    base = power = a if n > 0 else inv(np, a)
    for bit in f"{abs(n):b}"[1:]:
        power = power @ power
        if bit == "1":
            power = power @ base
    return power


@provides("numpy.linalg.multi_dot")
def multi_dot(np: Numpy, arrays: Any) -> Any:
    if len(arrays) < 2:
        raise ValueError("Expecting at least two arrays.")
    if len(arrays) > 2 and any(np.ndim(each) != 2 for each in arrays[1:-1]):
        raise LinAlgError("all but the first and the last array must be two-dimensional")
    return reduce(np.dot, arrays)
