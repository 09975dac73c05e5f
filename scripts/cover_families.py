"""Matrices for the benchmark and the tests. The named families are from Murakami and Uno, arXiv 1102.3813."""

from collections.abc import Collection, Iterable
from itertools import combinations, product

import numpy as np

Rows = list[list[int]]
Sets = Iterable[Collection[int]]

FANO_LINES = [(0, 1, 2), (0, 3, 4), (0, 5, 6), (1, 3, 5), (1, 4, 6), (2, 3, 6), (2, 4, 5)]


def from_sets(rows: Sets, width: int) -> Rows:
    return [[int(column in row) for column in range(width)] for row in rows]


def matching(n: int) -> Rows:
    return from_sets([(i, i + 1) for i in range(0, n, 2)], n)


def dual_matching(n: int) -> Rows:
    return from_sets(product(*((i, i + 1) for i in range(0, n, 2))), n)


def threshold(n: int) -> Rows:
    return from_sets(_threshold_rows(n), n)


def self_dual_threshold(n: int) -> Rows:
    inner = n - 2
    covers = [[*range(first), *range(first + 2, inner, 2)] for first in range(1, inner, 2)]
    return _self_dual(_threshold_rows(inner), [*covers, range(1, inner, 2)], n)


def self_dual_fano(planes: int) -> Rows:
    """Return the self-dual matrix that is made of `planes` Fano planes.

    A Fano plane's irreducible covers are its lines.
    """
    lines = [[tuple(7 * plane + point for point in line) for line in FANO_LINES] for plane in range(planes)]
    covers: list[tuple[int, ...]] = [()]
    for choices in lines:
        covers = [cover + line for cover in covers for line in choices]
    return _self_dual([line for plane in lines for line in plane], covers, 7 * planes + 2)


def random_graph(vertices: int, edges: int, seed: int) -> Rows:
    pairs = list(combinations(range(vertices), 2))
    return from_sets(
        [pairs[i] for i in np.random.RandomState(seed).permutation(len(pairs))[:edges]], vertices
    )


def _threshold_rows(n: int) -> list[tuple[int, int]]:
    return [(i, j) for i, j in combinations(range(n), 2) if j % 2]


def _self_dual(rows: Sets, covers: Sets, n: int) -> Rows:
    return from_sets([(n - 2, n - 1), *((*row, n - 2) for row in rows), *((*c, n - 1) for c in covers)], n)
