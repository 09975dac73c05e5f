r"""# OneRule boosting with a learning rate

A training set has $m$ rows, each with $n$ categorical features `x`, numbered from $0$, and a class `y`. If $m_1$ rows
are of class $1$ and $m_0$ of class $0$, every row's score $H_i$ starts at $h_0 = \ln (m_1 / m_0)$.

Then come $k$ rounds. A round finds $F_i = 1 / (1 + e^{-H_i})$ and $r_i = y_i - F_i$. A feature parts the rows into
groups by its value, and its error is the mean of $(r_i - a_i)^2$, where $a_i$ is the mean of $r$ in the row's group.
Of the features that no earlier round has chosen, the round chooses the one with the least error. Each of its groups
gets the leaf

$$w = \frac{\sum r_i}{\sum F_i (1 - F_i)},$$

and *half* of the leaf is added to the scores of the group's rows.

## Output

Print $h_0$ on the first line. Then print a line for each round: the chosen feature, and its whole leaves in the order
of its values.
"""

import math

from rulejudge.define import Category, Int, Line, Mistake, Rows, integers, reals

RATE = 0.5

INPUT = [
    Line(m=Int(10, 1750), n=Int(5, 60), k=Int("ceil(3 * n / 4)", "n")),
    Rows("m", x=Category(3, 49, count="n"), y=Category(2, 2)),
]


def grouped(column):
    groups = [[] for _ in range(max(column) + 1)]
    for i, value in enumerate(column):
        groups[value].append(i)
    return groups


def total(values, group):
    return sum(map(values.__getitem__, group))


def solve(m, n, k, x, y):
    start = math.log(sum(y) / (m - sum(y)))
    yield reals("h0", [start])
    scores = [start] * m
    groups = {feature: grouped(column) for feature, column in enumerate(zip(*x))}
    for number in range(1, k + 1):
        f = [1 / (1 + math.exp(-score)) for score in scores]
        r = [label - p for label, p in zip(y, f)]
        # The squares of the residuals are the same for every feature, so the least error is the most gain.
        gains = {j: sum(total(r, group) ** 2 / len(group) for group in groups[j]) / m for j in groups}
        best = max(gains, key=gains.get)
        weights = [p * (1 - p) for p in f]
        leaves = [total(r, group) / total(weights, group) for group in groups[best]]
        scores = [score + RATE * leaves[row[best]] for score, row in zip(scores, x)]
        del groups[best]
        yield (
            integers(f"round {number}, the feature", [best]),
            reals(f"round {number}, leaf", leaves, first=0),
        )


MISTAKES = [
    Mistake("last-year", old="RATE * ", new="", advice="This year only half of each leaf is added."),
    Mistake(
        "reuses-features", old="del groups[best]", new="pass", advice="Choose each feature at most once."
    ),
    Mistake(
        "mean-leaves", old="total(weights, group)", new="len(group)", advice="Divide by the sum of F (1 - F)."
    ),
]
