"""Scoring every cut of a node in a few passes over one table."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Sorted(NamedTuple):
    """A node's rows in the order of each feature, one feature a line. They are sorted only at the root."""

    rows: NDArray[np.intp]
    ranks: NDArray[np.unsignedinteger[Any]]
    """Of their values among the feature's distinct ones."""

    @classmethod
    def root(cls, columns: NDArray[Any]) -> "Sorted":
        rows = np.argsort(columns, axis=1)
        values = np.take_along_axis(columns, rows, axis=1)
        ranks = np.zeros(rows.shape, dtype=np.min_scalar_type(rows.shape[1]))
        ranks[:, 1:] = (values[:, 1:] != values[:, :-1]).cumsum(axis=1)
        return cls(rows, ranks)

    def strengths(self, centred: Floats) -> Floats:
        """For the cut after each place, the root of the fall in squared error; -inf between equal values.

        `centred` holds, by row, the residuals less the node's mean.
        """
        size = self.rows.shape[1]
        left = np.arange(1.0, size)
        sums = centred.take(self.rows[:, :-1])
        np.cumsum(sums, axis=1, out=sums)
        np.abs(sums, out=sums)
        sums *= np.sqrt(size / (left * (size - left)))
        np.putmask(sums, self.ranks[:, 1:] == self.ranks[:, :-1], -np.inf)
        return sums

    def parted(self, goes_left: NDArray[np.bool_]) -> tuple["Sorted", "Sorted"]:
        """The two sides, still in order, given each row's side."""
        mask = goes_left.take(self.rows).ravel()
        return self._only(mask.nonzero()[0]), self._only((~mask).nonzero()[0])

    def _only(self, cells: NDArray[np.intp]) -> "Sorted":
        cells = cells.reshape(len(self.rows), -1)
        return Sorted(self.rows.take(cells), self.ranks.take(cells))
