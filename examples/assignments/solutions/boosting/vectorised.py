"""One-hot matrices. The least error is the greatest gain, and tanh gives the probability."""

import numpy as np


class OneRuleBoosting:
    def __init__(self, n_rounds=10):
        self.n_rounds = n_rounds

    def fit(self, x, y):
        tables = [np.eye(column.max() + 1)[column] for column in x.T]
        self.start_ = np.log(y.mean()) - np.log1p(-y.mean())
        self.features_ = np.zeros(self.n_rounds, dtype=int)
        self.leaves_ = []
        h = np.repeat(self.start_, len(y))
        for k in range(self.n_rounds):
            f = (1 + np.tanh(h / 2)) / 2
            gains = np.array([np.sum(((y - f) @ table) ** 2 / table.sum(axis=0)) for table in tables])
            gains[self.features_[:k]] = -np.inf
            self.features_[k] = gains.argmax()
            table = tables[self.features_[k]]
            self.leaves_.append((y - f) @ table / ((f - f**2) @ table))
            h = h + table @ self.leaves_[-1]
        return self

    def decision_function(self, x):
        rules = zip(self.features_, self.leaves_)
        return self.start_ + sum((x[:, [j]] == np.arange(len(leaves))) @ leaves for j, leaves in rules)

    def predict(self, x):
        return np.where(self.decision_function(x) > 0, 1, 0)
