from math import comb, prod

import numpy as np
import pytest
from hypothesis import given, settings

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import expand
from rulejudge.generation.strategies import strategies
from rulejudge.problems.covers import QUESTION
from rulejudge.problems.covers.formats import Matrix, Output
from rulejudge.problems.covers.mistakes import SOLUTION
from rulejudge.problems.covers.solve import irreducible_covers
from rulejudge_fast.covers.bitsets import to_bitsets
from rulejudge_reference.covers import irreducible_covers_by_brute_force
from tests.matrices import from_sets
from tests.support import assert_same_values_and_labels

TWO_DIGITS = str(Matrix(np.array(from_sets([{0}, {2, 10}, {5, 10}], 11), dtype=bool)))


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    ("text", "answer"),
    [
        pytest.param(str(QUESTION.sample()), "4\n2 0 2\n3 0 3 4\n3 1 2 4\n2 1 3\n", id="sample"),
        pytest.param("2 2\n1 1\n0 0\n", "0\n", id="zero row"),
        pytest.param("2 3\n1 0 1\n1 0 1\n", "2\n1 0\n1 2\n", id="equal columns"),
        pytest.param(TWO_DIGITS, "2\n3 0 2 5\n2 0 10\n", id="neither by size nor as text"),
        pytest.param("1 30\n" + "0 " * 29 + "1\n", "1\n1 29\n", id="past the limits"),
    ],
)
def test_answers(text, answer, fast):
    assert rulejudge.solve(text, "covers", fast) == answer


@settings(max_examples=60)
@given(strategies(Matrix)["rows"])
def test_the_answer_and_the_search_behind_the_mistakes_agree_with_brute_force(data):
    covers = irreducible_covers_by_brute_force(data.x.tolist())
    assert QUESTION.jury().solve(data, 9) == Output.of(covers)
    assert_same_values_and_labels(SOLUTION(data), Output.of(covers))
    from_all_rows = irreducible_covers(to_bitsets(data.x == 1), data.n)
    assert sorted(tuple(sorted(cover)) for cover in from_all_rows) == covers


@pytest.mark.parametrize(
    ("recipe", "count"),
    [
        ({"kind": "fano", "planes": 2}, 7**2),
        ({"kind": "threshold", "n": 16}, 16 // 2 + 1),
        ({"kind": "blocks", "shapes": [[5, 3], [4, 2], [6, 4]]}, prod([comb(5, 2), comb(4, 1), comb(6, 3)])),
    ],
)
def test_structured_recipes_have_their_known_counts(recipe, count):
    assert QUESTION.jury().solve(expand(QUESTION, recipe, Stream(1)), 9).rows[0] == [count]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 2\n1 0\n\n0 2\n", "line 4, token 2: '2' is not 0 or 1"),
        ("1 3\n101\n", "line 2: expected 3 numbers .3 cells., found 1; separate them with spaces"),
        ("2 2\n1 0\n", "after 1 of 2 rows"),
        ("0 2\n", "at least one row"),
    ],
)
def test_a_bad_input_is_named(text, message):
    with pytest.raises(rulejudge.InputError, match=message):
        rulejudge.solve(text, "covers")


def test_broken_limits_are_named():
    assert rulejudge.validate("81 21\n" + ("1 " * 21 + "\n") * 81, "covers") == [
        "line 1: m = 81 is outside 1..80",
        "line 1: n = 21 is outside 1..20",
    ]


def test_check_names_the_cover_at_fault():
    ruling = rulejudge.check(TWO_DIGITS, "2\n3 0 2 5\n2 0 9\n", "covers")
    assert ruling == ("wrong answer", "cover 2, a column: line 3, token 3: expected 10, found 9")


def test_explain_shows_why_each_column_is_needed():
    assert [step.note for step in rulejudge.explain(TWO_DIGITS, "covers")] == [
        "they are {0, 2, 5} {0, 10}",
        "row 1 needs column 0, row 2 needs column 2, row 3 needs column 5",
        "row 1 needs column 0, row 2 needs column 10",
    ]
    assert [step.note for step in rulejudge.explain("2 1\n1\n0\n", "covers")] == ["row 2 holds no 1"]
