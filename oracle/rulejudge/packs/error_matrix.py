"""The matrix of mistakes' errors on a pack's tests, filled only as far as a report needs."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

from rulejudge.define.questions import Question
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR, errors_of
from rulejudge.runtime.answer import Answer, Test
from rulejudge.workers import Progress, begin_stage, map_in_order, no_progress

STAGE = "running the named mistakes"
BATCH_TESTS = 16
"""The tests that run side by side, before the mistakes that they have settled are dropped."""
CEILING_GROWTH = 10


class ProvenTest(NamedTuple):
    test: Test
    answer: Answer


class ErrorMatrix:
    """The errors of a question's mistakes on some tests, as multiples of what is allowed."""

    def __init__(
        self, question: Question[Any], tests: Sequence[ProvenTest], workers: Executor, progress: Progress
    ) -> None:
        self._question, self._tests, self._workers, self._progress = question, tests, workers, progress
        self._errors: dict[str, dict[str, float]] = {each.name: {} for each in question.jury().mistakes}

    def row(self, mistake: str) -> dict[str, float]:
        """A mistake's errors on the tests that it has run on, in the pack's order."""
        errors = self._errors[mistake]
        return {test.name: errors[test.name] for test, _ in self._tests if test.name in errors}

    def catching(self, mistake: str) -> list[str]:
        """The tests that catch a mistake, of those that it has run on."""
        return [test for test, error in self.row(mistake).items() if error > CAUGHT_ERROR]

    def worst(self, mistake: str) -> float:
        """A mistake's largest error so far."""
        return max(self._errors[mistake].values(), default=0.0)

    def fill(self, ceiling: float = math.inf) -> None:
        """Run each mistake on the tests, until it errs by more than the ceiling on one."""
        if not self._errors:
            return
        begin_stage(self._progress, STAGE)
        queue, work = _groups_in_turn(self._tests), partial(_errors_on, self._question)
        batch_size = BATCH_TESTS if ceiling < math.inf else max(len(queue), 1)
        for start in range(0, len(queue), batch_size):
            unsettled = [name for name in self._errors if self.worst(name) <= ceiling]
            tasks = [
                (each, names)
                for each in queue[start : start + batch_size]
                if (names := {name for name in unsettled if each.test.name not in self._errors[name]})
            ]
            is_only_batch = batch_size >= len(queue)
            found = map_in_order(self._workers, work, tasks, self._progress if is_only_batch else no_progress)
            for (each, _), errors in zip(tasks, found, strict=True):
                for name, error in errors.items():
                    self._errors[name][each.test.name] = error
            self._progress(min(start + batch_size, len(queue)), len(queue))

    def caught(self) -> set[str]:
        """The mistakes that some test catches."""
        self.fill(CAUGHT_ERROR)
        return {name for name in self._errors if self.catching(name)}

    def fill_hardest(self, count: int) -> list[str]:
        """Fill the rows of the mistakes whose worst errors are least, and return their names.

        They are all that no test catches, and at least `count` if there are that many.
        """
        ceiling = CAUGHT_ERROR
        while True:
            self.fill(ceiling)
            worst = {name: self.worst(name) for name in self._errors}
            hardest = [name for name, error in worst.items() if error <= ceiling]
            if len(hardest) >= min(count, len(worst)):
                return hardest
            ceiling = CEILING_GROWTH * min(error for error in worst.values() if error > ceiling)


def _groups_in_turn(tests: Sequence[ProvenTest]) -> list[ProvenTest]:
    """The tests in round-robin order of their groups, shortest first. Groups catch different mistakes."""
    taken: Counter[str] = Counter()
    turns = {}
    by_length = sorted(tests, key=lambda each: len(each.test.input))
    for test, _ in by_length:
        taken[test.group] += 1
        turns[test.name] = taken[test.group]
    return sorted(by_length, key=lambda each: turns[each.test.name])


def _errors_on(question: Question[Any], task: tuple[ProvenTest, Collection[str]]) -> dict[str, float]:
    (test, answer), names = task
    mistakes = [each for each in question.jury().mistakes if each.name in names]
    return errors_of(question, mistakes, question.load(test.input.decode()), answer)
