"""The pack as tests for pytest, run from a student's repository."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from rulejudge.exporting.contents import Group
from rulejudge.exporting.pytest_suite import _by_test_name
from tests.courses import course_export
from tests.oracle.exporting.functions import (
    LARGEST,
    RIGHT,
    TRANSPOSED,
    function_export,
    function_pack,
    starter,
)
from tests.programs import PLAIN, SOLUTIONS, needs

pytestmark = pytest.mark.slow

PYTHON = os.environ.get("HANDOUT_PYTHON", sys.executable)


@pytest.fixture
def suite(tmp_path):
    """Runs pytest in a repository with these files, and gives each test's outcome and all the text."""

    def call(export, files, *arguments):
        shutil.copytree(export, tmp_path / "grading", dirs_exist_ok=True)
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        command = [PYTHON, "-I", "-m", "pytest", "-v", f"--basetemp={tmp_path}/.scratch", *arguments]
        environment = {"PATH": os.environ["PATH"], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        outcomes = dict(re.findall(r"::(\S+) (PASSED|FAILED|ERROR)", done.stdout))
        assert done.returncode == (set(outcomes.values()) != {"PASSED"}), done.stdout + done.stderr
        return outcomes, done.stdout

    return call


def test_each_question_and_test_has_an_id_and_a_failure_is_a_call(suite):
    outcomes, text = suite(function_export("pytest"), {"week.py": TRANSPOSED})
    assert list(outcomes) == [f"test_{test.group}[{test.name}]" for test in function_pack().tests]
    assert {id.partition("[")[0] for id in outcomes if outcomes[id] == "FAILED"} == {"test_squares"}
    assert "`gradient` has shape" in text and "Call:\n  squares(np.array([[" in text
    assert "Practice" not in text and "conftest" not in text


def test_the_default_is_the_starter_that_is_filled_in(suite):
    files = {"week.py": (function_export("student") / "week.py").read_text(), "week.ipynb": starter(LARGEST)}
    outcomes, _ = suite(function_export("pytest"), files, "grading/test_week.py::test_largest")
    assert set(outcomes.values()) == {"PASSED"}


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, [], "There is no week.*, solution.*, main.*"),
        ({"week.py": RIGHT, "main.py": RIGHT}, [], "Choose among main.py, week.py"),
        ({}, ["--submission=absent.py"], "There is no file absent.py"),
    ],
)
def test_without_one_submission_every_test_fails_with_the_cause(files, options, cause, suite):
    outcomes, text = suite(function_export("pytest"), files, "grading", *options)
    assert (set(outcomes.values()), cause in text) == ({"FAILED"}, True)


def test_a_program_is_run_on_every_secret_test(suite):
    outcomes, _ = suite(course_export("pytest"), {"solution.py": PLAIN})
    assert list(outcomes.values()) == ["PASSED"] * 6
    wrong = (SOLUTIONS / "wrong_answer/reuses_features.py").read_text()
    assert (
        "Right output" in suite(course_export("pytest"), {"a.py": wrong}, "grading", "--submission=a.py")[1]
    )


@needs("g++")
def test_a_program_is_built(suite):
    right = {"main.cpp": (SOLUTIONS / "accepted/plain.cpp").read_text()}
    assert set(suite(course_export("pytest"), right)[0].values()) == {"PASSED"}
    assert "does not compile" in suite(course_export("pytest"), {"main.cpp": "int main( {"})[1]


def test_groups_with_like_names_keep_their_tests():
    groups = [Group(name, [], 1, True) for name in ("a-b", "a_b")]
    assert list(_by_test_name(groups).values()) == groups
