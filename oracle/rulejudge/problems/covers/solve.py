"""Irreducible covers in plain Python, written as a teacher's `solve` is. Sets are bit masks."""

from collections.abc import Iterator

from rulejudge.define import integers


def without_supersets(rows: list[int]) -> list[int]:
    """The rows that contain no other, short ones first. They have the same covers as all the rows."""
    kept: list[int] = []
    for row in sorted(rows, key=lambda row: row.bit_count()):
        if all(short & ~row for short in kept):
            kept.append(row)
    return kept


def irreducible_covers(rows: list[int], n: int) -> Iterator[list[int]]:
    """The covers, each with its columns in the order of choice."""
    ones = [[j for j in range(n) if row >> j & 1] for row in rows]
    columns = [0] * n
    for i in range(len(rows)):
        for j in ones[i]:
            columns[j] |= 1 << i

    def extend(chosen: list[int], owned: list[int], uncovered: int, barred: int) -> Iterator[list[int]]:
        """Branch on the first uncovered row. `owned` has the rows that each chosen column alone covers."""
        if not uncovered:
            yield chosen
            return
        first = (uncovered & -uncovered).bit_length() - 1
        for j in ones[first]:
            if barred >> j & 1:
                continue
            missed = ~columns[j]
            still_owned = [own & missed for own in owned]
            if all(still_owned):
                gained = uncovered & columns[j]
                yield from extend([*chosen, j], [*still_owned, gained], uncovered & missed, barred)
            barred |= 1 << j

    return extend([], [], (1 << len(rows)) - 1, 0)


def solve(m: int, n: int, x: list[list[int]]) -> Iterator[object]:
    rows = [sum(x[i][j] << j for j in range(n)) for i in range(m)]
    rows = without_supersets(rows)
    covers = []
    for found in irreducible_covers(rows, n):
        covers.append(sorted(found))
    covers.sort()
    yield integers("the number of covers", [len(covers)])
    for number, cover in enumerate(covers, start=1):
        yield (
            integers(f"cover {number}, its size", [len(cover)]),
            integers(f"cover {number}, a column", cover),
        )
