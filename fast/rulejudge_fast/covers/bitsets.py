"""What the searches share: sets held in Python integers, and dropping the rows that decide nothing."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.bool_]
Cover = tuple[int, ...]

Tick = Callable[[int], None]
"""Called often, with the number of search nodes visited since the last call. It may raise to stop."""

MOST_ABSORBING_ROWS = 5000
"""Comparing every row with every other is quadratic, so only this many of the shortest get a turn."""


def no_tick(nodes: int) -> None:
    """The default, for callers that never stop a search."""


def to_bitsets(matrix: Matrix) -> list[int]:
    """For each row, the set of columns in which it has a 1."""
    packed = np.packbits(np.ascontiguousarray(matrix), axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def first_member(bitset: int) -> int:
    return (bitset & -bitset).bit_length() - 1


def members(bitset: int) -> Iterator[int]:
    while bitset:
        lowest = bitset & -bitset
        yield lowest.bit_length() - 1
        bitset ^= lowest


def intersect(sets: list[int], which: int, common: int) -> int:
    """What is left of `common` in all the sets whose numbers are in `which`."""
    while which and common:
        last = which.bit_length() - 1
        common &= sets[last]
        which ^= 1 << last
    return common


def essential_rows(matrix: Matrix, tick: Tick = no_tick) -> Matrix:
    """A matrix with the same covers, short rows first: whatever covers a row covers those that contain it."""
    matrix = matrix[np.argsort(matrix.sum(axis=1), kind="stable")]
    columns = to_bitsets(matrix.T)
    pending = (1 << len(matrix)) - 1
    kept: list[int] = []
    while pending and len(kept) < MOST_ABSORBING_ROWS:
        tick(0)
        row = first_member(pending)
        kept.append(row)
        pending ^= 1 << row
        pending ^= intersect(columns, to_bitsets(matrix[row : row + 1])[0], pending)
    flags = np.frombuffer(pending.to_bytes(len(matrix) // 8 + 1, "little"), dtype=np.uint8)
    kept += np.flatnonzero(np.unpackbits(flags, bitorder="little")).tolist()
    return matrix[kept]
