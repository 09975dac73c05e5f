"""Reading and describing the fields whose tokens are integers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, Callable, Iterable, Iterator, Sequence

import numpy as np

from rulejudge.schema.fields.base import Field, TokenError

if TYPE_CHECKING:
    from rulejudge.schema.fields.base import Table

MAX_WHOLE_DIGITS = 15
PLAIN_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,17}")
ANY_INTEGER = re.compile(rf"[+-]?[0-9]{{1,{MAX_WHOLE_DIGITS}}}")
ANY_INTEGERS = re.compile(rf"(?:{ANY_INTEGER.pattern} )*")
INTEGER_PHRASES = {
    "en": {"one": "an integer {name}", "many": "{count} integers {name}"},
    "ru": {"one": "целое число {name}", "many": "{count} целых чисел {name}"},
}


class IntegerField(Field):
    """The part that `Int` and `Category` share."""

    def read_strictly(self, token: bytes) -> int:
        if self.is_flag and token not in (b"0", b"1"):
            raise TokenError("0 or 1")
        if not PLAIN_INTEGER.fullmatch(token) or (self.is_unsigned and token.startswith(b"-")):
            raise TokenError("a plain integer from 0" if self.is_unsigned else "a plain integer")
        return int(token)

    def read_row(self, tokens: Sequence[str]) -> str:
        """The checked row. It stays text, which NumPy converts faster than `int` would."""
        text = " ".join(tokens) + " "
        if not ANY_INTEGERS.fullmatch(text):
            position, token = next(pair for pair in enumerate(tokens) if not ANY_INTEGER.fullmatch(pair[1]))
            is_whole = re.fullmatch(r"[+-]?[0-9]+", token)
            raise TokenError("is too large" if is_whole else "is not a whole number", position)
        return text

    def read_cells(self, rows: Sequence[Any]) -> Table:
        return np.fromstring("".join(rows), dtype=np.int64, sep=" ")

    def unreadable(self, table: Table) -> Iterator[tuple[Table, str]]:
        if self.is_unsigned:
            yield table < 0, "is negative"
        if self.is_flag:
            yield table > 1, "is not 0 or 1"

    def reading_code(self, token: str) -> str:
        return f"_int({token})"


def with_each_column(table: Table, replacements: Callable[[Table], Iterable[Table]]) -> Iterator[Table]:
    """Copies of the table, in each of which one column has given way to one of its replacements."""
    for index in np.ndindex(table.shape[1:]):
        cells = (slice(None), *index)
        for column in replacements(table[cells]):
            changed = table.copy()
            changed[cells] = column
            yield changed
