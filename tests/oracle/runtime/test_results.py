"""A function's result beside the one that is due."""

import math
from collections import Counter, OrderedDict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulejudge.arithmetic.digits import FUNCTION_TOLERANCE
from rulejudge.runtime.equivalence import COLUMN_SIGNS, ORDER, RENAMING, ROW_SIGNS, SIGN
from rulejudge.runtime.functions import results
from rulejudge.runtime.functions.answer import Result
from rulejudge.runtime.functions.comparator import ResultComparator
from rulejudge.runtime.functions.results import Free, encode_result, plain_data, result_text

COMPARATOR = ResultComparator(FUNCTION_TOLERANCE)
MATRIX = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])


def stored(expected, names=()):
    answer = Result(expected if isinstance(expected, Free) else plain_data(expected), names)
    return Result.read(answer.encode(), answer.encode_types())


def compare(found, expected, names=()):
    return COMPARATOR.compare(encode_result(found), stored(expected, names))


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (MATRIX.tolist(), MATRIX),
        (tuple(MATRIX), MATRIX),
        (MATRIX, MATRIX.tolist()),
        (np.asmatrix(MATRIX), MATRIX),
        (MATRIX.astype(np.float32), MATRIX),
        (MATRIX.astype(int), MATRIX),
        (MATRIX, MATRIX.astype(int)),
        (MATRIX + 0j, MATRIX),
        (MATRIX.astype(object), MATRIX),
        (np.array([1.5, 2.0]), (1.5, 2.0)),
        (namedtuple("Pair", "a b")(1.5, [2]), (1.5, np.array([2]))),
        ((x for x in [1, 2]), [1, 2]),
        (deque([0, 1]), range(2)),
        (np.float64(2), 2),
        (np.longdouble(2.5), 2.5),
        (np.array(2.5), 2.5),
        (np.int8(2), 2.0),
        (Fraction(1, 4), 0.25),
        (Decimal("0.25"), 0.25),
        (2 + 0j, 2.0),
        (1e-17, 0),
        (1000.009, 1000.0),
        (np.True_, True),
        ([1, 0], np.array([True, False])),
        (np.array(["a", "b c"]), ["a", "b c"]),
        (Counter("abb"), {"b": 2, "a": 1}),
        (OrderedDict(b=2.0, a=1), Counter("abb")),
        ({(np.str_("a"), np.int64(1)): 0.5}, {("a", 1): 0.5}),
        ({1.0: 2, 0.1 + 0.2: 3}, {1: 2, 0.3: 3}),
        ({"array": [1]}, {"array": [1]}),
        ({3, 1}, {1, 3}),
        ([3, 1], {1, 3}),
        ({"a": 0}.keys(), ["a"]),
        ({frozenset({1, 2}), frozenset({3})}, {frozenset({3}), frozenset({2, 1})}),
        ([math.inf, None, -math.inf], [math.inf, None, -math.inf]),
        ([], np.zeros((0, 3))),
        ([[], [1]], [[], [1.0]]),
        (10**30, 10**30),
        ([[-1, -2]], Free(SIGN, [[1.0, 2.0]])),
        ([[1, -2], [3, -4]], Free(COLUMN_SIGNS, [[1.0, 2.0], [3.0, 4.0]])),
        ([[-1, -2], [3, 4]], Free(ROW_SIGNS, [[1.0, 2.0], [3.0, 4.0]])),
        ([[3.0], [1, 2]], Free(ORDER, [[1, 2], [3]])),
        ([("b", 1.5), ("a", 2)], Free(ORDER, [("a", 2), ("b", 1.5)])),
        (np.array([5.0, 5.0, 0.0]), Free(RENAMING, [0, 0, 1])),
    ],
)
def test_the_same_value_in_another_form_is_right(found, expected):
    assert compare(found, expected).verdict == "accepted"


