import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=int)
m, n, k = numbers[:3]
*columns, y = numbers[3:].reshape(m, n + 1).T
scores = np.full(m, np.log(y.sum() / (m - y.sum())))
print(scores[0])
unused = list(range(n))
for _ in range(k):
    f = 1 / (1 + np.exp(-scores))
    r = y - f
    fits = [(np.bincount(columns[j], r) / np.bincount(columns[j]))[columns[j]] for j in unused]
    best = unused.pop(((r - np.array(fits)) ** 2).mean(axis=1).argmin())
    leaves = np.bincount(columns[best], r) / np.bincount(columns[best], f * (1 - f))
    scores += leaves[columns[best]] / 2
    print(best, *leaves)
