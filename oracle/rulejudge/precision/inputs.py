"""The numerical headroom of one input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from rulejudge.answers import tokens_to_follow
from rulejudge.arithmetic.digits import jury_digits
from rulejudge.arithmetic.emulation import FAITHFUL_BITS
from rulejudge.define.questions import Question, Status, StepNumerics
from rulejudge.precision.allowance import Allowance, allowance, error_on_test
from rulejudge.precision.bits import Precision, Rerun, find_precision
from rulejudge.precision.fair_end import tightest_fair
from rulejudge.precision.figures import MEASURED, Parts
from rulejudge.schema.input import Data

if TYPE_CHECKING:
    from rulejudge.precision.submission import BuiltSubmission

EXTRA_DIGITS = 11
"""The decimals added to a jury's, so that the answer's own rounding does not hide float64's."""
VERDICTS = {
    Status.FAIR: "This input is a fair test at a tolerance of {tolerance}.",
    Status.TIED: "This input is tied, with several right answers.",
    Status.FRAGILE: "This input is fragile, so a correct float64 solution may fail it at {tolerance}.",
    Status.DIVERGENT: "This input is divergent, so it has no answer.",
}
ILLEGAL = "This input is illegal, so it cannot be a test: {}."


@dataclass(frozen=True)
class InputReport:
    name: str
    problem: str
    tolerance: Decimal
    relative_tolerance: Decimal
    status: Status
    verdict: str
    reason: str
    violations: Sequence[str]
    """The limits that the input breaks. With any, it cannot be a test whatever its status."""
    bound: float | None
    """The most by which a correct solution errs in any value, before it rounds for printing."""
    value_margin: float | None
    choice_margin: float | None
    bits_needed: int | None
    bits_verdict: str
    """What `bits_needed` means, or why there is none."""
    reruns: Sequence[Rerun]
    step_name: str
    steps: Sequence[StepNumerics]
    submission: Allowance | None
    measured: bool = False
    """Whether the status and the bound are measured, and not proven."""
    tightest: Parts | None = None
    """The tightest tolerance found at which a function's fair input is still fair."""

    @property
    def ok(self) -> bool:
        """Whether the submission, if there is one, passes, or else the input is unfair.

        Nobody is to blame for an unfair input, nor for failing one.
        """
        return self.status != Status.FAIR or self.submission is None or self.submission.passes


def measure_input(
    name: str, text: str, question: Question[Data], submission: BuiltSubmission | None
) -> InputReport:
    data, tolerance = question.load(text), question.tolerance
    digits = jury_digits(tolerance) + EXTRA_DIGITS
    found = question.assess(data, digits)

    precision = Precision(None, [])
    if (solve_rounded := question.jury().solve_rounded) is None:
        bits_verdict = "This problem is solved in integers, so precision plays no part."
    elif found.answer is None or found.status == Status.TIED:
        bits_verdict = f"No precision helps a {found.status} input."
    else:
        right = found.answer

        def error_at(bits: int, seed: int | None) -> float:
            return question.comparator.error(solve_rounded(data, bits, seed), right, data)

        precision = find_precision(error_at, tolerance, found.steps)
        bits_verdict = _bits_verdict(precision.bits_needed)

    used = None
    if submission and (answer := found.answer):
        attempt = submission.attempt(str(data))
        if found.status == Status.TIED:
            tokens = tokens_to_follow(attempt.output)
            answer = question.assess(data, digits, tokens).answer or answer
        used = allowance(submission.name, [error_on_test(question, attempt, answer, str(data))], tolerance)

    violations = [violation.message for violation in data.violations]
    verdict = VERDICTS[found.status].format(tolerance=tolerance)
    if question.is_measured:
        verdict += MEASURED
    tightest = None
    if question.call and found.status == Status.FAIR and found.bound is not None:
        tightest = Parts.of(tightest_fair(question, [data]))
    return InputReport(
        name,
        question.name,
        tolerance.abs,
        tolerance.rel,
        found.status,
        ILLEGAL.format(violations[0]) if violations else verdict,
        found.reason,
        violations,
        found.bound,
        found.value_margin(tolerance),
        found.choice_margin,
        precision.bits_needed,
        bits_verdict,
        precision.reruns,
        question.step_name,
        () if question.call else found.steps,
        used,
        question.is_measured,
        tightest,
    )


def _bits_verdict(bits: int | None) -> str:
    if bits is None:
        return f"The plain formula needs over {FAITHFUL_BITS} bits, or a wider range than float64's."
    return f"The plain formula stays right from {bits} bits up; float32 has 24, and float64 has 53."
