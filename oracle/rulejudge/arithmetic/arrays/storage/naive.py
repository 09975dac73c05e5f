"""The naive formulas on whole arrays. As in NumPy, what overflows becomes an infinity or a NaN."""

import math
import operator
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic import naive
from rulejudge.arithmetic.arrays.storage.base import Reals, Table
from rulejudge.arithmetic.arrays.storage.floats import PlainReals, evaluate
from rulejudge.arithmetic.noisy import GUARD
from rulejudge.arithmetic.numbers import Operation

RECORD = numpy.dtype([("value", float), ("is_marked", bool), ("first", float), ("second", float)], align=True)
"""The fields of a stored real. A marked value is a logarithm, or the difference of its two terms."""


class OtherFormulaReals(PlainReals):
    """Reals in which one function, or division, is computed in another way."""

    ordinary_types = ()

    def apply(self, operation: Operation, a: Table, b: Table) -> Table:
        is_guarded = operation is operator.truediv and isinstance(self.arithmetic, naive.GuardedDivision)
        return super().apply(operation, a, b + GUARD if is_guarded else b)

    def evaluate(self, name: str, table: Table) -> Table:
        if isinstance(self.arithmetic, naive.OtherFunction) and name == self.arithmetic.name:
            return numpy.asarray(self.arithmetic.formula(evaluate, table))
        return evaluate(name, table)


class _MarkedReals(Reals):
    def floats(self, table: Table) -> Table:
        return table["value"]

    def from_floats(
        self, values: Table, is_marked: Any = False, first: Any = 0.0, second: Any = 0.0
    ) -> Table:
        table = numpy.empty(values.shape, RECORD)
        table["value"], table["is_marked"], table["first"], table["second"] = values, is_marked, first, second
        return table

    def pack(self, scalars: Sequence[Any]) -> Table:
        kind = self.arithmetic.kind
        records = [(each, isinstance(each, kind), *getattr(each, "terms", (0, 0))) for each in scalars]
        return numpy.array(records, RECORD)

    def negative(self, table: Table) -> Table:
        return self.from_floats(-table["value"], table["is_marked"], -table["first"], -table["second"])

    def absolute(self, table: Table) -> Table:
        return numpy.where(table["value"] < 0, self.negative(table), table)


class DifferenceReals(_MarkedReals):
    """Reals whose differences keep their terms, like `naive.KeepingTerms`."""

    def scalar(self, item: Any) -> Any:
        value, is_marked, *terms = item
        return self.arithmetic.kind.of(value, *terms) if is_marked else value

    def apply(self, operation: Operation, a: Table, b: Table) -> Table:
        x, y = a["value"], b["value"]
        values = operation(x, y)
        if operation is operator.sub:
            return self.from_floats(values, True, x, y)
        if operation is operator.truediv:
            return self.from_floats(values, a["is_marked"], a["first"] / y, a["second"] / y)
        if operation is operator.add:
            return self.from_floats(values)
        (p, q), (r, s) = ((each["first"], each["second"]) for each in (a, b))
        if isinstance(self.arithmetic, naive.ExpandedProducts):
            values = numpy.where(a["is_marked"] & b["is_marked"], p * r - p * s - q * r + q * s, values)
        terms = numpy.where(a["is_marked"], p * y, x * r), numpy.where(a["is_marked"], q * y, x * s)
        return self.from_floats(values, a["is_marked"] != b["is_marked"], *terms)

    def reduce(self, operation: Operation, lanes: Table) -> Table:
        return self.from_floats(PlainReals(self.arithmetic).reduce(operation, lanes["value"]))

    def evaluate(self, name: str, table: Table) -> Table:
        x, is_marked, exp = table["value"], table["is_marked"], partial(evaluate, "exp")
        values = evaluate(name, x)
        if name == "exp" and isinstance(self.arithmetic, naive.UnshiftedExp):
            is_shifted = is_marked & (table["second"] * self.arithmetic.sign > 0)
            values = numpy.where(is_shifted, exp(table["first"]) / exp(table["second"]), values)
        elif name == "exp" and isinstance(self.arithmetic, naive.MirroredExp):
            # The other form of the formula would divide one infinity by another.
            values = numpy.where(~is_marked & numpy.isfinite(x) & numpy.isinf(exp(-x)), math.nan, values)
        return self.from_floats(values)


class LogarithmReals(_MarkedReals):
    """Reals that know which of them are logarithms.

    Each logarithm is marked, as `naive.MarkingLogarithms` has it.
    """

    def scalar(self, item: Any) -> Any:
        value, is_marked, *_ = item
        return self.arithmetic.kind(value) if is_marked else value

    def apply(self, operation: Operation, a: Table, b: Table) -> Table:
        values = operation(a["value"], b["value"])
        if operation not in (operator.add, operator.sub):
            return self.from_floats(values)
        first, second = a["is_marked"], b["is_marked"]
        if isinstance(self.arithmetic, naive.LogOfProduct):
            is_naive, is_marked = first & second, first | second if operation is operator.add else second
        elif operation is operator.sub:
            is_naive, is_marked = first != second, False
        else:
            return self.from_floats(values, first | second)
        if is_naive.any():
            outside = numpy.copysign(evaluate("log", evaluate("exp", -abs(values))), values)
            values = numpy.where(is_naive, outside, values)
        return self.from_floats(values, is_marked)

    def evaluate(self, name: str, table: Table) -> Table:
        return self.from_floats(evaluate(name, table["value"]), name in ("log", "log1p"))
