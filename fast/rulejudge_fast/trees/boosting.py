"""The trees, with a bound on their own error.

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
from rulejudge_fast.trees.cuts import Floats, Sorted

ROUNDING = 1.01 * 2.0**-53
"""The relative error of one operation, with room for the terms of second order."""


class Split(NamedTuple):
    feature: int
    threshold: float
    """Values up to it go left."""
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Split | float


class Model(NamedTuple):
    trees: list[Tree]
    errors: list[float]
    """The sum of squared residuals after each tree."""
    fitted: Floats


def fit(columns: NDArray[Any], targets: Floats, count: int, depth: int, accuracy: float | None) -> Model:
    """Fit `count` trees to one row of `columns` a feature.

    Raises PrecisionError where splits that part the rows differently are too close to call, or where a
    value may be further than `accuracy` from the truth. With no accuracy it refuses nothing, and a close
    call goes to the lowest feature, then the lowest threshold.
    """
    root = Sorted.root(columns)
    growth = _Growth(columns, targets, depth, refuses=accuracy is not None)
    trees, errors = [], []
    for number in range(1, count + 1):
        try:
            trees.append(growth.next_tree(root))
        except PrecisionError as error:
            raise PrecisionError(f"tree {number}, {error}") from None
        errors.append(math.fsum((growth.residuals**2).tolist()))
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

    def __init__(self, columns: NDArray[Any], targets: Floats, depth: int, refuses: bool) -> None:
        self.residuals = targets.copy()
        self.drift = ROUNDING * _length(targets)
        self._columns = columns
        self._depth = depth
        self._refuses = refuses
        self._centred = np.empty(len(targets))
        self._goes_left = np.empty(len(targets), dtype=np.bool_)
        self._unfitted = 0.0
        """The squared error of this tree's nodes that became leaves as it may all be rounding."""

    def next_tree(self, root: Sorted) -> Tree:
        self._unfitted = 0.0
        tree = self._grow(root, "")
        # A mean is rounded twice, and a residual once.
        rounding = ROUNDING * (2 * _length(self.residuals - self._centred) + _length(self._centred))
        self.drift += rounding + 2 * math.sqrt(self._unfitted)
        self.residuals, self._centred = self._centred, self.residuals
        return tree

    def _grow(self, node: Sorted, path: str) -> Tree:
        """Leaves each row's next residual in `_centred`."""
        rows = node.rows[0]
        residuals = self.residuals.take(rows)
        mean = math.fsum(residuals.tolist()) / len(rows)
        self._centred[rows] = centred = residuals - mean
        if len(path) == self._depth or len(rows) == 1:
            return mean

        strengths = node.strengths(self._centred)
        best = float(strengths.max())
        if best < 0:
            return mean
        # Besides the drift: the rounding in centring, and in the running sums, which `best` bounds.
        doubt = self.drift + ROUNDING * math.sqrt(len(rows)) * (4 * _length(residuals) + 4 * len(rows) * best)
        if (spread := _length(centred)) <= 2 * doubt:
            self._unfitted += spread**2
            return mean

        features, places = np.divmod(np.flatnonzero(strengths >= best - 2 * doubt), len(rows) - 1)
        feature, place = int(features[0]), int(places[0])
        left, right = node.rows[feature, : place + 1], node.rows[feature, place + 1 :]
        self._goes_left[left], self._goes_left[right] = True, False
        if self._refuses:
            for other, other_place in zip(features[1:].tolist(), places[1:].tolist(), strict=True):
                if not self._is_a_side(node.rows[other, : other_place + 1], len(left), len(right)):
                    raise PrecisionError(
                        f"{'node ' + path if path else 'root'}: float64 cannot tell two splits apart, "
                        f"on features {feature} and {other}"
                    )

        threshold = _between(*self._columns[feature, [left[-1], right[0]]].tolist())
        if len(path) + 1 == self._depth:
            node = Sorted(node.rows[:1], node.ranks[:1])  # A leaf needs its rows in only one order.
        lower, upper = node.parted(self._goes_left)
        return Split(feature, threshold, self._grow(lower, path + "L"), self._grow(upper, path + "R"))

    def _is_a_side(self, rows: NDArray[np.intp], left_size: int, right_size: int) -> bool:
        on_the_left = int(np.count_nonzero(self._goes_left.take(rows)))
        return (len(rows), on_the_left) in ((left_size, left_size), (right_size, 0))


def _length(vector: Floats) -> float:
    return math.sqrt(vector @ vector)


def _between(below: float, above: float) -> float:
    """The middle, or the lower of two neighbouring floats."""
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below
