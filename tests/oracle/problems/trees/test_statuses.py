import pytest

import rulejudge
from rulejudge.problems.trees import QUESTION, fairness


def text(t, d, *rows):
    return f"{len(rows)} {len(rows[0].split()) - 1} {t} {d}\n" + "\n".join(rows) + "\n"


TIED = text(1, 1, "1 0", "2 2", "3 0")
XOR = text(1, 2, "0 0 1", "0 1 2", "1 0 2", "1 1 1")
TWO_TIES = text(1, 2, "1 0", "2 2", "3 0", "4 50", "5 52", "6 50")


@pytest.mark.parametrize(
    ("given", "status", "reason"),
    [
        pytest.param(str(QUESTION.sample()), "fair", "errs by at most", id="textbook"),
        pytest.param(text(2, 1, "1 9 1 0", "2 8 3 1", "3 7 5 5"), "fair", "errs by at most", id="mirrored"),
        pytest.param(
            text(1, 1, "1 2 0", "2 1 1", "3 3 9"), "fair", "errs by at most", id="same sides, other order"
        ),
        pytest.param(
            text(3, 2, "1 0.1", "2 0.1", "3 0.1", "4 0.7"), "fair", "errs by at most", id="equal residuals"
        ),
        pytest.param(
            text(2, 1, "0 0.1", "0 0.2", "1 0.7"), "fair", "errs by at most", id="lone split of no gain"
        ),
        pytest.param(TIED, "tied", "tree 1, root: feature 0 <= 1.5 and feature 0 <= 2.5 tie", id="tie"),
        pytest.param(XOR, "tied", "split the rows differently", id="splits of no gain"),
        pytest.param(text(1, 1, "1 0", "2 2", "3 1e-17"), "fragile", "by only 2e-17", id="close"),
        pytest.param(
            text(1, 1, "1 0", "2 2", "3 1e-10"),
            "fragile",
            "by 3e-09; that is for an epsilon",
            id="within an epsilon",
        ),
        pytest.param(text(1, 1, "1 0", "2 1e-5"), "fragile", "beats not splitting", id="nearly equal"),
        pytest.param(text(50, 1, "1 0.3", "2 7", "3 2"), "fragile", "by only", id="decayed"),
        pytest.param(text(1, 1, "1 -1000000.1", "1 1000000.3"), "fragile", "add up to 2e+12", id="large"),
    ],
)
def test_status(given, status, reason):
    assessment = rulejudge.assess(given, "trees")
    assert assessment.status == status
    assert reason in assessment.reason


def test_a_tight_tolerance_makes_a_large_sum_of_squares_fragile():
    given = text(1, 1, *[f"1 {y}" for y in (-100, 99.9) * 10])
    assert [rulejudge.assess(given, "trees", tolerance).status for tolerance in (1e-3, 1e-9)] == [
        "fair",
        "fragile",
    ]


@pytest.mark.parametrize(
    ("given", "output", "verdict"),
    [
        (TIED, "2 0 1 1", "accepted"),
        (TIED, "2 1 1 0", "accepted"),
        (TIED, "2 1 0 1", "wrong answer"),
        (TIED, "2 1 1", "bad format"),
        (TWO_TIES, "4 0 1 1 51 51 50", "accepted"),
        (TWO_TIES, "4 1 1 0 50 51 51", "accepted"),
        (TWO_TIES, "4 1 1 0 51 51 51", "wrong answer"),
        (XOR, "1 1.5 1.5 1.5 1.5", "wrong answer"),
        (text(1, 1, "1 0", "2 2", "3 1e-17"), "2 1 1 0", "no verdict"),
    ],
)
def test_check_follows_any_way_of_breaking_ties(given, output, verdict):
    assert rulejudge.check(given, output, "trees").verdict == verdict


def test_more_ties_than_can_be_followed_give_no_verdict(monkeypatch):
    monkeypatch.setattr(fairness, "MAX_FITS", 2)
    assert rulejudge.check(TWO_TIES, "4 1 1 0 50 51 51", "trees").verdict == "no verdict"


@pytest.mark.parametrize(
    ("output", "place"),
    [("3 0 0 5", "tree 1, the sum of squared"), ("0 1 0 5", "value of row 1"), ("0 0 0 6", "value of row 3")],
)
def test_a_wrong_value_is_named(output, place):
    assert place in rulejudge.check(text(1, 1, "1 0", "2 0", "3 5"), output, "trees").message


def test_explain_shows_each_node_and_why_a_leaf_is_one():
    steps = rulejudge.explain(text(1, 2, "1 0", "1 2", "2 9", "3 9"), "trees")
    assert [step.name for step in steps] == [
        *("tree 1, root", "tree 1, node L", "tree 1, node R", "tree 1", "fitted values")
    ]
    assert steps[0].errors == {"feature 0 <= 1.5": "2", "feature 0 <= 2.5": "44.6666666667"}
    assert "no feature varies" in steps[1].note
    assert "all equal" in steps[2].note
    assert steps[3].values == ["2.000000000"]
