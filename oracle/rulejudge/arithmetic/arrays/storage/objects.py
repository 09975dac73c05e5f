"""Reals that are stored as `Number` objects and computed one at a time: the proof's, and long floats."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy
from flint import arb, arb_mat, fmpq, fmpq_mat

from rulejudge.arithmetic import scalars
from rulejudge.arithmetic.arrays.storage.base import ONE, Reals, Table
from rulejudge.arithmetic.exact import MAX_FRACTION_BITS
from rulejudge.arithmetic.numbers import INPUT, Number, Operation, Wrapped


def apply_one(arithmetic: Wrapped, operation: Operation, a: Number, b: Number) -> Number:
    """An operation on two numbers, with NumPy's infinities and NaNs in place of errors."""
    try:
        return arithmetic.apply(operation, a, b)
    except ZeroDivisionError:
        if a.is_nan or a == 0:
            return arithmetic.real(math.nan)
        return arithmetic.real(math.inf if a > 0 else -math.inf)
    except ValueError:
        return arithmetic.real(math.nan)


def evaluate_one(arithmetic: Wrapped, name: str, x: Number) -> Number:
    """A function of one number, with NumPy's infinities and NaNs in place of errors."""
    try:
        return x if x.is_nan else arithmetic.evaluate(name, x)
    except ValueError:
        limits = (limit for pole, limit in scalars.POLES.get(name, {}).items() if x == int(pole))
        return arithmetic.real(next(limits, math.nan))


def _each(function: Callable[..., Any], *tables: Table, dtype: type = object) -> Table:
    return numpy.asarray(numpy.frompyfunc(function, len(tables), 1)(*tables), dtype)


class ObjectReals(Reals):
    arithmetic: Wrapped
    is_float = False
    ordinary_types = (int, Number)

    def pack(self, scalars: Sequence[Any]) -> Table:
        return numpy.fromiter(scalars, object, len(scalars))

    def floats(self, table: Table) -> Table:
        return _each(self.arithmetic.approximate, table, dtype=float)

    def from_floats(self, values: Table) -> Table:
        raise TypeError("floats are too coarse for this run")

    def from_input(self, decimals: Table) -> Table:
        return _each(partial(self.arithmetic.real, origin=INPUT), decimals)

    def from_integers(self, whole: Table, unit: Fraction = ONE) -> Table:
        scale = 1 if unit == 1 else unit
        return _each(lambda each: self.arithmetic.real(int(each) * scale), whole)

    def known(self, table: Table) -> Table | None:
        return self.floats(table) if all(each.origin for each in table.flat) else None

    def nearest(self, table: Table) -> Table:
        return _each(lambda each: self.arithmetic.nearest(each.value), table)

    def keys(self, table: Table) -> Table:
        return table

    def apply(self, operation: Operation, a: Table, b: Table) -> Table:
        return _each(partial(apply_one, self.arithmetic, operation), a, b)

    def evaluate(self, name: str, table: Table) -> Table:
        return _each(partial(evaluate_one, self.arithmetic, name), table)

    def pick(self, beats: Operation, a: Table, b: Table) -> Table:
        return _each(lambda x, y: y if y.is_nan or (not x.is_nan and beats(y, x)) else x, a, b)

    def accumulate(self, operation: Operation, lanes: Table) -> Table:
        function = numpy.frompyfunc(partial(apply_one, self.arithmetic, operation), 2, 1)
        return numpy.asarray(function.accumulate(lanes, axis=1))

    def reduce(self, operation: Operation, lanes: Table) -> Table:
        return self.accumulate(operation, lanes)[:, -1].copy()


class ExactReals(ObjectReals):
    def specials(self, table: Table) -> Table:
        """Each infinity and NaN as a float, and 0 for every other value.

        A finite number may be too large for a float.
        """
        return _each(lambda each: each.value if type(each.value) is float else 0.0, table, dtype=float)

    def matmul(self, a: Table, b: Table) -> Table:
        if a.ndim > 2 or b.ndim > 2:
            batch = numpy.broadcast_shapes(a.shape[:-2], b.shape[:-2])
            a, b = (numpy.broadcast_to(each, batch + each.shape[-2:]) for each in (a, b))
            return numpy.stack(list(map(self.matmul, a, b)))
        values = [[each.value for each in table.flat] for table in (a, b)]
        types = {type(value) for each in values for value in each}
        if float in types:
            return super().matmul(a, b)
        matrix: Any = fmpq_mat if types == {fmpq} else arb_mat
        entries = operator.mul(matrix(*a.shape, values[0]), matrix(*b.shape, values[1])).entries()
        return self.pack(list(map(self._computed, entries))).reshape(len(a), -1)

    def _computed(self, value: Any) -> Number:
        is_long = type(value) is fmpq and value.height_bits() > MAX_FRACTION_BITS
        return Number(self.arithmetic, arb(value) if is_long else value)
