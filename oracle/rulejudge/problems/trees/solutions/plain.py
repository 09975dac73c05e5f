"""Boosted trees, with each split scored by the running sum of the residuals on its left."""

import sys
from itertools import accumulate


def best_split(columns, orders, r):
    """The rows on the left, or None.

    If the k residuals on the left exceed the node's mean by s in all, the error falls in proportion to
    s^2 / (k (size - k)).
    """
    size = len(orders[0])
    mean = sum(r[i] for i in orders[0]) / size
    excess = [value - mean for value in r]
    weights = [1 / (k * (size - k)) for k in range(1, size)]
    best, best_gain = None, -1.0
    for column, order in zip(columns, orders):
        for k, s, weight in zip(range(1, size), accumulate(map(excess.__getitem__, order)), weights):
            if s * s * weight > best_gain and column[order[k - 1]] < column[order[k]]:
                best, best_gain = (order, k), s * s * weight
    return best and set(best[0][: best[1]])


def leaves(columns, orders, r, depth):
    rows = orders[0]
    varied = depth > 0 and any(r[i] != r[rows[0]] for i in rows)
    left = best_split(columns, orders, r) if varied else None
    if not left:
        return [rows]
    if depth == 1:
        return [left, set(rows) - left]
    lower = [[i for i in order if i in left] for order in orders]
    upper = [[i for i in order if i not in left] for order in orders]
    return leaves(columns, lower, r, depth - 1) + leaves(columns, upper, r, depth - 1)


def main():
    tokens = sys.stdin.read().split()
    m, n, t, d = map(int, tokens[:4])
    columns = [list(map(int, tokens[4 + j :: n + 1])) for j in range(n)]
    y = list(map(float, tokens[4 + n :: n + 1]))
    orders = [sorted(range(m), key=column.__getitem__) for column in columns]

    f = [0.0] * m
    for _ in range(t):
        r = [y[i] - f[i] for i in range(m)]
        for leaf in leaves(columns, orders, r, d):
            mean = sum(r[i] for i in leaf) / len(leaf)
            for i in leaf:
                f[i] += mean
        print(f"{sum((y[i] - f[i]) ** 2 for i in range(m)):.10f}")
    print(*(f"{value:.10f}" for value in f))


main()
