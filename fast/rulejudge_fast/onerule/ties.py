"""Telling an exact tie from a gap too small for float64.

Apart from exp, the algorithm is rational. So it can be replayed modulo a large prime, with exp replaced by
an arbitrary function that keeps exp(-x) = 1 / exp(x). Gains that agree there are the same expression, but
for a coincidence of 127 bits. A tie that rests on some other law of exp is missed, and so refused.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

PRIME = 2**127 - 1


class TieTest:
    """A test of whether features tie exactly.

    It replays rounds only when asked, so that inputs without close calls pay nothing.
    """

    def __init__(self, columns: NDArray[np.integer], classes: NDArray[np.integer]) -> None:
        self._columns = columns
        self._classes: list[int] = classes.tolist()
        ones = sum(self._classes)
        self._chances = [_divide(ones, len(classes))] * len(classes)
        self._rounds_replayed = 0

    def all_equal(self, features: Sequence[int], chosen_so_far: Sequence[int]) -> bool:
        for feature in chosen_so_far[self._rounds_replayed :]:
            self._replay(feature)
        return len({self._gain(feature) for feature in features}) == 1

    def _gain(self, feature: int) -> int:
        sizes = np.bincount(self._columns[feature]).tolist()
        return (
            sum(_divide(r * r, size) for r, size in zip(self._residuals(feature), sizes, strict=True)) % PRIME
        )

    def _replay(self, feature: int) -> None:
        weights = self._sums(feature, (f * (1 - f) for f in self._chances))
        factors = [_exp(_divide(r, w)) for r, w in zip(self._residuals(feature), weights, strict=True)]
        self._chances = [
            _divide(f * factors[value], f * factors[value] + 1 - f)
            for f, value in zip(self._chances, self._columns[feature].tolist(), strict=True)
        ]
        self._rounds_replayed += 1

    def _residuals(self, feature: int) -> list[int]:
        return self._sums(feature, (y - f for y, f in zip(self._classes, self._chances, strict=True)))

    def _sums(self, feature: int, terms: Iterable[int]) -> list[int]:
        column = self._columns[feature].tolist()
        sums = [0] * (max(column) + 1)
        for value, term in zip(column, terms, strict=True):
            sums[value] += term
        return sums


def _divide(numerator: int, denominator: int) -> int:
    return numerator * pow(denominator, -1, PRIME) % PRIME


def _exp(x: int) -> int:
    return _divide(_scramble(x), _scramble(-x % PRIME))


def _scramble(x: int) -> int:
    return int.from_bytes(blake2b(x.to_bytes(16), digest_size=16).digest())
