"""The matrices that the shared generator cannot draw, whose rows are chosen as sets of columns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from rulejudge.arithmetic.stream import Stream
from rulejudge.problems.covers.formats import Matrix


def blocks(stream: Stream, shapes: Sequence[Sequence[int]]) -> Matrix:
    """A matrix of blocks.

    Each shape (width, ones) is a block of columns, whose rows are all the ways to place its ones.

    A block has C(width, ones - 1) irreducible covers, and the blocks' numbers multiply.
    """
    rows: list[tuple[int, ...]] = []
    n = 0
    for width, ones in shapes:
        rows += combinations(range(n, n + width), ones)
        n += width
    return _from_sets(stream, rows, n)


def _threshold(stream: Stream, n: int) -> Matrix:
    return _from_sets(stream, ((i, j) for j in range(1, n, 2) for i in range(j)), n)


def _fano(stream: Stream, planes: int) -> Matrix:
    lines = ([7 * plane + (i + step) % 7 for step in (0, 1, 3)] for plane in range(planes) for i in range(7))
    return _from_sets(stream, lines, 7 * planes)


def _weighted(stream: Stream, m: int, n: int, ones: Sequence[int]) -> Matrix:
    """A random matrix in which each row's number of ones lies between the two given.

    One short row would remove most covers.
    """
    return _from_sets(stream, [stream.permutation(n)[: stream.between(*ones)].tolist() for _ in range(m)], n)


def _from_sets(stream: Stream, rows: Iterable[Sequence[int]], n: int) -> Matrix:
    cells = np.array([[column in row for column in range(n)] for row in rows], dtype=np.int64)
    return Matrix(cells[stream.permutation(len(cells))][:, stream.permutation(n)])


KINDS: dict[str, Callable[..., Matrix]] = {
    "blocks": blocks,
    "threshold": _threshold,
    "fano": _fano,
    "weighted": _weighted,
}
