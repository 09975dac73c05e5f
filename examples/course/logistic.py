r"""# Logistic regression

A training set has $m$ rows. Row $i$ has $n$ features, `x`, and a class `y`. The model gives it the probability

$$p_i = \frac{1}{1 + e^{-z_i}} \, , \qquad z_i = b + \sum_{j} w_j x_{i,j}.$$

The weights and the intercept start at $0$. Make $t$ steps of gradient descent. A step works out every $p_i$, and then
subtracts `rate` times the mean of $(p_i - y_i) x_{i,j}$ from each $w_j$, and `rate` times the mean of $p_i - y_i$
from $b$.

## Output

Print the $n$ weights on the first line, the intercept on the second, and the final $p_i$ of every row on the third.
"""

import math

from rulejudge.define import Category, Int, Line, Mistake, Real, Rows, reals

INPUT = [
    Line(m=Int(2, 200), n=Int(1, 6), t=Int(1, 100), rate=Real(0.01, 1, decimals=2)),
    Rows("m", x=Real(-5, 5, decimals=2, count="n"), y=Category(2, 2)),
]


def probability(row, weights, intercept):
    return 1 / (1 + math.exp(-intercept - sum(w * value for w, value in zip(weights, row))))


def solve(m, n, t, rate, x, y):
    weights, intercept = [0] * n, 0
    for _ in range(t):
        errors = [probability(row, weights, intercept) - label for row, label in zip(x, y)]
        gradient = [sum(error * row[j] for error, row in zip(errors, x)) / m for j in range(n)]
        weights = [w - rate * slope for w, slope in zip(weights, gradient)]
        intercept -= rate * sum(errors) / m
    yield reals("weight", weights, first=1)
    yield reals("the intercept", [intercept])
    yield reals("the probability of row", [probability(row, weights, intercept) for row in x], first=1)


MISTAKES = [
    Mistake("summed-gradient", old="x)) / m", new="x))", advice="Take the mean over the rows, not the sum."),
    Mistake("one-step-short", old="range(t)", new="range(t - 1)", advice="Make t steps."),
    Mistake(
        "late-intercept",
        old="sum(errors) / m",
        new="sum(probability(row, weights, intercept) - label for row, label in zip(x, y)) / m",
        advice="Update the weights and the intercept from the same probabilities.",
    ),
]
