"""Moments and quantiles."""

import math
from typing import Any

from numpy.lib.array_utils import normalize_axis_tuple

from rulejudge.arithmetic.arrays.calculus import interval_of
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Misuse, Undetermined

QUANTILE_METHODS = ("linear", "lower", "higher", "midpoint", "nearest")


@provides()
def var(np: Numpy, a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    a = np.asarray(a, float)
    deviations = a - np.mean(a, axis=axis, keepdims=True)
    count = math.prod(a.shape[each] for each in _axes(a, axis))
    return np.sum(deviations * deviations, axis=axis, keepdims=keepdims) / max(count - ddof, 0)


@provides()
def std(np: Numpy, a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    return np.sqrt(var(np, a, axis, ddof=ddof, keepdims=keepdims))


@provides()
def average(
    np: Numpy,
    a: Any,
    axis: Any = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    a = np.asarray(a, float)
    weights = np.ones(a.shape) if weights is None else np.asarray(weights, float)
    if weights.shape != a.shape:
        axes = _axes(a, axis)
        if axis is None or weights.shape != tuple(a.shape[each] for each in axes):
            raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
        weights = weights.reshape(weights.shape + (1,) * (a.ndim - len(axes)))
        weights = np.broadcast_to(np.moveaxis(weights, tuple(range(len(axes))), axes), a.shape)
    total = np.sum(weights, axis=axis, keepdims=keepdims)
    if np.any(total == 0):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    mean = np.sum(a * weights, axis=axis, keepdims=keepdims) / total
    return (mean, total) if returned else mean


@provides()
def cov(np: Numpy, m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    tables = [np.asarray(table, float) for table in (m, y) if table is not None]
    if any(table.ndim > 2 for table in tables):
        raise ValueError("m has more than 2 dimensions")
    if not rowvar and any(table.ndim == 2 and len(table) == 1 for table in tables):
        raise Undetermined("versions of NumPy differ on the covariance of one row")
    rows = np.vstack([table if rowvar else table.T for table in tables])
    if ddof is None:
        ddof = 0 if bias else 1
    deviations = rows - np.mean(rows, axis=1, keepdims=True)
    return np.squeeze(deviations @ deviations.T / max(rows.shape[1] - ddof, 0))


@provides()
def corrcoef(np: Numpy, x: Any, y: Any = None, rowvar: bool = True) -> Any:
    covariance = cov(np, x, y, rowvar)
    if not covariance.ndim:
        return covariance / covariance
    deviations = np.sqrt(np.diag(covariance))
    return np.clip(covariance / deviations[:, None] / deviations, -1, 1)


@provides()
def median(np: Numpy, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    ordered = _ordered(np, a, axis, keepdims)
    middle, is_odd = divmod(len(ordered), 2)
    # The middle value itself, and not a mean of it, still compares exactly with the others.
    return ordered[middle] if is_odd else (ordered[middle - 1] + ordered[middle]) / 2


@provides()
def quantile(
    np: Numpy, a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    if method not in QUANTILE_METHODS:
        raise Misuse(f"the method {method!r} is not covered; use one of {', '.join(QUANTILE_METHODS)}")
    ordered, q = _ordered(np, a, axis, keepdims), np.asarray(q, float)
    if not all(0 <= round(each, 12) <= 1 for each in np.reals.floats(q.data).ravel().tolist()):
        raise ValueError("Quantiles must be in the range [0, 1]")
    last = len(ordered) - 1
    position = q * last

    def value_at(whole: Any) -> Any:
        return ordered[np.clip(whole.astype(int), 0, last)]

    if method == "midpoint":
        return (value_at(np.floor(position)) + value_at(np.ceil(position))) / 2
    if method != "linear":
        return value_at({"lower": np.floor, "higher": np.ceil, "nearest": np.round}[method](position))
    below = interval_of(np, np.arange(last + 1), position)
    weight = np.reshape(position - below, q.shape + (1,) * (ordered.ndim - 1))
    return value_at(below) + weight * (value_at(below + 1) - value_at(below))


@provides()
def percentile(
    np: Numpy, a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return quantile(np, a, np.asarray(q) / 100, axis, method=method, keepdims=keepdims)


def _ordered(np: Numpy, a: Any, axis: Any, keepdims: bool) -> Any:
    """The values that each result is taken from, sorted along a new first axis. A NaN spoils them all."""
    a = np.asarray(a, float)
    axes = _axes(a, axis)
    rest = [1 if k in axes else size for k, size in enumerate(a.shape) if keepdims or k not in axes]
    if not a.size:
        return np.full((1, *rest), np.nan)
    values = np.moveaxis(a, axes, tuple(range(len(axes)))).reshape((-1, *rest))
    is_spoiled = np.any(np.isnan(values), axis=0)
    return np.where(is_spoiled, np.nan, np.sort(np.where(is_spoiled, 0, values), axis=0))


def _axes(a: Any, axis: Any) -> tuple[int, ...]:
    return tuple(range(a.ndim)) if axis is None else normalize_axis_tuple(axis, a.ndim)


@provides()
def nansum(np: Numpy, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.sum(np.where(np.isnan(a), 0, a), axis=axis, keepdims=keepdims)


@provides()
def nanmean(np: Numpy, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return nansum(np, a, axis, keepdims=keepdims) / np.sum(~np.isnan(a), axis=axis, keepdims=keepdims)


@provides()
def nanvar(np: Numpy, a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    deviations = np.asarray(a) - nanmean(np, a, axis, keepdims=True)
    freedom = np.sum(~np.isnan(a), axis=axis, keepdims=keepdims) - ddof
    return nansum(np, deviations * deviations, axis, keepdims=keepdims) / np.where(
        freedom > 0, freedom, np.nan
    )


@provides()
def nanstd(np: Numpy, a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    return np.sqrt(nanvar(np, a, axis, ddof=ddof, keepdims=keepdims))


@provides()
def nanmedian(np: Numpy, a: Any, axis: Any = None) -> Any:
    def of_numbers(values: Any) -> Any:
        return median(np, values[~np.isnan(values)])

    return of_numbers(np.ravel(a)) if axis is None else np.apply_along_axis(of_numbers, axis, a)


@provides()
def nanmax(np: Numpy, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _of_numbers(np, np.max, -np.inf, a, axis, keepdims)


@provides()
def nanmin(np: Numpy, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _of_numbers(np, np.min, np.inf, a, axis, keepdims)


def _of_numbers(np: Numpy, extreme: Any, neutral: Any, a: Any, axis: Any, keepdims: bool) -> Any:
    is_nan = np.isnan(a)
    if not np.any(is_nan):
        return extreme(a, axis=axis, keepdims=keepdims)
    found = extreme(np.where(is_nan, neutral, a), axis=axis, keepdims=keepdims)
    return np.where(np.all(is_nan, axis=axis, keepdims=keepdims), np.nan, found)[()]
