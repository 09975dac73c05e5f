"""The tolerance, the decimals that follow from it, and exact numbers as text."""

import sys
from contextlib import suppress
from decimal import MAX_PREC, Context, Decimal, InvalidOperation
from numbers import Rational

from rulejudge.runtime.answer import DEFAULT_DIGITS
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.tolerance import Tolerance

DEFAULT_TOLERANCE = Tolerance(abs="0.001")
PROGRAM_RELATIVE_TOLERANCE = Decimal("1e-5")
"""A program's default relative tolerance. With it, six significant digits pass, as C++ prints by default."""
FUNCTION_TOLERANCE = Tolerance(abs="1e-8", rel="1e-5")
"""The default tolerance of `numpy.allclose`."""
TIGHTEST = {"abs": Decimal("1e-290"), "rel": Decimal("1e-15")}
"""The tightest tolerance of each kind. Float64 has no finer digits."""
LOOSEST = Decimal("0.1")
SPARE_DIGITS = 6
UNROUNDED = Context(prec=MAX_PREC)

ToleranceLike = Decimal | float | str | None
"""One part of a tolerance as a user gives it, or None for no change."""


def checked_tolerance(absolute: object, relative: object) -> Tolerance:
    """The tolerance with these parts, or an error that names the one at fault."""
    parts = {}
    for part, name, value in [("abs", "tolerance", absolute), ("rel", "relative tolerance", relative)]:
        with suppress(InvalidOperation):
            number = Decimal(str(value))
            if number == 0 or TIGHTEST[part] <= number <= LOOSEST:
                parts[part] = number.copy_abs()
        if part not in parts:
            rule = f"0, or a number from {TIGHTEST[part]:g} to {LOOSEST}"
            raise RulejudgeError(f"the {name} must be {rule}, not {value!r}")
    if not any(parts.values()):
        raise RulejudgeError("the tolerance must be a number above 0, unless there is a relative one")
    return Tolerance(**parts)


def program_tolerance(absolute: Decimal = DEFAULT_TOLERANCE.abs) -> Tolerance:
    """The tolerance of a problem file that sets none, with the relative part that goes with `absolute`."""
    return Tolerance(
        abs=absolute, rel=min(absolute, PROGRAM_RELATIVE_TOLERANCE) or PROGRAM_RELATIVE_TOLERANCE
    )


def solution_digits(tolerance: Tolerance) -> int:
    """The decimals that use at most half of the absolute part, or 0 if there is none."""
    return -tolerance.abs.adjusted()


def solution_significant_digits(tolerance: Tolerance) -> int:
    """The significant digits that use at most half of the relative part, or 0 if there is none."""
    return 1 - tolerance.rel.adjusted() if tolerance.rel else 0


def print_formats(tolerance: Tolerance) -> list[str]:
    """The coarsest ways to print a real that a statement allows, as format specifications."""
    formats = [f".{solution_digits(tolerance)}f"] if tolerance.abs else []
    return [*formats, f".{solution_significant_digits(tolerance)}g"] if tolerance.rel else formats


def jury_digits(tolerance: Tolerance) -> int:
    """The decimals in a jury file: rounding to them uses under a millionth of the absolute part."""
    return max(DEFAULT_DIGITS, solution_digits(tolerance) + SPARE_DIGITS)


def jury_significant_digits(tolerance: Tolerance) -> int:
    """The significant digits that a jury file keeps of any value, however small."""
    if not tolerance.rel:
        return 0
    return SPARE_DIGITS + (0 if tolerance.abs else solution_significant_digits(tolerance))


def room_for_error(tolerance: Tolerance) -> float:
    """The fraction of what is allowed that is left once a solution and the jury have rounded for printing."""
    used = []
    if tolerance.abs:
        last_digits = Decimal(10) ** -solution_digits(tolerance) + Decimal(10) ** -jury_digits(tolerance)
        used.append(last_digits / 2 / tolerance.abs)
    if tolerance.rel:
        last_digit = Decimal(10) ** (1 - solution_significant_digits(tolerance))
        used.append(last_digit * (1 + Decimal(10) ** -SPARE_DIGITS) / 2 / tolerance.rel)
    return float(1 - max(used))


def exact_decimal(units: int, digits: int) -> Decimal:
    """The number that is `units` units of the last decimal, however long."""
    return Decimal(units).scaleb(-digits, UNROUNDED)


def nearest_float(number: int | float | Decimal) -> float:
    """The nearest finite float. `float` itself refuses an integer of over 308 digits."""
    return float(min(max(number, -sys.float_info.max), sys.float_info.max))


def significant_text(number: Rational, digits: int = 12) -> str:
    return f"{Context(prec=digits).divide(int(number.numerator), int(number.denominator)):g}"
