"""Judging one run of a program, and naming the mistake behind a wrong output."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from rulejudge import checker
from rulejudge.define.mistakes import diagnose
from rulejudge.define.problem import Mistake, Problem
from rulejudge.running.programs import Run
from rulejudge.running.settings import Settings
from rulejudge.running.verdicts import Verdict


class Match(NamedTuple):
    """A catalogued mistake that gives the same output as a submission."""

    name: str
    description: str
    """It completes the sentence "matches a solution that ..."."""
    advice: str


class JudgeConfig(NamedTuple):
    """What is the same for every submission and test."""

    problem: Problem[Any]
    tolerance: Decimal
    settings: Settings


class Test(NamedTuple):
    name: str
    group: str
    input: bytes
    answer: bytes


class TestResult(NamedTuple):
    verdict: Verdict
    message: str
    expected: checker.Token | None = None
    """The jury's token at which the output went wrong."""
    traceback: str = ""


def judge_run(config: JudgeConfig, run: Run, answer: bytes) -> TestResult:
    if run.fault:
        return TestResult(run.fault, run.message, traceback=run.traceback)
    finding = checker.compare(run.output, answer, config.tolerance)
    message = config.problem.describe(finding, answer)
    if run.output_file:
        message = f"{run.output_file}: {message}"
    return TestResult(Verdict(finding.verdict), message, finding.expected)


def matches(config: JudgeConfig, wrong: Iterable[tuple[bytes, bytes]]) -> list[Match]:
    """The mistakes that give the first wrong output. Each is paired with its input.

    Different mistakes often agree on one small input, so the later outputs choose among them, if they can.
    """
    found: list[Mistake[Any]] = []
    for given, output in wrong:
        data = config.problem.input.parse(given.decode())
        found = diagnose(found or config.problem.jury().mistakes, data, output, config.tolerance) or found
        if len(found) < 2:
            break
    return [Match(mistake.name, mistake.description, mistake.advice) for mistake in found]
