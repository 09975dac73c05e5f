"""Setting outputs beside those of the catalogued mistakes."""

import math
from collections.abc import Iterable
from decimal import Decimal

from rulejudge import checker
from rulejudge.define.problem import Data, Mistake, Problem


def deviation(output: str | None, answer: str) -> float:
    """The largest error in a well-behaved output's reals; infinite where anything else is wrong.

    It is quicker than the checker and nearly exact, for the many outputs of the catalogue.
    """
    found, expected = (output or "").split(), answer.split()
    if len(found) != len(expected):
        return math.inf
    worst = 0.0
    for token, truth in zip(found, expected, strict=True):
        if token != truth:
            error = abs(float(token) - float(truth)) if "." in truth else math.inf
            if not error < math.inf:
                return math.inf
            worst = max(worst, error)
    return worst


def deviations(mistakes: Iterable[Mistake[Data]], data: Data, answer: str) -> dict[str, float]:
    """How far each mistake is from the answer on this input."""
    return {mistake.name: deviation(mistake.run(data), answer) for mistake in mistakes}


def caught(errors: dict[str, float], tolerance: Decimal) -> frozenset[str]:
    """The mistakes that are clearly past the tolerance, whatever `deviation` rounded."""
    return frozenset(name for name, error in errors.items() if error > 1.001 * float(tolerance))


def diagnose(problem: Problem[Data], data: Data, output: bytes, tolerance: Decimal) -> list[Mistake[Data]]:
    """The mistakes that would print this wrong output."""
    return [
        mistake
        for mistake in problem.mistakes()
        if (theirs := mistake.run(data)) is not None
        and checker.compare(output, theirs.encode(), tolerance).verdict == checker.ACCEPTED
    ]
