"""What can be said of one input."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from rulejudge.errors import RulejudgeError
from rulejudge.precision import DEFAULT_DIGITS, DEFAULT_TOLERANCE, as_tolerance, jury_digits
from rulejudge.problem import Assessment, Problem, Step
from rulejudge.problems import find_problem

MOST_DIGITS = 1000
MOST_FAST_DIGITS = 12
FAST_ACCURACY = 1e-5


def solve(
    text: str, problem: str | Problem[Any] = "onerule", fast: bool = False, digits: int | None = None
) -> str:
    """The answer to an input, with nine decimals unless told otherwise.

    The reference proves every digit. The fast path refuses unless its estimated error is under 1e-5, or
    under the last digit where `digits` is given.
    """
    most = MOST_FAST_DIGITS if fast else MOST_DIGITS
    if digits is not None and not 1 <= digits <= most:
        raise RulejudgeError(
            f"the {'fast path' if fast else 'reference'} gives 1 to {most} digits, not {digits}"
        )
    found = find_problem(problem)
    data = found.load(text)
    if fast:
        return found.solve_fast(
            data, digits or DEFAULT_DIGITS, 10.0**-digits / 2 if digits else FAST_ACCURACY
        )
    return found.solve_exact(data, digits or DEFAULT_DIGITS)


def validate(text: str, problem: str | Problem[Any] = "onerule") -> list[str]:
    """Each limit that an input breaks."""
    found = find_problem(problem)
    return [violation.message for violation in found.violations(found.parse(text))]


def explain(text: str, problem: str | Problem[Any] = "onerule") -> Sequence[Step]:
    """Each step that the reference takes."""
    found = find_problem(problem)
    return found.explain(found.load(text))


def assess(
    text: str, problem: str | Problem[Any] = "onerule", tolerance: Decimal | float | str = DEFAULT_TOLERANCE
) -> Assessment:
    """Whether an input is fair, tied, fragile or divergent."""
    found, allowed = find_problem(problem), as_tolerance(tolerance)
    return found.assess(found.load(text), allowed, jury_digits(allowed))
