"""The tolerance, and how many decimals follow from it."""

from decimal import Decimal, InvalidOperation

from rulejudge.errors import RulejudgeError

DEFAULT_TOLERANCE = Decimal("0.001")
TIGHTEST_TOLERANCE = Decimal("1e-9")
LOOSEST_TOLERANCE = Decimal("0.1")
DEFAULT_DIGITS = 9


def as_tolerance(value: Decimal | float | str) -> Decimal:
    """Take a tolerance as it was typed: the float 0.001 means exactly a thousandth."""
    try:
        tolerance = Decimal(str(value))
        if TIGHTEST_TOLERANCE <= tolerance <= LOOSEST_TOLERANCE:
            return tolerance.normalize()
    except InvalidOperation:
        pass
    raise RulejudgeError(
        f"the tolerance must be a number from {TIGHTEST_TOLERANCE:g} to {LOOSEST_TOLERANCE}, not {value!r}"
    )


def solution_digits(tolerance: Decimal) -> int:
    """The decimals that a statement asks for: rounding to them uses at most half of the tolerance."""
    return -tolerance.adjusted()


def jury_digits(tolerance: Decimal) -> int:
    """The decimals in a jury file: rounding to them uses under a millionth of the tolerance."""
    return max(DEFAULT_DIGITS, solution_digits(tolerance) + 6)
