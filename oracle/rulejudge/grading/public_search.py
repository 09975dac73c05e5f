"""The search for a failing input that a student may see, where points are lost and no practice test fails.

Its seed is public, and all that it takes from the secret tests is on the student's page already: which groups
have a failure. No sandbox here has held a secret test.
"""

import time
from collections.abc import Collection
from typing import Any

from rulejudge.fuzzing.reduce import smallest_failure
from rulejudge.fuzzing.search import BATCH_INPUTS, PLANNED, batches, search_with
from rulejudge.fuzzing.trials import ConfirmedFailure, Solved, Trials
from rulejudge.grading.practice import Practice, label_of, shown_failure
from rulejudge.packs.practice import PUBLIC_SEED, is_public, lines_digest
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig
from rulejudge.running.toolchains import JuryError
from rulejudge.runtime.building.commands import Program

SEARCH_SECONDS = 10
REDUCING_SECONDS = 5
FAMILY_ORDER = ("rows", PLANNED, "small", "medium", "large")


class _PublicTrials(Trials):
    """Trials that pass over the secret tests, which a draw or a reduction may hit on by chance."""

    def __init__(self, config: JudgeConfig, runner: Runner, secrets: Collection[str]) -> None:
        super().__init__(config, runner)
        self._secrets = secrets

    def solve(self, data: Any, thorough: bool = False) -> Solved | None:
        return None if lines_digest(str(data)) in self._secrets else super().solve(data, thorough)


def unexplained(config: JudgeConfig, practice: Practice, failed_groups: Collection[str]) -> list[str]:
    """The names of the questions that fail a secret test and no practice test."""
    if not config.settings.calls:
        return [config.question.name] if failed_groups and not practice.failure else []
    return [name for name, own in practice.questions.items() if name in failed_groups and not own.failure]


def search_publicly(
    config: JudgeConfig,
    program: Program,
    practice: Practice,
    failed_groups: Collection[str],
    secrets: Collection[str],
) -> Practice | None:
    """The practice with what a search finds for each unexplained question, or None after a jury failure.

    `secrets` has the `lines_digest` of each secret test.
    """
    found = dict(practice.questions) or {config.question.name: practice}
    try:
        for question in config.questions:
            if question.name in unexplained(config, practice, failed_groups):
                own = config._replace(questions=[question])
                found[question.name] = _searched(own, program, found[question.name], failed_groups, secrets)
    except JuryError:
        return None
    return Practice.of(config, practice.tests, found)


def _searched(
    config: JudgeConfig,
    program: Program,
    practice: Practice,
    failed_groups: Collection[str],
    secrets: Collection[str],
) -> Practice:
    with Runner(program, config.settings, forking=True) as runner:
        tried, confirmed = _first_failure(config, runner, failed_groups, secrets)
        if confirmed is None:
            return practice._replace(searched=tried)
        smallest, _ = smallest_failure(_PublicTrials(config, runner, secrets), confirmed, REDUCING_SECONDS)
    with Runner(program, config.settings) as runner:
        failure = shown_failure(config, runner, smallest.test)
    label = label_of(config, failure, smallest.test) if failure else ""
    return practice._replace(failure=failure, label=label, searched=tried)


def _first_failure(
    config: JudgeConfig, runner: Runner, failed_groups: Collection[str], secrets: Collection[str]
) -> tuple[int, ConfirmedFailure | None]:
    """How many inputs were tried, and the failure that ended the search, if any did."""
    question, tried = config.question, 0
    deadline = time.monotonic() + SEARCH_SECONDS
    cases = [
        case
        for case in question.jury().plan
        if (question.call or case.group in failed_groups) and is_public(question, case)
    ]
    for batch in batches(question, FAMILY_ORDER, f"{PUBLIC_SEED}/search", cases):
        trials = _PublicTrials(config, runner, secrets)
        failure = search_with(trials, batch, BATCH_INPUTS, deadline - time.monotonic())
        tried += trials.judged
        if failure or time.monotonic() > deadline:
            break
    return tried, failure
