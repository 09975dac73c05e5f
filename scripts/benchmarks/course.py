"""The default pack of each problem in the course, against OneRule's."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import Comparison
from example_programs import EXAMPLES

MEGABYTES_ALLOWED = 500


def measure() -> Iterator[Comparison]:
    baseline, _ = _build("onerule")
    most = 0.0
    for path in sorted((EXAMPLES / "course").glob("*.py")):
        seconds, megabytes = _build(str(path))
        most = max(most, megabytes)
        yield Comparison(f"The pack of {path.name}", seconds, "OneRule's", baseline, 3)
    yield Comparison("The largest process in those builds", most, "the limit", MEGABYTES_ALLOWED, 1, "MB")


def _build(problem: str) -> tuple[float, float]:
    """The seconds of a whole command, and the most memory that any of its processes was seen to hold."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "rulejudge", "pack", Path(folder, "pack"), "--problem", problem]
        started, most = time.perf_counter(), 0
        process = psutil.Popen(
            [*map(str, command), "--seed=1"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(
                    most, *(each.memory_info().rss for each in [process, *process.children(recursive=True)])
                )
            time.sleep(0.1)
        if process.returncode:
            raise ValueError(f"the pack of {problem} did not build")
        return time.perf_counter() - started, most / 2**20
