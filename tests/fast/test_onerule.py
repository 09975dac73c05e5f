import pytest

import rulejudge
from campaign import crosscheck
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import expand
from rulejudge.problems.onerule import QUESTION
from rulejudge.problems.onerule.formats import Dataset
from rulejudge_fast.onerule import PrecisionError, fit
from tests.support import case, drawn_table


@pytest.mark.parametrize("name", ["sample", "tied", "fragile"])
def test_known_answers(name):
    assert rulejudge.solve(case(f"{name}.in"), fast=True) == case(f"{name}.ans")


def test_a_divergent_input_is_refused():
    with pytest.raises(rulejudge.NoAnswerError, match="round 4"):
        rulejudge.solve(case("divergent.in"), fast=True)


def test_an_accuracy_that_float64_lacks_is_refused():
    data = Dataset.parse(case("fragile.in"))
    with pytest.raises(PrecisionError, match="cannot give the leaf"):
        fit(data.columns, data.y, data.k, 1e-15)


def test_ties_by_symmetry_go_as_in_the_reference():
    text = str(expand(QUESTION, {"kind": "tic-tac-toe", "percent": 100, "k": 9}, Stream(0)))
    assert rulejudge.assess(text).status == "tied"
    assert rulejudge.solve(text, fast=True) == rulejudge.solve(text)


def test_a_gap_too_small_to_see_is_refused_and_not_taken_for_a_tie():
    with pytest.raises(rulejudge.NoAnswerError, match="round 3: float64 cannot tell features 2 and 4 apart"):
        rulejudge.solve(case("close.in"), fast=True)


def test_the_largest_input_agrees_with_the_reference():
    data = drawn_table("largest", m=1750, n=60, k=60, ones=40)
    assert crosscheck(QUESTION, data).error < 1e-11
