"""MKOR in plain Python, written as a teacher's `solve` is. Sets of terms and of rows are bit masks."""

from collections.abc import Iterator
from fractions import Fraction

from rulejudge.define import integers


def terms_of(values: list[int]) -> list[tuple[int, int]]:
    return list(enumerate(values))


def size_of(terms: int) -> int:
    return terms.bit_count()


def without_supersets(rows: list[int]) -> list[int]:
    """The rows that contain no other, short ones first. They have the same covers as all the rows."""
    kept: list[int] = []
    for row in sorted(dict.fromkeys(rows), key=size_of):
        for short in kept:
            if not short & ~row:
                break
        else:
            kept.append(row)
    return kept


def minimum_covers(rows: list[int], most: int) -> list[int]:
    """The covers of the least size, which is at most `most`."""
    width = max(rows, default=0).bit_length()
    ones = [[term for term in range(width) if row >> term & 1] for row in rows]
    columns = [0] * width
    for i, terms in enumerate(ones):
        for term in terms:
            columns[term] |= 1 << i
    covers: list[int] = []

    def extend(chosen: int, owned: list[int], uncovered: int, barred: int, room: int) -> None:
        """Branch on the first uncovered row. `owned` has the rows that each chosen term alone covers."""
        if not uncovered:
            covers.append(chosen)
            return
        first = (uncovered & -uncovered).bit_length() - 1
        for term in ones[first]:
            if barred >> term & 1:
                continue
            missed = ~columns[term]
            if room > 1 or not uncovered & missed:
                still_owned = [own & missed for own in owned]
                if all(still_owned):
                    still_owned.append(uncovered & columns[term])
                    extend(chosen | 1 << term, still_owned, uncovered & missed, barred, room - 1)
            barred |= 1 << term

    for size in range(1, most + 1):
        extend(0, [], (1 << len(rows)) - 1, 0, size)
        if covers:
            break
    return covers


def count_votes(covers: list[int], own: list[int], query: int) -> int:
    lacking = [terms & ~query for terms in own]
    votes = 0
    for cover in covers:
        for terms in lacking:
            if not cover & terms:
                votes += 1
    return votes


def decision(scores: list[Fraction]) -> int:
    top = max(scores)
    return scores.index(top) if scores.count(top) == 1 else -1


def solve(t: int, x: list[list[int]], y: list[int], queries: list[list[int]]) -> Iterator[object]:
    bits: dict[tuple[int, int], int] = {}
    for values in x:
        for term in terms_of(values):
            if term not in bits:
                bits[term] = 1 << len(bits)

    def held(values: list[int]) -> int:
        return sum({bits[term] for term in terms_of(values) if term in bits})

    objects = [held(values) for values in x]
    asked = [held(values) for values in queries]
    c = max(y) + 1
    sizes = [0] * c
    for label in y:
        sizes[label] += 1

    counts = []
    votes = [[0] * c for _ in range(t)]
    for k in range(c):
        own = [terms for terms, label in zip(objects, y, strict=True) if label == k]
        others = [terms for terms, label in zip(objects, y, strict=True) if label != k]
        rows = [a & ~b for a in own for b in others]
        covers = minimum_covers(without_supersets(rows), len(bits))
        least = min(map(size_of, covers), default=0)
        yield (
            integers(f"class {k}, the size of its minimum covers", [least]),
            integers(f"class {k}, the number of its minimum covers", [len(covers)]),
        )
        counts.append(len(covers))
        for q in range(t):
            votes[q][k] += count_votes(covers, own, asked[q])

    decisions = []
    for q in range(t):
        scores = [Fraction(votes[q][k], sizes[k] * counts[k]) for k in range(c)]
        decisions.append(decision(scores))
    if decisions:
        yield integers("the decision on query", decisions, first=1)
