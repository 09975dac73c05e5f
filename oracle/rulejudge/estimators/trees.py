"""Boosted regression trees as a regressor."""

from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, check_scalar
from sklearn.utils.validation import check_is_fitted

from rulejudge.estimators.tables import check_learning_rate, read_numbers, read_weights
from rulejudge_fast import trees

TARGET_SIZES = 1e-100, 1e100
"""The bounds on the largest target, unless it is 0, so that squares keep within float64's range."""
DEEPEST = 200


@dataclass(repr=False, eq=False)
class BoostedTreesRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A sum of regression trees, each grown on the residuals by least squared error.

    Parameters
    ----------
    n_estimators : int, default=10
        The number of trees.
    max_depth : int, default=3
        The greatest depth of a tree; 1 gives stumps.
    learning_rate : float, default=1
        The fraction of the residuals' means that each tree takes: above 0, and at most 1.

    Attributes
    ----------
    trees_ : each a leaf's value, or a `Split` with a feature, a threshold, and a left and a right tree
    squared_errors_ : the weighted sum of squared training residuals after each tree
    """

    n_estimators: int = 10
    max_depth: int = 3
    learning_rate: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        check_scalar(self.max_depth, "max_depth", Integral, min_val=1, max_val=DEEPEST)
        check_learning_rate(self.learning_rate)
        columns, targets = read_numbers(self, X, y)
        rows, weights, unit = read_weights(sample_weight, len(targets))
        columns, targets = (
            columns.take(rows, axis=1),
            check_array(targets, ensure_2d=False, dtype=np.float64, input_name="y")[rows],
        )
        least, most = TARGET_SIZES
        if (size := np.abs(targets).max()) and not least <= size <= most:
            raise ValueError(f"the largest target has size {size:g}; scale y to between {least} and {most}")
        model = trees.fit(
            columns, targets, self.n_estimators, self.max_depth, None, self.learning_rate, weights
        )
        self.trees_, self.squared_errors_ = model.trees, unit * np.array(model.errors)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self, "trees_")
        return trees.predict(self.trees_, read_numbers(self, X)[0])
