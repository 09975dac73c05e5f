"""Exact arithmetic: fractions while they are small, and otherwise Arb's balls, which enclose the truth."""

import math
import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flint import arb, ctx, fmpq

from rulejudge.arithmetic.noisy import GUARD_MATTERS_BELOW, MAX_THRESHOLD
from rulejudge.arithmetic.numbers import (
    CONSTANT,
    NAN_COMPARED,
    Number,
    Operation,
    Rational,
    Wrapped,
    current_line,
)
from rulejudge.arithmetic.signals import Imprecise, Overflow

MAX_FRACTION_BITS = 256
TIE_RADIUS = 2.0**-520
"""The radius at which two overlapping balls count as a tie. Balls never prove equality."""
LARGE_EXPONENT = 150
"""The argument of `exp` past which two values can truly differ by less than `TIE_RADIUS`."""
MAX_EXPONENT = 1e6
MAX_DECAY = 1e18
"""The largest size of a negative argument of `exp`. The result is merely tiny, so this may be larger."""
SMALL = fmpq(*GUARD_MATTERS_BELOW.as_integer_ratio())
LOGARITHMS = ("log", "log2", "log10")
WHOLE_VALUES = {("exp", 0): 1, ("cos", 0): 1, ("cosh", 0): 1, ("acos", 1): 0}
WHOLE_VALUES |= {(name, 1): 0 for name in LOGARITHMS}
BALL_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "log2": lambda ball: ball.log_base(2),
    "log10": lambda ball: ball.log_base(10),
    "lgamma": lambda ball: ball.lgamma() if ball > 0 else abs(ball.gamma()).log(),
}
"""The functions of balls that are written here. Arb has every other under Python's name and meaning."""

_precision_lock = threading.RLock()


