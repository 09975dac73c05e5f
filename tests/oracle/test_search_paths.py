"""A student's file never runs outside the sandbox, even where the teacher works in the class's folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rulejudge.search_paths import safe_search_paths
from tests.programs import PLAIN, needs, write
from tests.support import CASES, ROOT

LIBRARIES = ["loky", "cloudpickle", "psutil", "numpy", "mpmath", "hypothesis", "sitecustomize"]
PROGRAMS = ["bwrap", "node", "python3", "fc-list", "pgrep", "lscpu", "git", "uname"]
SCRIPT = Path(sys.executable).with_name("rulejudge")
COMMANDS = {
    "pack": ["pack", "../new", "--problem", "trees", "--tests", "0", "--add", "../own.in"],
    "verify": ["verify", "../pack"],
    "judge": ["judge", "--pack", "../pack", "good.py", "good.js"],
    "stress": ["stress", "good.py", "--tests", "2", "--only", "rows", "--out", "../out"],
    "tolerance": ["tolerance", "../pack", "--submission", "good.py", "--html", "../report.html"],
    "export": ["export", "../pack", "../out.zip", "--format", "cats"],
}


@pytest.fixture
def in_class(tmp_path):
    """Runs a command among files named as modules and programs, and tells which of them ran."""
    folder, ran = tmp_path / "class", tmp_path / "ran"
    shutil.copytree(CASES / "pack-v1", tmp_path / "pack")
    write(tmp_path / "own.in", "2 1 1 1\n0 1\n1 2\n")
    for name in [*sys.stdlib_module_names, *LIBRARIES]:
        write(folder / f"{name}.py", f"open({str(ran)!r}, 'a').write('{name}.py ')")
    for name in PROGRAMS:
        write(folder / name, f"#!/bin/sh\necho {name} >> {ran}\n").chmod(0o755)
    write(folder / "good.py", PLAIN)
    write(folder / "good.js", ";")
    environment = os.environ | {
        "PATH": os.pathsep.join([".", "", str(folder), os.environ["PATH"]]),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "MPLCONFIGDIR": str(tmp_path / "fonts"),
    }

    def run(*command):
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert "Traceback" not in result.stderr, result.stderr
        return result.returncode, ran.read_text() if ran.exists() else ""

    return run


@pytest.mark.slow
@needs("bwrap", "node")
@pytest.mark.parametrize("name", COMMANDS)
def test_no_command_runs_a_file_in_the_current_folder(name, in_class):
    # The stored pack has three tests, so mistakes survive it; and the JavaScript prints nothing.
    status = 1 if name in ("verify", "judge", "tolerance") else 0
    assert in_class(SCRIPT, *COMMANDS[name]) == (status, "")


def test_workers_import_the_callers_own_module_and_nothing_beside_it(in_class, tmp_path):
    write(tmp_path / "class/mine.py", "def work():\n    import colorsys, mpmath\n    return 7")
    caller = """
        import sys
        here = sys.path.pop(0)
        from rulejudge.workers import local_processes
        with local_processes(1) as warm:  # So that this process has all its own imports behind it.
            warm.submit(int).result()
        sys.path.insert(0, here)
        import mine
        with local_processes(1) as workers:
            raise SystemExit(workers.submit(mine.work).result())
    """
    assert in_class(sys.executable, write(tmp_path / "class/grade.py", caller)) == (7, "")


def test_the_callers_paths_are_left_as_they_were(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PYTHONPATH", ":lib")
    before = dict(os.environ), list(sys.path)
    with safe_search_paths():
        assert (os.environ["PYTHONPATH"], str(ROOT) in sys.path) == (os.devnull, False)
    assert (dict(os.environ), sys.path) == before
