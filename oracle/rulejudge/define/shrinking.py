"""Cuts of a table, from which problems make their simpler inputs."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def table_cuts(shape: Sequence[int], least: Sequence[int]) -> list[tuple[int, Indices]]:
    """An axis and the indices to keep along it, the boldest cuts first. No axis goes below its `least`."""
    cuts = [(axis, kept) for axis, count in enumerate(shape) for kept in with_a_run_cut(count, least[axis])]
    return sorted(cuts, key=lambda cut: len(cut[1]) / shape[cut[0]])


def with_a_run_cut(count: int, least: int) -> Iterator[Indices]:
    """The indices left by cutting each half, each quarter and so on, down to each single one."""
    length = min(count // 2, count - least)
    while length > 0:
        for start in range(0, count, length):
            yield np.delete(np.arange(count), slice(start, start + length))
        length //= 2
