"""The tightest tolerance at which a question's tests stay fair."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal

from rulejudge.arithmetic.digits import TIGHTEST
from rulejudge.define.questions import Question, Status
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.input import Data

FINEST = TIGHTEST["rel"]
"""The tightest value of either part, past which float64 has no more digits of a value near 1."""


def tightest_fair(question: Question[Data], inputs: Sequence[Data]) -> Tolerance:
    """A tolerance at which every input is fair, and of which neither part can be ten times smaller.

    The inputs must be fair at the question's own. The search is quickest if the least accurate come first.
    """
    found = question.tolerance
    for parts in [("abs", "rel"), ("rel",), ("abs",)]:
        found = _tightest_on(_ladder(found, parts), question, inputs)
    return found


def _ladder(tolerance: Tolerance, parts: Sequence[str]) -> list[Tolerance]:
    """The tolerance with these parts made smaller by each power of ten, the tightest first."""
    ladder = [tolerance]
    while True:
        values = {"abs": ladder[-1].abs, "rel": ladder[-1].rel}
        tighter = Tolerance(**values | {part: _tenth(values[part]) for part in parts})
        if tighter == ladder[-1]:
            return ladder[::-1]
        ladder.append(tighter)


def _tenth(part: Decimal) -> Decimal:
    return part / 10 if part / 10 >= FINEST else part


def _tightest_on(ladder: Sequence[Tolerance], question: Question[Data], inputs: Sequence[Data]) -> Tolerance:
    """The tightest tolerance on the ladder at which every input is fair, or else the last.

    An input that is fair on one rung is fair on the looser ones, so most inputs are assessed once.
    """
    rung, last = 0, len(ladder) - 1
    for data in inputs:

        def is_fair(tolerance: Tolerance, data: Data = data) -> bool:
            return question.at(tolerance).assess_quickly(data).status is Status.FAIR

        if rung < last and not is_fair(ladder[rung]):
            rung = bisect_left(ladder, True, rung + 1, last, key=is_fair)
    return ladder[rung]
