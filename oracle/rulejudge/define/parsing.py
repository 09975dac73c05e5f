"""Reading inputs that are a header and rows of numbers, with errors that name the line."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge.errors import InputError

MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_VALUE = 2**31 - 1

_FILLED_LINE = re.compile(r"\S.*")


class Line(NamedTuple):
    """A line that is not blank."""

    match: re.Match[str]

    @property
    def number(self) -> int:
        return 1 + self.match.string.count("\n", 0, self.match.start())

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    def tokens(self, count: int, meaning: str) -> list[str]:
        tokens = self.match.group().split(maxsplit=count + MAX_COLUMNS)
        if len(tokens) != count:
            found = f"over {len(tokens) - 1}" if len(tokens) > count + MAX_COLUMNS else len(tokens)
            raise self.error(f"expected {count} numbers ({meaning}), found {found}{_separator_hint(tokens)}")
        return tokens

    def integer(self, token: str, position: int) -> int:
        """A token as a whole number that is not negative."""
        if not re.fullmatch(r"[+-]?[0-9]+", token):
            fault = "is not a whole number"
        elif len(token) > 20 or int(token) > MAX_VALUE:
            fault = "is too large"
        elif int(token) < 0:
            fault = "is negative"
        else:
            return int(token)
        raise self.token_error(token, position, fault)

    def token_error(self, token: str, position: int, fault: str) -> InputError:
        shown = token if len(token) <= 20 else token[:20] + "..."
        return InputError(f"line {self.number}, token {position + 1}: {shown!r} {fault}")

    def integers(self, count: int, meaning: str) -> list[int]:
        return [self.integer(token, position) for position, token in enumerate(self.tokens(count, meaning))]


def _separator_hint(tokens: Sequence[str]) -> str:
    return "; separate them with spaces" if re.search("[,;]", tokens[0]) else ""


class Reader:
    """Hands out an input's lines in order, and allocates nothing on the header's word."""

    def __init__(self, text: str, *header_names: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._lines = map(Line, _FILLED_LINE.finditer(text.removeprefix("\ufeff")))
        first = next(self._lines, None)
        if first is None:
            raise InputError(f"line 1: the input is empty; expected {' '.join(header_names)}")
        self.header_line = self._last = first
        self.header = first.integers(len(header_names), " ".join(header_names))

    def rows(self, count: int, columns: int) -> list[Line]:
        """The next so many lines, which are to hold about so many columns."""
        if count == 0 or columns == 0:
            raise self.header_line.error("there must be at least one row and one column")
        if count > MAX_ROWS or columns > MAX_COLUMNS or count * columns > MAX_CELLS:
            raise self.header_line.error(
                f"{count:,} x {columns:,} is past the size limit of "
                f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
            )
        lines = list(islice(self._lines, count))
        self._last = lines[-1] if lines else self._last
        if len(lines) < count:
            raise self._last.error(f"the input ends here, after {len(lines)} of {count} rows")
        return lines

    def finish(self) -> None:
        if extra := next(self._lines, None):
            raise extra.error("more rows than the header announces")


def integer_table(lines: Sequence[Line], width: int, meaning: str) -> NDArray[np.int64]:
    """Lines of `width` whole numbers that are not negative."""
    table = _plain_table([line.match.group() for line in lines], width)
    if table is None:
        table = np.empty((len(lines), width), dtype=np.int64)
        for row, line in enumerate(lines):
            table[row] = line.integers(width, meaning)
    return table


def _plain_table(rows: Sequence[str], width: int) -> NDArray[np.int64] | None:
    """Rows of short runs of digits, all at once, in half of np.loadtxt's time; None for any others."""
    text = "\n".join([*rows, ""]).encode(errors="replace")
    if text.translate(None, b"0123456789 \t\n"):
        return None
    digits = np.frombuffer(text, dtype=np.int8) - np.int8(ord("0"))
    places = np.flatnonzero((digits[:-1] >= 0) & (digits[1:] < 0))
    tokens_by_line_end = places.searchsorted(np.cumsum([len(row) + 1 for row in rows]))
    if (np.diff(tokens_by_line_end, prepend=0) != width).any():
        return None
    values = digits.take(places).astype(np.int32)
    unfinished = np.ones(len(places), dtype=bool)
    for power in range(1, 9):
        places -= 1
        digit = digits.take(places, mode="wrap")
        unfinished &= digit >= 0
        if not unfinished.any():
            return values.astype(np.int64).reshape(len(rows), width)
        values += (digit * unfinished) * np.int32(10**power)
    return None
