"""OneRule boosting as a student would write it. Mutants are made from this text."""

import math
from collections.abc import Iterator

from rulejudge.define import integers, reals


def solve(m: int, n: int, k: int, x: list[list[int]], y: list[int]) -> Iterator[object]:
    ones = sum(y)
    start = math.log(ones / (m - ones))
    yield reals("the starting score", [start])

    value_counts = [max(row[j] for row in x) + 1 for j in range(n)]
    width = max(value_counts)
    scores = [start] * m
    used = set()
    for number in range(1, k + 1):
        chances = [1 / (1 + math.exp(-score)) for score in scores]
        residuals = [y[i] - chances[i] for i in range(m)]

        best = None
        least_error = math.inf
        for feature in range(n):
            if feature in used:
                continue
            sums = [0.0] * width
            sizes = [0] * width
            for i in range(m):
                sums[x[i][feature]] += residuals[i]
                sizes[x[i][feature]] += 1
            error = 0.0
            for i in range(m):
                mean = sums[x[i][feature]] / sizes[x[i][feature]]
                error += (residuals[i] - mean) ** 2
            error /= m
            if error < least_error:
                least_error = error
                best = feature
        assert best is not None
        used.add(best)

        leaves = []
        for value in range(value_counts[best]):
            numerator = 0.0
            denominator = 0.0
            for i in range(m):
                if x[i][best] == value:
                    numerator += residuals[i]
                    denominator += chances[i] * (1 - chances[i])
            leaves.append(numerator / denominator)
        for i in range(m):
            scores[i] += leaves[x[i][best]]
        yield (
            integers(f"round {number}, the feature", [best]),
            reals(f"round {number}, leaf for value", leaves, first=0),
        )
