import pytest
from hypothesis import given, settings

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import expand
from rulejudge.generation.strategies import strategies
from rulejudge.problems import budget
from rulejudge.problems.corrector import QUESTION
from rulejudge.problems.corrector.mistakes import SOLUTION
from tests.support import assert_same_values_and_labels


def text(objects, queries):
    return (
        f"{len(objects)} {len(objects[0].split()) - 1} {len(queries)}\n" + "\n".join(objects + queries) + "\n"
    )


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    ("given", "answer"),
    [
        pytest.param(text(["0 0", "1 0", "2 1"], ["1", "2", "3"]), "2 1\n1 1\n0 1 -1\n", id="size above n"),
        pytest.param(text(["0 0 0", "1 1 1"], ["0 1", "0 7"]), "1 2\n1 2\n-1 0\n", id="tie above zero"),
        pytest.param(
            text(["5 2", "6 1", "7 0"], ["5"]), "1 1\n1 1\n1 1\n2\n", id="classes keep their numbers"
        ),
        pytest.param(text(["0 0", "1 0"], ["9"]), "0 1\n0\n", id="one class"),
        pytest.param(text(["0 0", "1 1"], []), "1 1\n1 1\n", id="no queries"),
        pytest.param(text(["2000000000 0", "1 1"], ["1"]), "1 1\n1 1\n1\n", id="a large value"),
    ],
)
def test_answers(given, answer, fast):
    assert rulejudge.solve(given, "corrector", fast) == answer


@settings(max_examples=60)
@given(strategies(QUESTION.input)["rows"])
def test_the_solver_behind_the_mistakes_is_right(data):
    answer = QUESTION.jury().solve(data, 9)
    assert_same_values_and_labels(SOLUTION(data), answer)
    assert_same_values_and_labels(SOLUTION.edited()(data), answer)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            text(["0 1 0", "1 1 1", "0 1 1"], ["0 0"]),
            "objects 1 and 3: they are equal, but of classes 0 and 1",
        ),
        (text(["0 0", "1 2"], ["0"]), "the classes: value 1 is missing, though values go up to 2"),
        (text(["0 0", "1 2000000000"], ["0"]), "the classes: value 1 is missing"),
        (text(["0 0", "1 1"], ["0 1"]), r"line 4: expected 1 numbers \(each query has 1 feature\), found 2"),
        (text(["0 0", "1 -1"], ["0"]), "line 3, token 2: '-1' is negative"),
    ],
)
def test_an_input_without_an_answer_is_named(given, message):
    with pytest.raises(rulejudge.InputError, match=message):
        rulejudge.solve(given, "corrector")


def test_broken_limits_are_named():
    assert rulejudge.validate(text([f"{i} {i % 6}" for i in range(21)], ["0", "100"]), "corrector") == [
        "the classes: c = 6 is outside 2..5",
        "query 2, feature 0: x = 100 is outside 0..99",
        "the number of different terms: p = 21 is outside 2..20",
    ]


def test_an_exact_tie_is_fair_and_must_be_refused():
    tied = text(["0 0 0", "1 1 1"], ["0 0", "0 1"])
    assert rulejudge.assess(tied, "corrector").status == "fair"
    assert rulejudge.check(tied, "1 2 1 2\n0\n-1\n", "corrector").accepted
    ruling = rulejudge.check(tied, "1 2\n1 2\n0 0\n", "corrector")
    assert ruling == ("wrong answer", "the decision on query 2: line 3, token 2: expected -1, found 0")


@pytest.mark.slow
def test_a_near_tie_gets_no_verdict(monkeypatch):
    """The scores are 1/1440 and 1/1442."""
    monkeypatch.setattr(budget, "MAX_SECONDS", 1000)
    close = text(["0 0 0", "1 1 1"] + ["2 2 0"] * 719 + ["3 3 1"] * 720, ["0 1"])
    ruling = rulejudge.check(close, "2 4\n2 4\n-1\n", "corrector")
    assert ruling.verdict == "no verdict"
    assert "fragile: query 1: class 1 scores only 9.6e-07 below the top" in ruling.message


def test_explain_shows_covers_and_scores():
    steps = rulejudge.explain(text(["0 0 0", "1 1 1"], ["0 1", "0 7"]), "corrector")
    assert [(step.name, step.note, step.values) for step in steps] == [
        ("class 0", "its minimum covers are {x0=0} {x1=0}", ["1", "2"]),
        ("class 1", "its minimum covers are {x0=1} {x1=1}", ["1", "2"]),
        ("query 1", "the classes score 1/2, 1/2; the top score is shared", ["-1"]),
        ("query 2", "the classes score 1/2, 0; class 0 wins", ["0"]),
        ("the decisions", "", ["-1", "0"]),
    ]


def test_the_sample_is_legal_and_shows_every_decision():
    assert rulejudge.validate(str(QUESTION.sample()), "corrector") == []
    assert set(rulejudge.solve(str(QUESTION.sample()), "corrector").splitlines()[-1].split()) == {
        "-1",
        "0",
        "1",
    }


@pytest.mark.parametrize("name", ["floats-by-cover", "floats-by-vote", "divides-twice"])
@pytest.mark.parametrize("seed", range(3))
def test_the_stored_ties_catch_floating_point_whatever_the_seed(name, seed):
    (mistake,) = (each for each in QUESTION.jury().mistakes if each.name == name)
    ties = [
        expand(QUESTION, case.recipe, Stream(seed))
        for case in QUESTION.jury().plan
        if "exact-tie" in case.name
    ]
    assert sum(mistake.run(data) != QUESTION.jury().solve(data, 9) for data in ties) >= 3
