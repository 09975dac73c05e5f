"""The catalogue of wrong solutions, each a variation on the search in `solve.py`.

A mistake edits the search, or changes the matrix before it or the covers after it. None runs `solve` itself:
with its labelled lines, that takes 0.6 CPU seconds on the default pack, and the median mistake takes 0.06.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, islice
from operator import or_
from pathlib import Path

import numpy as np

from rulejudge.define import Integers, Mistake
from rulejudge.diagnosis.mistakes import Run, catalogue, first_of_each
from rulejudge.problems.covers.formats import Cells, Matrix, Output
from rulejudge.problems.covers.solve import irreducible_covers, without_supersets
from rulejudge.problems.plain_solution import PlainSolution
from rulejudge_fast.covers.bitsets import Cover, members, to_bitsets

SOLUTION = PlainSolution(Path(__file__).with_name("solve.py"), Matrix)
MAX_SURPLUS = 2000
"""The number of surplus covers at which a search is certainly wrong, and is followed no further."""
MAX_COLUMNS_TRIED = 20


def _in_order(covers: Iterable[Sequence[int]]) -> list[Cover]:
    return sorted(tuple(sorted(cover)) for cover in covers)


@lru_cache(maxsize=1)
def _as_found(data: Matrix) -> list[list[int]]:
    return list(irreducible_covers(without_supersets(to_bitsets(data.cells)), data.n))


@lru_cache(maxsize=1)
def _right(data: Matrix) -> list[Cover]:
    return _in_order(_as_found(data))


def _output_of(search: Iterator[list[int]], data: Matrix) -> Output | None:
    """The output for the covers that a search finds, or None if it finds far too many."""
    most = len(_right(data)) + MAX_SURPLUS
    covers = list(islice(search, most))
    return Output.of(_in_order(covers)) if len(covers) < most else None


def _searching(old: str, new: str) -> Run[Matrix]:
    """An edit of the search. It keeps the rows that contain others, since they change what it finds."""
    edited = SOLUTION.edited((old, new))

    def run(data: Matrix) -> Output | None:
        search = edited.function("irreducible_covers")
        return _output_of(search(to_bitsets(data.cells), data.n), data)

    return run


def _output_for(rows: list[int], data: Matrix) -> Output | None:
    """The output of a solution that takes these rows for those of the input."""
    return _output_of(irreducible_covers(without_supersets(rows), data.n), data)


def _rows(changed: Callable[[list[int]], list[int]]) -> Run[Matrix]:
    return lambda data: _output_for(changed(to_bitsets(data.cells)), data)


def _cells(changed: Callable[[Cells], Cells]) -> Run[Matrix]:
    return lambda data: _output_for(to_bitsets(changed(data.cells)), data)


def _covers(changed: Callable[[list[Cover]], Sequence[Sequence[int]]]) -> Run[Matrix]:
    return lambda data: Output.of(changed(_right(data)))


def _keeping(kept: Callable[[Matrix, Cover], bool]) -> Run[Matrix]:
    return lambda data: Output.of([cover for cover in _right(data) if kept(data, cover)])


def _ordered_by(key: Callable[[Cover], Sequence[int] | Sequence[str]]) -> Run[Matrix]:
    return _covers(lambda covers: sorted(covers, key=lambda cover: list(key(cover))))


def _smallest(covers: list[Cover]) -> list[Cover]:
    least = min(map(len, covers), default=0)
    return [cover for cover in covers if len(cover) == least]


@lru_cache(maxsize=1)
def _covering(data: Matrix) -> Cells:
    """Whether each set of columns, as a bit mask, is a cover. One that is none lies within a row's zeros."""
    misses = np.zeros(1 << data.n, dtype=np.bool_)
    misses[[~row for row in to_bitsets(data.cells)]] = True
    for column in range(data.n):
        halves = misses.reshape(-1, 2, 1 << column)
        halves[:, 0] |= halves[:, 1]
    return ~misses


