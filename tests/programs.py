"""Programs and checks for the tests that run submissions."""

import shutil
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import pytest

from example_programs import example_folder
from rulejudge.running.programs import Runner, build, read_source
from rulejudge.running.settings import Settings

SOLUTIONS = example_folder("onerule")
PLAIN = (SOLUTIONS / "accepted" / "plain.py").read_text()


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


def run_file(path, given=b"", languages=None, **conditions):
    settings = Settings(**conditions)
    with Runner(build(read_source(path, languages), settings), settings) as runner:
        return runner.run(given)


def processes_with(marker):
    """The processes whose command line holds the marker."""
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
