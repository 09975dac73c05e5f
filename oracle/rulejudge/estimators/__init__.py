"""The fast paths as scikit-learn estimators."""

try:
    import sklearn  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "rulejudge.estimators needs scikit-learn; install rulejudge with its `sklearn` extra",
        name=error.name,
    ) from None

from rulejudge.estimators.logical.budget import BudgetError
from rulejudge.estimators.logical.correctors import MonotoneCorrector, NonMonotoneCorrector
from rulejudge.estimators.logical.matrices import boolean_matrix, integer_matrix
from rulejudge.estimators.logical.representative import RepresentativeVoting
from rulejudge.estimators.logical.voting import InseparableError
from rulejudge.estimators.onerule import DivergenceError, OneRuleBoostingClassifier
from rulejudge.estimators.trees import BoostedTreesRegressor

__all__ = [
    "BoostedTreesRegressor",
    "BudgetError",
    "DivergenceError",
    "InseparableError",
    "MonotoneCorrector",
    "NonMonotoneCorrector",
    "OneRuleBoostingClassifier",
    "RepresentativeVoting",
    "boolean_matrix",
    "integer_matrix",
]
