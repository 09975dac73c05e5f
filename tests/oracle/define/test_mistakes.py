from rulejudge.define.mistakes import caught
from rulejudge.numerics.digits import DEFAULT_TOLERANCE


def test_an_error_at_the_tolerance_is_not_caught():
    assert caught({"at": 0.626 - 0.625, "past": 0.0011}, DEFAULT_TOLERANCE) == {"past"}
