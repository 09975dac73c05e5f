"""The field of whole numbers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, ClassVar, Iterable

import numpy as np

from rulejudge.schema.bounds import evaluate
from rulejudge.schema.fields.integer_field import INTEGER_PHRASES, IntegerField, with_each_column
from rulejudge.schema.fields.number import RANGE_PHRASES, NumberField
from rulejudge.schema.input import Integers, renumbered
from rulejudge.schema.structures import STRUCTURES

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.fields.base import Between, Fields, Goal, Table
    from rulejudge.schema.format import Rows
    from rulejudge.schema.limits import Column, LimitCheck

MAX_LABELS = 12


class Int(IntegerField, NumberField):
    """A whole number, with both bounds included."""

    is_whole = True
    ALLOWED_STRUCTURES = tuple(STRUCTURES)
    PHRASES: ClassVar = {each: {**INTEGER_PHRASES[each], **RANGE_PHRASES[each]} for each in RANGE_PHRASES}

    @property
    def is_flag(self) -> bool:
        return (self.least, self.most) == (0, 1)

    @property
    def holds_classes(self) -> bool:
        """Whether the values are few, or an earlier field says how many there are."""
        if isinstance(self.least, str) or isinstance(self.most, str):
            return True
        return self.most - self.least < MAX_LABELS

    def is_size(self, is_alone: bool) -> bool:
        return is_alone and (isinstance(self.least, str) or self.least >= 0)

    def from_units(self, units: Any, places: int) -> Table:
        return np.asarray(units, dtype=np.int64)

    def check_column(self, check: LimitCheck, name: str, column: Column) -> None:
        if not self.is_flag:
            self.check_extremes(check, name, column, check.distinct(column.values))

    def goals(self, name: str, block: Rows) -> list[Goal]:
        return [] if self.is_flag and not block.is_line else super().goals(name, block)

    def choose_parameter(self, drawing: Drawing, between: Between, size: Between) -> int:
        least, most, _ = self.grid(drawing.fields)
        return size(least, drawing.traits.largest_size(least, most) if least >= 0 else most)

    def finish_table(self, drawing: Drawing, codes: Integers, clusters: Integers | None) -> Table:
        if not self.is_flag:
            return super().finish_table(drawing, codes, clusters)
        if self.count is not None and not drawing.traits.zero_rows:
            empty = np.flatnonzero(~codes.any(axis=1))
            codes[empty, drawing.stream.integers(codes.shape[1], len(empty))] = 1
        return codes

    def choose_table(self, drawing: Drawing, height: int, width: int, between: Between) -> Table:
        if not self.is_flag or self.count is None:
            return super().choose_table(drawing, height, width, between)
        rows = [between(0 if drawing.traits.zero_rows else 1, 2**width - 1) for _ in range(height)]
        return np.array([[bits >> column & 1 for column in range(width)] for bits in rows], dtype=np.int64)

    def is_label(self, fields: Fields) -> bool:
        return self.count is None and evaluate(self.most, fields) - evaluate(self.least, fields) < MAX_LABELS

    def mutate_cell(self, value: Any, other: Any, fields: Fields, stream: Stream) -> Any:
        if self.is_flag or other != value:
            return super().mutate_cell(value, other, fields, stream)
        return self.nearest(value + stream.choice([-1, 1]), fields)

    def plainer_values(self, value: Any, fields: Fields) -> list[Any]:
        plainest = self.plainest_whole(fields)
        if value == plainest:
            return []
        halfway = plainest + math.trunc((value - plainest) / 2)
        return list(dict.fromkeys([plainest, halfway, int(value - np.sign(value - plainest))]))

    def plainer_tables(self, table: Table, fields: Fields) -> Iterable[Table]:
        """Tables in which one column has given way to its ranks."""

        def as_ranks(column: Table) -> list[Table]:
            ranks = self.plainest_whole(fields) + renumbered(column)
            return [ranks] if np.abs(ranks).sum() < np.abs(column).sum() else []

        return with_each_column(table, as_ranks)
