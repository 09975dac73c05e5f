"""The paper's matrices L_K and M_K, for a class K against the rest."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import column_or_1d

from rulejudge.estimators.logical.budget import MAX_CELLS
from rulejudge.estimators.logical.terms import MAX_VALUES, Order, Term, Vocabulary
from rulejudge.estimators.tables import read_classes, read_columns
from rulejudge_fast.correctors import pair_rows


class BooleanMatrix(NamedTuple):
    cells: NDArray[np.bool_]
    pairs: list[tuple[int, int]]
    """For each row, the training rows of its object of the class and of its other object."""
    terms: list[Term]
    features: list[int]
    """For each column, the number of its term's feature."""


class IntegerMatrix(NamedTuple):
    cells: NDArray[np.int64]
    pairs: list[tuple[int, int]]
    terms: dict[tuple[int, int], Term]
    """The term that a column and a nonzero cell stand for."""


def boolean_matrix(
    X: ArrayLike,
    y: ArrayLike,
    label: Any,
    *,
    order: Order = "equality",
    two_way: bool = True,
    n_bins: int | None = 5,
) -> BooleanMatrix:
    """L_K for the class `label`. Its covers are MonotoneCorrector's rules, and its options are the same.

    It has a row for each pair of an object of the class and another object, and a column for each term that
    some object of the class meets. A cell is true where the first object meets the term and the second not.
    """
    return _boolean_matrix(X, y, label, order, two_way, n_bins)[0]


def integer_matrix(X: ArrayLike, y: ArrayLike, label: Any, *, n_bins: int | None = 5) -> IntegerMatrix:
    """M_K for the class `label`, under equality: the rows of L_K, with a column for each feature.

    A cell is 0 where the pair agrees, and else 1 more than the first object's value. Values other than
    whole numbers from 0 to 999 are numbered from 0 in ascending order.
    """
    boolean, vocabulary = _boolean_matrix(X, y, label, "equality", False, n_bins)
    cells, terms = np.zeros((len(boolean.pairs), len(vocabulary.features)), dtype=np.int64), {}
    for column, term, feature in zip(boolean.cells.T, boolean.terms, boolean.features, strict=True):
        values, (value,) = vocabulary.features[feature].values, term.values
        are_codes = all(isinstance(one, int) and 0 <= one < MAX_VALUES for one in values)
        cells[column, feature] = cell = 1 + (value if are_codes else values.index(value))
        terms[feature, cell] = term
    return IntegerMatrix(cells, boolean.pairs, terms)


def _boolean_matrix(
    X: ArrayLike, y: ArrayLike, label: Any, order: Order, two_way: bool, n_bins: int | None
) -> tuple[BooleanMatrix, Vocabulary]:
    columns, labels = read_columns(BaseEstimator(), X, column_or_1d(y))
    classes, numbers = read_classes(labels)
    if label not in classes.tolist():
        raise ValueError(f"label must be one of the classes {classes.tolist()}, not {label!r}")
    is_own, vocabulary = numbers == classes.tolist().index(label), Vocabulary(columns, order, two_way, n_bins)
    table, own, others = vocabulary.table(columns), np.flatnonzero(is_own), np.flatnonzero(~is_own)
    met = np.flatnonzero(table[own].any(axis=0))
    if len(own) * len(others) * len(met) > MAX_CELLS:
        raise ValueError(f"L_K would have {len(own) * len(others):,} rows, and over {MAX_CELLS:,} cells")
    cells = np.concatenate(list(pair_rows(table[own][:, met], table[others][:, met])))
    pairs, terms = list(product(own.tolist(), others.tolist())), list(map(vocabulary.term, met.tolist()))
    return BooleanMatrix(cells, pairs, terms, vocabulary.feature_of_term[met].tolist()), vocabulary
