"""Which parts of wrong outputs are wrong in themselves, and which only follow from an earlier fault."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import comb
from typing import Any

from rulejudge.define.diagnostics import Check, Claim, Clue, Lines
from rulejudge.define.questions import Question
from rulejudge.diagnosis.behaviours import parsed
from rulejudge.diagnosis.faults import Fault
from rulejudge.runtime.comparator import read_output
from rulejudge.runtime.tokens import MAX_REAL

MAX_CHANCE = 0.01
"""The highest accepted probability that random breaches would share a circumstance."""


def retrace(question: Question[Any], faults: Sequence[Fault]) -> tuple[list[Clue], Clue | None]:
    """A sentence on each of the problem's claims, and the first breach in the first output."""
    hook = question.jury().diagnostics.retrace
    by_claim: dict[Claim, list[Check]] = defaultdict(list)
    detail = None
    for fault in (each for each in faults if not each.observation.is_cut):
        data = parsed(question, fault.observation.test.input)
        for check in hook(
            data, fault.answer, _numbers(fault.observation.output), float(question.tolerance.scale)
        ):
            by_claim[check.claim].append(check)
            if fault is faults[0] and not check.holds:
                detail = detail or check.detail
    summaries = [_summary(claim, checks) for claim, checks in by_claim.items()]
    return [summary for summary in summaries if summary.text], detail


def _summary(claim: Claim, checks: Sequence[Check]) -> Clue:
    if not (breaches := [check for check in checks if not check.holds]):
        return Clue.of(claim.held, total=len(checks))
    for sentence in breaches[0].circumstances:
        total = sum(sentence in check.circumstances for check in checks)
        is_shared = all(sentence in check.circumstances for check in breaches)
        if is_shared and comb(total, len(breaches)) / comb(len(checks), len(breaches)) <= MAX_CHANCE:
            return Clue.of(sentence, wrong=len(breaches), total=total)
    return Clue.of(claim.broken, wrong=len(breaches), total=len(checks))


def printing_error(numbers: Iterable[Decimal], tolerance: float) -> float:
    """How far printed numbers may be from those that the program goes on with."""
    last_place = max(int(number.as_tuple().exponent) for number in numbers)
    return min(10.0 ** min(last_place, 0) / 2, tolerance)


def _numbers(output: bytes) -> Lines:
    lines: list[list[Decimal]] = []
    for row in read_output(output).rows:
        numbers = [Decimal(value) for value in row if not isinstance(value, str)]
        if len(numbers) < len(row) or any(number.copy_abs() >= MAX_REAL for number in numbers):
            break
        lines.append(numbers)
    return lines
