"""The real number that a teacher's code computes with. Its arithmetic decides what each operation does."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any

from rulejudge.arithmetic import scalars
from rulejudge.arithmetic.signals import Misuse

Operation = Callable[[Any, Any], Any]
Rational = int | Decimal | Fraction

COMPUTED, CONSTANT, INPUT, EXACT_RESULT = range(4)
"""A number's origins. All but the first are the same float in every language, and so compare exactly.

An exact result is that of an operation which rounds nothing, such as a half or a product with 0.
"""
FILENAME = "<problem file>"
STRAY_FLOAT = (
    "a float reaches the exact run, which would void the proof; "
    "make reals only from the input, literals, `/`, `**` and `math`"
)
NAN_COMPARED = "a NaN reaches a comparison"


class Boxed:
    """The base of the arrays and NumPy scalars of a teacher's code, which hold the run's own values."""

    __slots__ = ()

    @property
    def shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    def item(self) -> Any:
        raise NotImplementedError


def unboxed(value: Any) -> Any:
    """The value in a NumPy scalar. Anything else is returned as it is."""
    return value.item() if isinstance(value, Boxed) and not value.shape else value


def current_line() -> int:
    """The line of the teacher's file that is running, or 0."""
    return current_place()[0]


def current_place() -> tuple[int, int]:
    """The running line, and the instruction, which tells the operations on one line apart."""
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_filename != FILENAME:
        frame = frame.f_back
    return (frame.f_lineno, frame.f_lasti) if frame else (0, 0)


class Arithmetic:
    """One run's kind of number. This base is plain floats, which need no `Number` around them."""

    is_native = True
    has_safe_hypot = True
    """Whether `hypot` avoids overflow and underflow, as a library's does."""

    def __init__(self) -> None:
        self.literal = cache(self.literal_of)

    def literal_of(self, text: str) -> Any:
        """The real that the code writes so."""
        return self.real(Decimal(text))

    def real(self, value: Any, origin: int = CONSTANT) -> Any:
        return float(value)

    def function(self, name: str) -> Callable[[Any], Any]:
        return scalars.function(name)

    def approximate(self, value: Any) -> float:
        return float(value)

    def total(self, terms: Iterable[Any], start: Any) -> Any:
        """The sum from first to last. Python's own `sum` rounds floats otherwise since 3.12."""
        return reduce(operator.add, terms, start)

    def replacements(self) -> dict[str, Any]:
        """This arithmetic's stand-ins for some of the names that the rewritten code uses."""
        return {}

    def end_line(self) -> None:
        """A hook that is called after each line of output."""


class Wrapped(Arithmetic):
    """An arithmetic that sees every operation and comparison, even those inside `sorted` or a set."""

    is_native = False

    def __init__(self) -> None:
        super().__init__()
        self.integer = lru_cache(256)(self.real)
        """An integer operand as a number. The same few integers come up again and again."""

    def value_of(self, rational: Rational) -> Any:
        raise NotImplementedError

    def apply(self, operation: Operation, a: Number, b: Number) -> Number:
        raise NotImplementedError

    def evaluate(self, name: str, x: Number) -> Number:
        raise NotImplementedError

    def compare(self, a: Number, b: Number, is_order: bool) -> int:
        """The sign of a - b."""
        return int(a.value > b.value) - int(a.value < b.value)

    def nearest(self, value: Any) -> int:
        whole: int = round(value)
        return whole

    def real(self, value: Any, origin: int = CONSTANT) -> Number:
        if type(value) is Number:
            return value
        if type(value) is int or isinstance(value, Rational):
            return Number(self, self.value_of(value), origin)
        if isinstance(value, Boxed) and not value.shape:
            return self.real(value.item(), origin)
        if not isinstance(value, float):
            raise TypeError(f"must be a number, not {type(value).__name__}")
        if not math.isfinite(value):
            return Number(self, value, origin)
        raise Misuse(STRAY_FLOAT)

    def function(self, name: str) -> Callable[[Any], Number]:
        return lambda x: self.evaluate(name, self.real(x))

    def approximate(self, value: Any) -> float:
        try:
            return float(self.real(value).value)
        except OverflowError:
            return sys.float_info.max


