"""The field of categories, which are numbered from 0 without gaps."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Iterable

import numpy as np

from rulejudge.schema.bounds import evaluate
from rulejudge.schema.fields.base import Field, Goal
from rulejudge.schema.fields.integer_field import INTEGER_PHRASES, IntegerField, with_each_column
from rulejudge.schema.format import plural
from rulejudge.schema.input import Integers, renumbered

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.fields.base import Between, Fields, Table
    from rulejudge.schema.format import Rows
    from rulejudge.schema.limits import Column, LimitCheck
    from rulejudge.schema.traits import Traits


class Category(IntegerField):
    """A column whose values are exactly 0..s-1. Each column has its own s, and the bounds are on that."""

    has_own_columns = True
    PHRASES: ClassVar = {
        "en": {
            **INTEGER_PHRASES["en"],
            "flag": "{name} is $0$ or $1$, and both occur in each of its columns",
            "range": "each column of {name} has its own number of values $s$, from {least} to {most}, "
            "and every value from $0$ to $s - 1$ occurs in it",
        },
        "ru": {
            **INTEGER_PHRASES["ru"],
            "flag": "{name} равно $0$ или $1$, и в каждом столбце встречаются оба значения",
            "range": "у каждого столбца {name} своё число значений $s$, от {least} до {most}, "
            "и в нём встречаются все значения от $0$ до $s - 1$",
        },
    }

    def symbol_for(self, name: str) -> str:
        return self.symbol or "s"

    @property
    def is_unsigned(self) -> bool:
        return True

    @property
    def is_flag(self) -> bool:
        return self.least == self.most == 2

    @property
    def holds_classes(self) -> bool:
        """Whether a column may have a single value. Otherwise the bounds forbid it to lose a class."""
        return self.least == 1

    def is_size(self, is_alone: bool) -> bool:
        return not self.is_flag

    def size_of(self, value: Any) -> int:
        """The most values in any column."""
        return int(np.max(value, initial=-1)) + 1

    def declaration_fault(self, block: Rows) -> str | None:
        if block.is_line:
            return "is a `Category`, which needs `Rows`; make it an `Int`"
        return None

    def with_own_symbol(self, name: str) -> Field:
        return replace(self, symbol=self.symbol or f"s_{name}")

    def has_values(self, rows: int, fields: Fields) -> bool:
        return bool(math.ceil(evaluate(self.least, fields)) <= min(evaluate(self.most, fields), rows))

    def check_column(self, check: LimitCheck, name: str, column: Column) -> None:
        place, values = column.title or f"the {plural(self.noun or name)}", column.values
        seen = check.distinct(values)
        if self.is_flag and len(seen) < 2:
            fault = f"all {len(values)} rows have {values[0]}, and both 0 and 1 are needed"
            check.report(f"{place}: {fault}", fatal=True)
        elif max(seen) >= len(seen):
            missing = min(set(range(len(seen))).difference(seen))
            check.report(
                f"{place}: value {missing} is missing, though values go up to {max(seen)}", fatal=True
            )
        elif not self.is_flag:
            check.check_bounds(place, name, self, len(seen))

    def goals(self, name: str, block: Rows) -> list[Goal]:
        return [] if self.is_flag else super().goals(name, block)

    def limit_phrases(self, is_alone: bool) -> list[str]:
        return ["flag" if self.is_flag else "range"]

    def draw_column(self, drawing: Drawing, height: int) -> Integers:
        stream, is_odd = drawing.stream, drawing.is_odd_column()
        if self.is_flag:
            s, ranks = 2, drawing.flags(height)
        else:
            least, most = evaluate(self.least, drawing.fields), evaluate(self.most, drawing.fields)
            most = max(int(min(most, drawing.traits.most_values, height)), least)
            s = most if drawing.traits.distinct else stream.between(least, most)
            ranks = drawing.ranks(s, height, among=2 if is_odd else s)
        if len(np.unique(ranks)) < s:
            ranks[stream.permutation(height)[:s]] = np.arange(min(s, height))
        return ranks if self.is_flag else stream.permutation(s)[ranks]

    def choose_table(self, drawing: Drawing, height: int, width: int, between: Between) -> Table:
        fewest, most = evaluate(self.least, drawing.fields), evaluate(self.most, drawing.fields)
        sizes = [between(fewest, drawing.traits.largest_size(fewest, most)) for _ in range(width)]
        table = np.array([[between(0, s - 1) for s in sizes] for _ in range(height)], dtype=np.int64)
        for column in table.T:
            if len(set(column)) < fewest <= height:
                first = between(0, height - fewest)
                column[first : first + fewest] = range(fewest)
        return renumbered(table)

    def fewest_distinct_rows(self, fields: Fields) -> int:
        return int(evaluate(self.least, fields))

    def is_label(self, fields: Fields) -> bool:
        return self.count is None

    def can_copy(self, table: Table, fields: Fields) -> bool:
        if table.dtype != self.dtype or not np.array_equal(table, renumbered(table)):
            return False
        return bool(evaluate(self.least, fields) <= table.max() + 1 <= evaluate(self.most, fields))

    def pinned(self, pin: str) -> Field:
        return self if self.is_flag else replace(self, least=pin, most=pin)

    def aimed_at(self, pin: str, traits: Traits) -> tuple[Field, Traits]:
        """The field and the traits with which a drawn table is likely to be at the pinned bound.

        Of several columns only one must have the pinned number of values, as equal ones often tie.
        """
        field = self.pinned(pin)
        return (replace(field, least=self.least) if self.count else field), traits

    def move_to(self, pin: str, table: Table, fields: Fields, stream: Stream) -> None:
        if self.count and not self.is_flag:
            (rows, columns), values = table.shape, int(evaluate(pin, fields))
            if table.max() + 1 < values <= rows:
                table[:, stream.between(0, columns - 1)] = stream.with_repeats(values, rows)

    def plainest(self, fields: Fields) -> int:
        return 0

    def normalized(self, table: Table) -> Table:
        return table if self.is_flag else renumbered(table)

    def plainer_values(self, value: Any, fields: Fields) -> list[Any]:
        return [0] if value else []

    def plainer_tables(self, table: Table, fields: Fields) -> Iterable[Table]:
        """Tables in which one column has fewer values."""
        least = evaluate(self.least, fields)

        def with_fewer_values(column: Table) -> list[Table]:
            s = int(column.max()) + 1
            return [column % fewer for fewer in sorted({least, s // 2, s - 1}) if least <= fewer < s]

        return with_each_column(table, with_fewer_values)