def _trying_all_sets(checked: Callable[[Integers], Integers] | None) -> Run[Matrix]:
    """A solution that tries every set of columns.

    It keeps a cover if that needs the one column that is checked, or in any case if none is.
    """

    def run(data: Matrix) -> Output | None:
        if data.n > MAX_COLUMNS_TRIED:
            return None
        masks = np.flatnonzero(covering := _covering(data))
        masks = masks[~covering[masks ^ checked(masks)]] if checked else masks
        is_followed = len(masks) < len(_right(data)) + MAX_SURPLUS
        return Output.of(_in_order(tuple(members(mask)) for mask in masks.tolist())) if is_followed else None

    return run


def _highest_bits(masks: Integers) -> Integers:
    return np.asarray(1 << np.frexp(masks)[1].astype(np.int64) - 1)


def _adding_columns_in_order(data: Matrix) -> Output | None:
    columns, everything = to_bitsets(data.cells.T), (1 << data.m) - 1
    within_reach = [*accumulate(reversed(columns), or_)][::-1]

    def extend(chosen: Cover, covered: int, start: int) -> Iterator[Cover]:
        if covered == everything:
            yield chosen
        for column in range(start, data.n):
            if columns[column] & ~covered and covered | within_reach[column] == everything:
                yield from extend((*chosen, column), covered | columns[column], column + 1)

    covers = list(islice(extend((), 0, 0), most := len(_right(data)) + MAX_SURPLUS))
    return Output.of(covers) if len(covers) < most else None


def _wrapped(bits: int) -> Run[Matrix]:
    """A solution that keeps sets of rows in words of `bits` bits.

    A shift by a word's width or more counts only the remainder, so such rows merge with earlier ones.
    """
    return _rows(lambda rows: [reduce(or_, rows[first::bits]) for first in range(min(bits, len(rows)))])


