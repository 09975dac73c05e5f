"""The pack of four function questions, beside OneRule's."""

from collections.abc import Iterator

from benchmarks import Comparison
from benchmarks.course import MEGABYTES_ALLOWED, build_cost
from benchmarks.function_stress import PROBLEM


def measure() -> Iterator[Comparison]:
    baseline, ours = build_cost("onerule"), build_cost(str(PROBLEM))
    yield Comparison(f"The pack of {PROBLEM.name}", ours.seconds, "OneRule's", baseline.seconds, 2)
    yield Comparison("The same in CPU time", ours.cpu_seconds, "OneRule's", baseline.cpu_seconds, 2, "CPU s")
    yield Comparison("Its largest process", ours.megabytes, "the limit", MEGABYTES_ALLOWED, 1, "MB")
