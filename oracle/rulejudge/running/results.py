"""Judging one run of a program."""

from decimal import Decimal
from typing import Any, NamedTuple

from rulejudge import checker
from rulejudge.define.diagnosis.diagnosing import Observation
from rulejudge.define.problem import Problem
from rulejudge.running.programs import Run
from rulejudge.running.settings import Settings
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict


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


def judge_run(config: JudgeConfig, run: Run, answer: bytes, given: bytes) -> TestResult:
    if run.fault:
        return TestResult(run.fault, run.message, traceback=run.traceback)
    finding = checker.compare(run.output, answer, config.tolerance)
    message = finding.message
    if finding.expected:
        message = config.problem.describe(
            finding, config.problem.read_answer(answer.decode(), given.decode())
        )
    if run.output_file:
        message = f"{run.output_file}: {message}"
    return TestResult(Verdict(finding.verdict), message, finding.expected)


def observe(config: JudgeConfig, test: Test, run: Run) -> Observation:
    verdict = judge_run(config, run, test.answer, test.input).verdict
    return Observation(
        test.name, test.input, test.answer, verdict, run.output if verdict in WRONG_OUTPUT else None
    )
