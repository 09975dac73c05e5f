"""What the searches share: sets held in Python integers, and dropping the rows that decide nothing."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.bool_]
Cover = tuple[int, ...]

Tick = Callable[[int], None]
"""A callback that is called often, with the number of search nodes visited since the last call.

It may raise to stop the search.
"""

MAX_ABSORBING_ROWS = 5000
"""The most rows that are tested for being contained in others, the shortest first.

Comparing every row with every other is quadratic.
"""


def no_tick(nodes: int) -> None:
    """Do nothing. This is the default `Tick`, for callers that never stop a search."""


def to_bitsets(matrix: Matrix) -> list[int]:
    """For each row, the set of columns in which it has a 1."""
    packed = np.packbits(np.ascontiguousarray(matrix), axis=1, bitorder="little")
    data, size = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[row * size : (row + 1) * size], "little") for row in range(len(packed))]


def to_flags(bitset: int, size: int) -> NDArray[np.uint8]:
    """A 1 for each member and a 0 for each other number below `size`."""
    packed = np.frombuffer(bitset.to_bytes(size // 8 + 1, "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little")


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
    matrix = matrix[np.argsort(np.count_nonzero(matrix, axis=1), kind="stable")]
    kept: list[Matrix] = []
    # Among rows of one length, only equal ones contain each other.
    while len(matrix) and matrix[0].sum() < matrix[-1].sum() and len(kept) < MAX_ABSORBING_ROWS:
        columns = _columns_of_tall(matrix)
        pending = (1 << len(matrix)) - 1
        # A few short rows usually absorb most others. Starting afresh on the rest keeps the bitsets short.
        while pending.bit_count() > len(matrix) // 8 and len(kept) < MAX_ABSORBING_ROWS:
            tick(0)
            row = first_member(pending)
            kept.append(matrix[row])
            containing = pending
            for column in matrix[row].nonzero()[0].tolist():
                containing &= columns[column]
            pending ^= containing
        matrix = matrix[np.flatnonzero(to_flags(pending, len(matrix)))]
    matrix = matrix[list({row: number for number, row in enumerate(to_bitsets(matrix))}.values())]
    return np.concatenate([np.array(kept), matrix]) if kept else matrix


def _columns_of_tall(matrix: Matrix) -> list[int]:
    """As `to_bitsets(matrix.T)`, but faster: it packs eight rows to a byte before transposing."""
    packed = np.zeros((len(matrix) // 8 + 1, matrix.shape[1]), dtype=np.uint8)
    for bit in range(8):
        rows = matrix[bit::8]
        packed[: len(rows)] |= rows * np.uint8(1 << bit)
    return [int.from_bytes(column.tobytes(), "little") for column in packed.T]
