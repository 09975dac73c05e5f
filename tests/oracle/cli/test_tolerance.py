import json
import subprocess
import sys

import pytest

from tests.programs import SOLUTIONS, needs
from tests.support import CASES, ROOT, case, run

PACK = CASES / "pack-v1"


@pytest.mark.parametrize(
    ("name", "status"),
    [("sample", "fair"), ("tied", "tied"), ("fragile", "fragile"), ("divergent", "divergent")],
)
def test_every_status_gets_a_report(name, status):
    result = run("tolerance", CASES / f"{name}.in", "--json")
    report = json.loads(result.stdout, parse_constant=pytest.fail)
    assert (result.exit_code, report["status"]) == (0, status)
    assert set(report["steps"][0]) == {"gap", "noise", "largest_score", "bound"}
    assert (report["bound"] is None) == (status != "fair")
    assert run("tolerance", CASES / f"{name}.in").stdout.startswith(report["verdict"])


def test_standard_input_as_windows_saves_it():
    saved = case("sample.in").replace("\n", "\r\n").encode("utf-16")
    result = run("tolerance", "-", stdin=saved)
    assert result.stdout == run("tolerance", CASES / "sample.in").stdout
    assert result.stdout.startswith("This input is illegal, so it cannot be a test: line 1: n = 4")


@pytest.mark.slow
@needs("bwrap")
def test_an_unsafe_pack_with_a_wrong_submission():
    wrong = SOLUTIONS / "wrong_answer" / "reuses_features.py"
    result = run("tolerance", PACK, "-j1", "-v", "--submission", wrong)
    assert result.exit_code == 1
    assert result.stdout.startswith("A tolerance of 0.001 is not safe for this pack: the mistake ")
    assert "worst on test 001: round 3, the feature" in result.stdout
    assert "submission's error" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.in"], "missing.in: No such file"),
        ([CASES], "is not a pack"),
        ([CASES / "sample.ans"], "sample.ans: line 1"),
        ([CASES / "sample.in", "--tolerance", "0"], "the tolerance must be a number"),
        ([CASES / "sample.in", "--decimals", "3"], "only for a pack"),
        ([PACK, "--decimals", "-1"], "from 0 to 17"),
        ([PACK, "--submission", "missing.py"], "missing.py: no such file"),
    ],
)
def test_a_wrong_call_is_named(arguments, message):
    result = run("tolerance", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@needs("g++", "node", "java")
@pytest.mark.slow
def test_the_fairness_audit_passes_right_programs_and_fails_a_wrong_one(tmp_path):
    right = [SOLUTIONS / "accepted" / name for name in ("Main.java", "grouped.js", "plain.py", "plain.cpp")]
    wrong = SOLUTIONS / "wrong_answer" / "epsilon_in_leaf.py"
    command = [sys.executable, ROOT / "scripts" / "audit_fairness.py", "--inputs", "12", "-j1"]
    result = subprocess.run(
        [*command, "--keep", tmp_path / "kept", *right, wrong], capture_output=True, text=True
    )
    rows = [line.split() for line in result.stdout.splitlines()]
    failed = [int(row[-2]) for row in rows if row and "." in row[0]]
    assert failed[:-1] == [0] * 7
    assert failed[-1] == len(list((tmp_path / "kept").iterdir())) > 0
    assert result.returncode == 1
