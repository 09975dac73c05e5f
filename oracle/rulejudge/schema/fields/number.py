"""What `Int` and `Real` share. Both are drawn and changed in whole units of their last decimal."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Collection, Sequence

import numpy as np

from rulejudge.schema.bounds import Grid, evaluate
from rulejudge.schema.fields.base import Encoding, Field, Goal
from rulejudge.schema.fields.integer_field import MAX_WHOLE_DIGITS

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.fields.base import Between, Fields, Table
    from rulejudge.schema.format import Rows
    from rulejudge.schema.input import Integers
    from rulejudge.schema.limits import Column, LimitCheck
    from rulejudge.schema.structures import Structure
    from rulejudge.schema.traits import Traits

MIN_NARROWED_UNITS = 20
RANGE_PHRASES = {
    "en": {
        "range": "{name} is from {least} to {most}",
        "ranges": "each value of {name} is from {least} to {most}",
    },
    "ru": {
        "range": "{name} — от {least} до {most}",
        "ranges": "каждое значение {name} — от {least} до {most}",
    },
}


class NumberField(Field):
    """A number between two bounds, both included."""

    is_number = True

    @property
    def places(self) -> int:
        """The most digits that a value has after its point."""
        return 0

    @abstractmethod
    def from_units(self, units: Any, places: int) -> Table:
        """Values, from whole units of their last decimal."""

    def grid(self, fields: Fields, places: int | None = None) -> Grid:
        """The legal values with `places` decimal places, by default with all that the field allows."""
        places = self.places if places is None else places
        least, most = (evaluate(bound, fields) * 10**places for bound in (self.least, self.most))
        return Grid(math.ceil(least), math.floor(most), places)

    def window(self, traits: Traits, fields: Fields) -> Grid:
        """The values to draw from, under these traits."""
        least, most, places = self.grid(fields, max(self.places - traits.decimals_lost, 0))
        while least >= most and places < self.places:
            least, most, places = self.grid(fields, places + 1)
        if traits.sign and least < 0 < most:
            least, most = (least, -1) if traits.sign < 0 else (1, most)
        narrowed = max((most - least) // traits.narrowing, MIN_NARROWED_UNITS)
        width = int(min(most - least, narrowed, traits.units))
        start = {-1: least, 0: min(max(-(width // 2), least), most - width), 1: most - width}[traits.offset]
        return Grid(start, start + width, places)

    def has_values(self, rows: int, fields: Fields) -> bool:
        least, most, _ = self.grid(fields)
        return least <= most

    def size_fault(self, cells: int, fields: Fields) -> str | None:
        least, most, _ = self.grid(fields)
        if max(abs(least), abs(most)) < 10**MAX_WHOLE_DIGITS:
            return None
        fault = f"can have over {MAX_WHOLE_DIGITS} digits, which float64 does not hold"
        return f"{fault}; narrow its range, or give it fewer `decimals`"

    def fits(self, structure: Structure, length: int, fields: Fields) -> bool:
        return structure.fits(length, self.grid(fields))

    def encoded(self, table: Table, structure: Structure, fields: Fields) -> Encoding:
        """The table as codes on the coarsest grid that will do, so that plain values stay plain."""
        grid = self.grid(fields, min(self.decimals_in(table) or 0, self.places))
        while not structure.fits(len(table), grid):
            grid = self.grid(fields, grid.places + 1)
        units = [int(value * 10**grid.places) for value in table.flat]
        codes = np.array(units, dtype=object).reshape(table.shape)
        return Encoding(codes, grid, lambda codes: self.from_units(codes, grid.places))

    def check_extremes(self, check: LimitCheck, name: str, column: Column, values: Collection[Any]) -> None:
        """Check the least and the most of a column. `values` are its values, perhaps without repeats."""
        least, most = evaluate(self.least, check.fields), evaluate(self.most, check.fields)
        for value in sorted({min(values), max(values)}):
            row = 0 if least <= value <= most else list(column.values).index(value)
            check.check_bounds(column.place(row), name, self, value)

    def goals(self, name: str, block: Rows) -> list[Goal]:
        if block.is_alone(name):
            return super().goals(name, block)
        end = f"{self.symbol_for(name)} = {self.most}"
        return [Goal(f"ends-of-{name}", f"It has {name} at both bounds.", end)]

    def draw_parameter(self, drawing: Drawing, pin: str | None, is_count: bool, power: float) -> Any:
        stream, fields = drawing.stream, drawing.fields
        least, most, places = self.window(drawing.traits, fields) if pin is None else self.grid(fields)
        way = stream.between(1, 4) if pin is None and drawing.traits.power and not is_count else None
        if pin is not None:
            units = min(max(round(evaluate(pin, fields) * 10**places), least), most)
        elif drawing.traits.magnitudes and not is_count and most - least > MIN_NARROWED_UNITS:
            units = _with_many_magnitudes(least + stream.integers(most - least + 1, 1), least, most, stream)[
                0
            ]
        elif way in (1, 2):
            # It sizes no table, so even a small input may have any value, and the bounds matter most.
            units = stream.between(least, most) if way == 1 else stream.choice([least, most, most])
        elif self.is_whole and least >= 0:
            top = replace(drawing.traits, power=power).largest_size(least, most)
            units = max(stream.between(least, top), stream.between(least, top))
        else:
            # A rate or a penalty matters by its order of magnitude.
            shrinkage = 10 ** stream.between(0, len(str(most - least)) // 2)
            units = min(max(stream.between(least, most) // shrinkage, least), most)
        return self.from_units(units, places).item()

    def draw_column(self, drawing: Drawing, height: int) -> Integers:
        stream, traits, is_odd = drawing.stream, drawing.traits, drawing.is_odd_column()
        if self.is_flag:
            flags = drawing.flags(height)
            return np.full(height, flags[0]) if is_odd else flags
        least, most, _ = self.window(traits, drawing.fields)
        size = most - least + 1
        count = int(min(4 * height, traits.most_values if self.is_whole else traits.most_reals))
        ranks = drawing.ranks(count, height, among=1 if is_odd else count)
        if traits.distinct:
            count, ranks = height, np.argsort(np.argsort(ranks, kind="stable"))
        if count <= size:
            values = least + np.sort(stream.integers(size - count + 1, count)) + np.arange(count)
        else:
            values = least + np.arange(count) * size // count
        return (values if stream.between(0, 1) else values[::-1])[ranks]

    def finish_table(self, drawing: Drawing, codes: Integers, clusters: Integers | None) -> Table:
        stream, traits, fields = drawing.stream, drawing.traits, drawing.fields
        least, most, places = self.window(traits, fields)
        if clusters is not None and not self.is_label(fields):
            count, tightness = int(clusters.max()) + 1, stream.choice([2, 4, 10])
            centres = least + stream.integers(most - least + 1, count * codes.shape[1]).reshape(count, -1)
            codes = centres[clusters] + (codes - centres[clusters]) // tightness
        if traits.magnitudes and most - least > MIN_NARROWED_UNITS:
            codes = _with_many_magnitudes(codes, least, most, stream)
        if traits.zeros and evaluate(self.least, fields) <= 0 <= evaluate(self.most, fields):
            codes[stream.chances(traits.zeros, codes.size).reshape(codes.shape)] = 0
        bounds = self.grid(fields, places)[:2]
        codes.flat[stream.integers(codes.size, traits.outliers)] = np.resize(bounds, traits.outliers)
        return self.from_units(codes, places)

    def choose_table(self, drawing: Drawing, height: int, width: int, between: Between) -> Table:
        least, most, places = self.window(drawing.traits, drawing.fields)
        return self.from_units([[between(least, most) for _ in range(width)] for _ in range(height)], places)

    def can_copy(self, table: Table, fields: Fields) -> bool:
        if not isinstance(table.item(0), self.value_type) or (self.decimals_in(table) or 0) > self.places:
            return False
        return bool(evaluate(self.least, fields) <= table.min() <= table.max() <= evaluate(self.most, fields))

    def aimed_at(self, pin: str, traits: Traits) -> tuple[Field, Traits]:
        return self, replace(traits, decimals_lost=0, outliers=2, copied_rows=0)

    def nearest(self, value: Any, fields: Fields) -> Any:
        grid = self.grid(fields)
        least, most = self.from_units([grid.least, grid.most], grid.places).tolist()
        return min(max(self.value_type(value), least), most)

    def plainest(self, fields: Fields) -> Any:
        return self.nearest(0, fields)

    def plainest_whole(self, fields: Fields) -> int:
        """The whole part of the value that is nearest to 0."""
        return int(min(max(0, evaluate(self.least, fields)), evaluate(self.most, fields)))

    def mutate_table(self, table: Table, others: Sequence[Any], fields: Fields, stream: Stream) -> bool:
        if self.is_flag:
            return False
        if stream.between(0, 2):
            self._scale(table, self.grid(fields), stream)
        else:
            self._put_special_value(table, others, self.grid(fields), stream)
        return True

    def _scale(self, table: Table, grid: Grid, stream: Stream) -> None:
        cells: Any = (slice(None), *(stream.between(0, width - 1) for width in table.shape[1:]))
        cells = cells if stream.between(0, 2) else cells[:1]
        units = np.array((table[cells] * 10**grid.places).tolist()).astype(np.int64)
        # Values draw together or apart, about one of their own or about 0.
        centre = stream.choice([0, int(units.flat[0])]) if units.size > 1 else stream.between(-1, 1)
        numerator, denominator = stream.choice([(1, 10), (1, 2), (4, 5), (5, 4), (2, 1), (10, 1)])
        units = (centre + (units - centre) * numerator // denominator).clip(grid.least, grid.most)
        table[cells] = self.from_units(units, grid.places)

    def _put_special_value(self, table: Table, others: Sequence[Any], grid: Grid, stream: Stream) -> None:
        """Set one cell to 0, a bound or any other number of the input, give or take a last digit."""
        least, most, places = grid
        near = int(stream.choice(others) * 10**places)
        units = stream.choice([0, least, most, near, near, near]) + stream.choice([0, 0, -1, 1])
        value = self.from_units(min(max(units, least), most), places).item()
        table.flat[stream.between(0, table.size - 1)] = value


def _with_many_magnitudes(units: Integers, least: int, most: int, stream: Stream) -> Integers:
    """Each value's distance from the one nearest to 0, halved a random number of times."""
    origin = min(max(0, least), most)
    halvings = stream.integers(max(most - origin, origin - least).bit_length(), units.size)
    return np.asarray(
        origin + np.sign(units - origin) * (abs(units - origin) >> halvings.reshape(units.shape))
    )
