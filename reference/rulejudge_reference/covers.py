"""Covers of a 0/1 matrix: sets of columns that have a 1 in every row.

A cover is a tuple of ascending column numbers, and lists of covers are in lexicographic order.
A matrix with a row of zeros has no cover; a matrix without rows has the empty one.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations

Matrix = Sequence[Sequence[int]]
Cover = tuple[int, ...]

Tick = Callable[[int], None]
"""A function that is told of each step of a search. It may raise to stop."""


def no_tick(steps: int) -> None:
    """The default, for callers that never stop a search."""


def is_cover(matrix: Matrix, columns: Collection[int]) -> bool:
    return all(any(row[column] for column in columns) for row in matrix)


def is_irreducible_cover(matrix: Matrix, columns: Collection[int]) -> bool:
    """Whether the columns are a cover from which no column can go."""
    return is_cover(matrix, columns) and not any(is_cover(matrix, set(columns) - {one}) for one in columns)


def irreducible_covers_by_brute_force(matrix: Matrix) -> list[Cover]:
    """The irreducible covers, found by trying every set of columns. Good for about a dozen of them."""
    width = len(matrix[0]) if matrix else 0
    subsets = (subset for size in range(width + 1) for subset in combinations(range(width), size))
    return sorted(subset for subset in subsets if is_irreducible_cover(matrix, subset))


def minimum_covers_by_brute_force(matrix: Matrix) -> list[Cover]:
    covers = irreducible_covers_by_brute_force(matrix)
    least = min(map(len, covers), default=0)
    return [cover for cover in covers if len(cover) == least]


def irreducible_covers(matrix: Matrix, tick: Tick = no_tick) -> list[Cover]:
    """The irreducible covers.

    The rows are multiplied out one by one, as in turning a product of sums into a sum of products.
    """
    rows = _rows_as_sets(matrix, tick)
    covers: list[frozenset[int]] = [frozenset()]
    for done, row in enumerate(rows, start=1):
        failing = [cover for cover in covers if not cover & row]
        covers = [cover for cover in covers if cover & row]
        for cover in failing:
            tick(1)
            extended = [cover | {column} for column in row]
            covers += [one for one in extended if _needs_every_column(rows[:done], one)]
    return sorted(tuple(sorted(cover)) for cover in covers)


def minimum_covers(matrix: Matrix, tick: Tick = no_tick) -> list[Cover]:
    """The smallest covers, found by allowing one column, then two, and so on, until some cover fits."""
    rows = _rows_as_sets(matrix, tick)
    for size in range(len(rows) + 1):
        if covers := sorted(tuple(sorted(cover)) for cover in _covers_within(rows, size, tick)):
            return covers
    return []


def _rows_as_sets(matrix: Matrix, tick: Tick) -> list[frozenset[int]]:
    """The columns in which each row has a 1, short rows first. One that contains another is dropped."""
    rows = {frozenset(column for column, cell in enumerate(row) if cell) for row in matrix}
    kept: list[frozenset[int]] = []
    for row in sorted(rows, key=len):
        tick(1)
        if not any(short <= row for short in kept):
            kept.append(row)
    return kept


def _needs_every_column(rows: Sequence[frozenset[int]], cover: frozenset[int]) -> bool:
    """Whether each column of the cover alone covers some row."""
    hits = {row & cover for row in rows}
    return all({column} in hits for column in cover)


def _covers_within(rows: Sequence[frozenset[int]], size: int, tick: Tick) -> Iterator[Cover]:
    """Covers of at most `size` columns.

    A cover holds the first column of a row, or lacks it and holds the second, and so on.
    """
    tick(1)
    if not rows:
        yield ()
    elif size > 0:
        for column in min(rows, key=len):
            for rest in _covers_within([row for row in rows if column not in row], size - 1, tick):
                yield (column, *rest)
            rows = [row - {column} for row in rows]
