"""Loops, lists and dictionaries, with no NumPy."""

import math
from collections import defaultdict


class OneRuleBoosting:
    def __init__(self, rounds):
        self.rounds = rounds

    def fit(self, x, y):
        m = len(y)
        self.start_ = math.log(sum(y) / (m - sum(y)))
        self.features_ = []
        self.leaves_ = []
        h = [self.start_] * m
        for _ in range(self.rounds):
            f = [math.exp(score) / (1 + math.exp(score)) for score in h]
            r = [y[i] - f[i] for i in range(m)]
            best_error = math.inf
            for j in range(len(x[0])):
                if j in self.features_:
                    continue
                groups = defaultdict(list)
                for i in range(m):
                    groups[x[i][j]].append(i)
                error = 0
                for rows in groups.values():
                    mean = sum(r[i] for i in rows) / len(rows)
                    error += sum((r[i] - mean) ** 2 for i in rows) / m
                if error < best_error:
                    best_error, best_feature, best_groups = error, j, groups
            leaves = []
            for _, rows in sorted(best_groups.items()):
                leaves.append(sum(r[i] for i in rows) / sum(f[i] * (1 - f[i]) for i in rows))
                for i in rows:
                    h[i] += leaves[-1]
            self.features_.append(best_feature)
            self.leaves_.append(leaves)
        return self

    def decision_function(self, x):
        scores = []
        for row in x:
            score = self.start_
            for j, leaves in zip(self.features_, self.leaves_):
                if row[j] < len(leaves):
                    score += leaves[row[j]]
            scores.append(score)
        return scores

    def predict(self, x):
        return [1 if score > 0 else 0 for score in self.decision_function(x)]
