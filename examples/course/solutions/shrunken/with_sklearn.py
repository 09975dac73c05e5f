import sys

import numpy as np
from sklearn.tree import DecisionTreeRegressor

numbers = np.array(sys.stdin.read().split(), dtype=int)
m, n, k = numbers[:3]
*columns, y = numbers[3:].reshape(m, n + 1).T
scores = np.full(m, np.log(y.sum() / (m - y.sum())))
print(scores[0])


def error(column, r):
    """A full tree on one feature gives each of its values the mean residual."""
    x = column[:, np.newaxis]
    return ((r - DecisionTreeRegressor().fit(x, r).predict(x)) ** 2).mean()


unused = list(range(n))
for _ in range(k):
    f = 1 / (1 + np.exp(-scores))
    best = unused.pop(np.argmin([error(columns[j], y - f) for j in unused]))
    leaves = np.bincount(columns[best], y - f) / np.bincount(columns[best], f * (1 - f))
    scores += leaves[columns[best]] / 2
    print(best, *leaves)
