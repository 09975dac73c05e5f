"""One module a topic. Each has `measure()`, which yields comparisons made side by side."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """Our cost beside a baseline's. The target is met when ours / baseline <= `at_most`."""

    subject: str
    ours: float
    baseline_name: str
    baseline: float
    at_most: float | None
    unit: str = "s"


@dataclass(frozen=True)
class Timing:
    """The seconds that a job takes as a command and as a function, on one kind and size of problem."""

    job: str
    kind: str
    size: str
    command: float
    function: float | None


def best_time(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def best_times(works: Sequence[Callable[[], object]], turns: int) -> list[float]:
    """Each work's best time. They take turns, so that a change in the machine's speed falls on all alike."""
    return list(map(min, zip(*([best_time(work) for work in works] for _ in range(turns)), strict=True)))
