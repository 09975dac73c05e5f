import json
import re
import shlex
import shutil

import pytest

from tests.programs import (
    PLAIN,
    SOLUTIONS,
    needs,
    plain_with,
    write,
)
from tests.support import CASES, run

pytestmark = needs("bwrap")


@pytest.mark.slow
def test_a_failure_is_shown_and_its_command_replays_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "my solution.py", plain_with("error < best_error", "error > best_error"))
    found = run("stress", "my solution.py", "--seconds=600", "--seed=1", "--time-limit=7", "--out=a b", "-j1")
    assert found.exit_code == 1
    for words in [
        "the outputs first differ at round 1",
        "<- winner",
        "<- the submission's choice",
        "--add 'a b/failing.in'",
    ]:
        assert words in found.stdout

    saved = (tmp_path / "a b/failing.in").read_text()
    (command,) = [line for line in found.stdout.splitlines() if line.startswith("replay: ")]
    assert "--time-limit 7" in command
    again = run(*shlex.split(command)[2:], "--json", "-j1")
    assert (again.exit_code, json.loads(again.stdout)["failure"]["input"]) == (1, saved)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a b", "my solution.py"]


def test_a_correct_solution_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("stress", SOLUTIONS / "accepted/plain.py", "--tests=5", "-j1")
    assert (result.exit_code, "no failure on 5 inputs" in result.stdout) == (0, True)
    assert "before it had tried every family" in result.stderr
    assert not list(tmp_path.iterdir())


def test_exit_statuses(tmp_path):
    broken = write(tmp_path / "a.py", "def")
    result = run("stress", broken, "-j1")
    assert (result.exit_code, "does not compile: SyntaxError" in result.stderr) == (1, True)
    assert run("stress", tmp_path / "missing.py").exit_code == 2
    assert run("stress", broken, "--input", CASES / "tied.in").exit_code == 3


@pytest.mark.slow
def test_a_classs_own_bug_strengthens_the_pack(small_pack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(small_pack, "pack")
    unseen = plain_with("    h0 =", "    assert not 10 < m < 16\n    h0 =")
    write(tmp_path / "class/Student A_1_assignsubmission_file/a.py", PLAIN)
    write(tmp_path / "class/Student B_2_assignsubmission_file/b.py.txt", unseen)
    write(tmp_path / "class/Student C_3_assignsubmission_file/c.py", "print(1)")
    write(tmp_path / "class/Student D_4_assignsubmission_file/d.py", unseen)
    found = run("stress", "class", "--pack", "pack", "--tests=40", "--seed=1", "-j1")
    assert found.exit_code == 1
    assert "accepts 3 of 4 submissions, and 2 of those failed" in found.stdout
    assert re.search(r"Student A \(1\) +\d+ +no failure", found.stdout)
    command = found.stdout.splitlines()[-1]
    assert command == "add to the pack: rulejudge pack pack --add stress/Student-B-2/failing.in"

    assert run(*shlex.split(command)[5:], "-j1").exit_code == 0
    grades = json.loads(run("judge", "--pack", "pack", "class", "--json", "-j1").stdout)["grades"]
    assert [grade["failing_test"] for grade in grades] == [None, "013", "001", "013"]
    assert "give --pack" in run("stress", "class").stderr


def test_a_folder_without_a_pack_is_one_piece_of_work(tmp_path):
    write(tmp_path / "main.py", "import boost")
    write(tmp_path / "boost.py", PLAIN)
    assert "no failure on 3 inputs" in run("stress", tmp_path, "--tests=3", "-j1").stdout
