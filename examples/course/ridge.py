r"""# Ridge regression

A training set has $m$ rows. Row $i$ has $n$ features, `x`, and a target `y`. Given the penalty `alpha`, find the
weights $w$ and the intercept $b$ that minimise

$$\sum_{i} \left( y_i - b - \sum_{j} w_j x_{i,j} \right)^2 + \alpha \sum_{j} w_j^2.$$

The intercept is not penalised.

## Output

Print the $n$ weights on the first line, and the intercept on the second.
"""

from rulejudge.define import Int, Line, Mistake, Real, Rows, reals

INPUT = [
    Line(m=Int(1, 400), n=Int(1, 10), alpha=Real(0.01, 100, decimals=2)),
    Rows("m", x=Real(-100, 100, decimals=2, count="n"), y=Real(-1000, 1000, decimals=2)),
]

SAMPLE = """\
4 2 0.5
1 0 3
2 1 4.5
3 5 4
4 2 8
"""


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def solved(system):
    """The matrix is positive definite, so elimination needs no pivoting."""
    for j in range(len(system)):
        pivot = [value / system[j][j] for value in system[j]]
        system = [[value - row[j] * own for value, own in zip(row, pivot)] for row in system]
        system[j] = pivot
    return [row[-1] for row in system]


def solve(m, n, alpha, x, y):
    columns = [*zip(*x), y]
    means = [sum(column) / m for column in columns]
    centred = [[value - mean for value in column] for column, mean in zip(columns, means)]
    system = [[dot(centred[j], other) for other in centred] for j in range(n)]
    for j in range(n):
        system[j][j] += alpha
    weights = solved(system)
    yield reals("weight", weights, first=1)
    yield reals("the intercept", [means[n] - dot(weights, means)])


MISTAKES = [
    Mistake("mean-loss", old="+= alpha", new="+= alpha * m", advice="The loss is a sum, not a mean."),
    Mistake("halved-penalty", old="+= alpha", new="+= alpha / 2", advice="Neither term is halved."),
    Mistake("no-centring", old="value - mean", new="value", advice="Fit the intercept with the weights."),
]
