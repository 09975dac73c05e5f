"""OneRule boosting, word for word as the statement has it."""

import math
import sys


def main():
    numbers = iter(map(int, sys.stdin.read().split()))
    m, n, k = next(numbers), next(numbers), next(numbers)
    rows = [[next(numbers) for _ in range(n + 1)] for _ in range(m)]
    y = [row[n] for row in rows]

    h0 = math.log(y.count(1) / y.count(0))
    print(f"{h0:.6f}")
    scores = [h0] * m
    unused = list(range(n))

    for _ in range(k):
        f = [1 / (1 + math.exp(-score)) for score in scores]
        r = [y[j] - f[j] for j in range(m)]

        best, best_error, best_groups = None, None, None
        for feature in unused:
            groups = {}
            for j in range(m):
                groups.setdefault(rows[j][feature], []).append(j)
            mean = {value: sum(r[j] for j in group) / len(group) for value, group in groups.items()}
            error = sum((r[j] - mean[rows[j][feature]]) ** 2 for j in range(m)) / m
            if best is None or error < best_error:
                best, best_error, best_groups = feature, error, groups

        leaves = []
        for value in sorted(best_groups):
            group = best_groups[value]
            leaves.append(sum(r[j] for j in group) / sum(f[j] * (1 - f[j]) for j in group))
        for j in range(m):
            scores[j] += leaves[rows[j][best]]
        unused.remove(best)
        print(best, *(f"{leaf:.6f}" for leaf in leaves))


main()
