"""Logical classifiers for categorical data, after Genrikhov and Djukova."""

from rulejudge.estimators.logical.budget import BudgetError
from rulejudge.estimators.logical.correctors import MonotoneCorrector, NonMonotoneCorrector
from rulejudge.estimators.logical.representative import RepresentativeVoting
from rulejudge.estimators.logical.voting import InseparableError

__all__ = [
    "BudgetError",
    "InseparableError",
    "MonotoneCorrector",
    "NonMonotoneCorrector",
    "RepresentativeVoting",
]
