"""OneRule with every habitual guard at once, each at 1e-12."""

import math
import sys

EPS = 1e-12

numbers = iter(map(int, sys.stdin.read().split()))
m, n, k = next(numbers), next(numbers), next(numbers)
*columns, y = zip(*[[next(numbers) for _ in range(n + 1)] for _ in range(m)], strict=True)
scores = [math.log(sum(y) / (m - sum(y)))] * m
print(f"{scores[0]:.3f}")
unused = list(range(n))


def totals(column, terms):
    sums = [0.0] * (max(column) + 1)
    for value, term in zip(column, terms, strict=True):
        sums[value] += term
    return sums


sizes = [totals(column, [1] * m) for column in columns]
for _ in range(k):
    f = [min(max(1 / (1 + math.exp(-min(max(h, -30), 30))), EPS), 1 - EPS) for h in scores]
    r = [a - b for a, b in zip(y, f, strict=True)]
    squares, best, least = sum(x * x for x in r), None, math.inf
    for j in unused:
        error = (squares - sum(s * s / c for s, c in zip(totals(columns[j], r), sizes[j], strict=True))) / m
        if error < least - EPS:
            best, least = j, error
    unused.remove(best)
    weights = totals(columns[best], [max(p * (1 - p), EPS) + EPS for p in f])
    pairs = zip(totals(columns[best], r), weights, strict=True)
    leaves = [0.0 if w < EPS else s / (max(w, EPS) + EPS) for s, w in pairs]
    scores = [h + leaves[value] for h, value in zip(scores, columns[best], strict=True)]
    print(best, *(f"{leaf:.3f}" for leaf in leaves))