@pytest.mark.parametrize(
    ("found", "expected", "message"),
    [
        (MATRIX.T, MATRIX, "`result` has shape (3, 2), not (2, 3)"),
        (MATRIX.ravel(), MATRIX, "`result` has shape (6,), not (2, 3)"),
        (np.ones((3, 1)), np.ones(3), "`result` has shape (3, 1), not (3,)"),
        (1.0, np.ones(3), "`result` has shape (), not (3,)"),
        (np.ones(1), 1.0, "`result` has shape (1,), not ()"),
        ([], np.ones(1), "`result` has shape (0,), not (1,)"),
        ([[1], [2, 3]], [[1, 2], [3]], "`result[0]` has length 1, not 2"),
        ((1, 2, 3), (1, 2), "`result` has length 3, not 2"),
        (None, MATRIX, "`result` is None; is a `return` missing?"),
        (None, 1.5, "`result` is None, not 1.5"),
        ([1, None], [1, 2], "`result[1]` is None, not 2"),
        ("None", None, "`result` is 'None', not None"),
        ("1", 1, "`result` is '1', not 1"),
        (np.array([[1, np.nan]]), [[1.0, 2.0]], "`result[0][1]` is nan, not 2.0"),
        (math.inf, 2.0, "`result` is inf, not 2.0"),
        (1e308, math.inf, "`result` is 1e+308, not inf"),
        (2 + 1j, 2.0, "`result` is <complex>, not 2.0"),
        (len, 2.0, "`result` is <builtin_function_or_method>, not 2.0"),
        (1000.011, 1000.0, "`result` is 1000.011, not 1000.0"),
        (1000.001, 1000, "`result` is 1000.001, not 1000"),
        (float(10**17), 10**17 + 1, "`result` is 100000000000000000, not 100000000000000001"),
        ({1, 2}, [1, 2], "`result` is a set, which has no order; return a list"),
        ([1, 1], {1, 3}, "`result[1]` is 1, and no order of the items is right"),
        ({"a": 1}, {"a": 1, "b": 2}, "`result` lacks the key 'b'"),
        ({"a": 1, "b": 0}, {"a": 1}, "`result` should not have the key 'b'"),
        ({"a": [2]}, {"a": [1]}, "`result['a'][0]` is 2, not 1"),
        ([], {}, "`result` is [], not {}"),
        ("empty", [], "`result` is 'empty', not []"),
        ([1, -2], Free(SIGN, [1.0, 2.0]), "`result[1]` is -2, not 2.0, and the opposite signs are not right"),
        ([[1, 2, 3], []], Free(ORDER, [[1, 2], [3]]), "`result` should not hold [1, 2, 3]"),
        ([[1, 3], [2]], Free(ORDER, [[1, 2], [3]]), "no order of the items is right"),
        ([0, 0, 0], Free(RENAMING, [0, 0, 1]), "`result[2]` is 0, and no renaming of the labels is right"),
    ],
)
def test_another_value_is_wrong_and_the_message_says_how(found, expected, message):
    comparison = compare(found, expected)
    assert comparison.verdict == "wrong answer" and message in comparison.message


def test_a_part_has_the_name_that_the_teacher_returns_it_under():
    comparison = compare((0.5, MATRIX.T), (0.5, MATRIX), names=["loss", "gradient"])
    assert comparison.message == "`gradient` has shape (3, 2), not (2, 3)"


def test_a_result_cannot_bring_a_freedom_of_its_own():
    forged = b'{"free": ["order", [2, 1]]}'
    assert COMPARATOR.compare(forged, stored([1, 2])).verdict == "wrong answer"


@pytest.mark.parametrize(
    "output", [b"", b"[1,", b"\xff", b"[" * 10**5, b"9" * 5000, b'{"dict": [1]}', b'{"free": [1, 2, 3]}']
)
def test_damaged_data_is_no_result(output):
    assert COMPARATOR.compare(output, stored([1])).verdict == "bad format"
    assert len(result_text(output)) <= results.MAX_TEXT_CHARS + 4


def test_an_endless_result_is_cut(monkeypatch):
    monkeypatch.setattr(results, "MAX_ITEMS", 10)
    circular = []
    circular.append(circular)
    assert compare(count(), [0]).message == "`result` has length 10, not 1"
    assert "endlessly nested list" in compare(circular, [0]).message


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3)
KEYS = st.integers() | st.text(max_size=2) | st.tuples(st.integers(), st.text(max_size=1))
VALUES = st.recursive(
    SCALARS | st.frozensets(KEYS, max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner, max_size=3)
    ),
    max_leaves=8,
)


@given(VALUES)
def test_any_result_is_right_against_itself_and_has_a_place_for_each_value(value):
    answer = stored(value)
    assert compare(value, value).verdict == "accepted"
    assert COMPARATOR.error(Result(plain_data(value)), answer, "") <= 1e-6
    assert answer.scalar_at(len(answer.values) - 1)
    assert answer.data_with(answer.values) == answer.data


@given(VALUES, VALUES)
def test_a_mutant_and_a_student_get_one_verdict(found, expected):
    is_right = COMPARATOR.error(Result(plain_data(found)), stored(expected), "") <= 1
    assert is_right == (compare(found, expected).verdict == "accepted")
