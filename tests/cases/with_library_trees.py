"""OneRule with a scikit-learn tree fitted to each feature, whose leaves are the groups."""

import sys

import numpy as np
from sklearn.tree import DecisionTreeRegressor

m, n, k = map(int, sys.stdin.readline().split())
table = np.loadtxt(sys.stdin, dtype=int)
y = table[:, n]
scores = np.full(m, np.log(y.sum() / (m - y.sum())))
print(f"{scores[0]:.3f}")
unused = list(range(n))

for _ in range(k):
    f = 1 / (1 + np.exp(-scores))
    r = y - f
    trees = {j: DecisionTreeRegressor().fit(table[:, [j]], r) for j in unused}
    best = min(unused, key=lambda j: np.mean((r - trees[j].predict(table[:, [j]])) ** 2))
    unused.remove(best)
    nodes = trees[best].apply(table[:, [best]])
    of_value = trees[best].apply(np.unique(table[:, best])[:, None])
    leaves = np.bincount(nodes, r)[of_value] / np.bincount(nodes, f * (1 - f))[of_value]
    scores += leaves[table[:, best]]
    print(best, *(f"{leaf:.3f}" for leaf in leaves))
