"""ALKOR (Genrikhov and Djukova): the search on the integer matrix M_K, which has a column for each feature.

It chooses terms (column, value). A term covers the rows that have that value in that column.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick, first_member, intersect, members, to_bitsets

Term = tuple[int, int]


def alkor(matrix: NDArray[np.int32], max_size: int, tick: Tick) -> Iterator[tuple[Term, ...]]:
    """The correct covers of an integer matrix that have at most `max_size` terms."""
    # The row to branch on, the first with the fewest nonzero cells, is then the first that is uncovered.
    matrix = matrix[np.argsort(np.count_nonzero(matrix, axis=1), kind="stable")]
    cells: list[list[int]] = matrix.tolist()
    nonzero = to_bitsets(matrix != 0)
    holders = [_rows_by_value(column) for column in matrix.T]

    # A node: the chosen terms, the rows that each alone covers, the uncovered rows, and for each value
    # the columns in which an earlier sibling has tried it.
    stack: list[tuple[tuple[Term, ...], list[int], int, dict[int, int]]]
    stack = [((), [], (1 << len(cells)) - 1, {})]
    while stack:
        chosen, own_rows, uncovered, tried = stack.pop()
        if not uncovered:
            yield tuple(sorted(chosen))
            continue
        row, is_last = first_member(uncovered), len(chosen) + 1 == max_size
        branches = intersect(nonzero, uncovered, nonzero[row]) if is_last else nonzero[row]
        tick(branches.bit_count())
        for column in members(branches):
            value = cells[row][column]
            missed = ~holders[column][value]
            left = uncovered & missed
            if tried.get(value, 0) >> column & 1 or (is_last and left):
                continue
            tried = {**tried, value: tried.get(value, 0) | 1 << column}
            still_own = [own & missed for own in own_rows]
            if all(still_own):
                stack.append(((*chosen, (column, value)), [*still_own, uncovered ^ left], left, tried))


def _rows_by_value(column: NDArray[np.int32]) -> dict[int, int]:
    values = np.unique(column[column != 0])
    return dict(zip(values.tolist(), to_bitsets(values[:, None] == column), strict=True))


def fold(matrix: Matrix, features: Sequence[int]) -> tuple[NDArray[np.int32], dict[Term, int]]:
    """M_K for L_K, given the feature of each column; and the column of L_K that each term stands for.

    Under an order, several values of a feature can share a row. Such a feature keeps its columns apart.
    """
    groups: list[list[int]] = []
    for feature in dict.fromkeys(features):
        group = np.flatnonzero(np.equal(features, feature)).tolist()
        groups += [[one] for one in group] if (matrix[:, group].sum(axis=1) > 1).any() else [group]
    origin = {(j, value): one for j, group in enumerate(groups) for value, one in enumerate(group, start=1)}
    folded = np.zeros((len(matrix), len(groups)), dtype=np.int32)
    for (j, value), one in origin.items():
        folded[matrix[:, one], j] = value
    return folded, origin


def alkor_on_folded(matrix: Matrix, max_size: int, tick: Tick, features: Sequence[int]) -> Iterator[Cover]:
    folded, origin = fold(matrix, features)
    for terms in alkor(folded, max_size, tick):
        yield tuple(sorted(origin[term] for term in terms))
