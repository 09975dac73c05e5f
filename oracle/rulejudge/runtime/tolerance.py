"""The error that a value may have, and errors as multiples of that."""

from __future__ import annotations

import math
import sys
from decimal import Context, Decimal, InvalidOperation
from typing import Iterable, Iterator

from rulejudge.runtime.tokens import MAX_EXPONENT, Value

EXACT = Context(prec=3 * MAX_EXPONENT)
QUOTIENT = Context(prec=20)
JUST_OVER_ONE = 1 + sys.float_info.epsilon


class Tolerance:
    """An absolute and a relative limit on the error of a real.

    A real is right if its error is at most `abs`, or at most `rel` times the size of the true value.
    Each part is taken as it was typed: the float 0.001 means exactly a thousandth.
    """

    def __init__(self, *, abs: Decimal | float | str = 0, rel: Decimal | float | str = 0) -> None:
        try:
            self.abs, self.rel = Decimal(str(abs)).normalize(), Decimal(str(rel)).normalize()
        except InvalidOperation:
            raise ValueError(f"the parts of a tolerance must be numbers, not {abs!r} and {rel!r}") from None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tolerance) and (self.abs, self.rel) == (other.abs, other.rel)

    def __hash__(self) -> int:
        return hash((self.abs, self.rel))

    def __repr__(self) -> str:
        return f"Tolerance(abs='{self.abs:g}', rel='{self.rel:g}')"

    def __str__(self) -> str:
        if not self.rel:
            return figure_of(self.abs)
        relative = f"{figure_of(self.rel)} relative"
        return f"{figure_of(self.abs)} absolute or {relative}" if self.abs else relative

    @property
    def scale(self) -> Decimal:
        """The part in which reports give errors: the absolute one, if there is any."""
        return self.abs or self.rel

    def allowed(self, expected: Decimal | float) -> Decimal:
        """The most that a real may differ from this one."""
        return max(self.abs, EXACT.multiply(self.rel, Decimal(expected).copy_abs()))

    def errors(self, found: Iterable[Value], expected: Iterable[Value | None]) -> Iterator[float]:
        """Each value's error as a multiple of what is allowed there, so that up to 1 is right.

        An integer or a word has an error of 0 or infinity. The verdict on a printed value is exact.
        """
        absolute, relative = float(self.abs), float(self.rel)
        for value, truth in zip(found, expected):
            if isinstance(truth, (int, str)):
                yield 0.0 if type(value) is type(truth) and value == truth else math.inf
            elif truth is None or isinstance(value, str):
                yield math.inf
            elif isinstance(value, (int, Decimal)):
                yield self._exact_error(Decimal(value), truth)
            elif not math.isfinite(value):
                yield math.inf
            else:
                # Mutants and noisy runs give millions of floats, which need no exact boundary.
                nearest = float(truth)
                allowed = max(absolute, relative * abs(nearest)) if relative else absolute
                if sys.float_info.min < allowed < math.inf:
                    yield abs(value - nearest) / allowed
                else:
                    yield self._exact_error(Decimal(float(value)), truth)

    def _exact_error(self, found: Decimal, expected: Decimal | float) -> float:
        distance, allowed = EXACT.subtract(found, Decimal(expected)).copy_abs(), self.allowed(expected)
        if not distance:
            return 0.0
        if not allowed or not distance.is_finite():
            return math.inf
        error = float(QUOTIENT.divide(distance, allowed))
        return max(error, JUST_OVER_ONE) if distance > allowed else error


def figure_of(part: Decimal) -> str:
    """A part of a tolerance as text, with an exponent only where there would be too many zeros to count."""
    return f"{part:f}" if -9 <= part.adjusted() <= 9 else f"{part:e}"
