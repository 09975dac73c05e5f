"""The field of decimal numbers."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Iterator, Sequence

import numpy as np

from rulejudge.runtime.tolerance import EXACT
from rulejudge.schema.bounds import Bound, evaluate
from rulejudge.schema.fields.base import Field, TokenError, map_nested
from rulejudge.schema.fields.integer_field import MAX_WHOLE_DIGITS
from rulejudge.schema.fields.number import RANGE_PHRASES, NumberField
from rulejudge.schema.input import as_decimals, decimals_needed
from rulejudge.schema.structures import STRUCTURES

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.fields.base import Between, Fields, Table
    from rulejudge.schema.format import Rows
    from rulejudge.schema.limits import Column, LimitCheck

MAX_DECIMALS = 30
MAX_TOKEN_CHARS = 100
LAST_DECIMAL = Decimal(10) ** -MAX_DECIMALS
PLAIN_DECIMAL = re.compile(rb"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,30})?")
ANY_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")


@dataclass(frozen=True)
class Real(NumberField):
    """A decimal number, with both bounds included and at most `decimals` digits after its point."""

    decimals: int = 6

    value_type = Decimal
    ALLOWED_STRUCTURES = tuple(each for each in STRUCTURES if each != "permutation")
    PHRASES: ClassVar = {
        "en": {
            **RANGE_PHRASES["en"],
            "one": "a real number {name}",
            "many": "{count} real numbers {name}",
            "decimals": ", with at most {decimals} digits after the point",
            "one decimal": ", with at most one digit after the point",
        },
        "ru": {
            **RANGE_PHRASES["ru"],
            "one": "вещественное число {name}",
            "many": "{count} вещественных чисел {name}",
            "decimals": ", число знаков после точки не больше {decimals}",
            "one decimal": ", не больше одного знака после точки",
        },
    }

    @property
    def places(self) -> int:
        return self.decimals

    def from_units(self, units: Any, places: int) -> Table:
        return as_decimals(units, places)

    def declaration_fault(self, block: Rows) -> str | None:
        if isinstance(self.decimals, int) and 0 <= self.decimals <= MAX_WHOLE_DIGITS:
            return None
        return f"needs `decimals` from 0 to {MAX_WHOLE_DIGITS}"

    def may_be_bounded_by(self, other: Field) -> bool:
        return other.is_number

    def read_strictly(self, token: bytes) -> Decimal:
        if not PLAIN_DECIMAL.fullmatch(token):
            raise TokenError("a plain decimal number")
        return Decimal(token.decode())

    def read_row(self, tokens: Sequence[str]) -> list[Decimal]:
        return [_read_decimal(token, position) for position, token in enumerate(tokens)]

    def printable(self, table: Table) -> Table:
        """The table as text, in which all the values get as many decimals as any of them needs."""
        as_text = f"{{:z.{decimals_needed(table.flat)}f}}".format
        return np.array(list(map(as_text, table.flat)), dtype=object).reshape(table.shape)

    def reading_code(self, token: str) -> str:
        return f"_float({token})"

    def as_argument(self, value: Any, real: Callable[[Decimal], Any]) -> Any:
        return map_nested(real, value)

    def from_argument(self, value: Any) -> Table:
        table = np.array(value, dtype=float)
        cells = [Decimal(f"{cell:z.{self.decimals}f}") for cell in table.flat]
        return np.array(cells, dtype=object).reshape(table.shape)

    def check_column(self, check: LimitCheck, name: str, column: Column) -> None:
        values = column.values
        self.check_extremes(check, name, column, values)
        written = [max(-int(value.as_tuple().exponent), 0) for value in values]
        most = max(written)
        if most > self.decimals:
            # A value that needs its decimals is more to blame than one padded to match it.
            longest = (row for row, count in enumerate(written) if count == most)
            row = max(longest, key=lambda row: len(f"{values[row]:f}".partition(".")[2].rstrip("0")))
            fault = f"{name} = {values[row]:f} has more than {self.decimals} decimals"
            check.report(f"{column.place(row)}: {fault}")

    def table_ends(self, name: str, table: Table, fields: Fields) -> dict[str, bool]:
        """The bounds on the number of decimals, and whether the table is at each.

        The text gives all the values as many decimals as any of them needs.
        """
        needed = decimals_needed(table.flat)
        has_whole = evaluate(self.most, fields) // 1 >= evaluate(self.least, fields)
        ends = [0, self.decimals] if has_whole else [self.decimals]
        return {f"decimals of {name} = {end}": needed == end for end in ends if table.size}

    def limit_phrases(self, is_alone: bool) -> list[str]:
        return [*super().limit_phrases(is_alone), "one decimal" if self.decimals == 1 else "decimals"]

    def phrase_arguments(self, shown: Callable[[Bound], str]) -> dict[str, str]:
        return {**super().phrase_arguments(shown), "decimals": shown(self.decimals)}

    def decimals_in(self, value: Any) -> int:
        return decimals_needed(np.ravel(value))

    def choose_parameter(self, drawing: Drawing, between: Between, size: Between) -> Any:
        least, most, places = self.grid(drawing.fields)
        return as_decimals(between(least, most), places).item()

    def mutate_cell(self, value: Any, other: Any, fields: Fields, stream: Stream) -> Any:
        span = evaluate(self.most, fields) - evaluate(self.least, fields)
        reach = 10 ** stream.between(0, len(str(int(span * 10**self.decimals))))
        step = as_decimals(stream.between(-reach, reach), self.decimals).item()
        return self.nearest(value + step, fields)

    def plainer_values(self, value: Any, fields: Fields) -> list[Any]:
        plainest = self.plainest_whole(fields)
        if value == plainest:
            return []
        halfway = plainest + math.trunc((value - plainest) / 2)
        return list(as_decimals(sorted({plainest, halfway, math.trunc(value)} - {value}, key=abs), 0))

    def plainer_tables(self, table: Table, fields: Fields) -> Iterator[Table]:
        """Tables in which all the values have fewer decimals."""
        for places in range(decimals_needed(table.flat)):
            units = [math.trunc(value.scaleb(places)) for value in table.flat]
            yield as_decimals(units, places).reshape(table.shape)


def _read_decimal(token: str, position: int) -> Decimal:
    match = ANY_DECIMAL.fullmatch(token)
    if not match:
        fault = "has a decimal comma; write a point" if "," in token else "is not a decimal number"
        raise TokenError(fault, position)
    if len(token) > MAX_TOKEN_CHARS:
        raise TokenError("is too long", position)
    value = Decimal(token)
    if value.copy_abs() >= 10**MAX_WHOLE_DIGITS:
        raise TokenError("is too large", position)
    if EXACT.remainder(value, LAST_DECIMAL):
        raise TokenError(f"has more than {MAX_DECIMALS} decimals", position)
    # With an exponent, the digits after the point are not the value's decimals.
    return value.normalize(EXACT) if match[1] else value
