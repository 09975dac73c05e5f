import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=np.int64)
m, n, c, k = numbers[:4]
table = numbers[4 : 4 + m * (n + 1)].reshape(m, n + 1)
for query in numbers[5 + m * (n + 1) :].reshape(-1, n):
    nearest = np.argsort(((table[:, :n] - query) ** 2).sum(axis=1), kind="stable")[:k]
    votes = np.bincount(table[nearest, n], minlength=c)
    print(votes.argmax(), votes.max())
