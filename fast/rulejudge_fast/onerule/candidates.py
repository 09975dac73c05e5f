"""Ranking all unused features in one pass over the residuals."""

import math

import numpy as np
from numpy.typing import NDArray


class Candidates:
    """The unused features, each with its rows sorted by value, so that a group is a run to add up.

    A feature's squared error is the residuals' sum of squares less its gain, the sum over groups of
    (sum of r)^2 / size. Comparing gains leaves out the common part, and the cancellation with it.
    """

    def __init__(self, columns: NDArray[np.integer], sample_weight: NDArray[np.float64] | None) -> None:
        n, m = columns.shape
        self.value_counts: list[int] = (columns.max(axis=1) + 1).tolist()
        width = max(self.value_counts)
        sizes = np.array([np.bincount(column, minlength=width) for column in columns])
        self._features = list(range(n))
        # The allocator keeps one large block between calls, but gives two smaller ones back to the system.
        block = np.empty(2 * n * m + 1)
        self._rows = block[: n * m].view(np.intp)[: n * m].reshape(n, m)
        # NumPy sorts narrow integers by radix.
        for rows, column in zip(self._rows, columns.astype(np.min_scalar_type(width)), strict=True):
            rows[:] = column.argsort(kind="stable")
        self._starts = sizes.cumsum(axis=1) - sizes + m * np.arange(n)[:, None]
        # Features with fewer values are padded with empty groups, whose sums count for nothing.
        self._shares = (sizes > 0) / np.maximum(sizes, 1)
        self._gathered = block[n * m :]
        self._sample_weight = sample_weight
        if sample_weight is not None:
            totals = np.array([np.bincount(column, sample_weight, width) for column in columns])
            self._shares = (sizes > 0) / np.where(sizes, totals, 1)

    def contenders(self, residuals: NDArray[np.float64], doubt: float) -> list[int]:
        """The features that may be best, lowest first, if the residuals are within `doubt` of the truth."""
        n = len(self._features)
        cells = n * len(residuals)
        if self._sample_weight is not None:
            residuals = residuals * self._sample_weight
        # Any mode but the default skips a buffer.
        residuals.take(self._rows[:n].ravel(), out=self._gathered[:cells], mode="wrap")
        self._gathered[cells] = 0
        sums = np.add.reduceat(self._gathered[: cells + 1], self._starts[:n].ravel()).reshape(n, -1)
        gains = np.vecdot(np.square(sums, out=sums), self._shares[:n])
        # The root of a gain is the length of a projection of the residuals, so it errs no more than they do.
        bar = max(math.sqrt(gains[gains.argmax()]) - 2 * doubt, 0) ** 2
        return sorted(self._features[slot] for slot in (gains >= bar).nonzero()[0].tolist())

    def remove(self, feature: int) -> None:
        """Move the last feature into this one's slot, so that the unused ones stay in one block."""
        slot, last = self._features.index(feature), len(self._features) - 1
        self._rows[slot] = self._rows[last]
        self._shares[slot] = self._shares[last]
        self._starts[slot] = self._starts[last] - (last - slot) * self._rows.shape[1]
        self._features[slot] = self._features[last]
        self._features.pop()
