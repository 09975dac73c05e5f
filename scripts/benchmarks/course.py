"""The CPU time of each problem file's default pack, and of a pack of three tests, against OneRule's."""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks import Comparison
from example_programs import EXAMPLES

MEGABYTES_ALLOWED = 500
WEAK = EXAMPLES.parent / "tests" / "cases" / "weak"
REFUSED = 1, 2
"""The exit statuses of a weak problem that gets no pack. Its refusal must be as quick as a build."""


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float
    """The most memory that any of the command's processes was seen to hold."""
    seconds: float


def measure() -> Iterator[Comparison]:
    baseline = build_cost("onerule").cpu_seconds
    most, wholes = 0.0, {"onerule": baseline}
    for path in sorted([*(EXAMPLES / "course").glob("*.py"), *WEAK.glob("*/*.py")]):
        seconds, megabytes, _ = build_cost(str(path))
        most, wholes[str(path)] = max(most, megabytes), seconds
        name = path.relative_to(EXAMPLES.parent)
        yield Comparison(f"The pack of {name}", seconds, "OneRule's", baseline, 1.5, "CPU s")
    yield Comparison("The largest process in those builds", most, "the limit", MEGABYTES_ALLOWED, 1, "MB")
    for problem in ("onerule", *(str(EXAMPLES / "course" / name) for name in ("bayes.py", "kmeans.py"))):
        seconds = build_cost(problem, "--tests=3").cpu_seconds
        subject = f"Three tests of {Path(problem).name}"
        yield Comparison(subject, seconds, "its whole pack", wholes[problem], 0.5, "CPU s")


def build_cost(problem: str, *options: str) -> Cost:
    """The cost of a whole `pack` command."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "rulejudge", "pack", Path(folder, "pack"), "--problem", problem]
        earlier, most, started = _seconds_of_children(), 0, time.monotonic()
        process = psutil.Popen(
            [*map(str, command), "--seed=1", *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(
                    most, *(each.memory_info().rss for each in [process, *process.children(recursive=True)])
                )
            time.sleep(0.1)
        if process.returncode and not (Path(problem).is_relative_to(WEAK) and process.returncode in REFUSED):
            raise ValueError(f"the pack of {problem} did not build")
        return Cost(_seconds_of_children() - earlier, most / 2**20, time.monotonic() - started)


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
