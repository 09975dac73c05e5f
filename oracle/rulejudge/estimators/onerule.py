"""OneRule boosting as a classifier."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from rulejudge.estimators.features import Feature
from rulejudge.estimators.tables import check_learning_rate, read_classes, read_columns, read_weights
from rulejudge.runtime.errors import NoAnswerError
from rulejudge_fast import onerule


class DivergenceError(NoAnswerError, ValueError):
    """The Newton steps overshoot on the training data, so there is no model."""


@dataclass(repr=False, eq=False)
class OneRuleBoostingClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gradient boosting of one-feature rules under logistic loss.

    Each value of a feature is a category, and so is a missing value; measurements are binned first. A value
    that `fit` did not see adds 0 to the score. Of more than two classes, each is fitted against the rest.

    Parameters
    ----------
    n_estimators : int or None, default=None
        The most rounds. Each uses up a feature; None uses them all.
    learning_rate : float, default=1
        What each leaf is multiplied by: above 0, and at most 1.
    n_bins : int or None, default=5
        The most bins for a column that has fractions, or over 49 whole numbers. None bins nothing.

    Attributes
    ----------
    classes_ : the labels; of two, a positive score stands for the second
    start_ : the score before the first rule; with more than two classes, a dict of those by class
    rules_ : for each round, the feature's index and a dict from its categories to their leaves; likewise
    """

    n_estimators: int | None = None
    learning_rate: float = 1.0
    n_bins: int | None = 5

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the rules, or raise DivergenceError where the Newton steps overshoot."""
        if self.n_estimators is not None:
            check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        check_learning_rate(self.learning_rate)
        columns, labels = read_columns(self, X, y)
        rows, weights, _ = read_weights(sample_weight, len(labels))
        classes, numbers = read_classes(labels[rows])
        columns = [column._replace(cells=[column.cells[row] for row in rows.tolist()]) for column in columns]
        features = [Feature(column, self.n_bins, weights) for column in columns]
        codes = np.array([one.codes(column.cells) for one, column in zip(features, columns, strict=True)])
        rounds = min(self.n_estimators or len(codes), len(codes))

        models, starts, rules = [], {}, {}
        for number, label in list(enumerate(classes.tolist()))[len(classes) == 2 :]:
            is_own = (numbers == number).astype(np.intp)
            try:
                model = onerule.fit(codes, is_own, rounds, None, self.learning_rate, weights)
            except onerule.PrecisionError as error:
                raise DivergenceError(
                    f"the fit diverges at {error}, for class {label!r}; lower learning_rate, "
                    "merge rare categories, or set n_estimators below that round"
                ) from None
            models.append(model)
            starts[label] = model.start
            rules[label] = [
                (feature, dict(zip(features[feature].values, leaves.tolist(), strict=True)))
                for feature, leaves in zip(model.features, model.leaves, strict=True)
            ]
        self.classes_, self._features, self._models = classes, features, models
        self.start_: Any = starts[label] if len(classes) == 2 else starts
        self.rules_: Any = rules[label] if len(classes) == 2 else rules
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each row's log of the odds of each class; with two classes, of the second alone."""
        check_is_fitted(self, "rules_")
        columns, _ = read_columns(self, X)
        codes = np.array(
            [one.codes(column.cells) for one, column in zip(self._features, columns, strict=True)]
        )
        scores = np.full((codes.shape[1], len(self._models)), [model.start for model in self._models])
        for number, model in enumerate(self._models):
            for feature, leaves in zip(model.features, model.leaves, strict=True):
                scores[:, number] += np.append(leaves, 0)[codes[feature]]  # A new value takes the last.
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's chance against the rest, scaled so that they add up to 1."""
        chances: NDArray[np.float64] = softmax(log_expit(self._scores_by_class(X)), axis=1)
        return chances

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._scores_by_class(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def _scores_by_class(self, X: ArrayLike) -> NDArray[np.float64]:
        scores = self.decision_function(X)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags
