"""OneRule boosting as a classifier."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rulejudge.errors import NoAnswerError
from rulejudge_fast import onerule

UNSEEN = -1
MISSING = -2


class DivergenceError(NoAnswerError, ValueError):
    """The Newton steps overshoot on the training data, so there is no model."""


class OneRuleBoostingClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gradient boosting of one-feature rules under logistic loss, for two classes.

    Each distinct value of a feature, text or number, is a category, and so is a missing value. A value
    that `fit` did not see adds 0 to the score.

    Parameters
    ----------
    n_estimators : int or None, default=None
        The most rounds. Each uses up a feature; None uses them all.

    Attributes
    ----------
    classes_ : the two labels; a positive score stands for the second
    start_ : the score before the first rule
    rules_ : for each round, the feature's index and a dict from its categories to their leaves
    """

    def __init__(self, n_estimators: int | None = None) -> None:
        self.n_estimators = n_estimators

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Raises DivergenceError where the Newton steps overshoot."""
        if self.n_estimators is not None:
            check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        table, labels = validate_data(self, _as_table(X), y, dtype=None, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        names, classes = np.unique(labels, return_inverse=True)
        if len(names) != 2:
            raise ValueError(f"Only binary classification is supported, but y has {len(names)} class(es).")

        encoder = OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=UNSEEN, encoded_missing_value=MISSING
        ).fit(table)
        columns = _codes(encoder, table)
        try:
            model = onerule.fit(columns, classes, min(self.n_estimators or len(columns), len(columns)), None)
        except onerule.PrecisionError as error:
            raise DivergenceError(
                f"the fit diverges at {error}; merge rare categories, or set n_estimators below that round"
            ) from None
        self.classes_, self.start_, self._encoder = names, model.start, encoder
        self.rules_ = [
            (feature, dict(zip(encoder.categories_[feature].tolist(), leaves.tolist(), strict=True)))
            for feature, leaves in zip(model.features, model.leaves, strict=True)
        ]
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each row's score, the log of the odds of the second class."""
        check_is_fitted(self, "rules_")
        table = validate_data(self, _as_table(X), dtype=None, ensure_all_finite="allow-nan", reset=False)
        columns = _codes(self._encoder, table)
        scores = np.full(len(table), self.start_)
        for feature, leaves in self.rules_:
            scores += np.array([*leaves.values(), 0.0])[columns[feature]]  # UNSEEN takes the last.
        return scores

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        scores = self.decision_function(X)
        return np.column_stack([expit(-scores), expit(scores)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        second = self.decision_function(X) > 0
        labels: NDArray[Any] = self.classes_[second.astype(np.intp)]
        return labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags


def _as_table(X: Any) -> Any:
    """A data frame's cells as they are: a common type would turn one column's integers into floats or
    text, depending on the others. Its several marks for a missing value become one."""
    return X.astype(object).where(X.notna(), np.nan) if hasattr(X, "notna") else X


def _codes(encoder: OrdinalEncoder, table: NDArray[Any]) -> NDArray[np.int64]:
    """One row a feature. The encoder lists a missing value as the last category, but codes it apart."""
    codes = encoder.transform(table).astype(np.int64)
    last = [len(categories) - 1 for categories in encoder.categories_]
    return np.ascontiguousarray(np.where(codes == MISSING, last, codes).T)
