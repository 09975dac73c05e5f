"""Looking for a failing input, a short batch at a time."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from rulejudge.counterexamples.trials import Failure, Trials
from rulejudge.define.mistakes import caught, deviations
from rulejudge.define.problem import Case, Problem
from rulejudge.define.sampling import visit_examples
from rulejudge.numerics.stream import Stream
from rulejudge.packs.drawing import MAX_CHARS_PER_CASE, MAX_DRAWS, MIN_DRAWS
from rulejudge.packs.manifest import SAMPLE_GROUP
from rulejudge.running.programs import Program, Runner
from rulejudge.running.results import JudgeConfig

PLANNED = "planned"
"""The family of the pack's own cases: boundary sizes and hard inputs. The others are the strategies."""
BATCH_SECONDS = 1.5
BATCH_INPUTS = 400
CASES_PER_BATCH = 6
DRAWS_PER_CASE = 3


class Batch(NamedTuple):
    family: str
    cycle: int
    seed: str
    cases: Sequence[Case] = ()


class BatchResult(NamedTuple):
    family: str
    judged: int
    unfair: int
    failure: Failure | None


def families(problem: Problem[Any]) -> list[str]:
    """The smallest inputs first."""
    return [*problem.strategies(), PLANNED]


def batches(problem: Problem[Any], chosen: Sequence[str], seed: int) -> Iterator[Batch]:
    """Every family in turn, for ever."""
    cases: list[Case] = []
    for cycle in count():
        for family in chosen:
            if family == PLANNED:
                cases = cases or _smallest_first(problem)
                for start in range(0, len(cases), CASES_PER_BATCH):
                    yield Batch(family, cycle, f"{seed}/{cycle}", cases[start : start + CASES_PER_BATCH])
            else:
                yield Batch(family, cycle, f"{seed}/{cycle}/{family}")


def _smallest_first(problem: Problem[Any]) -> list[Case]:
    """But the sample last, because it may break the limits and so cannot go into a pack."""

    def rank(case: Case) -> tuple[bool, int]:
        return case.group == SAMPLE_GROUP, len(problem.render(problem.expand(case.recipe, Stream())))

    return sorted(problem.plan(), key=rank)


def search(
    config: JudgeConfig, program: Program, batch: Batch, most_inputs: int, seconds: float
) -> BatchResult:
    with Runner(program, config.settings) as runner:
        trials = Trials(config, runner)
        failure = search_with(trials, batch, most_inputs, seconds)
    return BatchResult(batch.family, trials.judged, trials.unfair, failure)


def search_with(trials: Trials, batch: Batch, most_inputs: int, seconds: float) -> Failure | None:
    deadline = time.monotonic() + seconds
    if batch.family != PLANNED:
        return _search_strategy(trials, batch, most_inputs, deadline)
    for case in batch.cases:
        for data in _draws(trials, case, batch.seed):
            if time.monotonic() > deadline or trials.judged >= most_inputs:
                return None
            if failure := trials.attempt(data, thorough=True):
                return failure
    return None


def _draws(trials: Trials, case: Case, seed: str) -> Iterator[Any]:
    """A few fair draws of a case, or one if that is slow, and then any that expose more of its targets."""
    problem, judged_at_first = trials.config.problem, trials.judged
    targets = [mistake for mistake in problem.mistakes() if mistake.name in case.catches]
    soon = trials.effort() + BATCH_SECONDS / CASES_PER_BATCH
    text_drawn = 0
    for attempt in range(MAX_DRAWS):
        wanted = trials.judged - judged_at_first < (DRAWS_PER_CASE if trials.effort() < soon else 1)
        if not (wanted or targets) or (text_drawn > MAX_CHARS_PER_CASE and attempt >= MIN_DRAWS):
            return
        data = problem.expand(case.recipe, Stream(problem.name, seed, case.name, attempt))
        text_drawn += len(problem.render(data))
        if case.group != SAMPLE_GROUP and problem.violations(data):
            continue
        answer = targets and (trials.screened_answer(data) or trials.proven_answer(data))
        exposed = (
            caught(deviations(targets, data, answer), trials.config.tolerance) if answer else frozenset()
        )
        if wanted or exposed:
            judged = trials.judged
            yield data
            if trials.judged > judged:
                targets = [mistake for mistake in targets if mistake.name not in exposed]


def _search_strategy(trials: Trials, batch: Batch, most_inputs: int, deadline: float) -> Failure | None:
    """Hypothesis only draws: its shrinker cannot take the planned cases, nor a user's input."""
    strategy = trials.config.problem.strategies()[batch.family]
    failure = None

    def is_last(data: Any) -> bool:
        nonlocal failure
        failure = trials.attempt(data)
        out_of_time = trials.effort() > BATCH_SECONDS or time.monotonic() > deadline
        return bool(failure) or trials.judged >= most_inputs or out_of_time

    visit_examples(strategy, BATCH_INPUTS, Stream(batch.seed).between(0, 2**32), is_last)
    return failure
