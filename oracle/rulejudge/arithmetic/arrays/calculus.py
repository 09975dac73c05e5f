"""Differences, integrals and interpolation of sampled functions."""

from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Undetermined


@provides()
def diff(np: Numpy, a: Any, n: Any = 1, axis: Any = -1, prepend: Any = None, append: Any = None) -> Any:
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    a = np.moveaxis(np.asarray(a), axis, 0)
    if n and (prepend is not None or append is not None):
        parts = [part for part in (prepend, np.moveaxis(a, 0, axis), append) if part is not None]
        a = np.concatenate(
            [
                np.moveaxis(part, axis, 0) if np.ndim(part) else np.broadcast_to(part, (1, *a.shape[1:]))
                for part in parts
            ]
        )
    for _ in range(n):
        a = a[1:] != a[:-1] if a.kind == "b" else a[1:] - a[:-1]
    return np.moveaxis(a, 0, axis)


@provides()
def gradient(np: Numpy, f: Any, *spacings: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f = np.asarray(f, float)
    axes = range(f.ndim) if axis is None else normalize_axis_tuple(axis, f.ndim)
    if not spacings or (len(spacings) == 1 and not np.ndim(spacings[0])):
        spacings = (spacings or (1,)) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError("invalid number of arguments")
    derivatives = tuple(
        np.moveaxis(_derivative(np, np.moveaxis(f, each, -1), spacing, edge_order), -1, each)
        for each, spacing in zip(axes, spacings, strict=True)
    )
    return derivatives[0] if len(axes) == 1 else derivatives


def _derivative(np: Numpy, f: Any, spacing: Any, edge_order: int) -> Any:
    """The slope, along the last axis, of the parabola through each point and its neighbours."""
    if edge_order not in (1, 2) or f.shape[-1] <= edge_order:
        raise ValueError("a gradient needs an edge_order of 1 or 2, and more points than that")
    steps = diff(np, spacing) if np.ndim(spacing) else np.full(f.shape[-1] - 1, spacing)
    if len(steps) != f.shape[-1] - 1:
        raise ValueError("when 1d, distances must match the length of the corresponding dimension")
    slopes = diff(np, f) / steps
    bends = diff(np, slopes) / (steps[:-1] + steps[1:])
    first, last = slopes[..., :1], slopes[..., -1:]
    if edge_order == 2:
        first, last = first - steps[0] * bends[..., :1], last + steps[-1] * bends[..., -1:]
    return np.concatenate([first, slopes[..., :-1] + steps[:-1] * bends, last], axis=-1)


@provides("numpy.trapezoid", "numpy.trapz")
def trapezoid(np: Numpy, y: Any, x: Any = None, dx: Any = 1, axis: Any = -1) -> Any:
    y = np.moveaxis(np.asarray(y, float), axis, -1)
    if x is not None:
        dx = diff(np, np.moveaxis(x, axis, -1) if np.ndim(x) > 1 else x)
    return np.sum(dx * (y[..., 1:] + y[..., :-1]) / 2, axis=-1)


@provides()
def interp(np: Numpy, x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    x, xp, fp = (np.asarray(each, float) for each in (x, xp, fp))
    if xp.ndim != 1 or xp.shape != fp.shape or not len(xp):
        raise ValueError("fp and xp must be lists of the same length, and not empty")
    if not np.all(xp[1:] > xp[:-1]):
        raise Undetermined("the points of interp do not increase")
    if len(xp) == 1:
        values = np.full(x.shape, fp[0])
    else:
        k = interval_of(np, xp, x)
        fraction = (np.clip(x, xp[0], xp[-1]) - xp[k]) / (xp[k + 1] - xp[k])
        values = fp[k] + fraction * (fp[k + 1] - fp[k])
    if left is not None:
        values = np.where(x < xp[0], left, values)
    if right is not None:
        values = np.where(x > xp[-1], right, values)
    return values[()]


def interval_of(np: Numpy, knots: Any, x: Any) -> Any:
    """The index of each x's interval, for a function that is continuous at the knots.

    Either side of a knot gives the same value there, so floats make no close call of it.
    """
    inner, x = np.asarray(knots, float)[1:-1], np.asarray(x, float)
    if not np.reals.is_float:
        return np.searchsorted(inner, x, side="right")
    np.spend(x.size)
    places = numpy.searchsorted(np.reals.floats(inner.data), np.reals.floats(x.data), side="right")
    return np.wrap(numpy.asarray(places))
