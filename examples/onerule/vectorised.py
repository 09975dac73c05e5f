"""OneRule boosting in NumPy: the least error is the greatest explained sum of squares."""

import sys

import numpy as np


def main():
    numbers = np.array(sys.stdin.read().split(), dtype=int)
    m, n, k = numbers[:3]
    table = numbers[3:].reshape(m, n + 1)
    columns, y = table[:, :n].T.copy(), table[:, n]
    sizes = [np.bincount(column) for column in columns]

    scores = np.full(m, np.log(y.sum()) - np.log(m - y.sum()))
    print(f"{scores[0]:.9f}")
    unused = list(range(n))

    for _ in range(k):
        f = np.exp(-np.logaddexp(0, -scores))
        r = y - f
        explained = [np.sum(np.bincount(columns[i], r) ** 2 / sizes[i]) for i in unused]
        best = unused.pop(int(np.argmax(explained)))
        leaves = np.bincount(columns[best], r) / np.bincount(columns[best], f * (1 - f))
        scores += leaves[columns[best]]
        print(best, *(f"{leaf:.9f}" for leaf in leaves))


main()
