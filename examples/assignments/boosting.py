r"""# Boosting one-feature rules

Write a two-class gradient boosting model whose base learner, a *rule*, looks at one categorical feature. A
row of `x` is one example, and `y` has the classes, 0 or 1.

Every row starts at the score $H = \ln(\text{ones} / \text{zeros})$. Then each round adds one rule:

1. A row has the probability $F = 1 / (1 + e^{-H})$ and the residual $r = y - F$.
2. Each unused feature groups the rows by its value, and predicts each group's mean residual. The feature
   with the least mean squared error wins, and is used up.
3. The rule's *leaf* for a value is $\sum r / \sum F (1 - F)$ over that group. It is added to those rows'
   scores.

There is no learning rate, clipping or epsilon.
"""

import numpy as np

from rulejudge.define import Array, Category, Int, Mistake, given, question


def sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


def squared_error(column, residuals):
    means = np.bincount(column, weights=residuals) / np.bincount(column)
    return np.mean((residuals - means[column]) ** 2)


class OneRuleBoosting:
    """Gradient boosting of one-feature rules, under the logistic loss."""

    def __init__(self, rounds):
        """Keep the number of rounds."""
        self.rounds = rounds

    def fit(self, x, y):
        """Learn the rules, forgetting any earlier ones, and return self.

        Set `start_` to the starting score, `features_` to a list of each round's feature, counted from 0, and
        `leaves_` to a list of each round's leaves, in order of value.
        """
        self.start_ = np.log(np.sum(y == 1) / np.sum(y == 0))
        self.features_, self.leaves_ = [], []
        scores = np.full(len(y), self.start_)
        for _ in range(self.rounds):
            p = sigmoid(scores)
            residuals = y - p
            unused = [j for j in range(x.shape[1]) if j not in self.features_]
            feature = unused[np.argmin([squared_error(x[:, j], residuals) for j in unused])]
            column = x[:, feature]
            leaves = np.bincount(column, weights=residuals) / np.bincount(column, weights=p * (1 - p))
            scores += leaves[column]
            self.features_.append(feature)
            self.leaves_.append(leaves)
        return self

    def decision_function(self, x):
        """Return each row's score. A rule adds nothing for a value that it did not see in `fit`."""
        scores = np.full(len(x), self.start_)
        for feature, leaves in zip(self.features_, self.leaves_):
            is_known = x[:, feature] < len(leaves)
            scores[is_known] += leaves[x[is_known, feature]]
        return scores

    def predict(self, x):
        """Return each row's class: 1 if its score is positive, and otherwise 0."""
        return (self.decision_function(x) > 0).astype(int)


@question(points=6, asks_for=[OneRuleBoosting])
@given(
    m=Int(10, 80),
    n=Int(1, 6),
    rounds=Int(1, "n"),
    x=Array("m", "n", of=Category(2, 5)),
    y=Array("m", of=Category(2, 2)),
)
def fit_rules(rounds, x, y):
    model = OneRuleBoosting(rounds).fit(x, y)
    return {"start": model.start_, "features": model.features_, "leaves": model.leaves_}


@question(points=4, asks_for=[OneRuleBoosting])
@given(
    m=Int(10, 40),
    n=Int(1, 4),
    q=Int(1, 10),
    rounds=Int(1, "n"),
    x=Array("m", "n", of=Category(2, 4)),
    y=Array("m", of=Category(2, 2)),
    new=Array("q", "n", of=Int(0, 4)),
)
def predict_new_rows(rounds, x, y, new):
    model = OneRuleBoosting(rounds).fit(x, y)
    return {"scores": model.decision_function(new), "classes": model.predict(new)}


MISTAKES = [
    Mistake(
        "starts-at-zero",
        old="np.full(len(y), self.start_)",
        new="np.zeros(len(y))",
        advice="The first round's probabilities come from the starting score, not from 0.",
    ),
    Mistake(
        "reuses-features",
        old=" if j not in self.features_",
        new="",
        advice="A feature that has won a round takes no part in later ones.",
    ),
    Mistake(
        "mean-residual-leaf",
        old="np.bincount(column, weights=p * (1 - p))",
        new="np.bincount(column)",
        advice="The mean residual only chooses the feature. A leaf divides by the sum of F(1 - F).",
    ),
    Mistake(
        "forgets-the-start",
        old="np.full(len(x), self.start_)",
        new="np.zeros(len(x))",
        advice="A new row starts at `start_` too.",
    ),
    Mistake(
        "threshold-of-a-probability",
        old="self.decision_function(x) > 0",
        new="self.decision_function(x) > 0.5",
        advice="A probability of 0.5 is a score of 0.",
    ),
]
