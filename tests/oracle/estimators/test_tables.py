import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from rulejudge.estimators import (
    BoostedTreesRegressor,
    MonotoneCorrector,
    NonMonotoneCorrector,
    OneRuleBoostingClassifier,
    RepresentativeVoting,
)

classifiers = pytest.mark.parametrize(
    "kind", [OneRuleBoostingClassifier, MonotoneCorrector, NonMonotoneCorrector, RepresentativeVoting]
)
# Column names would become part of the rules, so the frames have none.
ROWS = [["abc"[i % 3], i % 4, i % 5 < 2, [0.1, 0.7][i // 7], round(0.13 * i, 2)] for i in range(14)]
LABELS = [0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1, 0]


def frame(*dtypes):
    return lambda rows: pd.DataFrame(rows).astype(dict(enumerate(dtypes)))


def cells(convert):
    return lambda rows: [[cell if isinstance(cell, str) else convert(cell) for cell in row] for row in rows]


FORMS = [
    list,
    lambda rows: tuple(map(tuple, rows)),
    lambda rows: np.array(rows, dtype=object),
    np.array,
    lambda rows: np.array(rows).astype(bytes),
    cells(float),
    cells(np.float32),
    cells(lambda cell: Decimal(str(cell + 0))),
    pd.DataFrame,
    frame("category", "Int64", "bool", "float32", "float32"),
    frame("string", "category", "boolean", "Float32", "Float64"),
    frame("object", "uint8", "float64", "category", "object"),
]


@classifiers
def test_every_container_and_dtype_gives_the_same_model_and_scores(kind):
    expected = kind().fit(ROWS, LABELS)
    queries = [*ROWS, ["a", 2, True, 0.7, 0.325], ["z", 9, False, 0.3, 7.5]]
    scores = expected.decision_function(queries).tolist()
    for form in FORMS:
        assert kind().fit(form(ROWS), LABELS).rules_ == expected.rules_
        assert expected.decision_function(form(queries)).tolist() == scores


def test_every_container_and_dtype_gives_the_same_trees():
    rows = [[i % 4, i % 5 < 2, i / 8] for i in range(14)]
    expected = BoostedTreesRegressor(2).fit(rows, LABELS)
    for form in [*FORMS[:4], *FORMS[5:9], frame("category", "boolean", "Float32"), frame("Int64", "bool")]:
        assert BoostedTreesRegressor(2).fit(form(rows), LABELS).trees_ == expected.trees_
        assert expected.predict(form(rows)).tolist() == expected.predict(rows).tolist()


@classifiers
@pytest.mark.parametrize("two", [2, 2.0, "2", "2.0", np.int8(2)])
def test_a_number_beside_text_is_one_value_however_it_is_written(kind, two):
    rows, labels = [["a", 1], ["b", 2], ["a", 2], ["b", 1]], [0, 1, 1, 0]
    for training in rows, [[letter, str(number)] for letter, number in rows]:
        model = kind().fit(training, labels)
        assert (
            model.predict([["a", two]]).tolist() == model.predict(pd.DataFrame([["a", two]])).tolist() == [1]
        )


@classifiers
def test_every_mark_for_a_missing_value_is_one_category_beside_text_and_numbers(kind):
    marks = [[None], [np.nan], [float("nan")], [np.float32("nan")], [pd.NA], [pd.NaT]]
    model = pickle.loads(pickle.dumps(kind().fit([["a"], [7], ["007"], *marks], [0, 0, 0] + [1] * 6)))
    assert model.rules_ == kind().fit([["a"], [7], ["007"], *[[None]] * 6], [0, 0, 0] + [1] * 6).rules_
    assert model.predict([*marks, [7.0], ["a"]]).tolist() == [1] * 6 + [0, 0]


def test_a_column_may_write_one_number_in_several_ways():
    assert categories([1, "1", "1.0", "01"]) == [1, "01"]


def test_rows_of_different_lengths_are_named():
    with pytest.raises(ValueError, match="rows 0 and 2 of the table have different lengths"):
        OneRuleBoostingClassifier().fit([["a", 1], ["b", 2], ["c"]], [0, 1, 1])


def categories(column, weights=None, **options):
    model = OneRuleBoostingClassifier(**options).fit(
        pd.DataFrame(column), np.arange(len(column)) % 2, weights
    )
    return list(model.rules_[0][1])


@pytest.mark.parametrize(
    "column",
    [
        list(range(49)),
        [2**62 + code for code in range(60)],
        [0.1, 0.2, 0.3, 0.4, 0.5],
        [str(code) for code in range(100, 160)],
        pd.Categorical(range(60)),
        pd.cut(np.arange(8), 8),
    ],
)
def test_codes_and_few_values_are_not_binned(column):
    assert set(categories(column)) == set(column)


def test_measurements_are_binned_at_their_quantiles():
    assert [high for _, high in categories(range(50))] == [9.5, 19.5, 29.5, 39.5, np.inf]
    assert categories(range(50), n_bins=None) == list(range(50))
    assert categories([0.5, 1, 2, 3], [9, 1, 1, 1], n_bins=2) == [(-np.inf, 0.75), (0.75, np.inf)]
    assert categories([0.5, 1, 2, 3, "?", None], n_bins=2) == [(-np.inf, 1.5), (1.5, np.inf), "?", None]


def test_a_value_that_most_rows_have_gets_a_bin_of_its_own():
    assert categories([*range(60), *[99] * 900]) == [(-np.inf, 79), (79, np.inf)]


@classifiers
@pytest.mark.parametrize(
    ("row", "error", "message"),
    [
        (["a", "b"], ValueError, "'x1' has 'b' in row 1, but its values are numbers"),
        ([1, 1], ValueError, "'x0' has 1 in row 1, but its values are text"),
        (["a", np.inf], ValueError, "'x1' has inf in row 1, which is not finite"),
        (["a", {}], TypeError, "'x1' has {} in row 1"),
    ],
)
def test_a_bad_cell_is_named(kind, row, error, message):
    with pytest.raises(error, match=message):
        kind().fit([["a", 1], ["b", 2]], [0, 1]).predict([["a", 1], row])


@pytest.mark.parametrize("cell", ["red", None, pd.NA, np.nan, "inf", pd.Timestamp(0)])
def test_the_regressor_names_a_cell_that_is_no_number(cell):
    with pytest.raises(ValueError, match=r"'size' has .* in row 1, but needs numbers"):
        BoostedTreesRegressor().fit(pd.DataFrame({"age": [1, 2], "size": [1, cell]}), [0, 1])