# fmt: off
MISTAKES: list[Mistake[Matrix]] = catalogue({
    "Every column of a cover needs a row that it alone covers, and a later column may take any such row.": [
        ("reducible-covers", "keeps every cover that its search reaches, irreducible or not",
         _searching("all(still_owned)", "True")),
        ("previous-column-only", "checks only that the previous column is still needed",
         _searching("all(still_owned)", "all(still_owned[-1:])")),
        ("first-column-unchecked", "never checks that its first column is still needed",
         _searching("all(still_owned)", "all(still_owned[1:])")),
        ("any-column-needed", "is content if any one of the earlier columns is still needed",
         _searching("all(still_owned)", "any(still_owned) or not chosen")),
        ("branch-row-only", "takes the row that it branched on for a column's only own row",
         _searching("gained = uncovered & columns[j]", "gained = 1 << first")),
        ("minimum-only", "prints only the covers of the least size", _covers(_smallest)),
        ("each-adds-a-row", "checks only that each column covers a row that the earlier columns do not",
         _adding_columns_in_order),
    ],
    "Check every column of a cover and every row. One that fails decides, whatever comes after it.": [
        ("all-covers", "prints every cover, irreducible or not", _trying_all_sets(None)),
        ("last-column-decides",
         "checks only that a cover's last column is needed, as when a flag is overwritten",
         _trying_all_sets(_highest_bits)),
        ("first-column-decides", "checks only that a cover's first column is needed",
         _trying_all_sets(lambda masks: masks & -masks)),
        ("last-row-decides", "checks only that the last row is covered, as when a flag is overwritten",
         _rows(lambda rows: rows[-1:])),
    ],
    "Store a copy of each cover, since the search goes on to change its own list.": [
        ("covers-aliased", "stores the search's own list for each cover, which is empty by the end",
         _covers(lambda covers: [()] * len(covers))),
    ],
    "Column 0 is like any other. Mark a missing column with None or -1, and test for that.": [
        ("zero-as-no-column", "never takes column 0", _keeping(lambda data, cover: cover[0] > 0)),
    ],
    "Below a column taken from a row, bar just the columns of that row that were tried before it.": [
        ("repeats-covers", "bars no tried column, and so finds a cover many times",
         _searching("barred |= 1 << j", "pass")),
        ("bars-whole-row", "takes no second column from a row that it branched on",
         _searching("missed, barred)", "missed, barred | rows[first])")),
        ("ascending-choices", "branches on rows, but takes only columns past its last one",
         _searching("missed, barred)", "missed, barred | (1 << j) - 1)")),
    ],
    "A cover may have any size from 1 to min(m, n).": [
        ("no-single-columns", "misses the covers of one column",
         _keeping(lambda data, cover: len(cover) > 1)),
        ("never-all-columns", "never tries the set of all columns",
         _keeping(lambda data, cover: len(cover) < data.n)),
        ("depth-below-m", "misses the covers that have a column for each row",
         _keeping(lambda data, cover: len(cover) < data.m)),
    ],
    "Read m rows of n cells, and leave room for the largest matrix and for tens of thousands of covers.": [
        ("read-by-columns", "fills the matrix column by column",
         _cells(lambda cells: cells.reshape(cells.shape[::-1]).T)),
        ("last-row-skipped", "ignores the last row", _rows(lambda rows: rows[:-1])),
        ("last-column-skipped", "never tries the last column",
         _keeping(lambda data, cover: cover[-1] < data.n - 1)),
        ("32-rows", "keeps a set of rows in 32 bits", _rows(lambda rows: rows[:32])),
        ("64-rows", "keeps a set of rows in 64 bits", _rows(lambda rows: rows[:64])),
        ("16-columns", "keeps a set of columns in 16 bits", _keeping(lambda data, cover: cover[-1] < 16)),
        ("small-array", "has room for only 5,000 covers",
         lambda data: Output.of(_right(data)) if len(_right(data)) <= 5000 else None),
        ("rows-wrap-at-32", "shifts a 32-bit 1 by the row's number, so that rows 32 apart merge",
         _wrapped(32)),
        ("rows-wrap-at-64", "shifts a 64-bit 1 by the row's number, so that rows 64 apart merge",
         _wrapped(64)),
        ("first-row-skipped", "ignores the first row", _rows(lambda rows: rows[1:])),
    ],
    "Only a row that contains another may be dropped, and one of equal rows must stay. Keep all columns.": [
        ("drops-subsets", "drops the rows that lie within another row",
         _rows(lambda rows: [a for a in rows if not any(a != b and a & b == a for b in rows)])),
        ("drops-both-twins", "drops both of two equal rows",
         _rows(lambda rows: [row for row in rows if rows.count(row) == 1])),
        ("merges-equal-columns", "keeps only the first of equal columns",
         _cells(lambda cells: cells * np.isin(range(len(cells.T)), first_of_each(cells.T)))),
        ("columns-found-without-first-row", "drops a column as empty if its only 1 is in the first row",
         _cells(lambda cells: cells & cells[1:].any(axis=0))),
        ("columns-found-without-last-row", "drops a column as empty if its only 1 is in the last row",
         _cells(lambda cells: cells & cells[:-1].any(axis=0))),
        ("renumbers-columns", "drops the columns of zeros and numbers the rest anew",
         _cells(lambda cells: np.compress(cells.any(axis=0), cells, axis=1))),
    ],
    "A matrix with a row of zeros has no cover: print 0.": [
        ("skips-zero-rows", "ignores a row of zeros", _rows(lambda rows: [row for row in rows if row])),
        ("minus-one-for-none", "prints -1 where there is no cover",
         lambda data: Output.of(_right(data)) if _right(data) else Output([[-1]])),
    ],
    "Sort each cover's columns, then sort the covers as lists of numbers, without their sizes.": [
        ("order-of-search", "prints the covers as it finds them",
         lambda data: Output.of([sorted(cover) for cover in _as_found(data)])),
        ("columns-unsorted", "prints each cover's columns in the order of choice",
         lambda data: Output.of(sorted(_as_found(data)))),
        ("size-first", "sorts the covers by size first", _ordered_by(lambda cover: [len(cover), *cover])),
        ("order-of-text", "sorts the covers as text, so that 10 comes before 2",
         _ordered_by(lambda cover: list(map(str, cover)))),
        ("order-of-masks", "sorts the covers by their bit masks", _ordered_by(lambda cover: cover[::-1])),
    ],
    "Print the number of covers, then each cover's size and its columns, counted from 0.": [
        ("columns-from-one", "counts the columns from 1",
         _covers(lambda covers: [[column + 1 for column in cover] for cover in covers])),
        ("no-sizes", "leaves out the covers' sizes",
         lambda data: Output([[len(_right(data))], *_right(data)])),
    ],
})
