"""Boosted trees in NumPy, as a cautious student writes them: mean errors, and an epsilon on every test."""

import sys

import numpy as np

EPSILON = 1e-9


def predictions(x, r, depth):
    best, least = None, r.var()
    if depth > 0 and least > EPSILON:
        sizes = np.arange(1, len(r))
        for column in x.T[::-1]:
            order = np.argsort(column)
            sums, squares = r[order].cumsum(), (r[order] ** 2).cumsum()
            left = squares[:-1] / sizes - (sums[:-1] / sizes) ** 2
            rest = len(r) - sizes
            right = (squares[-1] - squares[:-1]) / rest - ((sums[-1] - sums[:-1]) / rest) ** 2
            errors = np.where(np.diff(column[order]) > 0, (sizes * left + rest * right) / len(r), np.inf)
            k = np.argmax(errors <= errors.min() + EPSILON)
            if errors[k] < least - EPSILON:
                best, least = column < column[order[k : k + 2]].mean(), errors[k]
    result = np.full(len(r), r.mean())
    if best is not None:
        for side in best, ~best:
            result[side] = predictions(x[side], r[side], depth - 1)
    return result


def main():
    m, n, t, d = map(int, sys.stdin.readline().split())
    table = np.array(sys.stdin.read().split(), dtype=float).reshape(m, n + 1)
    x, y = table[:, :n], table[:, n]
    r = y.copy()
    for _ in range(t):
        r -= predictions(x, r, d)
        print(r @ r)
    print(*(y - r).tolist())


main()
