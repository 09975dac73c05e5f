"""Counting values by bin."""

import operator
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Misuse


@provides()
def bincount(np: Numpy, x: Any, weights: Any = None, minlength: Any = 0) -> Any:
    x = np.asarray(x)
    if x.kind == "f" and x.size:
        raise TypeError("bincount counts integers, not reals")
    x = x.astype(int)
    np.spend(x.size + max(int(x.data.max(initial=0)), operator.index(minlength)))
    counts = np.wrap(numpy.bincount(x.data, minlength=operator.index(minlength)))
    if weights is None:
        return counts
    if np.shape(weights) != x.shape:
        raise ValueError("The weights and list don't have the same length.")
    totals = np.zeros(len(counts))
    np.add.at(totals, x, weights)
    return totals


@provides()
def digitize(np: Numpy, x: Any, bins: Any, right: bool = False) -> Any:
    bins, side = np.asarray(bins), "left" if right else "right"
    if _is_ascending(np, bins):
        return np.searchsorted(bins, x, side=side)
    if _is_ascending(np, bins[::-1]):
        return len(bins) - np.searchsorted(bins[::-1], x, side=side)
    raise ValueError("bins must be monotonically increasing or decreasing")


@provides()
def histogram(
    np: Numpy, a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    if isinstance(bins, str):
        raise Misuse(f"bins={bins!r} is not covered; give the number of bins, or their edges")
    values = np.ravel(a)
    if np.ndim(bins):
        edges = np.asarray(bins)
        range = edges[0], edges[-1]
        if not _is_ascending(np, edges):
            raise ValueError("`bins` must increase monotonically, when an array")
    else:
        least, most = _bounds(np, values, range)
        edges = np.linspace(least, most, bins + 1)
        range = None if range is None else (least, most)
    if len(edges) < 2:
        raise ValueError("`bins` must be positive")
    # The values' own bounds are not compared with them, as that would be a tie on every input.
    inside = slice(None) if range is None else (values >= range[0]) & (values <= range[1])
    places = np.searchsorted(edges[1:-1], values[inside], side="right")
    amounts = np.ones(len(values), int) if weights is None else np.ravel(weights)
    counts = np.zeros(len(edges) - 1, amounts.dtype)
    np.add.at(counts, places, amounts[inside])
    return counts / np.diff(edges) / np.sum(counts) if density else counts, edges


def _bounds(np: Numpy, values: Any, given: Any) -> tuple[Any, Any]:
    if given is None:
        given = (np.min(values), np.max(values)) if len(values) else (0, 1)
    least, most = given
    if least == most:
        half = np.arithmetic.literal("0.5")
        return least - half, most + half
    if least > most:
        raise ValueError("max must be larger than min in range parameter.")
    return least, most


def _is_ascending(np: Numpy, edges: Any) -> bool:
    estimates = np.reals.floats(np.asarray(edges, float).data)
    return bool((estimates[:-1] <= estimates[1:]).all())
