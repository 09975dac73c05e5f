"""The search for a failing input that a student may see, where points are lost and no practice test fails.

Its seed is public. Of the secret tests it knows which groups have a failure, as the student does, and the
inputs' hashes, so as to pass over them. No sandbox here has held a secret test.
"""

import time
from collections.abc import Collection
from dataclasses import dataclass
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


@dataclass(frozen=True)
class PublicSearch:
    """The search for one program's failures."""

    program: Program
    failed_groups: Collection[str]
    secrets: Collection[str]
    """The `lines_digest` of each secret test."""
    seconds: float
    """The time for each question's search. Shrinking the failing input gets half as much."""

    def run(self, config: JudgeConfig, practice: Practice) -> Practice | None:
        """The practice with what is found for each unexplained question, or None after a jury failure."""
        found = dict(practice.questions) or {config.question.name: practice}
        names = unexplained(config, practice, self.failed_groups)
        try:
            for question in config.questions:
                if question.name in names:
                    own = config._replace(questions=[question])
                    found[question.name] = self._searched(own, found[question.name])
        except JuryError:
            return None
        return Practice.of(config, practice.tests, found)

    def _searched(self, config: JudgeConfig, practice: Practice) -> Practice:
        with Runner(self.program, config.settings, forking=True) as runner:
            tried, confirmed = self._first_failure(config, runner)
            if confirmed is None:
                return practice._replace(searched=tried)
            trials = _PublicTrials(config, runner, self.secrets)
            smallest, _ = smallest_failure(trials, confirmed, self.seconds / 2)
        with Runner(self.program, config.settings) as runner:
            failure = shown_failure(config, runner, smallest.test)
        label = label_of(config, failure, smallest.test) if failure else ""
        return practice._replace(failure=failure, label=label, searched=tried)

    def _first_failure(self, config: JudgeConfig, runner: Runner) -> tuple[int, ConfirmedFailure | None]:
        """How many inputs were tried, and the failure that ended the search, if any did."""
        question, tried = config.question, 0
        deadline = time.monotonic() + self.seconds
        cases = [
            case
            for case in question.jury().plan
            if (question.call or case.group in self.failed_groups) and is_public(question, case)
        ]
        for batch in batches(question, FAMILY_ORDER, f"{PUBLIC_SEED}/search", cases):
            trials = _PublicTrials(config, runner, self.secrets)
            failure = search_with(trials, batch, BATCH_INPUTS, deadline - time.monotonic())
            tried += trials.judged
            if failure or time.monotonic() > deadline:
                break
        return tried, failure
