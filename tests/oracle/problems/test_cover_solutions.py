"""The example solutions and the catalogued mistakes of both problems about covers."""

import io
import runpy
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from example_programs import example_folder
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import expand
from rulejudge.generation.strategies import strategies
from rulejudge.problems import corrector, covers
from rulejudge.problems.corrector.mistakes import MAX_REPEATS, SOLUTION
from rulejudge.runtime.errors import ProblemFileError
from tests.students import diagnosed

SOLUTIONS = [
    pytest.param(problem, path, id=f"{problem.name}/{path.stem}")
    for problem in (covers.QUESTION, corrector.QUESTION)
    for path in sorted(example_folder(problem.name).glob("*/*.py"))
]


@cache
def solved(problem):
    cases = [case for case in problem.jury().plan if case.group in {"sample", "small", "ties"}]
    inputs = [expand(problem, case.recipe, Stream(case.name)) for case in cases]
    return [(str(data), str(problem.jury().solve(data, 9))) for data in inputs]


@pytest.mark.parametrize(("problem", "path"), SOLUTIONS)
def test_a_solution_is_right_just_where_its_folder_says_so(problem, path, monkeypatch, capsys):
    results = []
    for text, answer in solved(problem):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        runpy.run_path(str(path))
        results.append(capsys.readouterr().out.split() == answer.split())
    assert all(results) == (path.parent.name == "accepted")


@pytest.mark.parametrize("problem", [covers.QUESTION, corrector.QUESTION], ids=lambda problem: problem.name)
@settings(max_examples=60)
@given(st.data())
def test_every_mistake_prints_integers_on_any_legal_input(problem, draws):
    data = draws.draw(strategies(problem.input)["rows"] | strategies(problem.input)["small"])
    outputs = [mistake.run(data) for mistake in problem.jury().mistakes]
    printed = [str(output).split() for output in outputs if output is not None]
    # Only a few of the mistakes are crashes.
    assert sum(map(bool, printed)) > 0.75 * len(outputs)
    for tokens in printed:
        assert all(token.removeprefix("-").isdigit() for token in tokens)


@pytest.mark.parametrize(
    "text",
    ["2 1 1\n0 0\n1 0\n9\n", "2 1 0\n0 0\n1 1\n", "1 1 1\n0 0\n0\n"],
    ids=["one class", "no queries", "one object"],
)
def test_a_corrector_mistake_prints_the_right_number_of_lines_below_the_limits(text):
    data, jury = corrector.QUESTION.load(text), corrector.QUESTION.jury()
    outputs = [mistake.run(data) for mistake in jury.mistakes]
    assert {len(output.rows) for output in outputs if output} == {len(jury.solve(data, 9).rows)}


def test_a_search_that_repeats_covers_stops_and_still_answers():
    jury = corrector.QUESTION.jury()
    (case,) = (each for each in jury.plan if each.name == "most-covers-1")
    (mistake,) = (each for each in jury.mistakes if each.name == "repeats-covers")
    *classes, _ = mistake.run(expand(corrector.QUESTION, case.recipe, Stream(1))).rows
    assert [count for _, count in classes] == [MAX_REPEATS, MAX_REPEATS]


@pytest.mark.parametrize("old", ["no such text", "covers"], ids=["absent", "repeated"])
def test_an_edit_must_find_its_text_once(old):
    with pytest.raises(ProblemFileError, match=f"solve.py: an edit must find '{old}' once"):
        SOLUTION.edited((old, ""))(corrector.QUESTION.sample())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "old", "new", "rule"),
    [
        ("covers", "found.sort()", "found.sort(reverse=True)", "opposite-choice"),
        ("corrector", "else -1", "else 0", "wrong-constant"),
    ],
)
def test_a_slip_outside_the_catalogue_is_named_by_its_rule(problem, old, new, rule):
    assert [match.name for match in diagnosed(problem, old, new).mistakes] == [rule]
