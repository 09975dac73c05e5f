"""Choosing elements by conditions, and testing arrays for closeness."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import NdArray
from rulejudge.arithmetic.arrays.module import Numpy, provides


@provides()
def where(np: Numpy, condition: Any, *choices: Any) -> Any:
    if not choices:
        return np.nonzero(condition)
    mask, tables = np.asarray(condition, bool).data, np.common(*choices)
    np.spend(numpy.broadcast(mask, *tables).size)
    return NdArray(np, numpy.where(mask, *tables))


@provides()
def select(np: Numpy, condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Any:
    result = default
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        result = where(np, condition, choice, result)
    return result


@provides()
def piecewise(np: Numpy, x: Any, condlist: Sequence[Any], funclist: Sequence[Any]) -> Any:
    x, masks = np.asarray(x), [np.asarray(condition, bool) for condition in condlist]
    if len(funclist) > len(masks):
        masks.append(~np.any(masks, axis=0))
    result = np.zeros_like(x)
    for mask, piece in zip(masks, funclist, strict=True):
        result[mask] = piece(x[mask]) if callable(piece) else piece
    return result


@provides()
def choose(np: Numpy, a: Any, choices: Any) -> Any:
    places, *options = np.broadcast_arrays(a, *choices)
    return np.take_along_axis(np.stack(options), places[None].astype(int), 0)[0]


@provides()
def compress(np: Numpy, condition: Any, a: Any, axis: Any = None) -> Any:
    return np.take(a, np.flatnonzero(condition), axis)


@provides()
def extract(np: Numpy, condition: Any, arr: Any) -> Any:
    return compress(np, condition, arr)


@provides()
def clip(
    np: Numpy,
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    least, most = (min if a_min is None else a_min), (max if a_max is None else a_max)
    result = np.positive(a) if least is None else np.maximum(a, least)
    result = result if most is None else np.minimum(result, most)
    return result if out is None else out.store(result)


def _places(name: str, np: Numpy, a: Any) -> Any:
    mask = np.asarray(a, bool).data
    np.spend(mask.size)
    found = getattr(numpy, name)(mask)
    return tuple(map(np.wrap, found)) if name == "nonzero" else np.wrap(found)


for _name in ("nonzero", "flatnonzero", "argwhere"):
    provides(f"numpy.{_name}")(partial(_places, _name))


@provides()
def nan_to_num(np: Numpy, x: Any, *, nan: Any = 0, posinf: Any = None, neginf: Any = None) -> Any:
    if np.asarray(x).kind != "f":
        return np.positive(x)
    most = np.finfo(float).max
    values = [nan, most if posinf is None else posinf, -most if neginf is None else neginf]
    return select(np, [np.isnan(x), np.isposinf(x), np.isneginf(x)], values, x)[()]


@provides()
def isclose(np: Numpy, a: Any, b: Any, rtol: Any = None, atol: Any = None, equal_nan: bool = False) -> Any:
    rtol = np.arithmetic.literal("1e-5") if rtol is None else rtol
    atol = np.arithmetic.literal("1e-8") if atol is None else atol
    a, b = np.asarray(a, float), np.asarray(b, float)
    are_finite = np.isfinite(a) & np.isfinite(b)
    x, y = where(np, are_finite, a, 0), where(np, are_finite, b, 0)
    first, second = np.reals.specials(a.data), np.reals.specials(b.data)
    are_alike = numpy.isclose(first, second, equal_nan=equal_nan)
    return where(np, are_finite, abs(x - y) <= atol + rtol * abs(y), are_alike)[()]


@provides()
def allclose(np: Numpy, a: Any, b: Any, *arguments: Any, **options: Any) -> bool:
    return bool(isclose(np, a, b, *arguments, **options).all())


@provides("numpy.testing.assert_allclose")
def assert_allclose(np: Numpy, actual: Any, desired: Any, rtol: Any = None, atol: Any = 0) -> None:
    if not allclose(np, actual, desired, np.arithmetic.literal("1e-7") if rtol is None else rtol, atol, True):
        raise AssertionError("the arrays are not close")


@provides()
def array_equal(np: Numpy, a1: Any, a2: Any) -> bool:
    return bool(np.shape(a1) == np.shape(a2) and np.all(np.equal(a1, a2)))
