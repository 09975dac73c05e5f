"""The example solutions of both problems about covers, on their small planned cases."""

import io
import runpy
from functools import cache

import pytest

from rulejudge.building.stream import Stream
from rulejudge.problems import corrector, covers

SOLUTIONS = [
    pytest.param(problem, path, id=f"{problem.name}/{path.stem}")
    for problem in (covers.PROBLEM, corrector.PROBLEM)
    for path in sorted(problem.folder.glob("solutions/*/*.py"))
]


@cache
def solved(plan, expand, render, solve):
    cases = [case for case in plan() if case.group in {"sample", "small", "ties"}]
    inputs = [expand(case.recipe, Stream(case.name)) for case in cases]
    return [(render(data), solve(data, 9)) for data in inputs]


@pytest.mark.parametrize(("problem", "path"), SOLUTIONS)
def test_a_solution_is_right_just_where_its_folder_says_so(problem, path, monkeypatch, capsys):
    results = []
    for text, answer in solved(problem.plan, problem.expand, problem.render, problem.solve_exact):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        runpy.run_path(str(path))
        results.append(capsys.readouterr().out.split() == answer.split())
    assert all(results) == (path.parent.name == "accepted")
