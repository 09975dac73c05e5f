"""Real numbers known to lie between two bounds."""

import math
from collections.abc import Sequence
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
        """Or 0 where it may be 0, so that an exact zero does not show as noise."""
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


@lru_cache(maxsize=256)
def _context(bits: int) -> MPIntervalContext:
    """Making one takes as long as solving a small input."""
    context = MPIntervalContext()
    context.prec = bits
    return context


class Arithmetic:
    """Interval arithmetic at a precision of its own, apart from mpmath's global one."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self._context = _context(bits)
        # mpmath rounds exp and log outwards from an approximation, which may itself be a last bit off.
        self._slack = 1 + self._context.mpf([-4, 4]) / 2**bits

    def number(self, value: int) -> Interval:
        return self._context.mpf(value)

    def exp(self, x: Interval) -> Interval:
        return self._context.exp(x) * self._slack

    def log(self, x: Interval) -> Interval:
        return self._context.log(x) * self._slack

    def total(self, terms: Sequence[Interval]) -> Interval:
        """A sum of exact integers, in units far below the largest term: much quicker than adding in turn."""
        lows, highs = zip(*(term._mpi_ for term in terms), strict=True)
        places = self.bits - max(exponent + length for _, _, exponent, length in lows + highs)
        low, high = (sum(to_fixed(end, places) for end in ends) for ends in (lows, highs))
        return self._context.ldexp(self._context.mpf([low, high + len(terms)]), -places)

    def exponent(self, x: Interval) -> int:
        """The binary exponent of a positive interval's upper end."""
        _, _, exponent, length = x._mpi_[1]
        return int(exponent + length)

    def fixed(self, x: Interval) -> tuple[int, int]:
        """Bounds in whole units of 2^-bits."""
        low, high = x._mpi_
        return int(to_fixed(low, self.bits)), int(to_fixed(high, self.bits)) + 1

    def enclose(self, x: Interval) -> Enclosure:
        low, high = self.fixed(x)
        return Enclosure(Fraction(low, 2**self.bits), Fraction(high, 2**self.bits))