def _arithmetic(operation: Operation, is_reflected: bool = False) -> Callable[[Number, Any], Any]:
    def method(self: Number, other: Any) -> Any:
        if type(other) is not Number:
            if type(other) is int:
                other = self.arithmetic.integer(other)
            elif isinstance(other, (int, float, Fraction)):
                other = self.arithmetic.real(other)
            else:
                return NotImplemented
        if is_reflected:
            return self.arithmetic.apply(operation, other, self)
        return self.arithmetic.apply(operation, self, other)

    return method


def _comparison(holds: Operation) -> Callable[[Number, Any], Any]:
    is_order = holds is not operator.eq

    def method(self: Number, other: Any) -> Any:
        if type(other) is not Number:
            if type(other) is int:
                other = self.arithmetic.integer(other)
            elif isinstance(other, (int, float, Fraction)):
                other = self.arithmetic.real(other)
            else:
                return NotImplemented
        return holds(0 if other is self else self.arithmetic.compare(self, other, is_order), 0)

    return method


class Number:
    """A real that behaves as a float does. Whatever makes a whole number of it goes through a comparison."""

    __slots__ = "arithmetic", "origin", "serial", "span", "value"

    def __init__(
        self, arithmetic: Wrapped, value: Any, origin: int = COMPUTED, span: float = 0.0, serial: int = 0
    ) -> None:
        self.arithmetic, self.value, self.origin = arithmetic, value, origin
        self.span = span
        """The size of the terms, if this is a noisy sum or difference."""
        self.serial = serial
        """An identity that copies of one element of a noisy array share, since they cannot be one object."""

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, True)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)

    def __hash__(self) -> int:
        return hash(self.arithmetic.approximate(self))

    def __bool__(self) -> bool:
        return self != 0

    def __pos__(self) -> Number:
        return self

    def __neg__(self) -> Number:
        return Number(self.arithmetic, -self.value, self.origin, self.span)

    def __abs__(self) -> Number:
        return Number(self.arithmetic, abs(self.value), self.origin, self.span)

    def __floor__(self) -> int:
        whole = self.arithmetic.nearest(self.value)
        return whole - 1 if self < whole else whole

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __trunc__(self) -> int:
        size = max(math.floor(abs(self)), 0)
        return -size if size and self < 0 else size

    __int__ = __trunc__

    def __round__(self, digits: int | None = None) -> Any:
        """The rounded number, with halves going to the even one.

        Languages round a half differently, so the comparison is that of a computed real.
        """
        if digits is not None:
            unit = Fraction(10) ** -digits
            return self.arithmetic.real(round(self / unit) * unit)
        shifted = self + self.arithmetic.literal("0.5")
        whole = self.arithmetic.nearest(shifted.value)
        side = self.arithmetic.compare(shifted, self.arithmetic.real(whole), True)
        return whole - (side < 0 or (side == 0 and whole % 2 == 1))

    def __floordiv__(self, other: Any) -> Number:
        if isinstance(other, Boxed):
            return NotImplemented
        return self.arithmetic.real(math.floor(self / other))

    def __rfloordiv__(self, other: Any) -> Number:
        return self.arithmetic.real(other) // self

    def __mod__(self, other: Any) -> Any:
        return self - other * (self // other)

    def __rmod__(self, other: Any) -> Any:
        return self.arithmetic.real(other) % self

    def __divmod__(self, other: Any) -> tuple[Number, Any]:
        return (quotient := self // other), self - other * quotient

    @property
    def is_infinite(self) -> bool:
        return type(self.value) is float and math.isinf(self.value)

    @property
    def is_nan(self) -> bool:
        return type(self.value) is float and math.isnan(self.value)

    def is_integer(self) -> bool:
        return bool(self == self.arithmetic.nearest(self.value))

    def __float__(self) -> float:
        raise Misuse(STRAY_FLOAT)

    def __format__(self, specification: str) -> str:
        return format(self.arithmetic.approximate(self), specification)

    def __repr__(self) -> str:
        return f"{self:.9g}"

    def __deepcopy__(self, memo: object) -> Number:
        return self
