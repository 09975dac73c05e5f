"""Floats in which a stable formula comes out as its naive form would.

They work on values and not on text, so it does not matter how a teacher spreads a formula over lines.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from rulejudge.arithmetic import scalars
from rulejudge.arithmetic.noisy import GUARD
from rulejudge.arithmetic.numbers import CONSTANT, Arithmetic, Boxed, Operation, unboxed

Function = Callable[[Any], Any]


class Naive(Arithmetic):
    """Plain floats, for code in which `-` and `/` are calls of `_subtract` and `_divide`."""

    def replacements(self) -> dict[str, Any]:
        return {
            "_subtract": partial(_unless_arrays, self.subtract, operator.sub),
            "_divide": partial(_unless_arrays, self.divide, operator.truediv),
        }

    def real(self, value: Any, origin: int = CONSTANT) -> Any:
        value = unboxed(value)
        return value if isinstance(value, float) else float(value)

    def subtract(self, a: Any, b: Any) -> Any:
        return a - b

    def divide(self, a: Any, b: Any) -> Any:
        return a / b


def _unless_arrays(naive: Operation, plain: Operation, a: Any, b: Any) -> Any:
    """The naive operation, or the plain one for arrays, whose own operators are naive already."""
    return plain(a, b) if isinstance(a, Boxed) or isinstance(b, Boxed) else naive(a, b)


class OtherFunction(Naive):
    """Floats in which one function of `math` is computed in another way."""

    def __init__(self, name: str, formula: Callable[[Callable[[str, Any], Any], Any], Any]) -> None:
        """Replace `name` by a formula, which takes `evaluate(name, x)` and a float, or an array of them."""
        super().__init__()
        self.name, self.formula = name, formula

    def function(self, name: str) -> Function:
        if name != self.name:
            return super().function(name)
        return partial(self.formula, lambda other, x: scalars.function(other)(x))


class UnscaledHypot(Naive):
    has_safe_hypot = False


class GuardedDivision(Naive):
    def divide(self, a: Any, b: Any) -> Any:
        return a / (b + GUARD) if isinstance(b, float) else a / b


class _Difference(float):
    """A difference that remembers its two terms, even once it is scaled."""

    terms: tuple[float, float]

    @classmethod
    def of(cls, value: float, a: float, b: float) -> Self:
        (difference := cls(value)).terms = a, b
        return difference

    def __mul__(self, other: Any) -> Any:
        value = super().__mul__(other)
        if value is NotImplemented or isinstance(other, _Difference):
            return value
        return self.of(value, *(term * other for term in self.terms))

    def __rmul__(self, other: Any) -> Any:
        return self * other

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return -self if self < 0 else self


class _WholeDifference(int):
    terms: tuple[int, int]


class _ExpandingDifference(_Difference):
    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, _Difference):
            return super().__mul__(other)
        (a, b), (c, d) = self.terms, other.terms
        return a * c - a * d - b * c + b * d


class KeepingTerms(Naive):
    kind = _Difference

    def subtract(self, a: Any, b: Any) -> Any:
        value = a - b
        if type(value) is int:
            (whole := _WholeDifference(value)).terms = int(a), int(b)
            return whole
        return self.kind.of(value, float(a), float(b)) if type(value) is float else value

    def divide(self, a: Any, b: Any) -> Any:
        value = a / b
        if type(value) is float and isinstance(a, _Difference | _WholeDifference):
            return self.kind.of(value, *(term / b for term in a.terms))
        return value


class ExpandedProducts(KeepingTerms):
    """Floats in which a product of two differences is multiplied out, as in the one-pass variance."""

    kind = _ExpandingDifference


class UnshiftedExp(KeepingTerms):
    """Floats in which `exp(a - b)` is `exp(a) / exp(b)`, where the shift `b` has the given sign."""

    def __init__(self, sign: int) -> None:
        super().__init__()
        self.sign = sign

    def function(self, name: str) -> Function:
        return self._exp if name == "exp" else super().function(name)

    def _exp(self, x: Any) -> float:
        if isinstance(x, _Difference | _WholeDifference) and x.terms[1] * self.sign > 0:
            return scalars.exp(x.terms[0]) / scalars.exp(x.terms[1])
        return scalars.exp(x)


class MirroredExp(KeepingTerms):
    """Floats in which `exp(-x)` is `1 / exp(x)`, as in a sigmoid that ignores the sign.

    A shifted `exp` is left alone.
    """

    def function(self, name: str) -> Function:
        return self._exp if name == "exp" else super().function(name)

    def _exp(self, x: Any) -> float:
        is_shifted = isinstance(x, _Difference | _WholeDifference)
        return scalars.exp(x) if is_shifted or not -math.inf < x < 0 else 1 / scalars.exp(-x)


def _outside_log_space(logarithm: float) -> float:
    """A logarithm, or its negative, found from the probability itself."""
    return math.copysign(scalars.log(scalars.exp(-abs(logarithm))), logarithm)


class _Logarithm(float):
    """A logarithm, which stays one when it is negated or added to."""

    def __add__(self, other: Any) -> Any:
        value = super().__add__(other)
        return value if value is NotImplemented else type(self)(value)

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __neg__(self) -> Self:
        return type(self)(-float(self))


class _Factor(_Logarithm):
    def __add__(self, other: Any) -> Any:
        value = super().__add__(other)
        return _Factor(_outside_log_space(value)) if isinstance(other, _Factor) else value


class MarkingLogarithms(Naive):
    kind = _Logarithm

    def function(self, name: str) -> Function:
        plain = super().function(name)
        return (lambda x: self.kind(plain(x))) if name in ("log", "log1p") else plain


class LogOfProduct(MarkingLogarithms):
    """Floats in which a sum of logarithms is the logarithm of a product."""

    kind = _Factor

    def subtract(self, a: Any, b: Any) -> Any:
        return a + -b if isinstance(b, _Factor) else a - b


class LogOfProbability(MarkingLogarithms):
    """Floats in which `a - log(b)` is `log(exp(a) / b)`, as in the logarithm of a softmax."""

    def subtract(self, a: Any, b: Any) -> Any:
        has_one_logarithm = isinstance(a, _Logarithm) != isinstance(b, _Logarithm)
        return _outside_log_space(a - b) if has_one_logarithm else a - b
