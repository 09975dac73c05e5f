"""Holding an input against its format's limits: which it breaks, and which bounds it reaches.

`validate` and every exported validator run this very file, so it keeps to the standard library and to
Python 3.7.
"""

from __future__ import annotations

from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, Callable, Collection, Iterator, Mapping, NamedTuple, Sequence

from rulejudge.schema.bounds import evaluate
from rulejudge.schema.fields.base import Field
from rulejudge.schema.format import Format, Measure, Rows, plural
from rulejudge.schema.structures import STRUCTURES

MAX_NAMED = 10


class Violation(NamedTuple):
    message: str
    fatal: bool = False
    """Whether the algorithm is undefined on the input, which is worse than being outside the limits."""


class Column(NamedTuple):
    """Values of one field that are checked together."""

    values: Sequence[Any]
    title: str
    """The column's name, such as "feature 3". It is empty unless the field has several columns."""
    place: Callable[[int], str]
    """Where a value stands in the input, given its index."""


class LimitCheck:
    """The check of one input, whose fields are numbers and lists. `lines` has each field's first line."""

    def __init__(self, format: Format, fields: Mapping[str, Any], lines: Mapping[str, int]) -> None:
        self.fields, self._lines = fields, lines
        self.violations: list[Violation] = []
        self.ends: dict[str, bool] = {}
        """Each bound of each limit, such as "m = 10", and whether the input is at it."""
        for part in format:
            if isinstance(part, Rows):
                for name, field in part.fields.items():
                    self._check_field(part, name, field)
            elif isinstance(part, Measure):
                title = f"the number of {plural(part.limit.noun)}"
                self.check_bounds(title, "", part.limit, part(self.plain_value))
            else:
                breaches = islice(part(self.plain_value), MAX_NAMED)
                self.violations += [Violation(message, fatal=True) for message in breaches]

    def plain_value(self, name: str) -> Any:
        return self.fields[name]

    def columns(self, block: Rows, name: str) -> Sequence[Sequence[Any]]:
        rows = block.rows_of(self.fields[name])
        return [rows] if block.fields[name].count is None else list(zip(*rows))

    def distinct(self, column: Sequence[Any]) -> Collection[Any]:
        return set(column)

    def report(self, message: str, fatal: bool = False) -> None:
        self.violations.append(Violation(message, fatal))

    def reach(self, end: str, is_reached: bool) -> None:
        self.ends[end] = self.ends.get(end, False) or is_reached

    def check_bounds(self, place: str, name: str, field: Field, value: Any) -> None:
        """Hold a quantity against a field's bounds."""
        symbol = field.symbol_for(name)
        least, most = evaluate(field.least, self.fields), evaluate(field.most, self.fields)
        reachable = STRUCTURES[field.structure].can_reach(least, most) if field.structure else (True, True)
        for bound, end, can_reach in zip((field.least, field.most), (least, most), reachable):
            if can_reach:
                self.reach(f"{symbol} = {bound}", value == end)
        found = f"{place}: {symbol} = {Decimal(value):f}"
        # A field that is bounded by another counts things among the other's, so there is no more to count.
        if value > most and field.most in self.fields:
            self.report(f"{found} is above {field.most} = {most}", fatal=True)
        elif not least <= value <= most:
            is_negative_count = field.is_whole and value < 0 <= least
            self.report(f"{found} is outside {_shown(least)}..{_shown(most)}", fatal=is_negative_count)

    def _check_field(self, block: Rows, name: str, field: Field) -> None:
        is_one_run = field.structure or block.is_one_run(name, self.fields)
        for column in (
            [self._one_run(block, name, field)] if is_one_run else self._columns(block, name, field)
        ):
            if len(column.values):
                field.check_column(self, name, column)
        if field.structure:
            for message in islice(self._breaches(block, name, field.structure), MAX_NAMED):
                self.report(message, fatal=True)

    def _place(self, block: Rows, name: str, title: str, row: int) -> str:
        line = block.place(row, self._lines.get(name, 1))
        return f"{line}, {title}" if title else line

    def _columns(self, block: Rows, name: str, field: Field) -> Iterator[Column]:
        for index, values in enumerate(self.columns(block, name)):
            title = _title(name, field, index)
            yield Column(values, title, partial(self._place, block, name, title))

    def _one_run(self, block: Rows, name: str, field: Field) -> Column:
        """All the values to which a field's bounds apply."""
        rows = block.rows_of(self.plain_value(name))
        rows = [[value] for value in rows] if field.count is None else rows
        structure = STRUCTURES[field.structure] if field.structure else None

        def cells() -> Iterator[tuple[int, int]]:
            every = ((i, j) for i, row in enumerate(rows) for j in range(len(row)))
            return (cell for cell in every if structure.is_bounded(*cell)) if structure else every

        def place(index: int) -> str:
            row, column = next(islice(cells(), index, None))
            return self._place(block, name, _title(name, field, column), row)

        return Column([rows[i][j] for i, j in cells()], "", place)

    def _breaches(self, block: Rows, name: str, structure_name: str) -> Iterator[str]:
        structure, value = STRUCTURES[structure_name], self.plain_value(name)
        by_row = not (structure.is_matrix or block.is_line or block.fields[name].count is None)
        for row, part in enumerate(value if by_row else [value]):
            breach = structure.breach(part)
            if breach:
                place = self._place(block, name, "", row) if by_row else f"line {self._lines.get(name, 1)}"
                yield f'{place}: {name} must be "{structure_name}", but {breach}'


def _title(name: str, field: Field, column: int) -> str:
    return "" if field.count is None else f"{field.noun or name} {column}"


def _shown(bound: Any) -> str:
    return str(bound) if isinstance(bound, int) else f"{float(bound):g}"
