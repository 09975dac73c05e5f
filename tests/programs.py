"""The tests that run submissions share these programs and checks."""

import shutil
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import pytest

from example_programs import example_folder
from rulejudge.running.programs import Runner, build
from rulejudge.running.settings import Settings
from rulejudge.running.sources import read_source

SOLUTIONS = example_folder("onerule")
PLAIN = (SOLUTIONS / "accepted" / "plain.py").read_text()
TOOLS = {
    ".c": "gcc",
    ".C": "g++",
    ".cpp": "g++",
    ".cs": "mcs",
    ".java": "javac",
    ".js": "node",
    ".rs": "rustc",
    ".go": "go",
    ".pas": "fpc",
    ".R": "Rscript",
}


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text))
    return path


def plain_with(old, new):
    assert old in PLAIN
    return PLAIN.replace(old, new)


def runner_for(path, languages=None, forking=False, **conditions):
    settings = Settings(**conditions)
    return Runner(build(read_source(path, languages), settings), settings, forking)


def run_file(path, given=b"", languages=None, **conditions):
    with runner_for(path, languages, **conditions) as runner:
        return runner.run(given)


def with_tool(name, *others, slow=None):
    """The case is skipped without the tool for the file's suffix, and is slow unless that tool is quick."""
    suffix = Path(name).suffix
    marks = [needs(TOOLS.get(suffix, "bwrap"))]
    marks += [pytest.mark.slow] * (suffix not in (".py", ".c", ".pas", ".js") if slow is None else slow)
    return pytest.param(name, *others, marks=marks, id=name)


def processes_with(marker):
    """The marker is looked for in each command line."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if marker.encode() in path.read_bytes():
                found.append(int(path.parent.name))
    return found


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
