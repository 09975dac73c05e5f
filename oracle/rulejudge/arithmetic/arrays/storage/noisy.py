"""Noisy reals in whole arrays.

The ordinary elements get their noise here. Each rare one, which is tiny, huge or close to another, goes
through `Noisy` itself, which keeps the records.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic import noisy
from rulejudge.arithmetic.arrays.storage.base import ONE, Reals, Table, multiples, uniform
from rulejudge.arithmetic.arrays.storage.floats import FEW, evaluate
from rulejudge.arithmetic.arrays.storage.objects import apply_one, evaluate_one
from rulejudge.arithmetic.noisy import CANCELLATION, GUARD_MATTERS_BELOW, UNDERFLOW, Noisy
from rulejudge.arithmetic.numbers import (
    COMPUTED,
    CONSTANT,
    EXACT_RESULT,
    INPUT,
    NAN_COMPARED,
    Number,
    Operation,
)
from rulejudge.arithmetic.signals import Overflow

RECORD = numpy.dtype([("value", float), ("origin", numpy.int64), ("span", float), ("serial", numpy.int64)])
"""The fields of a `Number`."""


class NoisyReals(Reals):
    arithmetic: Noisy
    ordinary_types = (int, Number)

    def __init__(self, arithmetic: Noisy) -> None:
        super().__init__(arithmetic)
        self._serials = 0

    def noise(self, shape: tuple[int, ...]) -> Table:
        """Relative errors, such as one operation makes."""
        return self.arithmetic.noise * uniform(self.arithmetic.chance(), shape)

    def _records(self, values: Table, origins: Any = COMPUTED, spans: Any = 0.0) -> Table:
        table = numpy.empty(values.shape, RECORD)
        table["value"], table["origin"], table["span"] = values, origins, spans
        first, self._serials = self._serials + 1, self._serials + values.size
        table["serial"] = numpy.arange(first, self._serials + 1).reshape(values.shape)
        return table

    def scalar(self, item: Any) -> Number:
        return Number(self.arithmetic, *item)

    def rivals(self, table: Table) -> list[Any]:
        return [Number(self.arithmetic, value, origin, span) for value, origin, span, _ in table.tolist()]

    def pack(self, scalars: Sequence[Any]) -> Table:
        for each in scalars:
            if not each.serial:
                each.serial = self._serials = self._serials + 1
        return numpy.array([(each.value, each.origin, each.span, each.serial) for each in scalars], RECORD)

    def floats(self, table: Table) -> Table:
        return table["value"]

    def from_floats(self, values: Table) -> Table:
        return self._records(values)

    def from_input(self, decimals: Table) -> Table:
        return self._records(decimals.astype(float), INPUT)

    def from_integers(self, whole: Table, unit: Fraction = ONE) -> Table:
        return self._records(multiples(whole, unit), CONSTANT)

    def known(self, table: Table) -> Table | None:
        return table["value"] if table["origin"].all() else None

    def negative(self, table: Table) -> Table:
        return self._records(-table["value"], table["origin"], table["span"])

    def absolute(self, table: Table) -> Table:
        return self._records(abs(table["value"]), table["origin"], table["span"])

    def _singly(self, function: Callable[..., Any], is_rare: Table, *tables: Table) -> list[Any]:
        """A function of scalars, on the operands' elements where a mask is true."""
        chosen = (numpy.broadcast_to(table, is_rare.shape)[is_rare] for table in tables)
        return list(map(function, *map(self.scalars, chosen)))

    def _apply_one(self, operation: Operation, a: Number, b: Number) -> Number:
        """The result of an operation on two scalars.

        Where the range is no hazard, a result may overflow as in NumPy: `where` may yet discard it.
        """
        try:
            return apply_one(self.arithmetic, operation, a, b)
        except Overflow:
            if self.arithmetic.limits_range:
                raise
            return Number(self.arithmetic, operation(a.value, b.value), CONSTANT)

    def _evaluate_one(self, name: str, x: Number) -> Number:
        try:
            return evaluate_one(self.arithmetic, name, x)
        except Overflow:
            if self.arithmetic.limits_range:
                raise
            return Number(self.arithmetic, evaluate(name, numpy.array([x.value])).item(), CONSTANT)

    def apply(self, operation: Operation, a: Table, b: Table) -> Table:
        one = partial(self._apply_one, operation)
        if (pairs := numpy.broadcast(a, b)).size <= FEW:
            results = [one(self.scalar(x.item()), self.scalar(y.item())) for x, y in pairs]
            return self.pack(results).reshape(pairs.shape)
        if operation is operator.mul:
            result, is_rare = self._product(a, b)
        elif operation is operator.truediv:
            result, is_rare = self._quotient(a, b)
        else:
            result, is_rare = self._sum(operation, a, b)
        if operation is not operator.truediv and _may_be_counts(a) and _may_be_counts(b):
            are_counts, x, y = _are_counts(a) & _are_counts(b), a["value"], b["value"]
            spans = 0.0 if operation is operator.mul else abs(x) + abs(y)
            result[are_counts] = self._records(operation(x, y), EXACT_RESULT, spans)[are_counts]
        if self.arithmetic.notes_losses:
            is_rare |= abs(result["value"]) < numpy.maximum(UNDERFLOW, CANCELLATION * result["span"])
        if is_rare.any():
            result[is_rare] = self.pack(self._singly(one, is_rare, a, b))
        return result

    def _product(self, a: Table, b: Table) -> tuple[Table, Table]:
        x, y = a["value"], b["value"]
        values = x * y
        reach = _reach(a) * _reach(b) if self.arithmetic.expands else abs(values)
        values += reach * self.noise(values.shape)
        if self.arithmetic.expands:
            numpy.abs(values, out=values, where=a["serial"] == b["serial"])
        origins: Any = COMPUTED
        if not reach.all():
            is_exact = (reach == 0) & (_is_exact_zero(a) | _is_exact_zero(b))
            origins = numpy.where(is_exact, EXACT_RESULT, COMPUTED)
        return self._records(values, origins), ~(reach < self.arithmetic.max_size)

    def _sum(self, operation: Operation, a: Table, b: Table) -> tuple[Table, Table]:
        x, y = a["value"], b["value"]
        values, spans = operation(x, y), abs(x) + abs(y)
        is_rare = ~(spans < self.arithmetic.max_size) | (numpy.maximum(x, y) < self.arithmetic.masked)
        are_exact = numpy.logical_and(a["origin"], b["origin"])
        is_unrounded = are_exact & (values == 0)
        if not self.arithmetic.expands:
            adds_zero = ((a["origin"] == CONSTANT) & (x == 0)) | ((b["origin"] == CONSTANT) & (y == 0))
            spans = numpy.where(adds_zero & ~is_unrounded, a["span"] + b["span"], spans)
            is_unrounded |= adds_zero
        if self.arithmetic.drifts:
            is_rare |= (abs(values) < CANCELLATION * spans) & ~(are_exact | is_unrounded)
        values += numpy.where(is_unrounded, 0.0, spans * self.noise(values.shape))
        origins = numpy.where(is_unrounded & are_exact, EXACT_RESULT, COMPUTED)
        return self._records(values, origins, spans), is_rare

    def _quotient(self, a: Table, b: Table) -> tuple[Table, Table]:
        x, y = a["value"], b["value"]
        true = values = x / y
        is_rare = ~(abs(true) < self.arithmetic.max_size)
        if self.arithmetic.drifts:
            is_rare |= y == 1
        is_halving = (b["origin"] != COMPUTED) & (b["origin"] != INPUT) & (abs(numpy.frexp(y)[0]) == 0.5)
        is_exact = (a["origin"] != COMPUTED) & (is_halving | (x == 0))
        if self.arithmetic.is_guarded:
            guard = self.arithmetic.usual_guard
            values = x / (y + guard)
            may_be_clipped = (a["origin"] != COMPUTED) | (b["origin"] != CONSTANT)
            is_probability = (values > 0) & (values <= 1) & may_be_clipped
            is_near_an_end = is_probability & (numpy.minimum(values, 1 - values) < GUARD_MATTERS_BELOW)
            is_rare |= (is_near_an_end | (abs(y) < GUARD_MATTERS_BELOW)) & ~is_exact
            values = numpy.where(is_probability, values + 2 * guard * (1 - 2 * values), values)
        values = numpy.where(is_exact, true, values + values * self.noise(values.shape))
        return self._records(values, numpy.where(is_exact, EXACT_RESULT, COMPUTED)), is_rare

    def evaluate(self, name: str, table: Table) -> Table:
        one = partial(self._evaluate_one, name)
        if table.size <= FEW:
            return self.pack(list(map(one, self.scalars(table)))).reshape(table.shape)
        x = table["value"]
        is_rare = ~(abs(x) < (self.arithmetic.max_exponent if name in noisy.EXPONENTIALS else math.inf))
        if self.arithmetic.is_guarded and name in noisy.GUARDED_FUNCTIONS:
            is_rare |= abs(x) < GUARD_MATTERS_BELOW
            x = x + self.arithmetic.usual_guard
        values = evaluate(name, x)
        is_rare |= ~numpy.isfinite(values)
        if self.arithmetic.notes_losses:
            is_rare |= abs(values) < UNDERFLOW
        is_exact = (table["origin"] != COMPUTED) & (values == 0) & (name != "exp")
        values = values + values * self.noise(values.shape)
        values = values.clip(-1.0, 1.0) if name in noisy.WITHIN_ONE else values
        result = self._records(values, numpy.where(is_exact, EXACT_RESULT, COMPUTED))
        if is_rare.any():
            result[is_rare] = self.pack(self._singly(one, is_rare, table))
        return result

    def accumulate(self, operation: Operation, lanes: Table) -> Table:
        if operation is not operator.add or self.arithmetic.notes_losses:
            return super().accumulate(operation, lanes)
        values, spans, is_rare = self._running_sums(lanes)
        result = self._records(values, COMPUTED, spans)
        result[:, 0] = lanes[:, 0]
        if is_rare.any():
            result[is_rare] = super().accumulate(operation, lanes[is_rare])
        return result

    def reduce(self, operation: Operation, lanes: Table) -> Table:
        if operation is not operator.add or self.arithmetic.notes_losses or lanes.shape[1] == 1:
            return super().reduce(operation, lanes)
        values, spans, is_rare = self._running_sums(lanes)
        result = self._records(values[:, -1], COMPUTED, spans[:, -1])
        if is_rare.any():
            result[is_rare] = super().reduce(operation, lanes[is_rare])
        return result

    def _running_sums(self, lanes: Table) -> tuple[Table, Table, Table]:
        """The sums from first to last, their spans, and the rows that may be exact or out of range."""
        terms = lanes["value"]
        sums, spans = terms.cumsum(axis=1), abs(terms)
        spans[:, 1:] += abs(sums[:, :-1])
        errors = spans * self.noise(spans.shape)
        errors[:, 0] = 0
        is_rare = ~(spans.max(axis=1) < self.arithmetic.max_size)
        if (are_exact := lanes["origin"].all(axis=1)).any():
            is_unrounded = (sums[:, -1] == 0) | (numpy.count_nonzero(terms, axis=1) == 1)
            is_rare |= are_exact & (is_unrounded | _are_counts(lanes).all(axis=1))
        return sums + errors.cumsum(axis=1), spans, is_rare

    def are_close(self, a: Table, b: Table) -> Table:
        """Where a comparison may be a close call or a tie. The closest of the others is recorded."""
        x, y, run = a["value"], b["value"], self.arithmetic
        gaps, sizes = abs(x - y), numpy.maximum(abs(x), abs(y))
        if numpy.isnan(sizes).any():
            raise ValueError(NAN_COMPARED)
        are_exact = numpy.logical_and(a["origin"], b["origin"])
        margins = run.margin(sizes)
        is_close = gaps <= margins
        if run.has_narrow_margins:
            margins = run.narrow_margin(sizes, a["span"] + b["span"])
            is_close |= gaps <= margins
        is_close = (is_close & ~are_exact & (sizes < math.inf)) | (x == y)
        if (is_clear := ~(is_close | are_exact) & (sizes < math.inf)).any():
            closest = numpy.where(is_clear, gaps / margins, math.inf).argmin()
            run.note_gap(gaps.item(closest), margins.item(closest))
        close: Table = is_close
        return close

    def compare(self, holds: Operation, a: Table, b: Table) -> Table:
        outcomes: Table = holds(a["value"], b["value"])
        is_rare = self.are_close(a, b)
        if self.arithmetic.thresholds:
            is_rare |= numpy.maximum(abs(a["value"]), abs(b["value"])) < noisy.MAX_THRESHOLD
        if is_rare.any():
            outcomes[is_rare] = self._singly(holds, is_rare, a, b)
        return outcomes

    def pick(self, beats: Operation, a: Table, b: Table) -> Table:
        """The winner of each pair.

        A constant that narrowly beats a computed real counts as computed, as it may lose elsewhere.
        """
        result = super().pick(beats, a, b)
        is_narrow = abs(a["value"] - b["value"]) <= self.arithmetic.narrow_margin(0.0, a["span"] + b["span"])
        result["origin"][is_narrow & ~numpy.logical_and(a["origin"], b["origin"])] = COMPUTED
        return result


def _reach(table: Table) -> Table:
    """The size of a factor, or of its terms if it is a sum."""
    return numpy.where(table["span"] != 0, table["span"], abs(table["value"]))


def _may_be_counts(table: Table) -> bool:
    return bool(((table["origin"] == CONSTANT) | (table["origin"] == EXACT_RESULT)).any())


def _are_counts(table: Table) -> Any:
    values, origins = table["value"], table["origin"]
    is_whole = (values == numpy.rint(values)) & (abs(values) < noisy.MAX_COUNT)
    return is_whole & (origins != COMPUTED) & (origins != INPUT)


def _is_exact_zero(table: Table) -> Any:
    return (table["origin"] != COMPUTED) & (table["value"] == 0)
