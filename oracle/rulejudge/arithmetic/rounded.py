"""Floats of any number of bits, for float32 and for the bits that an input needs."""

import math
import random
from fractions import Fraction
from typing import Any

from rulejudge.arithmetic import scalars
from rulejudge.arithmetic.numbers import COMPUTED, Number, Operation, Rational, Wrapped

FLOAT64_BITS = 53


class Rounded(Wrapped):
    """Floats that are rounded to `bits` bits.

    Given a seed, it moves each result by up to half a bit before rounding, which rounds at random.
    """

    def __init__(self, bits: int, seed: int | None = None) -> None:
        super().__init__()
        self.bits = bits
        self.chance = None if seed is None else random.Random(seed).random
        self._long = scalars.long_floats(bits) if bits > FLOAT64_BITS else None

    def value_of(self, rational: Rational) -> Any:
        if self._long:
            return self._long.fdiv(*rational.as_integer_ratio())
        return self._short(float(rational), 0.0)

    def nearest(self, value: Any) -> int:
        return math.floor(Fraction(str(value)) + Fraction(1, 2)) if self._long else round(value)

    def apply(self, operation: Operation, a: Number, b: Number) -> Number:
        return self._result(operation(a.value, b.value))

    def evaluate(self, name: str, x: Number) -> Number:
        function = scalars.long_function(name, self.bits) if self._long else scalars.function(name)
        return self._result(function(x.value))

    def _result(self, value: Any) -> Number:
        shift = self.chance() - 0.5 if self.chance else 0.0
        if self.bits < FLOAT64_BITS:
            return Number(self, self._short(value, shift), COMPUTED)
        # The result is rounded already, so it moves by a whole bit or not at all.
        return Number(self, value + value * math.ldexp(shift, 2 - self.bits) if shift else value, COMPUTED)

    def _short(self, value: float, shift: float) -> float:
        if not math.isfinite(value):
            return value
        mantissa, exponent = math.frexp(value)
        return math.ldexp(round(math.ldexp(mantissa, self.bits) + shift), exponent - self.bits)
