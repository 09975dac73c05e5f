"""Judging one run of a program."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulejudge.define.questions import Question, question_of
from rulejudge.running.programs import Run
from rulejudge.running.settings import Settings
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict
from rulejudge.runtime.answer import Answer, Test
from rulejudge.runtime.failures import with_doubt
from rulejudge.runtime.messages import prefixed
from rulejudge.runtime.tokens import Token

MAX_KEPT_ANSWERS = 2000
MAX_KEPT_ANSWER_BYTES = 20_000
_answers: dict[tuple[object, ...], Answer] = {}
"""The answers of small function tests, which a worker reads once for a whole class."""


class JudgeConfig(NamedTuple):
    """What is the same for every submission and test."""

    questions: Sequence[Question[Any]]
    settings: Settings

    @property
    def question(self) -> Question[Any]:
        """The only question."""
        [question] = self.questions
        return question

    def question_of(self, test_input: bytes) -> Question[Any]:
        return question_of(self.questions, test_input)


class TestResult(NamedTuple):
    verdict: Verdict
    message: str
    expected: Token | None = None
    """The jury's token at which the output went wrong."""
    traceback: str = ""


def judge_run(config: JudgeConfig, run: Run, test: Test) -> TestResult:
    if run.fault:
        return TestResult(run.fault, run.message, traceback=run.traceback)
    question = config.question_of(test.input)
    answer = _kept_answer(question, test) if config.settings.calls else question.read_answer(test)
    comparison = question.compare(run.output, answer, test.input)
    message = prefixed(run.output_file, comparison.message) if run.output_file else comparison.message
    if comparison.verdict in WRONG_OUTPUT:
        message = with_doubt(message, run.message)
    return TestResult(Verdict(comparison.verdict), message, comparison.expected)


def _kept_answer(question: Question[Any], test: Test) -> Answer:
    if len(test.answer) > MAX_KEPT_ANSWER_BYTES:
        return question.read_answer(test)
    key = question.digest, question.name, test.answer, test.types
    if key not in _answers:
        if len(_answers) >= MAX_KEPT_ANSWERS:
            _answers.clear()
        _answers[key] = question.read_answer(test)
    return _answers[key]
