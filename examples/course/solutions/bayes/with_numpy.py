import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n, q = numbers[:3].astype(int)
table = numbers[3 : 3 + m * (n + 1)].reshape(m, n + 1)
queries = numbers[3 + m * (n + 1) :].reshape(q, 1, n)
classes = [table[table[:, n] == c, :n] for c in np.unique(table[:, n])]
means = np.array([rows.mean(axis=0) for rows in classes])
variances = np.array([rows.var(axis=0) for rows in classes])
terms = np.log(2 * np.pi * variances) + (queries - means) ** 2 / variances
for scores in np.log([len(rows) / m for rows in classes]) - terms.sum(axis=2) / 2:
    print(scores.argmax(), *scores)
