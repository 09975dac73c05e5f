"""Boosted regression trees in plain Python, written as a teacher's `solve` is."""

from collections.abc import Iterator

from rulejudge.define import reals


def best_split(columns: list[list[int]], residuals: list[float], rows: list[int]) -> tuple[int, int] | None:
    """The feature, and the greatest value that goes left. It is None if no feature varies."""
    total = 0.0
    squares = 0.0
    for i in rows:
        total += residuals[i]
        squares += residuals[i] * residuals[i]
    best = None
    least_error = float("inf")
    for feature, column in enumerate(columns):
        order = sorted(rows, key=column.__getitem__)
        left_sum = 0.0
        for left_size in range(1, len(rows)):
            row = order[left_size - 1]
            left_sum += residuals[row]
            if column[row] == column[order[left_size]]:
                continue
            right_sum = total - left_sum
            right_size = len(rows) - left_size
            error = squares - left_sum * left_sum / left_size - right_sum * right_sum / right_size
            if error < least_error:
                least_error = error
                best = (feature, column[row])
    return best


def leaves(columns: list[list[int]], residuals: list[float], rows: list[int], depth: int) -> list[list[int]]:
    """The rows of each leaf below a node, which may grow `depth` more levels."""
    if depth == 0 or all(residuals[i] == residuals[rows[0]] for i in rows):
        return [rows]
    split = best_split(columns, residuals, rows)
    if split is None:
        return [rows]
    feature, threshold = split
    left = []
    right = []
    for i in rows:
        if columns[feature][i] <= threshold:
            left.append(i)
        else:
            right.append(i)
    return leaves(columns, residuals, left, depth - 1) + leaves(columns, residuals, right, depth - 1)


def solve(m: int, n: int, t: int, d: int, x: list[list[int]], y: list[float]) -> Iterator[object]:
    columns = [[row[feature] for row in x] for feature in range(n)]
    fitted = [0.0] * m
    residuals = y.copy()
    for tree in range(t):
        for leaf in leaves(columns, residuals, list(range(m)), d):
            leaf_sum = 0.0
            for i in leaf:
                leaf_sum += residuals[i]
            mean = leaf_sum / len(leaf)
            for i in leaf:
                fitted[i] += mean
        sum_of_squares = 0.0
        for i in range(m):
            residuals[i] = y[i] - fitted[i]
            sum_of_squares += residuals[i] * residuals[i]
        yield reals(f"tree {tree + 1}, the sum of squared residuals", [sum_of_squares])
    yield reals("the fitted value of row", fitted, first=1)
