r"""# Gaussian naive Bayes

A training set has $m$ rows. Each has $n$ features, `x`, and a class `y`. Let $m_c$ rows be of class $c$. Among them,
let feature $j$ have the mean $\mu_{c,j}$, and the variance $v_{c,j}$, which is the mean of $(x_j - \mu_{c,j})^2$.

The score of a query $z$ for class $c$ is

$$\ln \frac{m_c}{m} - \frac{1}{2} \sum_{j} \left( \ln (2 \pi v_{c,j}) + \frac{(z_j - \mu_{c,j})^2}{v_{c,j}} \right).$$

Nothing is added to a variance.

## Output

For each of the $q$ queries, print a line with the class that has the highest score, and then every class's score.
"""

import math

from rulejudge.define import Category, Int, Line, Mistake, Real, Rows, integers, reals, require

INPUT = [
    Line(m=Int(4, 500), n=Int(1, 8), q=Int(1, 30)),
    Rows("m", x=Real(-50, 50, decimals=2, count="n"), y=Category(2, 5)),
    Rows("q", queries=Real(-50, 50, decimals=2, count="n")),
]


def fit(column):
    mean = sum(column) / len(column)
    variance = sum((value - mean) ** 2 for value in column) / len(column)
    require(variance > 0, "No variance is zero.")
    return mean, variance


def log_density(value, mean, variance):
    return -(math.log(2 * math.pi * variance) + (value - mean) ** 2 / variance) / 2


def solve(m, x, y, queries):
    classes = [[row for row, label in zip(x, y) if label == c] for c in range(max(y) + 1)]
    models = [[fit(column) for column in zip(*rows)] for rows in classes]
    priors = [math.log(len(rows) / m) for rows in classes]
    for number, query in enumerate(queries, start=1):
        scores = [
            prior + sum(log_density(value, *normal) for value, normal in zip(query, model))
            for prior, model in zip(priors, models)
        ]
        best = scores.index(max(scores))
        yield integers(f"query {number}, the class", [best]), reals(f"query {number}, the scores", scores)


MISTAKES = [
    Mistake("no-prior", old="prior + sum", new="sum", advice="Add the logarithm of the class's frequency."),
    Mistake(
        "sample-variance",
        old="in column) / len(column)",
        new="in column) / (len(column) - 1)",
        advice="Divide by the number of rows, not by one less.",
    ),
    Mistake(
        "smoothing", old="return mean, variance", new="return mean, variance + 1e-6", advice="Add nothing."
    ),
]
