"""Fitting boosted trees, with a bound on their own error.

Taking each leaf's mean from its residuals is an orthogonal projection, so it never lengthens an error that
they already have. Their distance from the truth, the drift, grows only by each tree's own rounding. The
root of a split's gain is the length of a projection too, so the drift moves it no further than that.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulejudge_fast.errors import PrecisionError
from rulejudge_fast.trees.cuts import Binned, Floats, Histogram, Indices

ROUNDING = 1.01 * 2.0**-53
"""The relative error of one operation, with room for the terms of second order."""


class Split(NamedTuple):
    feature: int
    threshold: float
    """The greatest value that goes left."""
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Split | float


class Model(NamedTuple):
    trees: list[Tree]
    errors: list[float]
    """The sum of squared residuals after each tree."""
    fitted: Floats


def fit(
    columns: NDArray[Any],
    targets: Floats,
    count: int,
    depth: int,
    accuracy: float | None,
    learning_rate: float = 1,
    sample_weight: Floats | None = None,
) -> Model:
    """Fit `count` trees to one row of `columns` a feature.

    Raises PrecisionError where splits that divide rows differently are too close to call, or where a
    value may be further than `accuracy` from the truth. With no accuracy it refuses nothing, and a close
    call goes to the lowest feature, then the lowest threshold.

    The bound is for the plain model, so a learning rate or sample weights need no accuracy. Both are above
    0 and at most 1. The first tree's leaves shrink towards the mean target, and the later ones towards 0.
    """
    growth = _Growth(columns, targets, depth, accuracy is not None, learning_rate, sample_weight)
    trees, errors = [], []
    for number in range(1, count + 1):
        try:
            trees.append(growth.next_tree())
        except PrecisionError as error:
            raise PrecisionError(f"tree {number}, {error}") from None
        squares = growth.residuals**2
        errors.append(math.fsum((squares if sample_weight is None else squares * sample_weight).tolist()))
        doubt = growth.drift * (2 * math.sqrt(errors[-1]) + growth.drift) + 2 * ROUNDING * errors[-1]
        if accuracy is not None and max(doubt, 2 * growth.drift) > accuracy:
            raise PrecisionError(f"tree {number}: float64 cannot give its values to within {accuracy:g}")
    return Model(trees, errors, targets - growth.residuals)


def predict(trees: Sequence[Tree], columns: NDArray[Any]) -> Floats:
    """The sum of the trees, for one row of `columns` a feature."""
    totals = np.zeros(columns.shape[1])
    pending = [(tree, np.arange(len(totals))) for tree in reversed(trees)]
    while pending:
        tree, rows = pending.pop()
        if not isinstance(tree, Split):
            totals[rows] += tree
        elif len(rows):
            goes_left = columns[tree.feature, rows] <= tree.threshold
            pending += [(tree.left, rows[goes_left]), (tree.right, rows[~goes_left])]
    return totals


class _Growth:
    """Grows trees one after another, taking each from the residuals."""

    def __init__(
        self,
        columns: NDArray[Any],
        targets: Floats,
        depth: int,
        refuses: bool,
        rate: float,
        weights: Floats | None,
    ) -> None:
        self.residuals = targets.copy()
        self.drift = ROUNDING * _length(targets)
        self._columns = columns
        self._binned = Binned(columns, weights)
        self._rate, self._weights = rate, weights
        self._centre = float(np.average(targets, weights=weights))
        self._depth = depth
        self._refuses = refuses
        self._unfitted = 0.0
        """The squared error of this tree's nodes that stayed leaves because it may all be rounding."""

    def next_tree(self) -> Tree:
        before, self._unfitted = self.residuals.copy(), 0.0
        tree = self._grow(np.arange(len(before)), self._binned.root(before) if self._depth else None, "")
        # A mean is rounded twice, and a residual once.
        self.drift += ROUNDING * (2 * _length(before - self.residuals) + _length(self.residuals))
        self.drift += 2 * math.sqrt(self._unfitted)
        self._centre = 0.0
        return tree

    def _grow(self, rows: Indices, histogram: Histogram | None, path: str) -> Tree:
        """Grow the subtree on these rows. A node at the greatest depth has no histogram."""
        residuals = self.residuals.take(rows)
        if histogram is not None:
            if (spread := _length(residuals - residuals.sum() / len(rows))) <= 8 * self.drift:
                self._unfitted += spread**2
            elif contenders := self._binned.contenders(histogram, len(rows), self.drift):
                return self._split(rows, histogram, path, contenders)
        if self._weights is None:
            leaf = math.fsum(residuals.tolist()) / len(rows)
        else:
            weights = self._weights.take(rows)
            leaf = math.fsum((residuals * weights).tolist()) / math.fsum(weights.tolist())
        leaf = self._rate * leaf + (1 - self._rate) * self._centre
        self.residuals[rows] = residuals - leaf
        return leaf

    def _split(
        self, rows: Indices, histogram: Histogram, path: str, cuts: Sequence[tuple[int, int]]
    ) -> Split:
        feature, goes_left = cuts[0][0], self._binned.goes_left(rows, *cuts[0])
        for other in cuts[1:] if self._refuses else ():
            if 0 < np.count_nonzero(self._binned.goes_left(rows, *other) == goes_left) < len(rows):
                raise PrecisionError(
                    f"{'node ' + path if path else 'root'}: float64 cannot tell two splits apart, "
                    f"on features {feature} and {other[0]}"
                )
        left, right = rows.compress(goes_left), rows.compress(~goes_left)
        values = self._columns[feature]
        threshold = _between(float(values.take(left).max()), float(values.take(right).min()))
        lower, upper = (
            self._binned.sides(histogram, left, right) if len(path) + 1 < self._depth else (None, None)
        )
        return Split(
            feature, threshold, self._grow(left, lower, path + "L"), self._grow(right, upper, path + "R")
        )


def _length(vector: Floats) -> float:
    return math.sqrt(vector @ vector)


def _between(below: float, above: float) -> float:
    """The middle, or the lower of two neighbouring floats."""
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below
