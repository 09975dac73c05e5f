"""Functions of one float that give the same bits on every machine, which those of `math` do not."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rulejudge.numerics.floats import ATANH_SERIES, EXP_SERIES, LN2_HIGH, LN2_LOW

SQRT_HALF = math.sqrt(0.5)


def exp(x: float) -> float:
    if not x > -800:
        return 0.0 if x < 0 else math.nan
    doublings = round(x / LN2_HIGH)
    rest, value = x - doublings * LN2_HIGH - doublings * LN2_LOW, 0.0
    for coefficient in EXP_SERIES:
        value = value * rest + coefficient
    return math.ldexp(value, doublings)


def log(x: float) -> float:
    if not 0 < x < math.inf:
        return math.log(x)
    doublings = math.frexp(x * SQRT_HALF)[1]
    rest = math.ldexp(x, -doublings)
    ratio = (rest - 1) / (rest + 1)
    square, value = ratio * ratio, 0.0
    for coefficient in ATANH_SERIES:
        value = value * square + coefficient
    return doublings * LN2_HIGH + (doublings * LN2_LOW + 2 * ratio * value)


def log1p(x: float) -> float:
    kept = 1 + x - 1
    return log(1 + x) * x / kept if kept else x


def tanh(x: float) -> float:
    small = exp(-2 * abs(x))
    return math.copysign((1 - small) / (1 + small), x)


QUICK: dict[str, Callable[[float], float]] = {
    "exp": exp,
    "log": log,
    "log1p": log1p,
    "tanh": tanh,
    "sqrt": math.sqrt,
}


def function(name: str) -> Callable[[float], float]:
    """The function that `math` has under this name."""
    return QUICK.get(name) or partial(_slowly, name)


def _slowly(name: str, x: float) -> float:
    return float(long_function(name, 64)(x))


def long_function(name: str, bits: int) -> Callable[[Any], Any]:
    """The same function for long floats. It works in integers, so it too is the same everywhere."""
    found: Callable[[Any], Any] = getattr(long_floats(bits), {"lgamma": "loggamma"}.get(name, name))
    return found


@cache
def long_floats(bits: int) -> Any:
    import mpmath  # Most problems never need it.

    context = mpmath.MPContext()
    context.prec, context.trap_complex = bits, True
    return context
