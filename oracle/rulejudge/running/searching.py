"""Looking for a failing input, a short batch at a time."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from rulejudge.analysing.sampling import visit_examples
from rulejudge.building.manifest import SAMPLE_GROUP
from rulejudge.building.stream import Stream
from rulejudge.problem import Case, Problem
from rulejudge.running.programs import Program, Runner
from rulejudge.running.tasks import Exam
from rulejudge.running.trials import Failure, Trials

PLANNED = "planned"
"""The family of the pack's own cases: boundary sizes and hard inputs. The others are the strategies."""
BATCH_SECONDS = 1.5
BATCH_INPUTS = 400
CASES_A_BATCH = 6
DRAWS_A_CASE = 3
ATTEMPTS_A_CASE = 40


class Batch(NamedTuple):
    family: str
    cycle: int
    seed: str
    cases: Sequence[Case] = ()


class Harvest(NamedTuple):
    family: str
    judged: int
    unfair: int
    failure: Failure | None


def families(problem: Problem[Any]) -> list[str]:
    """The smallest inputs first."""
    return [*problem.strategies(), PLANNED]


def batches(problem: Problem[Any], chosen: Sequence[str], seed: int) -> Iterator[Batch]:
    """Every family in turn, for ever."""
    # The sample comes last, because it may break the limits and so cannot go into a pack.
    cases = sorted(problem.plan(), key=lambda case: case.group == SAMPLE_GROUP)
    for cycle in count():
        for family in chosen:
            if family == PLANNED:
                for start in range(0, len(cases), CASES_A_BATCH):
                    yield Batch(family, cycle, f"{seed}/{cycle}", cases[start : start + CASES_A_BATCH])
            else:
                yield Batch(family, cycle, f"{seed}/{cycle}/{family}")


def search(exam: Exam, program: Program, batch: Batch, most_inputs: int, seconds: float) -> Harvest:
    with Runner(program, exam.settings) as runner:
        trials = Trials(exam, runner)
        failure = search_with(trials, batch, most_inputs, seconds)
    return Harvest(batch.family, trials.judged, trials.unfair, failure)


def search_with(trials: Trials, batch: Batch, most_inputs: int, seconds: float) -> Failure | None:
    if batch.family != PLANNED:
        return _search_strategy(trials, batch, most_inputs, min(seconds, BATCH_SECONDS))
    deadline = time.monotonic() + seconds
    for case in batch.cases:
        for data in _draws(trials, case, batch.seed):
            if time.monotonic() > deadline or trials.judged >= most_inputs:
                return None
            if failure := trials.attempt(data, thorough=True):
                return failure
    return None


def _draws(trials: Trials, case: Case, seed: str) -> Iterator[Any]:
    """A few draws of a case, or one if that is slow; unfair draws do not count."""
    problem, judged_before = trials.exam.problem, trials.judged
    soon = time.monotonic() + BATCH_SECONDS / CASES_A_BATCH
    for attempt in range(ATTEMPTS_A_CASE):
        data = problem.expand(case.recipe, Stream(problem.name, seed, case.name, attempt))
        if case.group == SAMPLE_GROUP or not problem.violations(data):
            yield data
        if trials.judged - judged_before >= (DRAWS_A_CASE if time.monotonic() < soon else 1):
            return


def _search_strategy(trials: Trials, batch: Batch, most_inputs: int, seconds: float) -> Failure | None:
    """Hypothesis only draws: its shrinker cannot take the planned cases, nor a user's input."""
    strategy = trials.exam.problem.strategies()[batch.family]
    deadline = time.monotonic() + seconds
    failure = None

    def is_last(data: Any) -> bool:
        nonlocal failure
        failure = trials.attempt(data)
        return bool(failure) or trials.judged >= most_inputs or time.monotonic() > deadline

    visit_examples(strategy, BATCH_INPUTS, Stream(batch.seed).between(0, 2**32), is_last)
    return failure
