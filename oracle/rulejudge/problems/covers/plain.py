"""A plain search for covers, with a field for each place where solutions go wrong."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from rulejudge_fast.covers.bitsets import Cover, first_member, members

Rows = Sequence[int]
"""Each row is the set of columns in which it has a 1."""


def without_supersets(rows: Iterable[int]) -> list[int]:
    """The rows that are kept have the same covers, and the short ones come first."""
    kept: list[int] = []
    for row in sorted(dict.fromkeys(rows), key=int.bit_count):
        if all(short & ~row for short in kept):
            kept.append(row)
    return kept


@dataclass(frozen=True)
class Search:
    """Branch on the first uncovered row, for as long as every chosen column alone covers some row."""

    is_needed: Callable[[list[int]], bool] = all
    """Given the rows that each earlier column still covers alone, it says whether to go on."""
    own_rows: Callable[[int], int] = lambda covered: covered
    """Of the rows that a column is the first to cover, it gives those that count as its own."""
    barred_below: Callable[[int, int], int] = lambda row, column: row & (1 << column) - 1
    """It gives the columns that may not join one taken from a row, which are those tried before it."""

    def covers(self, rows: Rows, most: int | None = None) -> Iterator[Cover]:
        """The covers of at most so many columns, each in the order of choice."""
        width = max(rows, default=0).bit_length()
        columns = [sum((row >> column & 1) << i for i, row in enumerate(rows)) for column in range(width)]

        def extend(chosen: Cover, owned: list[int], uncovered: int, barred: int) -> Iterator[Cover]:
            if not uncovered:
                yield chosen
            elif len(chosen) != most:
                row = rows[first_member(uncovered)]
                for column in members(row & ~barred):
                    missed = ~columns[column]
                    still_owned = [own & missed for own in owned]
                    if self.is_needed(still_owned):
                        yield from extend(
                            (*chosen, column),
                            [*still_owned, self.own_rows(uncovered & ~missed)],
                            uncovered & missed,
                            barred | self.barred_below(row, column),
                        )

        return extend((), [], (1 << len(rows)) - 1, 0)


def greedy_cover(rows: Rows) -> list[Cover]:
    """The one cover made by always taking the column with the most uncovered rows; none if a row is empty."""
    if not all(rows):
        return []
    cover = []
    while rows:
        columns = range(max(rows).bit_length())
        cover.append(max(columns, key=lambda column: sum(row >> column & 1 for row in rows)))
        rows = [row for row in rows if not row >> cover[-1] & 1]
    return [tuple(cover)]


def smallest(covers: list[Cover]) -> list[Cover]:
    least = min(map(len, covers), default=0)
    return [cover for cover in covers if len(cover) == least]
