"""The most that a correct float64 solution can err in each tree.

`docs/internals/trees.md` has the argument.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

import numpy as np

from rulejudge.arithmetic.floats import U, total
from rulejudge.problems.trees.formats import Dataset
from rulejudge_reference.trees import Model

SLACK = 1 + 1e-9
"""A factor for the rounding of the bounds themselves, which are sums and products of positive numbers."""


class TreeBound(NamedTuple):
    squares: float
    """The sum of squared residuals from which the tree starts."""
    lead_errors: dict[str, float]
    """The most that a solution can misjudge the best split's lead in each node, by its path."""
    squares_error: float
    fitted_error: float


def bounds(data: Dataset, model: Model) -> Iterator[TreeBound]:
    """The error bounds of each tree.

    `drift` bounds the length of the error in the residuals, which no tree lengthens.
    """
    residuals, before = data.floats.copy(), float(sum(Fraction(y) ** 2 for y in data.y))
    update_error = 8 * U * sqrt(before)
    drift, squares_error = update_error, (data.m + 24) * U * before
    for tree, after in zip(model.trees, map(float, model.errors), strict=True):
        sum_errors, lead_errors, fresh, explained_error = {}, {}, 0.0, 0.0
        for node in tree.nodes:
            count, sizes = len(node.rows), abs(residuals[rows := np.array(node.rows)]) + 2 * drift
            # A side's sum may be its node's less the other side's.
            sum_errors[node.path] = 2 * (count + 8) * U * total(sizes)
            if node.best:
                moved = (4 * sqrt(node.gain(node.best[0])) + drift) * drift
                rounding = 8 * sizes.max() * sum_errors[node.path] + 8 * U * before
                lead_errors[node.path] = float(SLACK * (moved + rounding))
                continue
            # Residuals that are equal, but not in floats, may be split on down to single rows.
            may_split = not node.error and len(node.path) < data.d
            leaves, error = min(count, 2 ** (data.d - len(node.path))), sum_errors[node.path[:-1]]
            fresh += error * error * (leaves if may_split else 1 / count)
            residuals[rows] -= (mean := float(node.mean))
            explained_error += 2 * (abs(mean) + drift + error) * error * (leaves if may_split else 1)
        added = sqrt(fresh) + update_error
        squares_error += (2 * (sqrt(after) + drift) + added) * added + explained_error
        squares_error += 4 * (data.m + 8) * U * (sqrt(before) + drift) * (sqrt(before) + drift)
        drift += added
        yield TreeBound(before, lead_errors, float(SLACK * squares_error), SLACK * drift)
        before = after
