"""Arrays of numbers held as sums of two floats, which gives about 104 bits at NumPy's speed.

These are the error-free transformations of Knuth and Dekker. A number that is a short one plus a tiny one,
such as 1 + 1e-200, keeps both parts however far apart they are.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Doubles = NDArray[np.float64]

SPLITTER = 2.0**27 + 1
HALVINGS = 6


class Pair(NamedTuple):
    high: Doubles
    low: Doubles


def of(values: ArrayLike) -> Pair:
    high = np.asarray(values, dtype=np.float64)
    return Pair(high, np.zeros_like(high))


def _constant(value: Fraction) -> Pair:
    return Pair(np.array(float(value)), np.array(float(value - Fraction(float(value)))))


LN2 = _constant(sum((Fraction(1, power * 2**power) for power in range(1, 120)), Fraction()))
EXPM1_SERIES = [_constant(Fraction(1, math.factorial(power))) for power in range(11, 0, -1)]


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
    doublings = np.rint(np.clip(x.high, -800, 800) / LN2.high)
    small = scaled(add(x, multiply(of(-doublings), LN2)), -HALVINGS)
    excess = of(0.0)  # Over 1, which would drown its low bits.
    for coefficient in EXPM1_SERIES:
        excess = multiply(add(excess, coefficient), small)
    for _ in range(HALVINGS):
        excess = multiply(excess, add(excess, of(2.0)))
    return scaled(add(excess, of(1.0)), doublings.astype(np.int32))


def log(x: Pair) -> Pair:
    """One Newton step from float64's logarithm."""
    guess = of(np.log(x.high))
    return add(guess, add(multiply(x, exp(negated(guess))), of(-1.0)))


def running_totals(terms: Pair) -> Pair:
    """Along the last axis."""
    totals = terms.high.cumsum(axis=-1)
    lost = terms.low.copy()
    lost[..., 1:] += exact_sum(totals[..., :-1], terms.high[..., 1:]).low
    return exact_sum(totals, lost.cumsum(axis=-1))
