"""A package's solutions get the verdicts of their folders."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rulejudge.exporting.settings import ExportSettings
from rulejudge.exporting.solutions import shipped_solutions
from rulejudge.grading import judge, runs
from rulejudge.running.toolchains import JuryError
from rulejudge.runtime import comparator
from rulejudge.runtime.errors import RejectedError
from tests.oracle.exporting.packs import exported, quick_pack, run_alone
from tests.support import compare

pytestmark = pytest.mark.slow

SETTINGS = ExportSettings(None, None, None, 1, 512, False)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(quick_pack().problem.folder / "solutions", tmp_path / "solutions")


def shipped(folder, with_wrong=True):
    pack = replace(quick_pack(), problem=replace(quick_pack().problem, folder=folder.parent))
    solutions, notes = shipped_solutions(pack, SETTINGS, with_wrong)
    return [each.path for each in solutions], notes


def test_at_the_tightest_tolerance_a_solution_prints_enough_decimals():
    pack, package = quick_pack(tolerance="1e-9"), exported("cats", tolerance="1e-9")
    run = run_alone(
        package / "solutions/accepted/plain.py", stdin=pack.input_path(pack.tests[1]).read_bytes()
    )
    finding = compare(run.stdout, pack.answer_path(pack.tests[1]).read_bytes(), pack.tolerance)
    assert finding.verdict == comparator.ACCEPTED
    assert "setprecision(9)" in (package / "solutions/accepted/plain.cpp").read_text()


def test_only_a_solution_that_answers_wrongly_and_never_crashes_is_marked_so(folder):
    starts = {"caught": "print(1)", "also_crashes": "print(1 / (m < 20))", "slips_through": "pass"}
    entry = '"{}.py" = {{ fault = "", edits = [{{ old = "    print(f", new = "    {}; print(f" }}] }}\n'
    (folder / "wrong.toml").write_text("".join(entry.format(*pair) for pair in starts.items()))
    assert [path for path in shipped(folder)[0] if path.startswith("wrong")] == ["wrong_answer/caught.py"]
    assert shipped(folder, with_wrong=False)[0] == ["accepted/plain.cpp", "accepted/plain.py"]


def prepend(folder, line):
    (folder / "wrong.toml").write_text("")
    (folder / "plain.py").write_text(f'"""Changed."""\n{line}\n' + (folder / "plain.py").read_text())


def test_a_right_solution_past_the_limits_is_left_out_and_named(folder):
    prepend(folder, "ballast = b'x' * 2**30")
    paths, (note,) = shipped(folder)
    assert paths == ["accepted/plain.cpp"]
    assert note.startswith("left out accepted/plain.py: ")


def test_a_right_solution_that_fails_stops_the_export(folder):
    prepend(folder, "print(7)")
    with pytest.raises(RejectedError, match=r"accepted/plain\.py: .* on test 001"):
        shipped(folder)


def test_a_solution_that_cannot_be_built_here_is_shipped_and_named(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(judge, "workers_for", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(runs, "try_build", lambda *_: JuryError("no compiler"))
    paths, notes = shipped(folder)
    assert sorted(notes) == [f"{path} was not run: no compiler" for path in sorted(paths)]
    assert sorted(paths) == ["accepted/plain.cpp", "accepted/plain.py"]
