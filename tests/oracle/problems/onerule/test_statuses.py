import pytest

import rulejudge
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from tests.support import case


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("sample", "fair", "errs by at most"),
        ("tied", "tied", "round 1: features 0 and 4 tie"),
        ("fragile", "fragile", "round 3, feature 2, value 2"),
        ("close", "fragile", "beats feature 4 by only 6.8e-21"),
        ("divergent", "divergent", "round 4, feature 1, value 0"),
    ],
)
def test_statuses(name, status, reason):
    assessment = rulejudge.assess(case(f"{name}.in"))
    assert assessment.status == status
    assert reason in assessment.reason


def test_a_fair_input_has_both_margins():
    assessment = rulejudge.assess(case("sample.in"))
    assert min(assessment.value_margin(DEFAULT_TOLERANCE), assessment.choice_margin) > 1e6


def test_an_epsilon_is_blamed_only_where_rounding_alone_would_be_harmless():
    reasons = [rulejudge.assess(case("sample.in"), tolerance=each).reason for each in ("1e-11", "1e-15")]
    assert ["an epsilon of 1e-12" in reason for reason in reasons] == [True, False]
