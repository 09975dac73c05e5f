"""RUNC-M's walk for tall matrices: a node does its work by columns, and never goes through the rows.

Columns that are a row's only choice are chosen all at once, and those that finish a cover need no node.
"""

from collections.abc import Iterator

from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick, first_member, members, to_bitsets


def tall_search(matrix: Matrix, max_size: int, tick: Tick) -> Iterator[Cover]:
    """The irreducible covers of at most `max_size` columns. Short rows should come first."""
    rows, columns = to_bitsets(matrix), to_bitsets(matrix.T)
    every_row = (1 << len(rows)) - 1
    misses = [every_row ^ column for column in columns]
    bits = [1 << column for column in range(len(columns))]

    def covering(some_rows: int, candidates: int) -> int:
        """The candidates that cover all these rows. A row that one misses rules out others too."""
        found = 0
        candidates &= rows[some_rows.bit_length() - 1]
        while candidates:
            column = candidates.bit_length() - 1
            if missed := some_rows & misses[column]:
                candidates &= rows[missed.bit_length() - 1]
            else:
                found |= bits[column]
                candidates ^= bits[column]
        return found

    # A node: the chosen columns, the rows that each alone covers, the uncovered rows, the allowed columns.
    stack: list[tuple[Cover, list[int], int, int]] = [((), [], every_row, (1 << len(columns)) - 1)]
    while stack:
        chosen, own_rows, uncovered, allowed = stack.pop()
        tick(1)
        for own in own_rows:
            if not allowed:
                break
            allowed ^= covering(own, allowed)
        if finishing := covering(uncovered, allowed):
            allowed ^= finishing
            for column in members(finishing):
                yield tuple(sorted((*chosen, column)))
        if len(chosen) + 2 > max_size or not allowed & allowed - 1:
            continue

        # These are the uncovered rows with at least one, two and three allowed columns.
        once = twice = thrice = 0
        pending = allowed
        while pending:
            column = pending.bit_length() - 1
            pending ^= bits[column]
            if covered := columns[column] & uncovered:
                thrice |= twice & covered
                twice |= once & covered
                once |= covered
            else:
                allowed ^= bits[column]
        if once != uncovered:
            continue

        if units := once ^ twice:
            # No other allowed column covers a forced one's row, so that row stays its own for good.
            while units:
                column = (rows[units.bit_length() - 1] & allowed).bit_length() - 1
                chosen, allowed = (*chosen, column), allowed ^ bits[column]
                units, uncovered = units & misses[column], uncovered & misses[column]
                own_rows = [own & misses[column] for own in own_rows]
            if all(own_rows) and len(chosen) + bool(uncovered) <= max_size:
                if uncovered:
                    stack.append((chosen, own_rows, uncovered, allowed))
                else:
                    yield tuple(sorted(chosen))
            continue
        if not (short := twice ^ thrice):
            # Avoiding one column after another leaves rows whose allowed columns contain no other row's.
            short = uncovered
            for column in members(allowed):
                short = short & misses[column] or short
        for column in members(rows[first_member(short)] & allowed):
            allowed ^= bits[column]
            missed = misses[column]
            still_own = [uncovered & columns[column], *[own & missed for own in own_rows]]
            stack.append(((*chosen, column), still_own, uncovered & missed, allowed))
