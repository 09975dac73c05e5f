"""A class's notebooks on a whole function pack, beside `nbgrader autograde` with a few asserts."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import rulejudge
from benchmarks import Comparison, best_time
from example_programs import EXAMPLES
from rulejudge.packs.manifest import Pack
from rulejudge.runtime.files import write_atomically
from rulejudge.runtime.functions.calls import call_text
from rulejudge.runtime.functions.results import result_text

PROBLEM = EXAMPLES.parent / "tests" / "cases" / "layers.py"
CLASS_SIZE = 40
ASSERTS = 3
ASSIGNMENT = "layers"
COMPARING = """\
import numpy as np

def up_to_sign(values):
    return values

def is_close(found, due):
    if isinstance(due, dict):  # One of these values has a free sign.
        return all(is_close(np.abs(found[key]), np.abs(due[key])) for key in due)
    return all(map(is_close, found, due)) if isinstance(due, tuple) else np.allclose(found, due)
"""


def measure() -> Iterator[Comparison]:
    nbgrader = shutil.which("nbgrader")
    if not nbgrader:
        print("no `nbgrader` on PATH; `pip install nbgrader numpy` gives it", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(course / "cache")
        pack = rulejudge.pack(course / "pack", PROBLEM, seed=1).pack
        solution, tests = pack.problem.solutions()["accepted/plain.py"], test_cells(pack)
        write_notebook(course / "source", solution, tests)
        for number in range(CLASS_SIZE):
            write_notebook(course / f"submitted/student{number}", f"# Student {number}\n{solution}", tests)

        def run(*command: str) -> str:
            return subprocess.run(command, cwd=course, capture_output=True, text=True, check=True).stdout

        def judge() -> None:  # It exits with 0 only if all are accepted.
            run(
                sys.executable,
                "-m",
                "rulejudge",
                "judge",
                "--pack=pack",
                "--fresh",
                "--per-folder",
                "submitted",
            )

        run(nbgrader, "generate_assignment", ASSIGNMENT)
        theirs = best_time(lambda: run(nbgrader, "autograde", ASSIGNMENT))
        run(nbgrader, "export")
        marks = [row.split(",")[-2:] for row in (course / "grades.csv").read_text().splitlines()[1:]]
        assert marks == [[str(float(len(tests)))] * 2] * CLASS_SIZE, marks
        ours = best_time(judge, repeats=2)
    subject = f"judge, {CLASS_SIZE} notebooks on {len(pack.tests)} function tests"
    yield Comparison(subject, ours, f"nbgrader with {ASSERTS} asserts a question", theirs, 0.5)


def test_cells(pack: Pack) -> list[str]:
    """A cell for each question, which asserts the answers of its first tests."""
    cells = []
    for part in pack.parts():
        call = part.question.call
        assert call
        asserts = [
            f"assert is_close({call_text(call, test.input)}, {result_text(test.answer)})"
            for test in sorted(map(part.read_test, part.scored), key=lambda test: len(test.input))[:ASSERTS]
        ]
        cells.append("\n".join([COMPARING, call.scenario, *asserts]))
    return cells


def write_notebook(folder: Path, solution: str, tests: Sequence[str]) -> None:
    cells = [cell(solution, "solution", {"solution": True, "grade": False, "locked": False})]
    graded = {"solution": False, "grade": True, "locked": True, "points": 1}
    cells += [cell(text, f"test{number}", graded) for number, text in enumerate(tests)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    write_atomically(folder / ASSIGNMENT / "work.ipynb", json.dumps(notebook).encode())


def cell(source: str, name: str, role: Mapping[str, object]) -> dict[str, Any]:
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, "task": False, **role}}
    empty: dict[str, Any] = {"outputs": [], "execution_count": None}
    return {"cell_type": "code", "id": name, "source": source, "metadata": metadata, **empty}
