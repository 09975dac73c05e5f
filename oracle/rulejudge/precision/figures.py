"""Measuring an output's error, and putting measurements into words."""

import math
from decimal import ROUND_HALF_EVEN, Context, Decimal
from itertools import zip_longest

from rulejudge import checker


def worst_error(output: bytes, answer: str) -> float:
    """The largest error in any output's reals; infinite where anything else is wrong."""
    worst = Decimal(0)
    for found, expected in zip_longest(checker.tokens(output), answer.split()):
        if found is None or expected is None:
            return math.inf
        real = "." in expected
        try:
            error = checker.EXACT.subtract(checker.number(found, real), Decimal(expected)).copy_abs()
        except checker.MalformedError:
            return math.inf
        if error and not real:
            return math.inf
        worst = max(worst, error)
    return float(worst)


def figure(value: float | Decimal | None, rounding: str = ROUND_HALF_EVEN) -> str:
    """Three significant digits. An infinite error is that of a run that breaks down or chooses wrongly."""
    if value is None:
        return "-"
    if math.isinf(value):
        return "fails"
    short = float(Context(prec=3, rounding=rounding).create_decimal(str(value)))
    return f"{short:,.0f}" if 1000 <= short < 1e6 else f"{short:.3g}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
