"""Programs and checks for the tests that run submissions."""

import shutil
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from rulejudge.problems import find_problem
from rulejudge.running.programs import Runner, build, read_source
from rulejudge.running.settings import Settings

SOLUTIONS = find_problem("onerule").folder / "solutions"
PLAIN = (SOLUTIONS / "accepted" / "plain.py").read_text()


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder


@pytest.fixture
def threads():
    """Spares each test the start of worker processes."""
    with ThreadPoolExecutor(1) as executor:
        yield {"executor": executor, "jobs": 1}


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
