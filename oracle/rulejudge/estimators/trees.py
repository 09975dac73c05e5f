"""Boosted regression trees as a regressor."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from rulejudge_fast import trees

TARGET_SIZES = 1e-100, 1e100
"""The largest target keeps within these, unless it is 0, so that squares keep within float64's range."""
DEEPEST = 200


class BoostedTreesRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A sum of regression trees, each grown on the residuals by least squared error, with no shrinkage.

    Parameters
    ----------
    n_estimators : int, default=10
        The number of trees.
    max_depth : int, default=3
        The greatest depth of a tree; 1 gives stumps.

    Attributes
    ----------
    trees_ : each a leaf's value, or a `Split` with a feature, a threshold, and a left and a right tree
    squared_errors_ : the sum of squared training residuals after each tree
    """

    def __init__(self, n_estimators: int = 10, max_depth: int = 3) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        check_scalar(self.max_depth, "max_depth", Integral, min_val=1, max_val=DEEPEST)
        table, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        targets = targets.astype(np.float64)
        least, most = TARGET_SIZES
        if (size := np.abs(targets).max()) and not least <= size <= most:
            raise ValueError(f"the largest target has size {size:g}; scale y to between {least} and {most}")
        model = trees.fit(np.ascontiguousarray(table.T), targets, self.n_estimators, self.max_depth, None)
        self.trees_, self.squared_errors_ = model.trees, np.array(model.errors)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self, "trees_")
        return trees.predict(self.trees_, validate_data(self, X, dtype=np.float64, reset=False).T)
