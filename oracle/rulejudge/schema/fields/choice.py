"""The field that holds one of a few named values."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Iterator, Sequence

import numpy as np

from rulejudge.schema.bounds import Bound, Grid
from rulejudge.schema.fields.base import Encoding, Field, Goal, TokenError, map_nested
from rulejudge.schema.fields.integer import Int
from rulejudge.schema.fields.real import ANY_DECIMAL, MAX_TOKEN_CHARS, Real
from rulejudge.schema.fields.word import Word

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.fields.base import Between, Fields, Table
    from rulejudge.schema.format import Rows
    from rulejudge.schema.input import Integers
    from rulejudge.schema.limits import Column, LimitCheck
    from rulejudge.schema.structures import Structure

MAX_CHOICES = 50
CHOICE_TOKEN = re.compile(r"[!-_a-~]{1,100}")
"""Printable ASCII, less the space and the backtick, which would end a word in the input or the statement."""


class Choice(Field):
    """One of these words, numbers or booleans. An input holds its token, and `solve` gets the value."""

    value_type = str
    ALLOWED_STRUCTURES = ("distinct",)
    PHRASES: ClassVar = {
        "en": {"range": "{name} is one of {values}", "ranges": "each value of {name} is one of {values}"},
        "ru": {
            "range": "{name} — одно из значений {values}",
            "ranges": "каждое значение {name} — одно из {values}",
        },
    }

    def __init__(
        self, *values: Any, count: Bound | None = None, noun: str = "", structure: str | None = None
    ) -> None:
        super().__init__(0, len(values) - 1, count, noun, structure=structure)
        self.values, self._tokens = values, list(map(_token_of, values))

    def __repr__(self) -> str:
        options = f"count={self.count!r}, noun={self.noun!r}, structure={self.structure!r}"
        return f"Choice(*{self.values!r}, {options})"

    @property
    def choices(self) -> list[str]:
        return self._tokens

    def declaration_fault(self, block: Rows) -> str | None:
        for value in self.values:
            if type(value) not in (str, int, float, bool):
                return f'has the choice {value!r}; list words, numbers or booleans, as in `Choice("a", "b")`'
            if isinstance(value, float) and not math.isfinite(value):
                return f'has the choice {value}, which is no decimal number; make it the word "{value}"'
            if not CHOICE_TOKEN.fullmatch(_token_of(value)):
                return (
                    f"has the choice {value!r}; use up to 100 Latin letters, digits and signs, with no space"
                )
        if not 1 <= len(self.values) <= MAX_CHOICES:
            return f"has {len(self.values)} choices; give it from 1 to {MAX_CHOICES}"
        numbers = [value for value in self.values if type(value) in (int, float)]
        if len(set(self.choices)) < len(self.values) or len(set(numbers)) < len(numbers):
            return "has the same choice twice; remove one"
        return None

    def has_values(self, rows: int, fields: Fields) -> bool:
        return True

    def fits(self, structure: Structure, length: int, fields: Fields) -> bool:
        return structure.fits(length, Grid(0, len(self.values) - 1))

    def encoded(self, table: Table, structure: Structure, fields: Fields) -> Encoding:
        return Encoding.by_position(table, self.choices)

    def read_strictly(self, token: bytes) -> str:
        if token.decode("latin-1") not in self.choices:
            raise TokenError(f"one of {', '.join(self.choices)}")
        return token.decode()

    def read_row(self, tokens: Sequence[str]) -> list[str]:
        known = set(self.choices)
        return [token if token in known else self._own_form(token, at) for at, token in enumerate(tokens)]

    def _own_form(self, token: str, position: int) -> str:
        """The choice's own form of a token. A boolean may be in any case, and a number in any usual form."""
        is_number = len(token) <= MAX_TOKEN_CHARS and ANY_DECIMAL.fullmatch(token)
        for value, own in zip(self.values, self.choices):
            if type(value) is bool and token.lower() == own:
                return own
            if type(value) in (int, float) and is_number and Decimal(token) == Decimal(own):
                return own
        raise TokenError(f"is not one of {', '.join(self.choices)}", position)

    def reading_code(self, token: str) -> str:
        return f"{dict(zip(self.choices, self.values))!r}[{token}]"

    def as_argument(self, value: Any, real: Callable[[Decimal], Any]) -> Any:
        values = dict(zip(self.choices, self.values))

        def argument(token: str) -> Any:
            return real(Decimal(token)) if isinstance(values[token], float) else values[token]

        return map_nested(argument, value)

    def from_argument(self, value: Any) -> Table:
        table = np.array(value, dtype=object)
        return np.array(self.read_row(list(map(_token_of, table.flat))), dtype=object).reshape(table.shape)

    def check_column(self, check: LimitCheck, name: str, column: Column) -> None:
        seen = set(column.values)
        for token in self.choices:
            check.reach(f"{name} = {token}", token in seen)

    def goals(self, name: str, block: Rows) -> list[Goal]:
        return [
            Goal(f"{name}-choice-{number}", f"It has {name} = {token}.", f"{name} = {token}")
            for number, token in enumerate(self.choices, start=1)
        ]

    def noun_phrase(self, language: str) -> str:
        types = {type(value) for value in self.values}
        like = Int if types == {int} else Real if types <= {int, float} else Word
        return like(0, 0, self.count).noun_phrase(language)

    def phrase_arguments(self, shown: Callable[[Bound], str]) -> dict[str, str]:
        return {"values": ", ".join(f"`{token}`" for token in self.choices)}

    def draw_parameter(self, drawing: Drawing, pin: str | None, is_count: bool, power: float) -> str:
        return pin if pin in self.choices else drawing.stream.choice(self.choices)

    def choose_parameter(self, drawing: Drawing, between: Between, size: Between) -> str:
        return self.choices[size(0, len(self.values) - 1)]

    def draw_column(self, drawing: Drawing, height: int) -> Integers:
        count = len(self.values)
        if drawing.traits.distinct:
            return drawing.stream.permutation(max(count, height))[:height] % count
        among = 1 if drawing.is_odd_column() else int(min(count, drawing.traits.most_values))
        # The traits favour low ranks, and no value may be favoured for being listed first.
        return drawing.stream.permutation(count)[drawing.ranks(count, height, among)]

    def finish_table(self, drawing: Drawing, codes: Integers, clusters: Integers | None) -> Table:
        return np.array(self.choices, dtype=object)[codes]

    def choose_table(self, drawing: Drawing, height: int, width: int, between: Between) -> Table:
        codes = [[between(0, len(self.values) - 1) for _ in range(width)] for _ in range(height)]
        return self.finish_table(drawing, np.array(codes), None)

    def is_label(self, fields: Fields) -> bool:
        return self.count is None

    def can_copy(self, table: Table, fields: Fields) -> bool:
        return set(table.flat) <= set(self.choices)

    def move_to(self, pin: str, table: Table, fields: Fields, stream: Stream) -> None:
        if pin in self.choices and pin not in table:
            table.flat[stream.between(0, table.size - 1)] = pin

    def plainest(self, fields: Fields) -> str:
        return self.choices[0]

    def mutate_cell(self, value: Any, other: Any, fields: Fields, stream: Stream) -> str:
        return stream.choice([token for token in self.choices if token != value] or [value])

    def mutate_table(self, table: Table, others: Sequence[Any], fields: Fields, stream: Stream) -> bool:
        cell = stream.between(0, table.size - 1)
        table.flat[cell] = self.mutate_cell(table.flat[cell], None, fields, stream)
        return True

    def complexity(self, value: Any) -> Any:
        return self.choices.index(value)

    def plainer_values(self, value: Any, fields: Fields) -> list[Any]:
        return self.choices[: self.choices.index(value)]

    def plainer_tables(self, table: Table, fields: Fields) -> Iterator[Table]:
        """Tables in which one of the later values has given way to the first."""
        for token in self.choices[1:]:
            if token in table:
                yield np.where(table == token, self.choices[0], table)


def _token_of(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{Decimal(repr(value)):f}" if isinstance(value, float) else str(value)
