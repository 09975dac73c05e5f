"""The pieces of judging that run on workers. All that they need comes in their arguments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from rulejudge import checker
from rulejudge.analysing.checking import describe
from rulejudge.analysing.diagnosis import diagnose
from rulejudge.problem import Mistake, Problem
from rulejudge.running.gradebook import Match, Result
from rulejudge.running.programs import CompileError, Program, Run, Runner, Source, build
from rulejudge.running.settings import Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict


class Exam(NamedTuple):
    """What is the same for every submission and test."""

    problem: Problem[Any]
    tolerance: Decimal
    settings: Settings


class Question(NamedTuple):
    name: str
    group: str
    input: bytes
    answer: bytes


class Mark(NamedTuple):
    verdict: Verdict
    message: str
    expected: checker.Token | None = None
    """The jury's token at which the output went wrong."""


def mark(exam: Exam, run: Run, answer: bytes) -> Mark:
    if run.fault:
        return Mark(run.fault, run.message)
    finding = checker.compare(run.output, answer, exam.tolerance)
    return Mark(Verdict(finding.verdict), describe(exam.problem, finding), finding.expected)


def matches(exam: Exam, wrong: Iterable[tuple[bytes, bytes]]) -> list[Match]:
    """The mistakes that give the first wrong output. Each is paired with its input.

    Different mistakes often agree on one small input, so the later outputs choose among them, if they can.
    """
    found: list[Mistake[Any]] = []
    for given, output in wrong:
        problem = replace(exam.problem, mistakes=found.copy) if found else exam.problem
        found = diagnose(problem, problem.parse(given.decode()), output, exam.tolerance) or found
        if len(found) < 2:
            break
    return [Match(mistake.name, mistake.description, mistake.advice) for mistake in found]


def try_build(source: Source, settings: Settings) -> Program | CompileError | JuryError:
    try:
        return build(source, settings)
    except (CompileError, JuryError) as error:
        return error


def run_tests(exam: Exam, program: Program, questions: Sequence[Question]) -> list[Result]:
    results: list[Result] = []
    try:
        with Runner(program, exam.settings) as runner:
            for name, group, given, answer in questions:
                run = runner.run(given)
                verdict, message, _ = mark(exam, run, answer)
                results.append(Result(name, group, verdict, message, run.cpu_seconds, run.memory_mb))
    except JuryError as error:
        unjudged = questions[len(results) :]
        results += [Result(name, group, Verdict.JURY_FAILURE, str(error)) for name, group, *_ in unjudged]
    return results


def find_mistakes(exam: Exam, program: Program, failed: Sequence[Question]) -> list[Match]:
    """Runs the failed tests again, which is cheaper than keeping every wrong output."""

    def wrong_outputs(runner: Runner) -> Iterator[tuple[bytes, bytes]]:
        for question in failed:
            run = runner.run(question.input)
            if mark(exam, run, question.answer).verdict in WRONG_OUTPUT:
                yield question.input, run.output

    try:
        with Runner(program, exam.settings) as runner:
            return matches(exam, wrong_outputs(runner))
    except JuryError:
        return []
