"""Shrinking a failing input, while it stays legal and fair and fails in the same way."""

from typing import NamedTuple

from rulejudge.fuzzing.trials import ConfirmedFailure, Trials
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.building.commands import Program
from rulejudge.schema.input import Input
from rulejudge.schema.simplify import shrink


class Reduction(NamedTuple):
    failure: ConfirmedFailure
    finished: bool
    """Whether no simpler input was left to try, as against time running out."""
    repeatable: bool
    """Whether the program failed on it a second time."""


def reduce(config: JudgeConfig, program: Program, failure: ConfirmedFailure, seconds: float) -> Reduction:
    with Runner(program, config.settings, forking=True) as runner:
        trials = Trials(config, runner)
        smallest, finished = smallest_failure(trials, failure, seconds)
        again = trials.attempt(config.question.input.parse(smallest.input), thorough=True)
    return Reduction(smallest, finished, again is not None)


def smallest_failure(
    trials: Trials, failure: ConfirmedFailure, seconds: float
) -> tuple[ConfirmedFailure, bool]:
    """The failure on the simplest input found, and whether none was left to try."""

    def fails_alike(candidate: Input) -> bool:
        nonlocal failure
        if candidate.violations:
            return False
        if failure.result.verdict is Verdict.TIME and len(str(candidate)) >= len(failure.input):
            return False  # Mere tidying is not worth a whole time limit a step.
        found = trials.attempt(candidate, thorough=True)
        if found is None or found.manner() != failure.manner():
            return False
        failure = found
        return True

    data = trials.config.question.input.parse(failure.input)
    _, finished = shrink(data, fails_alike, lambda: trials.effort() > seconds)
    return failure, finished
