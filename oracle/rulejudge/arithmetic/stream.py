"""Random numbers that no library version can change: SHAKE-256 of a name, and integer arithmetic."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")


class Stream:
    """A named source of random numbers. The same names give the same draws, for ever."""

    def __init__(self, *names: str | int) -> None:
        self._key = "/".join(map(str, names))
        self._calls = 0

    def integers(self, bound: int, count: int) -> NDArray[np.int64]:
        """`count` integers from 0 up to, and without, the bound."""
        self._calls += 1
        data = hashlib.shake_256(f"{self._key}#{self._calls}".encode()).digest(8 * count)
        words: NDArray[np.uint64] = np.frombuffer(data, dtype="<u8") % np.uint64(bound)
        return words.astype(np.int64)

    def between(self, least: int, most: int) -> int:
        return least + int(self.integers(most - least + 1, 1)[0])

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def chances(self, percent: int, count: int) -> NDArray[np.bool_]:
        return self.integers(100, count) < percent

    def permutation(self, count: int) -> NDArray[np.int64]:
        return np.argsort(self.integers(2**62, count), kind="stable").astype(np.int64)

    def skewed(self, bound: int, count: int, skew: int) -> NDArray[np.int64]:
        """`count` integers below the bound, each the least of `skew + 1` uniform draws."""
        least: NDArray[np.int64] = (
            self.integers(bound, count * (1 + skew)).reshape(1 + skew, count).min(axis=0)
        )
        return least

    def with_repeats(self, distinct: int, count: int) -> NDArray[np.int64]:
        """`count` indices in random order, among which each below `distinct` occurs."""
        indices = np.concatenate([np.arange(distinct), self.integers(distinct, count - distinct)])
        return indices[self.permutation(count)]
