"""Errors as affine forms, which keep track of what they share and so can cancel, as intervals cannot."""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Groups = NDArray[np.int64]

MAX_COEFFICIENTS = 6_000_000
"""The most coefficients to store. They take 48 MB, and hold 1,750 forms in 3,400 symbols."""


class AffineForms:
    """Some errors, each a sum of multiples of symbols from -1 to 1, and a part of at most its `rest`.

    Every sum runs from first to last, since a matrix product would differ in its last bits between machines.
    """

    def __init__(self, count: int, symbols: int) -> None:
        self._coefficients = np.zeros((count, min(symbols, MAX_COEFFICIENTS // count)))
        self._used = 0
        self.rest = np.zeros(count)

    def combine(self, weights: Doubles, groups: Groups, count: int) -> Doubles:
        """For each group, the coefficients of the weighted sum of its forms, without their rests."""
        sums = np.zeros((count, self._used))
        for form, weight, group in zip(self._coefficients[:, : self._used], weights, groups, strict=True):
            sums[group] += weight * form
        return sums

    def add(self, groups: Groups, sums: Doubles, fresh: Doubles) -> None:
        """Add to each form its group's row of `sums`, and a new symbol of its group's size in `fresh`."""
        table = self._coefficients
        for form, group in zip(table[:, : self._used], groups, strict=True):
            form += sums[group]
        if self._used + len(fresh) > table.shape[1]:
            # Forgetting what is shared only widens the errors.
            self.rest += sizes(table)
            table[:], self._used = 0, 0
        if len(fresh) > table.shape[1]:
            self.rest += fresh[groups]
        else:
            table[np.arange(len(table)), self._used + groups] = fresh[groups]
            self._used += len(fresh)


def sizes(coefficients: Doubles) -> Doubles:
    """The most that each form can be."""
    return np.abs(coefficients).cumsum(axis=1)[:, -1] if coefficients.size else np.zeros(len(coefficients))
