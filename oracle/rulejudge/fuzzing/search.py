"""Looking for a failing input, a short batch at a time."""

import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from rulejudge.arithmetic.stream import Stream
from rulejudge.define.questions import SAMPLE_GROUP, Case, Question
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.fuzzing.trials import ConfirmedFailure, Draws, Solved, Trials
from rulejudge.generation.cases import FAMILIES, family_case
from rulejudge.generation.draw import expand, legal_draws
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig
from rulejudge.runtime.building.commands import Program

PLANNED = "planned"
"""The family of the pack's own cases: boundary sizes and hard inputs. The others are random inputs."""
ALL_FAMILIES = (*FAMILIES, PLANNED)
BATCH_SECONDS = 1.5
BATCH_INPUTS = 400
CASES_PER_BATCH = 24
FUNCTION_CASES_PER_BATCH = 48
"""The cases in a function question's batch. Loading a student's work takes as long as dozens of calls."""
CASE_SECONDS = 0.25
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
    failure: ConfirmedFailure | None


def batches(
    question: Question[Any], chosen: Sequence[str], seed: int | str, plan: Sequence[Case] | None = None
) -> Iterator[Batch]:
    """The chosen families' batches, in turns and for ever. `plan` stands in for the question's own."""
    cases: list[Case] = []
    size = FUNCTION_CASES_PER_BATCH if question.call else CASES_PER_BATCH
    for cycle in count():
        for family in chosen:
            if family == PLANNED:
                cases = cases or _smallest_first(question, question.jury().plan if plan is None else plan)
                for start in range(0, len(cases), size):
                    yield Batch(family, cycle, f"{seed}/{cycle}", cases[start : start + size])
            else:
                yield Batch(family, cycle, f"{seed}/{cycle}/{family}")


def _smallest_first(question: Question[Any], plan: Sequence[Case]) -> list[Case]:
    """Sort the cases by the length of their input, but with the sample last.

    The sample may break the limits, and so cannot go into a pack.
    """

    def rank(case: Case) -> tuple[bool, int]:
        return case.group == SAMPLE_GROUP, len(str(expand(question, case.recipe, Stream())))

    return sorted(plan, key=rank)


def search(
    config: JudgeConfig, program: Program, batch: Batch, most_inputs: int, seconds: float
) -> BatchResult:
    with Runner(program, config.settings, forking=True) as runner:
        trials = Trials(config, runner)
        failure = search_with(trials, batch, most_inputs, seconds)
    return BatchResult(batch.family, trials.judged, trials.unfair, failure)


def search_with(trials: Draws, batch: Batch, most_inputs: int, seconds: float) -> ConfirmedFailure | None:
    deadline = time.monotonic() + seconds
    if batch.family != PLANNED:
        return _search_family(trials, batch, most_inputs, deadline)
    for case in batch.cases:
        for data in _draws(trials, case, batch.seed):
            if time.monotonic() > deadline or trials.judged >= most_inputs:
                return None
            if failure := trials.attempt(data, thorough=True):
                return failure
    return None


def _draws(trials: Draws, case: Case, seed: str) -> Iterator[Any]:
    """A few fair draws of a case, or one if that is slow, and then any that expose more of its targets."""
    question, judged_at_first = trials.config.question, trials.judged
    targets = case.targets(question.jury().mistakes)
    soon = trials.effort() + CASE_SECONDS
    for _, data in legal_draws(question, case, seed):
        wanted = trials.judged - judged_at_first < (DRAWS_PER_CASE if trials.effort() < soon else 1)
        if not (wanted or targets):
            return
        answer = (trials.screened_answer(data) or trials.proven_answer(data)) if targets else None
        exposed = caught(errors_of(question, targets, data, answer)) if answer else frozenset()
        if wanted or exposed:
            judged = trials.judged
            yield data
            if trials.judged > judged:
                targets = [mistake for mistake in targets if mistake.name not in exposed]


def _search_family(trials: Draws, batch: Batch, most_inputs: int, deadline: float) -> ConfirmedFailure | None:
    def is_out_of_time() -> bool:
        return trials.effort() > BATCH_SECONDS or time.monotonic() > deadline

    def solved_draws() -> Iterator[Solved]:
        """Yield the family's draws with their answers, until time runs out.

        A function gets further rounds of draws, since loading the work again would cost more.
        """
        seeds = (f"{batch.seed}/{number}" for number in count()) if question.call else [batch.seed]
        for seed in seeds:
            for _, data in legal_draws(question, family_case(batch.family), seed, BATCH_INPUTS):
                if solved := trials.solve(data):
                    yield solved
                if is_out_of_time():
                    return
            if is_out_of_time():
                return

    question, draws, sizes = trials.config.question, solved_draws(), trials.group_sizes()
    while inputs := list(islice(draws, min(next(sizes), most_inputs - trials.judged))):
        if failure := trials.run_together(inputs):
            return failure
    return None
