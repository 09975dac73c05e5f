"""Arrays of numbers held as sums of two floats, which gives about 104 bits at NumPy's speed.

These are the error-free transformations of Knuth and Dekker. A number that is a short one plus a tiny one,
such as 1 + 1e-200, keeps both parts however far apart they are.
"""

import math
from decimal import Context
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Doubles = NDArray[np.float64]

SPLITTER = 2.0**27 + 1
TABLE_BITS = 11


class Pair(NamedTuple):
    high: Doubles
    low: Doubles


def of(values: ArrayLike) -> Pair:
    high = np.asarray(values, dtype=np.float64)
    return Pair(high, np.zeros_like(high))


def _constant(value: Fraction) -> Pair:
    return Pair(np.array(float(value)), np.array(float(value - Fraction(float(value)))))


LN2 = _constant(sum((Fraction(1, power * 2**power) for power in range(1, 120)), Fraction()))
EXP_HEAD = [_constant(Fraction(1, math.factorial(power))) for power in range(3, -1, -1)]
EXP_TAIL = [1 / math.factorial(power) for power in range(8, 3, -1)]
"""The higher coefficients of exp's series, whose terms are too small for their rounding to show."""


def exact_sum(a: Doubles, b: Doubles) -> Pair:
    high = a + b
    from_b = high - a
    return Pair(high, (a - (high - from_b)) + (b - from_b))


def _halves(a: Doubles) -> tuple[Doubles, Doubles]:
    scaled = SPLITTER * a
    top = scaled - (scaled - a)
    return top, a - top


def negated(a: Pair) -> Pair:
    return Pair(-a.high, -a.low)


def scaled(a: Pair, doublings: ArrayLike) -> Pair:
    return Pair(np.ldexp(a.high, doublings), np.ldexp(a.low, doublings))


def add(a: Pair, b: Pair) -> Pair:
    high, low = exact_sum(a.high, b.high)
    return exact_sum(high, low + (a.low + b.low))


def multiply(a: Pair, b: Pair) -> Pair:
    (a1, a2), (b1, b2) = _halves(a.high), _halves(b.high)
    high = a.high * b.high
    low = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2
    return exact_sum(high, low + (a.high * b.low + a.low * b.high))


def divide(a: Pair, b: Pair) -> Pair:
    first = a.high / b.high
    remainder = add(a, multiply(of(-first), b))
    return exact_sum(first, remainder.high / b.high)


def exp(x: Pair) -> Pair:
    """Return e^x, as a tabulated power of the 2^TABLE_BITS-th root of 2 times a short series for the rest."""
    step = scaled(LN2, -TABLE_BITS)
    steps = np.rint(np.clip(x.high, -800, 800) / step.high)
    small = add(x, multiply(of(-steps), step))
    series = of(np.polyval(EXP_TAIL, small.high))
    for coefficient in EXP_HEAD:
        series = add(multiply(series, small), coefficient)
    doublings, index = np.divmod(steps.astype(np.int32), 2**TABLE_BITS)
    powers = _powers_of_root()
    return scaled(multiply(series, Pair(powers.high[index], powers.low[index])), doublings)


@cache
def _powers_of_root() -> Pair:
    digits = Context(prec=40)
    root = digits.power(2, digits.divide(1, 2**TABLE_BITS))
    powers = [_constant(Fraction(digits.power(root, index))) for index in range(2**TABLE_BITS)]
    return Pair(*map(np.array, zip(*powers, strict=True)))


def log(x: Pair) -> Pair:
    """Return the natural logarithm, by one Newton step from float64's."""
    guess = of(np.log(x.high))
    return add(guess, add(multiply(x, exp(negated(guess))), of(-1.0)))


def running_totals(terms: Pair) -> Pair:
    """Return the running sums along the last axis."""
    totals = terms.high.cumsum(axis=-1)
    lost = terms.low.copy()
    lost[..., 1:] += exact_sum(totals[..., :-1], terms.high[..., 1:]).low
    return exact_sum(totals, lost.cumsum(axis=-1))
