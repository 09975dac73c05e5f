"""RUNC-M (Djukova and Prokofjev): a depth-first walk over sets in which each column has a row of its own."""

from collections.abc import Iterator, Sequence

from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick, intersect, members, to_bitsets


def runc_m(matrix: Matrix, max_size: int, tick: Tick, wider: Sequence[Sequence[int]] = ()) -> Iterator[Cover]:
    """The irreducible covers of at most `max_size` columns.

    `wider` may list, for each column, others that cover a part of its rows. A cover is then left out if
    one of those could stand in for its column: so a column needs an own row that each of them misses.
    """
    rows, columns = to_bitsets(matrix), to_bitsets(matrix.T)
    needed_for = [[column] for column in columns]
    for column, stand_ins in enumerate(wider):
        needed_for[column] = [columns[column] & ~columns[other] for other in stand_ins] or [columns[column]]
    # A node: the chosen columns, the rows that each alone covers, the uncovered rows, the allowed columns.
    stack: list[tuple[Cover, list[int], int, int]] = [((), [], (1 << len(rows)) - 1, (1 << len(columns)) - 1)]
    while stack:
        chosen, own_rows, uncovered, allowed = stack.pop()
        if not uncovered:
            yield tuple(sorted(chosen))
            continue
        for own in own_rows:
            allowed ^= intersect(rows, own, allowed)
        if len(chosen) + 1 == max_size:
            allowed = intersect(rows, uncovered, allowed)
        branches = min((rows[row] & allowed for row in members(uncovered)), key=int.bit_count)
        tick(branches.bit_count())
        for column in members(branches):
            allowed ^= 1 << column
            missed = ~columns[column]
            left = uncovered & missed
            if len(chosen) + 2 == max_size and left and not intersect(rows, left, allowed):
                continue
            newly_own = [uncovered & part for part in needed_for[column]]
            if all(newly_own):
                still_own = [own & missed for own in own_rows]
                stack.append(((*chosen, column), still_own + newly_own, left, allowed))
