"""How much of the tolerance a real program uses."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rulejudge.define import Answer
from rulejudge.define.questions import Question
from rulejudge.precision.figures import counted, figure
from rulejudge.runtime import comparator
from rulejudge.runtime.tolerance import Tolerance


class ProgramOutput(NamedTuple):
    """One run of a program."""

    output: bytes
    fault: str | None
    """Why the output does not count, such as a crash."""


class ErrorOnTest(NamedTuple):
    error: float
    """The output's error.

    It is a multiple of what is allowed, and infinite after a crash, a wrong choice or a bad format.
    """
    failure: str | None


@dataclass(frozen=True)
class Allowance:
    submission: str
    verdict: str
    passes: bool
    worst_error: float
    share: float
    """The worst error over the tolerance."""
    worst_test: str | None
    """The test with the worst error, or None for a lone input."""
    errors: Mapping[str, float]
    """Each test's worst error."""


def error_on_test(question: Question[Any], attempt: ProgramOutput, answer: Answer, given: str) -> ErrorOnTest:
    if attempt.fault:
        return ErrorOnTest(math.inf, attempt.fault)
    comparison = question.compare(attempt.output, answer, given.encode())
    if comparison.verdict == comparator.ACCEPTED:
        return ErrorOnTest(comparison.error, None)
    # A comparison stops at the first fault, which need not be the worst.
    worst = question.comparator.error(question.comparator.read_output(attempt.output), answer, given)
    return ErrorOnTest(worst, str(comparison.message))


def allowance(
    submission: str, results: Sequence[ErrorOnTest], tolerance: Tolerance, tests: Sequence[str] = ()
) -> Allowance:
    worst = max(range(len(results)), key=lambda index: results[index].error)
    (share, failure), test = results[worst], tests[worst] if tests else None
    error = share * float(tolerance.scale)
    place = f" on test {test}" if test else ""
    # Under a relative tolerance, the worst error is not the largest.
    size = "" if tolerance.rel else f": it errs by {figure(error)}"
    verdict = f"{submission} uses {figure(100 * share)}% of the allowance{size}{place}."
    if failure:
        failing = sum(each.failure is not None for each in results)
        verdict = f"{submission} fails" + (f" {counted(failing, 'test')}, worst{place}" if test else "")
        verdict += f", using {figure(100 * share)}% of the allowance" if share < math.inf else ""
        verdict += f": {failure}."
    errors = {name: each.error * float(tolerance.scale) for name, each in zip(tests, results, strict=False)}
    return Allowance(submission, verdict, not failure, error, share, test, errors)