class Exact(Wrapped):
    def __init__(self, bits: int, is_last_try: bool, turns_vectors: bool = False) -> None:
        super().__init__()
        self.has_repeated_eigenvalue, self.turns_vectors = False, turns_vectors
        """Whether the run met a repeated eigenvalue, and whether it turns the vectors of one.

        A run that turns them takes another basis of their space.
        """
        self.ties: set[int] = set()
        """The lines on which two different numbers were found equal."""
        self.computed_ties: set[int] = set()
        """The lines of ties in which one number was computed, so that floats need not find them equal."""
        self.thresholds: set[int] = set()
        """The lines on which a computed 0 was compared with a tiny threshold, as in `abs(pivot) < 1e-9`."""
        self.has_small_denominator = False
        self._bits, self._is_last_try = bits, is_last_try
        self._is_extreme = False

    @contextmanager
    def precision(self) -> Iterator[None]:
        """Hold this run's precision. Arb has one precision for the whole process, so threads take turns."""
        with _precision_lock:
            earlier, ctx.prec = ctx.prec, self._bits
            try:
                yield
            finally:
                ctx.prec = earlier

    def value_of(self, rational: Rational) -> Any:
        return fmpq(rational) if type(rational) is int else fmpq(*rational.as_integer_ratio())

    def apply(self, operation: Operation, a: Number, b: Number) -> Number:
        x, y = a.value, b.value
        if type(x) is float or type(y) is float:
            return self._with_infinity(operation, a, b)
        if operation is operator.truediv and not abs(y) > SMALL:
            self._check_small_denominator(y)
        value = operation(x, y)
        if type(value) is fmpq and value.height_bits() > MAX_FRACTION_BITS:
            value = arb(value)
        return Number(self, value)

    def _check_small_denominator(self, value: Any) -> None:
        self.has_small_denominator = True
        if _may_be_zero(value):
            if type(value) is arb and (self._is_extreme or not value.rad() < TIE_RADIUS):
                raise Imprecise("a denominator cannot be told from 0")
            raise ZeroDivisionError("division by zero")

    def _with_infinity(self, operation: Operation, a: Number, b: Number) -> Number:
        """The result of an operation with an infinity, beside which only the other number's sign matters."""
        x, y = (n.value if type(n.value) is float else self.compare(n, self.real(0), True) for n in (a, b))
        if math.isnan(value := operation(x, y)):
            raise ValueError("the result is not a number")
        return self.real(value or 0)

    def evaluate(self, name: str, x: Number) -> Number:
        if type(x.value) is float:
            return self._at_infinity(name, x.value)
        value = self._in_domain(name, x)
        if type(value) is fmpq:
            if name == "sqrt" and value.p.is_square() and value.q.is_square():
                return Number(self, fmpq(value.p.isqrt(), value.q.isqrt()))
            if value.q == 1 and (key := (name, int(value.p))) in WHOLE_VALUES:
                return self.real(WHOLE_VALUES[key], CONSTANT)
        ball = arb(value)
        if name in ("exp", "expm1", "sinh", "cosh", "tanh") and not abs(ball) < LARGE_EXPONENT:
            self._is_extreme = True
            limit = MAX_DECAY if name in ("exp", "expm1") and ball < 0 else MAX_EXPONENT
            if abs(ball) > limit and name != "tanh":
                raise Overflow(f"the argument of {name} is past {limit:,.0f} in size")
        result = BALL_FUNCTIONS[name](ball) if name in BALL_FUNCTIONS else getattr(ball, name)()
        if result.is_finite():
            return Number(self, result)
        if not ball.rad() < TIE_RADIUS:
            raise Imprecise(f"the argument of {name} is too uncertain")
        raise ValueError(f"{name} is undefined at {x!r}")

    def _at_infinity(self, name: str, infinity: float) -> Number:
        limit = getattr(math, name)(infinity)
        if name == "atan":
            return Number(self, arb.pi() / (2 if limit > 0 else -2))
        return self.real(limit if math.isinf(limit) else int(limit))

    def _in_domain(self, name: str, x: Number) -> Any:
        """The value of x. A ball that is tied with a bound of the function's domain becomes that bound."""
        if name == "sqrt" or name in LOGARITHMS:
            side = self.compare(x, self.real(0), False)
            if side < 0 or (side == 0 and name != "sqrt"):
                raise ValueError(f"{name} of {'a negative number' if side else '0'}")
            return x.value if side else fmpq(0)
        if name in ("asin", "acos", "acosh", "atanh") and self.compare(abs(x), self.real(1), False) == 0:
            return fmpq(1 if x.value > 0 else -1)
        return x.value

    def compare(self, a: Number, b: Number, is_order: bool) -> int:
        x, y = a.value, b.value
        if type(x) is float or type(y) is float:
            if a.is_nan or b.is_nan:
                raise ValueError(NAN_COMPARED)
            x, y = (each if type(each) is float else 0 for each in (x, y))
        if x < y:
            self._note_threshold(a, y)
            return -1
        if x > y:
            self._note_threshold(b, x)
            return 1
        is_doubtful = type(gap := x - y) is arb and not gap.is_zero()
        if is_doubtful and (not gap.rad() < TIE_RADIUS or (self._is_extreme and not self._is_last_try)):
            raise Imprecise("two values cannot be told apart")
        self.ties.add(line := current_line())
        if not (a.origin and b.origin):
            self.computed_ties.add(line)
        return 0

    def _note_threshold(self, lesser: Number, greater: Any) -> None:
        if lesser.origin or type(value := lesser.value) is float:
            return
        if _may_be_zero(value) and 0 < arb(greater) < MAX_THRESHOLD:
            self.thresholds.add(current_line())

    def magnitude(self, x: Number) -> float:
        """About the decimal logarithm of a number's size. It is -inf where the number may be 0."""
        ball = arb(x.value)
        if ball.contains(0):
            return -math.inf
        mantissa, exponent = ball.mid().man_exp()
        return math.floor((mantissa.bit_length() + int(exponent) - 1) * math.log10(2))

    def nearest(self, value: Any) -> int:
        if type(value) is float:
            raise OverflowError("infinity is not a whole number")
        if type(value) is fmpq:
            return int((value + fmpq(1, 2)).floor())
        if not (value.rad() < 1 and abs(value) < 2**self._bits):
            raise Imprecise("a value is too large or too uncertain")
        return int((value.mid() + fmpq(1, 2)).mid().floor().unique_fmpz())


def _may_be_zero(value: Any) -> bool:
    return bool(value.contains(0)) if type(value) is arb else not value
