"""Float64 functions that give the same bits on every machine.

NumPy's exp, log and sum vary in the last bit with the processor and the version, and that would reach a
pack's bytes. These use only operations that IEEE 754 fixes, and are right to about an ulp.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

U = 2.0**-53
"""The unit roundoff: one operation in float64 errs by at most this fraction of its result."""

# ln 2 stands in two parts; the first is short enough for its small multiples to be exact.
LN2_HIGH = float.fromhex("0x1.62e42fee00000p-1")
LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
LN2, LN10 = 0.6931471805599453, 2.302585092994046
EXP_SERIES = [1 / math.factorial(power) for power in range(13, -1, -1)]
ATANH_SERIES = [1 / power for power in range(23, 0, -2)]
SIN_SERIES = [(-1) ** (power // 2) / math.factorial(power) for power in range(19, 0, -2)]
COS_SERIES = [(-1) ** (power // 2) / math.factorial(power) for power in range(18, -1, -2)]
# So does pi / 2, in four.
HALF_PI = [
    float.fromhex(part)
    for part in ("0x1.921fb544p0", "0x1.0b4611a6p-34", "0x1.3198a2ep-69", "0x1.b839a252049c1p-104")
]
MAX_ANGLE = 2.0**20


@np.errstate(all="ignore")
def exp(x: ArrayLike) -> NDArray[np.float64]:
    clipped = np.minimum(np.maximum(x, -800.0, dtype=np.float64), 800.0)
    doublings = np.rint(clipped / LN2_HIGH)
    rest = clipped - doublings * LN2_HIGH - doublings * LN2_LOW
    result: NDArray[np.float64] = np.ldexp(_polynomial(EXP_SERIES, rest), doublings.astype(np.int32))
    return result


@np.errstate(all="ignore")
def log(x: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(x, dtype=np.float64)
    doublings = np.frexp(values * math.sqrt(0.5))[1]
    rest = np.ldexp(values, -doublings)
    ratio = (rest - 1) / (rest + 1)
    result = doublings * LN2_HIGH + (
        doublings * LN2_LOW + 2 * ratio * _polynomial(ATANH_SERIES, ratio * ratio)
    )
    return np.where((values > 0) & (values < np.inf), result, np.log(values))


def log2(x: Floats) -> Floats:
    mantissas, exponents = np.frexp(x)
    return np.where(mantissas == 0.5, exponents - 1.0, log(x) / LN2)


def log1p(x: Floats) -> Floats:
    kept = 1 + x - 1
    return np.select([x > 2**53, kept == 0], [log(x), x], log(1 + x) * x / kept)


def expm1(x: Floats) -> Floats:
    return np.where(abs(x) < 1 / 3, x * _polynomial(EXP_SERIES[:-1], x), exp(x) - 1)


def tanh(x: Floats) -> Floats:
    below_one = expm1(-2 * abs(x))
    return np.copysign(below_one / (2 + below_one), x)


def sinh(x: Floats) -> Floats:
    half, below_one = exp(abs(x) / 2), expm1(-2 * abs(x))
    return np.copysign(half * below_one / 2 * half, x)


def cosh(x: Floats) -> Floats:
    half = exp(abs(x) / 2)
    return half / 2 * half + exp(-abs(x)) / 2


def sin(x: Floats, quarter_turns: int = 0) -> Floats:
    """The sine of x plus `quarter_turns` right angles. It is right for x up to `MAX_ANGLE` in size."""
    turns = np.rint(x / HALF_PI[0])
    rest = x - turns * HALF_PI[0] - turns * HALF_PI[1] - turns * HALF_PI[2] - turns * HALF_PI[3]
    quadrant, square = (turns + quarter_turns) % 4, rest * rest
    size = np.where(quadrant % 2, _polynomial(COS_SERIES, square), rest * _polynomial(SIN_SERIES, square))
    return np.where(quadrant < 2, size, -size)


def cos(x: Floats) -> Floats:
    return sin(x, 1)


def tan(x: Floats) -> Floats:
    return sin(x) / cos(x)


FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    function.__name__: function
    for function in (exp, log, log2, log1p, expm1, tanh, sinh, cosh, sin, cos, tan, np.sqrt)
}
"""The functions of floats, by their names in `math`."""


def _polynomial(coefficients: list[float], x: Floats) -> Floats:
    value = coefficients[0] * x
    for coefficient in coefficients[1:-1]:
        value += coefficient
        value *= x
    return value + coefficients[-1]


def total(terms: Floats) -> Any:
    """The sum from first to last, in the terms' own precision."""
    return terms.cumsum()[-1]


def group_totals(groups: NDArray[np.int64], terms: Floats, count: int) -> Floats:
    """Each group's sum from first to last, in the terms' own precision."""
    if terms.dtype == np.float64:
        return np.bincount(groups, terms, count).astype(np.float64, copy=False)
    totals = np.zeros(count, dtype=terms.dtype)
    np.add.at(totals, groups, terms)
    return totals
