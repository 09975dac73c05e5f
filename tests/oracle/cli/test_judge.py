import csv
import io
import json
import os
import pty
import re
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from functools import partial

import pytest

from rulejudge.cli.display import showing_progress
from rulejudge.workers import begin_stage
from tests.programs import (
    PLAIN,
    SOLUTIONS,
    eventually,
    needs,
    processes_with,
    write,
)
from tests.support import CASES, run

pytestmark = needs("bwrap")


@pytest.mark.slow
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


def in_terminal(folder, *arguments):
    """The lines are those that an 80-column terminal is sent, each from where it was last cleared."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"COLUMNS": "80", "TERM": "xterm"}
    sent = b""
    with subprocess.Popen(
        [sys.executable, *arguments], stdout=theirs, stderr=theirs, cwd=folder, env=environment
    ):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # noqa: PTH123
            while data := screen.read(4096):
                sent += data
    lines = [line.rpartition("\x1b[2K")[2] for line in sent.decode().split("\r\n")]
    return [re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\r", "", line) for line in lines]


@pytest.mark.slow
def test_the_gradebook_fits_a_terminal(small_pack, tmp_path):
    name = "class/konstantinopolsky_alexander.py"
    write(tmp_path / name, (SOLUTIONS / "wrong_answer/reuses_features.py").read_text())
    write(tmp_path / "class/crash.py", "def f():\n    return 1 / 0\nf()")
    lines = in_terminal(tmp_path, "-m", "rulejudge", "judge", "--pack", small_pack, "class", "-j1")
    assert max(map(len, lines)) <= 80
    assert any(re.match(rf"{name} +wrong answer +\d+/12", line) for line in lines)
    assert {'File "main.py", line 2, in f', "return 1 / 0"} <= set(map(str.strip, lines))


def test_a_log_gets_no_lines_for_later_quick_stages(capsys):
    with showing_progress("working") as progress:
        for done, total in [(0, 0), (0, 5), (2, 5), (5, 5), (0, 2), (2, 2)]:
            progress(done, total)
    assert capsys.readouterr().err == "working: 0 of 5\n"


def test_a_log_names_each_stage_once_and_a_long_one_again_with_its_counts(capsys):
    with showing_progress("working") as progress:
        for stage in ["drawing", "searching", "drawing"]:
            begin_stage(progress, stage)
            progress(2, 5)
        progress.note_time("10 s")
    lines = ["working: drawing", "working: searching", "working: drawing, 2 of 5, after 10 s"]
    assert capsys.readouterr().err.splitlines() == lines


def test_the_bar_names_the_stage_as_text(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress("working") as progress:
        begin_stage(progress, "reading [bold]")
        progress(2, 5)
    shown = capsys.readouterr().err
    assert "working: reading [bold]" in shown and "2/5" in shown


def test_a_note_does_not_run_into_the_progress_bar(tmp_path):
    script = """if True:
        from rulejudge.cli.display import note, showing_progress
        with showing_progress("working") as progress:
            progress(1, 2)
            note("a [bold] note")
    """
    assert "a [bold] note" in in_terminal(tmp_path, "-c", script)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("solve --fast sample.in >/dev/full", "cannot write the output: No space left on device"),
        ("--help >/dev/full", "cannot write the output: No space left on device"),
        ("solve sample.in >&-", "standard output is closed"),
        ("solve <&-", "standard input is closed"),
        ("check sample.in - <&-", "standard input is closed"),
    ],
)
def test_a_stream_that_fails_is_one_line_and_no_wrong_answer(words, message):
    result = subprocess.run(
        f"'{sys.executable}' -m rulejudge {words}", shell=True, cwd=CASES, capture_output=True
    )
    assert (result.returncode, result.stderr.decode()) == (2, f"error: {message}\n")


def test_a_closed_pipe_is_no_wrong_answer():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "rulejudge", "solve", "--fast", CASES / "sample.in"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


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
