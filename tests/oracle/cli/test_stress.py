import json
import shlex

from tests.programs import (
    SOLUTIONS,
    needs,
    plain_with,
    write,
)
from tests.support import CASES, run

pytestmark = needs("bwrap")


def test_a_failure_is_shown_and_its_command_replays_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "my solution.py", plain_with("error < best_error", "error > best_error"))
    found = run("stress", "my solution.py", "--seconds=600", "--seed=1", "--time-limit=7", "--out=a b", "-j1")
    assert found.exit_code == 1
    for words in [
        "the outputs part at round 1",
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
