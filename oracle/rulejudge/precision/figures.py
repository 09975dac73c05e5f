"""Putting measurements into words."""

import math
from decimal import ROUND_HALF_EVEN, Context, Decimal
from typing import NamedTuple, Self

from rulejudge.runtime.tolerance import Tolerance

MEASURED = (
    " This is measured, not proven: each bound is ten times the worst error of runs with noise and epsilons."
)


class Parts(NamedTuple):
    """A tolerance in a report. Its text can be pasted into `@question`."""

    abs: float
    rel: float

    @classmethod
    def of(cls, tolerance: Tolerance) -> Self:
        return cls(float(tolerance.abs), float(tolerance.rel))

    def __str__(self) -> str:
        absolute, relative = (f"{part:.15g}".replace("e-0", "e-") for part in self)
        return f"Tolerance(abs={absolute}, rel={relative})"


def figure(value: float | Decimal | None, rounding: str = ROUND_HALF_EVEN) -> str:
    """A measurement as text, to three significant digits.

    A run that breaks down or chooses wrongly errs infinitely, which shows as "fails".
    """
    if value is None:
        return "-"
    if math.isinf(value):
        return "fails"
    short = float(Context(prec=3, rounding=rounding).create_decimal(str(value)))
    return f"{short:,.0f}" if 1000 <= short < 1e6 else f"{short:.3g}"


def bound_figure(value: float | None) -> str:
    """A bound as text. An infinite one is "none"."""
    return "none" if value == math.inf else figure(value)


def counted(count: float, noun: str) -> str:
    return f"{count:.15g} {noun}{'' if count == 1 else 's'}"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
