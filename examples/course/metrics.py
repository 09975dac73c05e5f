r"""# ROC AUC and F-score

A classifier has given each of $m$ rows a `score`. Each row also has a true class `y`, which is $0$ or $1$.

The area under the ROC curve is the share of the pairs of a row of class $1$ and a row of class $0$ in which the first
has the higher score.

The classifier answers $1$ where the score is above the `threshold`. With $P$ true answers of $1$, $Q$ false ones, and
$R$ false answers of $0$, its F-score is

$$F = \frac{(1 + \beta^2) P}{(1 + \beta^2) P + \beta^2 R + Q}.$$

## Output

Print the area on the first line, and the F-score on the second.
"""

from rulejudge.define import Category, Int, Line, Mistake, Real, Rows, reals

INPUT = [
    Line(m=Int(2, 1000), threshold=Real(0, 1, decimals=3), beta=Real(0.1, 10, decimals=1)),
    Rows("m", score=Real(0, 1, decimals=3), y=Category(2, 2)),
]

TIES = "A pair with equal scores counts as a half. A score that equals the threshold gets the answer $1$."

SAMPLE = """\
5 0.5 1
0.9 1
0.5 0
0.5 1
0.2 0
0.4 1
"""


def solve(threshold, beta, score, y):
    ones = [s for s, label in zip(score, y) if label == 1]
    zeros = [s for s, label in zip(score, y) if label == 0]
    halves = sum(2 if one > zero else one == zero for one in ones for zero in zeros)
    yield reals("the area", [halves / (2 * len(ones) * len(zeros))])

    hits = sum(s >= threshold for s in ones)
    misses, alarms = len(ones) - hits, sum(s >= threshold for s in zeros)
    weight = 1 + beta**2
    yield reals("the F-score", [weight * hits / (weight * hits + beta**2 * misses + alarms)])


MISTAKES = [
    Mistake("ties-lose", old="one == zero", new="0", advice="A pair with equal scores counts as a half."),
    Mistake("strict", old=">= threshold for s in ones", new="> threshold for s in ones", advice="Use >=."),
    Mistake("beta-unsquared", old="1 + beta**2", new="1 + beta", advice="Square beta."),
]
