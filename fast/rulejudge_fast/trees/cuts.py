"""Scoring every cut of a node from a histogram, with no sorting.

Each distinct value of each feature has a bin, numbered by feature and then by value. The cut after a bin
sends left the rows up to it. Residuals are put on a grid on which no sum is rounded, so one running sum
serves all the features, and the larger side of a split is its node less the smaller side.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Histogram(NamedTuple):
    """A node's bins that are not empty, with the number of rows and the sum of their residuals in each."""

    bins: Indices
    counts: Indices
    sums: Floats
    weights: Floats | None
    """With sample weights, their sum in each bin; the residuals are then weighted too."""


class Binned:
    """The training rows as bins."""

    def __init__(self, columns: NDArray[Any], weights: Floats | None) -> None:
        ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])
        widths = ranks.max(axis=0) + 1
        self._codes: Indices = ranks + (widths.cumsum() - widths)
        self._counts = np.bincount(self._codes.ravel())
        self._numbers = np.arange(len(self._counts))
        self._places = self._numbers.copy()
        self._terms = np.zeros(len(ranks))
        self._n = len(columns)
        self._step = 0.0
        self._weights: Floats | None = None
        if weights is not None:
            # Weights have a grid of their own, on which none is 0.
            step = self._grid_step(weights)
            self._weights = np.maximum(np.rint(weights / step), 1) * step

    def root(self, residuals: Floats) -> Histogram:
        """Start a tree on these residuals, and return the histogram of its root."""
        centred = residuals - np.average(residuals, weights=self._weights)
        if self._weights is not None:
            centred *= self._weights
        self._step = self._grid_step(centred)
        self._terms = np.rint(centred / self._step) * self._step
        sums: NDArray[Any] = np.bincount(self._codes.ravel(), self._terms.repeat(self._n))
        weights = self._bin_weights(self._codes.ravel(), np.arange(len(residuals)), len(sums))
        return Histogram(self._numbers, self._counts, sums, weights)

    def sides(self, node: Histogram, left: Indices, right: Indices) -> tuple[Histogram, Histogram]:
        rows, width = min(left, right, key=len), len(node.bins)
        places = self._codes.take(rows, axis=0).ravel()
        if width < len(self._numbers):
            self._places[node.bins] = self._numbers[:width]
            places = self._places.take(places)
        counts = np.bincount(places, minlength=width)
        sums = np.bincount(places, self._terms.take(rows).repeat(self._n), width)
        weights = self._bin_weights(places, rows, width)
        other_weights = None if node.weights is None else node.weights - weights
        smaller, larger = (
            _filled(node.bins, counts, sums, weights),
            _filled(node.bins, node.counts - counts, node.sums - sums, other_weights),
        )
        return (smaller, larger) if rows is left else (larger, smaller)

    def contenders(self, node: Histogram, size: int, drift: float) -> list[tuple[int, int]]:
        """Return the cuts that may be best, if the residuals are within `drift` of the truth.

        Each is a feature and the last bin on the left, lowest first.
        """
        cells, strengths = node.counts.cumsum(), node.sums.cumsum()
        if node.weights is None:
            left = np.arange(1.0, size)
            by_count = np.zeros((self._n + 1, size))
            by_count[:, 1:] = np.sqrt(size / (left * (size - left)))
            passed, scales = cells, by_count.take(cells)
        else:
            passed = node.weights.cumsum()
            whole = passed[-1] / self._n
            left = passed - cells // size * whole
            scales = np.sqrt(whole / np.where(left > 0, left * (whole - left), np.inf))
        strengths -= passed * (strengths[-1] / passed[-1])
        np.abs(strengths, out=strengths)
        strengths *= scales  # Now the root of each cut's gain.

        # The grid moves each residual by under a step, and the arithmetic above costs a few more.
        if node.weights is None:
            bar = strengths.max() - 2 * (drift + self._step * (math.sqrt(size) + 8))
        else:
            # A light side magnifies that, so each cut has a doubt of its own.
            doubts = drift + self._step * (size + 8) * scales
            bar = (strengths - doubts).max() - doubts
        near = np.flatnonzero(strengths >= bar)
        cuts = zip(cells.take(near).tolist(), node.bins.take(near).tolist(), strict=True)
        return [(count // size, last_bin) for count, last_bin in cuts if count % size]

    def goes_left(self, rows: Indices, feature: int, last_bin: int) -> NDArray[np.bool_]:
        return self._codes.take(rows * self._n + feature) <= last_bin

    def _grid_step(self, terms: Floats) -> float:
        return math.ldexp(1, math.frexp(self._n * np.abs(terms).sum() or 1e-200)[1] - 52)

    def _bin_weights(self, places: Indices, rows: Indices, width: int) -> Any:
        if self._weights is None:
            return None
        return np.bincount(places, self._weights.take(rows).repeat(self._n), width)


def _filled(bins: Indices, counts: Indices, sums: NDArray[Any], weights: Floats | None) -> Histogram:
    kept = np.flatnonzero(counts > 0)
    return Histogram(
        bins.take(kept), counts.take(kept), sums.take(kept), None if weights is None else weights.take(kept)
    )
