"""MKOR, with sets of terms as bit masks and scores as fractions."""

import sys
from fractions import Fraction


def covers_within(rows, size, chosen, barred):
    """Branch on the first uncovered row. A term once tried is barred, so no cover comes twice."""
    if not rows:
        yield chosen
    elif size > 0:
        choices = rows[0] & ~barred
        while choices:
            term = choices & -choices
            yield from covers_within([row for row in rows if not row & term], size - 1, chosen | term, barred)
            choices ^= term
            barred |= term


def minimum_covers(own, others):
    rows = sorted({a & ~b for a in own for b in others}, key=lambda row: bin(row).count("1"))
    size, covers = 0, []
    while not covers:
        size += 1
        covers = list(covers_within(rows, size, 0, 0))
    return size, covers


def main():
    numbers = iter(map(int, sys.stdin.read().split()))
    m, n, t = next(numbers), next(numbers), next(numbers)
    bits = {}

    def read_terms():
        return sum(bits.setdefault((j, next(numbers)), 1 << len(bits)) for j in range(n))

    objects = [(read_terms(), next(numbers)) for _ in range(m)]
    queries = [read_terms() for _ in range(t)]

    scores = [[] for _ in queries]
    for k in range(max(label for _, label in objects) + 1):
        own = [terms for terms, label in objects if label == k]
        size, covers = minimum_covers(own, [terms for terms, label in objects if label != k])
        print(size, len(covers))
        for query, row in zip(queries, scores):
            votes = sum(not cover & terms & ~query for cover in covers for terms in own)
            row.append(Fraction(votes, len(own) * len(covers)))
    print(*(row.index(max(row)) if row.count(max(row)) == 1 else -1 for row in scores))


main()
