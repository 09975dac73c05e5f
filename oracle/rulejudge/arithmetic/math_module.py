"""The module `math` and the operator `**`, in any arithmetic."""

import math
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import compress
from typing import Any

from rulejudge.arithmetic.numbers import Arithmetic, Boxed, Number, unboxed
from rulejudge.arithmetic.signals import Misuse

PRIMITIVES = (
    *("exp", "expm1", "log1p", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("erf", "erfc", "gamma", "lgamma", "asinh", "acosh", "atanh"),
)
UNCHANGED = ("inf", "floor", "ceil", "trunc", "comb", "perm", "factorial", "gcd", "lcm", "isqrt", "prod")
SQUARED_DIRECTLY = (float, Number, Fraction)
SCALARS = (*SQUARED_DIRECTLY, int)
MAX_INTEGER_BITS = 100_000
MAX_WHOLE_POWER = 2**53
MAX_SQUARED_EXPONENT = 480
"""The largest size of a binary exponent at which a float can be squared safely."""


class Math:
    """The module `math`, in one arithmetic."""

    def __init__(self, arithmetic: Arithmetic, total: Callable[..., Any], steps: Iterator[bool]) -> None:
        self._arithmetic, self._real, self._total = arithmetic, arithmetic.real, total
        self._steps = steps
        self._logarithms = {name: arithmetic.function(name) for name in ("log", "log2", "log10")}

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [*PRIMITIVES, *UNCHANGED, *(each for each in vars(Math) if not each.startswith("_"))]
        if name in (*PRIMITIVES, *UNCHANGED):
            setattr(self, name, self._primitive(name) if name in PRIMITIVES else getattr(math, name))
            return getattr(self, name)
        if hasattr(math, name) and not name.startswith("_"):
            raise Misuse(f"math.{name} cannot be proven; write it with the other functions of `math`")
        raise AttributeError(f"module 'math' has no attribute {name!r}")

    def _primitive(self, name: str) -> Callable[[Any], Any]:
        function = self._arithmetic.function(name)
        return lambda x: function(unboxed(x))

    @property
    def e(self) -> Any:
        return self.exp(1)

    @property
    def pi(self) -> Any:
        if "_pi" not in vars(self):
            self._pi = 4 * self.atan(1)
        return self._pi

    @property
    def tau(self) -> Any:
        return 2 * self.pi

    def log(self, x: Any, base: Any = None) -> Any:
        return self._log(x) if base is None else self._log(x) / self._log(base)

    def log2(self, x: Any) -> Any:
        return self._log(x, "log2")

    def log10(self, x: Any) -> Any:
        return self._log(x, "log10")

    def _log(self, x: Any, name: str = "log") -> Any:
        """The logarithm `name` of x. Python takes it even of an integer that no float can hold."""
        log, x = self._logarithms[name], unboxed(x)
        if type(x) is int and x > sys.float_info.max:
            return log(self._real(Fraction(x, 2 ** x.bit_length()))) + x.bit_length() * log(2)
        return log(x)

    def pow(self, x: Any, y: Any) -> Any:
        try:
            return self._power(self._real(x), y)
        except ZeroDivisionError:
            raise ValueError("math domain error") from None

    def exp2(self, x: Any) -> Any:
        return self.pow(2, x)

    def cbrt(self, x: Any) -> Any:
        return self.copysign(self.pow(abs(x), Fraction(1, 3)), x)

    def ldexp(self, x: Any, i: int) -> Any:
        return self._real(x) * Fraction(2) ** i

    def modf(self, x: Any) -> tuple[Any, Any]:
        if self.isinf(x):
            return self._real(0), x
        whole = self._real(math.trunc(x))
        return x - whole, whole

    def fabs(self, x: Any) -> Any:
        return abs(self._real(x))

    def fsum(self, terms: Iterable[Any]) -> Any:
        if self._arithmetic.is_native:
            return math.fsum(compress(terms, self._steps))
        return self._real(self._total(terms))

    def hypot(self, *sides: Any) -> Any:
        if self._arithmetic.has_safe_hypot:
            longest = max((abs(self._arithmetic.approximate(side)) for side in sides), default=0.0)
            if abs(exponent := math.frexp(longest)[1]) > MAX_SQUARED_EXPONENT:
                unit = self._real(Fraction(2) ** (exponent - 1))
                return unit * self.hypot(*(side / unit for side in sides))
        return self.sqrt(self._total(side * side for side in sides))

    def dist(self, p: Iterable[Any], q: Iterable[Any]) -> Any:
        return self.hypot(*(a - b for a, b in zip(p, q, strict=True)))

    def atan2(self, y: Any, x: Any) -> Any:
        """The angle of the point (x, y).

        The smaller coordinate is divided by the larger, which loses no digits near an axis.
        """
        side, is_left = (-1 if _has_minus_sign(y) else 1), _has_minus_sign(x)
        if self.isinf(x) and self.isinf(y):
            y, x = side, (-1 if is_left else 1)
        y, x = self._real(y), self._real(x)
        if not (x or y):
            angle = self._real(0)
        elif abs(y) > abs(x):
            return side * self.pi / 2 - self.atan(x / y)
        else:
            angle = self.atan(y / x)
        return angle + side * self.pi if is_left else angle

    def copysign(self, x: Any, y: Any) -> Any:
        return -self.fabs(x) if _has_minus_sign(y) else self.fabs(x)

    def radians(self, x: Any) -> Any:
        return x * self.pi / 180

    def degrees(self, x: Any) -> Any:
        return x * 180 / self.pi

    def isclose(self, a: Any, b: Any, *, rel_tol: Any = None, abs_tol: Any = 0) -> Any:
        fraction = self._arithmetic.literal("1e-9") if rel_tol is None else rel_tol
        if fraction < 0 or abs_tol < 0:
            raise ValueError("tolerances must be non-negative")
        if self.isinf(a) or self.isinf(b):
            return a == b
        return abs(a - b) <= max(fraction * max(abs(a), abs(b)), abs_tol)

    def isinf(self, x: Any) -> bool:
        return bool(abs(x) == math.inf)

    def isfinite(self, x: Any) -> bool:
        return bool(abs(x) < math.inf)

    def isnan(self, x: Any) -> bool:
        x = unboxed(x)
        return x.is_nan if type(x) is Number else isinstance(x, float) and math.isnan(x)

    def _power(self, x: Any, y: Any, modulus: int | None = None) -> Any:
        """The operator `**`, which gives a float even for two integers, as in `2 ** -1`."""
        if type(y) is int and y == 2 and isinstance(x, SQUARED_DIRECTLY):
            return x * x
        if isinstance(x, Boxed) or isinstance(y, Boxed):
            return pow(unboxed(x), unboxed(y), unboxed(modulus)) if modulus else operator.pow(x, y)
        if not (isinstance(x, SCALARS) and isinstance(y, SCALARS)):
            return operator.pow(x, y)  # A teacher's own class may define it.
        if isinstance(x, int) and isinstance(y, int) and (y >= 0 or modulus):
            if not modulus and (abs(x) - 1).bit_length() * y > MAX_INTEGER_BITS:
                raise OverflowError("the power is too large")
            return pow(x, y, modulus)
        x, y = self._real(x), self._real(y)
        approximate = self._arithmetic.approximate
        if self.isinf(x) or self.isinf(y):
            limit = math.pow(approximate(x), approximate(y))
            return self._real(limit if math.isinf(limit) else int(limit))
        if type(y) is not Number or y.origin:
            if (given := approximate(y)).is_integer() and abs(given) < MAX_WHOLE_POWER:
                whole = self._whole_power(x, abs(int(given)))
                return 1 / whole if given < 0 else whole
            if given == 0.5:
                return self.sqrt(x)
        if x == 0:
            if y < 0:
                raise ZeroDivisionError("0 cannot be raised to a negative power")
            return self._real(0 if y > 0 else 1)
        if approximate(x) < 0 and y.is_integer():
            return (-1) ** (round(y) % 2) * self.exp(y * self._log(-x))
        return self.exp(y * self._log(x))

    def _whole_power(self, x: Any, power: int) -> Any:
        if power < 2:
            return x if power else self._real(1)
        half = self._whole_power(x, power // 2)
        return half * half * x if power % 2 else half * half


def _has_minus_sign(x: Any) -> bool:
    """Whether x is negative or a negative zero.

    Floats have a negative zero, which exact numbers lack. So an answer that depends on it is unfair.
    """
    value = x.value if type(x) is Number else x
    return bool(x < 0) or (isinstance(value, float) and value == 0 and math.copysign(1, value) < 0)
