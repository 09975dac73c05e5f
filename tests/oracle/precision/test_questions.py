"""`tolerance` agrees with `verify` on a mistake that several questions share."""

import pytest

import rulejudge
from tests.oracle.define.files import function_file

QUESTIONS = """
def bounds(x):
    return x.min() / 3, x.max() / 3

@question()
@given(n=Int(2, 6), x=Array("n", of=Real(-9, 9, decimals=1)))
def lower(x):
    return bounds(x)[0]

@question()
@given(n=Int(2, 6), x=Array("n", of=Real(-9, 9, decimals=1)))
def upper(x):
    return bounds(x)[1]

MISTAKES = [Mistake("upper-drifts", old="x.max() / 3", new="x.max() / 3.003")]
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    rulejudge.pack(folder / "pack", function_file(folder, QUESTIONS), seed=1, tests=5, jobs=1)
    return folder / "pack"


def measured(root, **options):
    return rulejudge.tolerance(root, root.parent / "task.py", **options)


def test_one_question_that_catches_a_mistake_is_enough(root, threads):
    report = measured(root, **threads)
    assert report.safe
    assert [[each.name for each in row.details.mistakes] for row in report.questions] == [
        [],
        ["upper-drifts"],
    ]
    assert report.questions[0].loosest is not None


def test_the_question_that_catches_it_need_not_be_asked_for(root, threads):
    assert measured(root, question="lower", **threads).safe


def test_a_tolerance_at_which_no_question_catches_it_is_not_safe(root, threads):
    report = measured(root, relative_tolerance="0.01", **threads)
    assert not report.safe and "the mistake upper-drifts passes" in report.verdict
