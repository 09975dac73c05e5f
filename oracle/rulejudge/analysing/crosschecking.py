"""Holding the fast path against the reference."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

from rulejudge.analysing.diagnosis import deviation
from rulejudge.analysing.sampling import examples
from rulejudge.analysing.solving import FAST_ACCURACY
from rulejudge.errors import NoAnswerError
from rulejudge.precision import DEFAULT_TOLERANCE
from rulejudge.problem import Data, Problem, Status
from rulejudge.problems import find_problem
from rulejudge.workers import Progress, map_in_order, no_progress, workers_for

DIGITS = 12
BATCH = 50


class Crosscheck(NamedTuple):
    error: float | None
    """The fast path's; None where it refused."""
    refused: Status | None
    """The status of an input that it refused."""
    disagreement: str | None
    """The input, if the fast path was wrong on it, or refused it though it is fair."""


def crosscheck(problem: Problem[Data], data: Data) -> Crosscheck:
    try:
        fast = problem.solve_fast(data, DIGITS, FAST_ACCURACY)
    except NoAnswerError:
        status = problem.assess(data, DEFAULT_TOLERANCE, DIGITS).status
        return Crosscheck(None, status, problem.render(data) if status == Status.FAIR else None)
    try:
        error = deviation(fast, problem.solve_exact(data, DIGITS))
    except NoAnswerError:
        error = math.inf
    return Crosscheck(error, None, problem.render(data) if error > FAST_ACCURACY else None)


def campaign(
    problem: str | Problem[Any],
    counts: Mapping[str, int],
    seed: int,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> list[Crosscheck]:
    """Crosscheck so many inputs from each of the problem's strategies."""
    sizes = [
        (name, min(BATCH, count - done)) for name, count in counts.items() for done in range(0, count, BATCH)
    ]
    batches = [(name, size, seed * 10**9 + number) for number, (name, size) in enumerate(sizes)]
    with workers_for(executor, jobs) as workers:
        results = map_in_order(workers, partial(_batch, find_problem(problem)), batches, progress)
    return [result for batch in results for result in batch]


def _batch(problem: Problem[Data], batch: tuple[str, int, int]) -> list[Crosscheck]:
    name, size, seed = batch
    return [crosscheck(problem, data) for data in examples(problem.strategies()[name], size, seed)]
