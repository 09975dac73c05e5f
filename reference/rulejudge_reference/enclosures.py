"""Real numbers known to lie between two bounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_fixed

Interval = Any
"""One of mpmath's intervals, which have no types."""


class Enclosure(NamedTuple):
    """A result. Its bounds are fractions, which pass between processes unharmed."""

    low: Fraction
    high: Fraction

    @property
    def middle(self) -> Fraction:
        """The midpoint, or 0 where the value may be 0, so that an exact zero does not show as noise."""
        return Fraction(0) if self.low <= 0 <= self.high else (self.low + self.high) / 2

    def decides(self, digits: int) -> bool:
        """Whether all numbers inside round to the same decimals."""
        return _rounded(self.low, digits) == _rounded(self.high, digits)

    def rounded(self, digits: int) -> int:
        """The number of units of the last decimal. One that may be a half goes away from zero."""
        return _rounded(max(self, key=abs), digits)


def _rounded(number: Fraction, digits: int) -> int:
    units = math.floor(abs(number) * Fraction(10) ** digits + Fraction(1, 2))
    return -units if number < 0 else units


@dataclass(slots=True)
class Scaled:
    """The range from low * 2^exponent to high * 2^exponent, whose bounds of about `bits` bits round outwards.

    It is for the work done on every row, where mpmath's own intervals take several times as long. Only a
    positive one may be multiplied or inverted.
    """

    low: int
    high: int
    exponent: int
    bits: int

    def __neg__(self) -> "Scaled":
        return Scaled(-self.high, -self.low, self.exponent, self.bits)

    def __mul__(self, other: "Scaled") -> "Scaled":
        low, high = self.low * other.low, self.high * other.high
        cut = max(high.bit_length() - self.bits, 0)
        return Scaled(low >> cut, (high >> cut) + 1, self.exponent + other.exponent + cut, self.bits)

    def plus_one(self) -> "Scaled":
        places = self.bits - max(self.magnitude(), 1)
        low, high = self.fixed(places)
        one = 1 << places if places >= 0 else 0
        return Scaled(low + one, high + one + 1, -places, self.bits)

    def inverse(self) -> "Scaled":
        places = self.bits + self.high.bit_length()
        one = 1 << places
        return Scaled(one // self.high, one // self.low + 1, -self.exponent - places, self.bits)

    def magnitude(self) -> int:
        """The least e for which all of it is below 2^e in size."""
        return max(self.high, -self.low).bit_length() + self.exponent

    def fixed(self, places: int) -> tuple[int, int]:
        """Bounds in whole units of 2^-places."""
        shift = self.exponent + places
        if shift >= 0:
            return self.low << shift, self.high << shift
        return self.low >> -shift, (self.high >> -shift) + 1


@lru_cache(maxsize=256)
def _context(bits: int) -> MPIntervalContext:
    """An interval context of this precision. Making one takes as long as solving a small input."""
    context = MPIntervalContext()
    context.prec = bits
    return context


class Arithmetic:
    """Interval arithmetic at a precision of its own, apart from mpmath's global one."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self._context = _context(bits)
        # mpmath rounds exp and log from approximations with guard bits, and so can miss by a last bit (its
        # issue 1181). That they miss by no more is assumed; the tests check it on the known cases.
        self._slack = 1 + self._context.mpf([-4, 4]) / 2**bits

    def number(self, value: int) -> Interval:
        return self._context.mpf(value)

    def exp(self, x: Interval) -> Interval:
        return self._context.exp(x) * self._slack

    def log(self, x: Interval) -> Interval:
        return self._context.log(x) * self._slack

    def scaled(self, x: Interval) -> Scaled:
        places = self.bits - max(exponent + length for _, _, exponent, length in x._mpi_)
        return Scaled(*_fixed(x, places), -places, self.bits)

    def total(self, terms: Sequence[Scaled]) -> Interval:
        places = self.bits - max(term.magnitude() for term in terms)
        lows, highs = zip(*(term.fixed(places) for term in terms), strict=True)
        return self._context.ldexp(self._context.mpf([sum(lows), sum(highs)]), -places)

    def enclose(self, x: Interval) -> Enclosure:
        return Enclosure(*(Fraction(end, 2**self.bits) for end in _fixed(x, self.bits)))


def _fixed(x: Interval, places: int) -> tuple[int, int]:
    low, high = x._mpi_
    return int(to_fixed(low, places)), int(to_fixed(high, places)) + 1
