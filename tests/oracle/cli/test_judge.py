import csv
import io
import json
import os
import signal
import subprocess
import sys
import uuid
from functools import partial

import pytest

from tests.programs import (
    PLAIN,
    SOLUTIONS,
    eventually,
    needs,
    processes_with,
    write,
)
from tests.support import run

pytestmark = needs("bwrap")


def test_a_class_as_a_table_csv_json_and_page(small_pack, tmp_path):
    def judge(*options):
        result = run("judge", "--pack", small_pack, tmp_path / "класс 1", "-j1", *options)
        assert result.exit_code == 1
        return result.stdout

    write(tmp_path / "класс 1/[bold]Иванов.py", PLAIN)
    write(tmp_path / "класс 1/\x1b[2J.py", "import sys; sys.exit('\\x1b[2J')")
    write(tmp_path / "класс 1/reuses.py", (SOLUTIONS / "wrong_answer/reuses_features.py").read_text())

    table = judge("--verbose", "--html", tmp_path / "grades.html")
    assert "\x1b" not in table
    for words in [
        "[bold]Иванов.py",
        "12/12",
        "wrong answer on test 001",
        "matches a solution that",
        "exit status 1",
    ]:
        assert words in table
    assert "Иванов" in (tmp_path / "grades.html").read_text()
    verdicts = ["crash", "accepted", "wrong answer"]
    assert [row["verdict"] for row in csv.DictReader(io.StringIO(judge("--csv")))] == verdicts
    assert [grade["verdict"] for grade in json.loads(judge("--json"))["grades"]] == verdicts


def test_exit_status_of_success_and_of_a_jury_failure(small_pack):
    solution = SOLUTIONS / "accepted/plain.py"
    assert run("judge", "--pack", small_pack, solution, "-j1").exit_code == 0
    result = run("judge", "--pack", small_pack, solution, "-j1", "--command", "no-such-tool")
    assert (result.exit_code, "jury failure" in result.stdout) == (2, True)


def test_without_bubblewrap_it_refuses(small_pack, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("judge", "--pack", small_pack, SOLUTIONS / "accepted/plain.py", "-j1")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "apt-get install bubblewrap" in result.stderr


@pytest.mark.parametrize(
    ("number", "options"), [(signal.SIGINT, []), (signal.SIGINT, ["--no-sandbox"]), (signal.SIGTERM, [])]
)
def test_nothing_is_left_running_after_a_signal(small_pack, tmp_path, number, options):
    marker = f"100.{uuid.uuid4().int % 10**12}"
    sleeper = write(tmp_path / "a.sh", f"setsid sleep {marker} & sleep {marker}")
    arguments = ["judge", "--pack", small_pack, sleeper, "--command=sh", "--time-limit=99", "-j1", *options]
    command = [sys.executable, "-m", "rulejudge", *arguments]
    # A test run in the background inherits an ignored SIGINT, which a terminal's command does not.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed
    ) as process:
        assert eventually(lambda: len(processes_with(marker)) == 2)
        # A terminal interrupts the whole group; `kill` reaches one process.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        assert eventually(lambda: not processes_with(marker), seconds=20)
        assert b"Traceback" not in process.communicate(timeout=20)[1]
