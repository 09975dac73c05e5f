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


class Binned:
    """The training rows as bins."""

    def __init__(self, columns: NDArray[Any]) -> None:
        ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])
        widths = ranks.max(axis=0) + 1
        self._codes: Indices = ranks + (widths.cumsum() - widths)
        self._counts = np.bincount(self._codes.ravel())
        self._numbers = np.arange(len(self._counts))
        self._places = self._numbers.copy()
        self._terms = np.zeros(len(ranks))
        self._n = len(columns)
        self._step = 0.0

    def root(self, residuals: Floats) -> Histogram:
        """Start a tree."""
        centred = residuals - residuals.mean()
        self._step = math.ldexp(1, math.frexp(self._n * np.abs(centred).sum() or 1e-200)[1] - 52)
        self._terms = np.rint(centred / self._step) * self._step
        sums: NDArray[Any] = np.bincount(self._codes.ravel(), self._terms.repeat(self._n))
        return Histogram(self._numbers, self._counts, sums)

    def sides(self, node: Histogram, left: Indices, right: Indices) -> tuple[Histogram, Histogram]:
        rows, width = min(left, right, key=len), len(node.bins)
        places = self._codes.take(rows, axis=0).ravel()
        if width < len(self._numbers):
            self._places[node.bins] = self._numbers[:width]
            places = self._places.take(places)
        counts = np.bincount(places, minlength=width)
        sums = np.bincount(places, self._terms.take(rows).repeat(self._n), width)
        smaller, larger = (
            _filled(node.bins, counts, sums),
            _filled(node.bins, node.counts - counts, node.sums - sums),
        )
        return (smaller, larger) if rows is left else (larger, smaller)

    def contenders(self, node: Histogram, size: int, drift: float) -> list[tuple[int, int]]:
        """The cuts that may be best, if the residuals are within `drift` of the truth: each as a feature
        and the last bin on the left, lowest first."""
        left = np.arange(1.0, size)
        scales = np.zeros((self._n + 1, size))
        scales[:, 1:] = np.sqrt(size / (left * (size - left)))
        cells, strengths = node.counts.cumsum(), node.sums.cumsum()
        strengths -= cells * (strengths[-1] / cells[-1])
        np.abs(strengths, out=strengths)
        strengths *= scales.take(cells)  # Now the root of each cut's gain.

        # The grid moves each residual by under a step, and the arithmetic above costs a few more.
        doubt = drift + self._step * (math.sqrt(size) + 8)
        near = np.flatnonzero(strengths >= strengths.max() - 2 * doubt)
        cuts = zip(cells.take(near).tolist(), node.bins.take(near).tolist(), strict=True)
        return [(passed // size, last_bin) for passed, last_bin in cuts if passed % size]

    def goes_left(self, rows: Indices, feature: int, last_bin: int) -> NDArray[np.bool_]:
        return self._codes.take(rows * self._n + feature) <= last_bin


def _filled(bins: Indices, counts: Indices, sums: NDArray[Any]) -> Histogram:
    kept = np.flatnonzero(counts > 0)
    return Histogram(bins.take(kept), counts.take(kept), sums.take(kept))
