import doctest

import numpy as np
import pandas as pd
import pytest

import rulejudge
from rulejudge import InputError, RulejudgeError, covers

TRIANGLE = [[1, 1, 0], [1, 0, 1], [0, 1, 1]]
both = pytest.mark.parametrize("find", [rulejudge.irreducible_covers, rulejudge.minimum_covers])


def test_the_examples_in_the_docstrings():
    results = doctest.testmod(covers)
    assert results.attempted and not results.failed


@both
@pytest.mark.parametrize("form", [list, np.array, np.float32, np.bool_, pd.DataFrame])
def test_any_usual_form_of_matrix_gives_tuples_of_plain_integers(find, form):
    found = sorted(find(form(TRIANGLE)))
    assert found == [(0, 1), (0, 2), (1, 2)]
    assert {type(column) for cover in found for column in cover} == {int}


@both
def test_matrices_with_nothing_in_them(find):
    assert list(find([])) == list(find(np.zeros((0, 3)))) == [()]
    assert list(find([[]])) == list(find([[0, 0], [1, 0]])) == []


@both
def test_a_later_change_to_the_matrix_does_not_reach_the_search(find):
    matrix = np.eye(2, dtype=bool)
    found = find(matrix)
    matrix[:] = False
    assert list(found) == [(0, 1)]


@both
@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 0], [0, 2]], "row 1, column 1 holds 2"),
        ([[1, float("nan")]], "row 0, column 1 holds nan"),
        ([[1, "1"]], "row 0, column 1 holds '1'"),
        ([[None, 1]], "row 0, column 0 holds None"),
        (pd.DataFrame({"a": [1, None], "b": [1, 1]}, dtype="Int64"), "row 1, column 0"),
        ([[1, 0], [1]], "same length"),
        ([1, 0], "list of rows"),
        ([{0, 1}, {1, 2}], "list of rows"),
    ],
)
def test_a_bad_matrix_is_refused_at_the_call(find, matrix, message):
    with pytest.raises(InputError, match=message):
        find(matrix)


def test_bad_options_are_refused_at_the_call():
    with pytest.raises(RulejudgeError, match=r"choose from auto, runc-m\+, alkor\+"):
        rulejudge.minimum_covers(TRIANGLE, "runc-m")
    with pytest.raises(RulejudgeError, match="2 entries for 3 columns"):
        rulejudge.irreducible_covers(TRIANGLE, "alkor", features=[0, 0])
    with pytest.raises(RulejudgeError, match="max_size"):
        rulejudge.irreducible_covers(TRIANGLE, max_size=-1)


def test_options_reach_the_search():
    star = [[1, 1, 0], [1, 0, 1]]
    assert list(rulejudge.irreducible_covers(star, "alkor", max_size=1, features=[0, 1, 1])) == [(0,)]
