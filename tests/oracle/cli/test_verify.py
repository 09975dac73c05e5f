"""`verify` fits one screen, and what it says to do works."""

import re
import shutil

import pytest

import rulejudge
from rulejudge.cli.screen import COLUMNS, ROWS, screen
from rulejudge.reports.verification import Action
from rulejudge.runtime.files import sha256
from tests.oracle.define.files import WHOLE, column, problem_file
from tests.support import CASES, run


def assert_fits(lines, columns=COLUMNS):
    assert len(lines) <= ROWS and max(map(len, lines)) <= columns


@pytest.fixture
def pack(small_pack_of, tmp_path):
    return shutil.copytree(small_pack_of("covers"), tmp_path / "pack")


@pytest.mark.slow
def test_a_ruined_pack_gets_one_screen_that_opens_with_the_verdict(pack):
    for path in pack.glob("tests/*.ans"):
        path.write_text("damaged\n")
    result = run("verify", pack, "-j1")
    assert_fits(result.stdout.splitlines())
    assert result.exit_code == 1 and result.stdout.startswith("FAILED: do not grade with")
    assert "Fault: 12 damaged files: tests/001.ans differs" in result.stdout
    assert "tests/012.ans" not in result.stdout
    assert "tests/012.ans" in run("verify", pack, "-j1", "--verbose").stdout


@pytest.mark.slow
@pytest.mark.parametrize(("is_rehashed", "finding"), [(False, "1 damaged file: "), (True, "1 test error: ")])
def test_the_cure_for_a_changed_answer_works(pack, threads, is_rehashed, finding):
    answer, manifest = pack / "tests/012.ans", pack / "manifest.json"
    before = answer.read_bytes()
    answer.write_bytes(b"7" + before)
    if is_rehashed:
        manifest.write_text(manifest.read_text().replace(sha256(before), sha256(answer.read_bytes())))
    shown = run("verify", pack, "-j1").stdout
    assert finding in shown and "`rulejudge pack DIR`" in shown
    answer.unlink()
    assert run("pack", pack, "-j1").exit_code == 0
    assert rulejudge.verify(pack, **threads).faults == []


def test_the_matrices_and_the_stages():
    short, long = (run("verify", CASES / "pack-v1", "-j1", *options) for options in ([], ["--verbose"]))
    for heading in ("limit or order reached", "mistake caught", "quantity", "least margin"):
        assert heading in long.stdout and heading not in short.stdout
    assert long.stdout.startswith("FAILED")
    assert short.stderr.startswith("verifying: proving each test again\n")


@pytest.mark.slow
def test_the_saved_input_closes_the_gap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    problem_file(tmp_path, 'yield integers("it", sum(abs(value) for value in x))', WHOLE)
    (tmp_path / "own").mkdir()
    for number, values in enumerate([(1, 2, 2, 7), (5,), range(71, 101)]):
        (tmp_path / f"own/{number}.in").write_text(column(*values))
    verify = ["verify", "own", "--problem", "task.py", "-j1"]
    assert re.search(r"\+ yield .*sum\(+value for value in x", run(*verify, "--out", "gaps").stdout)
    assert "must be outside" in run(*verify, "--out", "own/gaps").stderr
    shutil.copytree("gaps", "own", dirs_exist_ok=True)
    assert "a change to the solution" not in run(*verify).stdout


@pytest.mark.parametrize("columns", [60, COLUMNS])
def test_no_text_overflows_the_screen_or_controls_it(columns):
    long = "\x1b[2J" + "word " * 500 + "x" * 500
    diff = [f"-{'a' * 300} + old", f"+{'a' * 300} + new"]
    lines = screen(f"FAILED: {long}", [Action(long, f"{long}\n" * 9, diff=diff)] * 40, columns)
    assert_fits(lines, columns)
    assert lines[0].startswith("FAILED") and "more findings" in lines[-1]
    assert "\x1b" not in "".join(lines) and any(line.endswith("+ new") for line in lines)


def test_five_mutants_fit_and_a_command_is_not_broken():
    cure = "Then, " * 12 + "run `rulejudge pack DIR --add GAPS`."
    assert any(
        "`rulejudge pack DIR --add GAPS`" in line for line in screen("OK", [Action("", cure)], COLUMNS)
    )
    lines = screen("OK", [Action("a mutant", "Add it.", False, ["-a", "+b"])] * 5, COLUMNS)
    assert lines.count("  + b") == 5
