"""Functions of one float that give the same bits on every machine, which those of `math` do not."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rulejudge.arithmetic.floats import ATANH_SERIES, EXP_SERIES, LN2, LN2_HIGH, LN2_LOW, LN10

SQRT_HALF = math.sqrt(0.5)
POLES: dict[str, dict[float, float]] = {
    **{name: {0: -math.inf} for name in ("log", "log2", "log10")},
    "log1p": {-1: -math.inf},
    "atanh": {-1: -math.inf, 1: math.inf},
    "lgamma": {0: math.inf},
    "gamma": {0: math.inf},
}
"""Where `math` raises an error, and NumPy gives an infinity."""


def exp(x: float) -> float:
    if not x > -800:
        return 0.0 if x < 0 else math.nan
    if x == math.inf:
        return x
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


def log2(x: float) -> float:
    mantissa, exponent = math.frexp(x)
    return float(exponent - 1) if mantissa == 0.5 else log(x) / LN2


def log10(x: float) -> float:
    """The decimal logarithm. It is whole at a power of ten, so that its floor counts digits."""
    value = log(x) / LN10
    is_power = math.isfinite(value) and x == float(f"1e{round(value)}")
    return float(round(value)) if is_power else value


def log1p(x: float) -> float:
    if x > 2**53:
        return log(x)
    kept = 1 + x - 1
    return log(1 + x) * x / kept if kept else x


def tanh(x: float) -> float:
    if abs(x) < 2**-7:  # The difference below would cancel.
        square = x * x
        return x - x * square * (1 / 3 - square * (2 / 15 - square * 17 / 315))
    small = exp(-2 * abs(x))
    return math.copysign((1 - small) / (1 + small), x)


QUICK: dict[str, Callable[[float], float]] = {
    "exp": exp,
    "log": log,
    "log2": log2,
    "log10": log10,
    "log1p": log1p,
    "tanh": tanh,
    "sqrt": math.sqrt,
}


def function(name: str) -> Callable[[float], float]:
    """The function that `math` has under this name."""
    return QUICK.get(name) or partial(_slowly, name)


def _slowly(name: str, x: float) -> float:
    usual: float = getattr(math, name)(x)  # Its errors, zeros and limits are the same everywhere.
    return float(long_function(name, 64)(float(x))) if usual and math.isfinite(x) else usual


def long_function(name: str, bits: int) -> Callable[[Any], Any]:
    """The same function for long floats. It works in integers, so it too is the same everywhere."""
    context = long_floats(bits)
    if name == "lgamma":
        return lambda x: context.loggamma(x) if x > 0 else context.log(abs(context.gamma(x)))
    if name == "log2":
        return lambda x: context.log(x, 2)
    found: Callable[[Any], Any] = getattr(context, name)
    return found


@cache
def long_floats(bits: int) -> Any:
    import mpmath  # Most problems never need it.

    context = mpmath.MPContext()
    context.prec, context.trap_complex = bits, True
    return context
