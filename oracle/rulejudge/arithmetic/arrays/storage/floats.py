"""Reals that are stored as bare float64: plain ones, and those rounded to fewer bits."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic import floats, scalars
from rulejudge.arithmetic.arrays.storage.base import ONE, Reals, Table, multiples, uniform
from rulejudge.arithmetic.numbers import CONSTANT, Number, Operation
from rulejudge.arithmetic.rounded import Rounded

FEW = 8
"""The number of elements up to which it is quicker to take them one at a time."""


def evaluate(name: str, values: Table) -> Table:
    """A function of `math` on floats, with NumPy's infinities and NaNs in place of errors."""
    is_few = values.size <= FEW and name in scalars.QUICK
    is_far = name in ("sin", "cos", "tan") and (abs(values) > floats.MAX_ANGLE).any()
    if name in floats.FUNCTIONS and not (is_few or is_far):
        results: Table = floats.FUNCTIONS[name](values)
        return results
    return numpy.array(list(map(partial(_of_one, name), values.ravel().tolist()))).reshape(values.shape)


def _of_one(name: str, x: float) -> float:
    try:
        return scalars.function(name)(x)
    except OverflowError:
        return -math.inf if name == "sinh" and x < 0 else math.inf
    except ValueError:
        return scalars.POLES.get(name, {}).get(x, math.nan)


class PlainReals(Reals):
    ordinary_types: tuple[type, ...] = (int, float)

    def pack(self, scalars: Sequence[Any]) -> Table:
        return numpy.array(scalars, float)

    def scalars(self, table: Table) -> list[Any]:
        return list(table.ravel().tolist())

    def evaluate(self, name: str, table: Table) -> Table:
        return evaluate(name, table)

    def reduce(self, operation: Operation, lanes: Table) -> Table:
        return self.accumulate(operation, lanes)[:, -1].copy()

    def accumulate(self, operation: Operation, lanes: Table) -> Table:
        """The running sums or products of each row, from first to last.

        NumPy's own sum groups the terms as the processor likes.
        """
        return lanes.cumsum(axis=1) if operation is operator.add else lanes.cumprod(axis=1)


class RoundedReals(Reals):
    arithmetic: Rounded
    ordinary_types = (int, Number)

    def scalar(self, item: Any) -> Number:
        return Number(self.arithmetic, item, CONSTANT)

    def pack(self, scalars: Sequence[Any]) -> Table:
        return numpy.array([each.value for each in scalars], float)

    def from_floats(self, values: Table) -> Table:
        chance = self.arithmetic.chance
        return self._rounded(values, uniform(chance(), values.shape) / 2 if chance else 0.0)

    def from_input(self, decimals: Table) -> Table:
        return self._rounded(decimals.astype(float), 0.0)

    def from_integers(self, whole: Table, unit: Fraction = ONE) -> Table:
        return self._rounded(multiples(whole, unit), 0.0)

    def evaluate(self, name: str, table: Table) -> Table:
        return self.from_floats(evaluate(name, table))

    def _rounded(self, values: Table, shift: Any) -> Table:
        bits, (mantissas, exponents) = self.arithmetic.bits, numpy.frexp(values)
        return numpy.asarray(numpy.ldexp(numpy.rint(numpy.ldexp(mantissas, bits) + shift), exponents - bits))
