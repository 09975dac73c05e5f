"""Floating-point arithmetic with any number of bits, rounding to nearest or at random.

    machine = Machine(bits=24)
    third = 1 / machine.numbers([3, 3, 3])
    print(third.total().decimals())

Exponents keep float64's range. Up to 100 bits, each operation gives the result that such hardware would,
but for sums, which are modelled. Above that, a number holds only its first two runs of 53 bits: enough to
show what 1 - F loses, but not to separate two long numbers.

The built-in problems use this and not the scalar `Rounded`, under which their `solve.py` takes 70 to 480
times as long on a large input. A teacher's code cannot use this, since one number at a time it is 7 to 12
times slower than `Rounded`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulejudge.arithmetic import pairs
from rulejudge.arithmetic.pairs import Doubles, Pair

FLOAT64_SERVES = 32
"""The most bits at which the error of float64's own exp is too small to show."""
NARROW_BITS = 25
"""The most bits at which rounding float64's result of an operation is the same as rounding the exact one."""
FAITHFUL_BITS = 100
MAX_BITS = 1000
PRINTING = Context(prec=40)


class Machine:
    """Floating-point arithmetic with `bits` bits of precision.

    Given a seed, it rounds up or down at random, the nearer way more often.
    """

    def __init__(self, bits: int, seed: int | None = None) -> None:
        self.bits = bits
        self._chance = None if seed is None else np.random.default_rng(seed)

    def numbers(self, values: ArrayLike) -> Reals:
        return self.result(pairs.of(values))

    def result(self, exact: Pair) -> Reals:
        return Reals(self, self.rounded(exact, like=exact))

    def apply(self, plain: np.ufunc, paired: Callable[[Pair, Pair], Pair], x: Pair, y: Pair) -> Reals:
        """One operation, given as it is on floats and on pairs, which are several times slower."""
        return self.result(pairs.of(plain(x.high, y.high)) if self.bits <= NARROW_BITS else paired(x, y))

    def rounded(self, exact: Pair, like: Pair) -> Pair:
        """Round at the last bit that numbers as large as `like` have."""
        mantissa, exponent = np.frexp(like.high)
        if self.bits <= NARROW_BITS:
            places = self.bits - exponent
            return pairs.of(np.ldexp(self._whole(np.ldexp(exact.high, places)), -places))
        just_below_a_power = (np.abs(mantissa) == 0.5) & (mantissa * like.low < 0)
        last_bit = exponent - just_below_a_power - self.bits
        high, low = pairs.scaled(exact, -last_bit)
        whole = np.rint(high)
        return pairs.scaled(pairs.exact_sum(whole, self._whole((high - whole) + low)), last_bit)

    def _whole(self, x: Doubles) -> Doubles:
        if self._chance is None:
            return np.rint(x)
        below = np.floor(x)
        return below + (self._chance.random(x.shape) < x - below)


@dataclass(frozen=True, eq=False)
class Reals:
    """An array of one machine's numbers. Use it under `np.errstate`: a failure gives NaN."""

    machine: Machine
    pair: Pair

    # So that NumPy leaves `array - reals` to the methods below.
    __array_ufunc__ = None

    def __getitem__(self, index: Any) -> Reals:
        return Reals(self.machine, Pair(self.pair.high[index], self.pair.low[index]))

    def __neg__(self) -> Reals:
        return Reals(self.machine, pairs.negated(self.pair))

    def __add__(self, other: Reals | ArrayLike) -> Reals:
        return self.machine.apply(np.add, pairs.add, self.pair, _pair(other))

    def __sub__(self, other: Reals | ArrayLike) -> Reals:
        return self.machine.apply(np.add, pairs.add, self.pair, pairs.negated(_pair(other)))

    def __mul__(self, other: Reals | ArrayLike) -> Reals:
        return self.machine.apply(np.multiply, pairs.multiply, self.pair, _pair(other))

    def __truediv__(self, other: Reals | ArrayLike) -> Reals:
        return self.machine.apply(np.divide, pairs.divide, self.pair, _pair(other))

    def __radd__(self, other: ArrayLike) -> Reals:
        return self + other

    def __rsub__(self, other: ArrayLike) -> Reals:
        return -self + other

    def __rtruediv__(self, other: ArrayLike) -> Reals:
        return self.machine.apply(np.divide, pairs.divide, pairs.of(other), self.pair)

    def exp(self) -> Reals:
        quick = self.machine.bits <= FLOAT64_SERVES
        return self.machine.result(pairs.of(np.exp(self.pair.high)) if quick else pairs.exp(self.pair))

    def log(self) -> Reals:
        return self.machine.result(pairs.log(self.pair))

    def running_totals(self) -> Reals:
        """Sums from first to last along the last axis.

        In a loop, each term loses the bits that lie below the last bit of the total. This takes those
        bits from all terms at once, which errs as the loop does, though not bit for bit.
        """
        running = _plain_running_totals if self.machine.bits <= NARROW_BITS else pairs.running_totals
        totals = running(self.pair)
        # A total that cancels to nothing has no last bit.
        like = pairs.of(np.where(totals.high == 0, self.pair.high, totals.high))
        return self.machine.result(running(self.machine.rounded(self.pair, like)))

    def total(self) -> Reals:
        return self.running_totals()[..., -1]

    def group_totals(self, groups: NDArray[np.int64]) -> Reals:
        """The total of each of the groups 0, 1, ..., given each number's group."""
        sizes = np.bincount(groups)
        order = np.argsort(groups.astype(np.min_scalar_type(len(sizes))), kind="stable")  # By radix.
        filled = np.arange(sizes.max()) < sizes[:, np.newaxis]
        table = pairs.of(np.zeros(filled.shape))
        table.high[filled], table.low[filled] = self[order].pair
        return Reals(self.machine, table).total()

    def floats(self) -> Doubles:
        return self.pair.high

    def finite(self) -> bool:
        return bool(np.isfinite(self.pair).all())

    def keys(self) -> list[tuple[float, float]]:
        """Each number as something that compares as it does."""
        return list(zip(self.pair.high.ravel().tolist(), self.pair.low.ravel().tolist(), strict=True))

    def decimals(self) -> list[Decimal]:
        return [Decimal(f"{PRINTING.add(Decimal(high), Decimal(low)):.20f}") for high, low in self.keys()]


def _plain_running_totals(terms: Pair) -> Pair:
    return pairs.of(terms.high.cumsum(axis=-1))


def _pair(operand: Reals | ArrayLike) -> Pair:
    """Return an operand as a pair. Plain operands, such as counts, are not rounded."""
    return operand.pair if isinstance(operand, Reals) else pairs.of(operand)
