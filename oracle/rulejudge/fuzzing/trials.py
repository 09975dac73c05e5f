"""Trying a program on one input, without ever blaming it for the input's own faults."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulejudge.define import Answer
from rulejudge.define.questions import Question
from rulejudge.generation.draw import why_unfair
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig, TestResult, judge_run
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.comparator import ACCEPTED
from rulejudge.runtime.tokens import is_real

MAX_CALLS_TOGETHER = 64


class ConfirmedFailure(NamedTuple):
    """A failure that the reference has confirmed, on a fair input."""

    test: Test
    answer: Answer
    output: bytes
    result: TestResult

    @property
    def input(self) -> str:
        return self.test.input.decode()

    def manner(self) -> tuple[Verdict, object]:
        """Return a key for the kind of failure: one exception, a wrong choice or a wrong real."""
        verdict, message, expected, _ = self.result
        if verdict is Verdict.CRASH:
            ending, _, detail = message.partition(": ")
            return verdict, (ending, re.findall(r"\w*(?:Error|Exception)\b", detail)[:1])
        if verdict is not Verdict.WRONG_ANSWER or expected is None:
            return verdict, None
        return verdict, is_real(self.answer.rows[expected.line][expected.position])


class Solved(NamedTuple):
    test: Test
    is_proven: bool
    """Whether the answer is the reference's, and not the screening one."""


def make_test(question: Question[Any], data: object, answer: Answer) -> Test:
    """Return the test for an input. A function's test has its question as its group, as in a pack."""
    return Test.of(data, answer, group=question.name if question.call else "")


class Draws:
    """A collector of drawn inputs, for programs to be tried on later.

    The fast path screens each input, and those that it solves are kept.
    """

    def __init__(self, config: JudgeConfig) -> None:
        self.config = config
        self.inputs: list[Solved] = []
        self.judged = 0
        self.unfair = 0
        self._started = time.thread_time()
        self._program_seconds = 0.0

    def effort(self) -> float:
        """Return the CPU seconds spent so far, by this thread and the program.

        Unlike the clock, they allow as much work on a busy machine.
        """
        return time.thread_time() - self._started + self._program_seconds

    def proven_answer(self, data: Any) -> Answer | None:
        """Return the reference's answer, or None for an input that a pack would refuse."""
        assessment = self.config.question.assess(data)
        return None if why_unfair(self.config.question, assessment) else assessment.answer

    def screened_answer(self, data: Any) -> Answer | None:
        """Return a quick answer that is not proven, or None.

        A function runs in far less time than a proof takes, so plain floats screen it.
        """
        question = self.config.question
        return question.plain_answer(data) if question.call else question.screened_answer(data)

    def solve(self, data: Any, thorough: bool = False) -> Solved | None:
        """Return an input's test, or None if the input is set aside as unfair.

        With `thorough`, the reference also sees the inputs that the fast path gives up on.
        """
        screened = self.screened_answer(data)
        answer = screened or (self.proven_answer(data) if thorough else None)
        if answer is None:
            self.unfair += 1
            return None
        return Solved(make_test(self.config.question, data, answer), not screened)

    def attempt(self, data: Any, thorough: bool = False) -> ConfirmedFailure | None:
        solved = self.solve(data, thorough)
        return self.run(solved) if solved else None

    def run(self, solved: Solved) -> ConfirmedFailure | None:
        self.inputs.append(solved)
        self.judged += 1
        return None

    def run_together(self, inputs: Sequence[Solved]) -> ConfirmedFailure | None:
        """The first failure on these inputs."""
        return next(filter(None, map(self.run, inputs)), None)

    def group_sizes(self) -> Iterator[int]:
        """How many inputs to run together next. The groups grow, so a slow function overruns little."""
        size, most = 1, MAX_CALLS_TOGETHER if self.config.question.call else 1
        while True:
            yield size
            size = min(2 * size, most)


class Trials(Draws):
    """Draws that a program is run on at once. Only what looks like a failure is put to the reference."""

    def __init__(self, config: JudgeConfig, runner: Runner) -> None:
        super().__init__(config)
        self._runner = runner

    def run_together(self, inputs: Sequence[Solved]) -> ConfirmedFailure | None:
        """Return the first failure on these inputs.

        A function's calls share one fork. Any that does not pass there is judged alone.
        """
        if len(inputs) < 2:
            return super().run_together(inputs)
        started, question = time.monotonic(), self.config.question
        outputs = self._runner.run_many([each.test.input for each in inputs])
        self._program_seconds += time.monotonic() - started
        for solved, output in zip(inputs, outputs, strict=True):
            answer, given = question.read_answer(solved.test), solved.test.input
            if output is not None and question.compare(output, answer, given).verdict == ACCEPTED:
                self.judged += 1
            elif failure := self.run(solved):
                return failure
        return None

    def run(self, solved: Solved) -> ConfirmedFailure | None:
        question, test = self.config.question, solved.test
        run = self._runner.run(test.input)
        timed_out = run.fault is Verdict.TIME  # It may have slept, which costs no CPU time.
        spent = run.cpu_seconds - (run.import_seconds or 0)
        self._program_seconds += self.config.settings.limits.seconds if timed_out else spent
        found = judge_run(self.config, run, test)
        if found.verdict is not Verdict.ACCEPTED:
            data = question.input.parse(test.input.decode())
            if not solved.is_proven:
                if (proven := self.proven_answer(data)) is None:
                    self.unfair += 1
                    return None
                found = judge_run(self.config, run, test := make_test(question, data, proven))
            if found.verdict is not Verdict.ACCEPTED and run.import_seconds is not None:
                run = self._runner.confirm(test.input, run)
                found = judge_run(self.config, run, test)
            if found.verdict is not Verdict.ACCEPTED and not question.jury().confirm(data):
                self.unfair += 1
                return None
        self.judged += 1
        if found.verdict is Verdict.ACCEPTED:
            return None
        return ConfirmedFailure(test, question.read_answer(test), run.output, found)
