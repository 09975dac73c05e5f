"""# k nearest neighbours

A training set has $m$ rows. Each has $n$ integer features, `x`, and a class `y` from $0$ to $c - 1$.

Classify $q$ queries. For each, find the $k$ rows that are nearest to it by Euclidean distance, and take the class
that most of them have.

## Output

For each query, print a line with its class and the number of the $k$ rows that have this class.
"""

from rulejudge.define import Int, Line, Mistake, Rows, integers

INPUT = [
    Line(m=Int(1, 500), n=Int(1, 8), c=Int(2, 6), k=Int(1, "min(m, 25)")),
    Rows("m", x=Int(-100000, 100000, count="n"), y=Int(0, "c - 1")),
    Line(q=Int(1, 40)),
    Rows("q", queries=Int(-100000, 100000, count="n")),
]

TIES = "Of rows equally near, the earlier is nearer. Of classes with equally many rows, the lowest wins."

SAMPLE = """\
5 2 2 3
0 0 0
1 0 0
0 2 1
4 4 1
5 3 1
2
1 1
4 2
"""


def distance(row, query):
    return sum((a - b) ** 2 for a, b in zip(row, query))


def solve(m, c, k, x, y, queries):
    for number, query in enumerate(queries, start=1):
        nearest = sorted(range(m), key=lambda i: distance(x[i], query))[:k]
        votes = [sum(y[i] == label for i in nearest) for label in range(c)]
        winner = max(range(c), key=lambda label: votes[label])
        yield (
            integers(f"query {number}, the class", [winner]),
            integers(f"query {number}, the votes", [votes[winner]]),
        )


MISTAKES = [
    Mistake("manhattan", old="(a - b) ** 2", new="abs(a - b)", advice="Square the differences."),
    Mistake(
        "later-row", old="sorted(range(m)", new="sorted(range(m)[::-1]", advice="Prefer the earlier row."
    ),
    Mistake("higher-class", old="max(range(c)", new="max(range(c)[::-1]", advice="Prefer the lowest class."),
    Mistake(
        "overflow",
        old="distance(x[i], query)",
        new="(distance(x[i], query) + 2**31) % 2**32",
        advice="A squared distance needs 64 bits.",
    ),
]
