"""An answer as typed, labelled values, and a test as it is stored."""

from __future__ import annotations

import json
from bisect import bisect_right
from decimal import Decimal
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple, Sequence, TypeVar

from rulejudge.runtime.equivalence import Freedom
from rulejudge.runtime.messages import Message
from rulejudge.runtime.tokens import Token, Value, is_real, values_of

DEFAULT_DIGITS = 9
MAX_FIXED_DECIMALS = 20
"""The most decimals that a tiny value is printed with in full.

One that needs more than these, and than its answer has, gets an exponent.
"""

AnswerType = TypeVar("AnswerType", bound="Answer")


class Values(NamedTuple):
    """A run of values on one line, all of one type and one meaning."""

    label: str
    values: Sequence[Any]
    type: str
    """The values' type: "integer", "real" or "word"."""
    first: int | None
    """The number of the first value, if each value's label ends in its number."""


def integers(label: str, values: Sequence[Any], first: int | None = None) -> Values:
    return Values(label, values, "integer", first)


def reals(label: str, values: Sequence[Any], first: int | None = None) -> Values:
    return Values(label, values, "real", first)


def words(label: str, values: Sequence[Any], first: int | None = None) -> Values:
    return Values(label, values, "word", first)


class Answer:
    """Rows of values, a row a line. A built-in problem's subclass declares what they mean, in `label`."""

    def __init__(self, rows: Sequence[Sequence[Value]], digits: int = DEFAULT_DIGITS) -> None:
        """Make an answer whose reals are printed with `digits` decimals."""
        self.rows, self.digits = rows, digits
        self.freedoms: list[Freedom] = []
        self.values: list[Value] = [value for row in rows for value in row]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and (self.rows, self.digits) == (other.rows, other.digits)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.rows!r}, {self.digits})"

    def __str__(self) -> str:
        lines = (" ".join([self.text_of(value) for value in row]) + "\n" for row in self.rows)
        return "".join(lines)

    def text_of(self, value: Value) -> str:
        if isinstance(value, (int, str)):
            return str(value)
        text = f"{value:.{self.digits}f}"
        return text[1:] if text[0] == "-" and not text.strip("-0.") else text

    @classmethod
    def read(cls: type[AnswerType], text: bytes, types: bytes = b"") -> AnswerType:
        """A stored answer. Each token shows its type: a real has a point, and a word is no number."""
        rows = _rows_of(text)
        reals = (value for row in rows for value in row if isinstance(value, Decimal))
        return cls(rows, next((max(_decimals(value), 1) for value in reals), DEFAULT_DIGITS))

    def encode(self) -> bytes:
        return str(self).encode()

    def encode_types(self) -> bytes:
        """What must be stored beside the text. It is empty where the class itself knows the labels."""
        return b""

    def shaped(self, found: Answer) -> Answer | None:
        """An output with its values where this answer has them, or None if it has another shape.

        A program's output has no shape but the order of its values.
        """
        return found

    def tokens(self) -> list[list[str]]:
        return [[self.text_of(value) for value in row] for row in self.rows]

    @property
    def reals(self) -> list[Any]:
        return list(filter(is_real, self.values))

    @property
    def line_starts(self) -> list[int]:
        """The index of each line's first value, and then the number of values."""
        return list(accumulate([0, *map(len, self.rows)]))

    def token_at(self, index: int) -> Token:
        starts = self.line_starts
        line = bisect_right(starts, index) - 1
        return Token(self.text_of(self.values[index]), line, index - starts[line])

    def rounded(self, spec: str) -> list[list[Value]]:
        """The rows that a reader gets back where reals are printed by a format specification."""
        return [[float(format(x, spec)) if is_real(x) else x for x in row] for row in self.rows]

    def label(self, line: int, row: Sequence[Any]) -> Sequence[Values]:
        """The labelled runs of the row on a line, from 0. This looks at no value."""
        return ()

    def label_at(self, line: int, position: int) -> str:
        """What a value means, as "round 2, leaf for value 0". It is empty if the answer has no labels."""
        for run in self.label(line, self.rows[line]):
            if position < len(run.values):
                if run.first is None:
                    return run.label
                return Message("{label} {number}", label=run.label, number=run.first + position)
            position -= len(run.values)
        return ""


class LabelledAnswer(Answer):
    """The answer of a problem file, which carries the labels and the freedoms that `solve` gave it."""

    def __init__(
        self,
        rows: Sequence[Sequence[Value]],
        digits: int = DEFAULT_DIGITS,
        lines: Sequence[Sequence[Values]] = (),
        freedoms: Sequence[Freedom] = (),
    ) -> None:
        super().__init__(rows, digits)
        self.lines, self.freedoms = lines, list(freedoms)

    def text_of(self, value: Value) -> str:
        """A value as text. A tiny real keeps the digits that it has."""
        if isinstance(value, float) and 0 < abs(value) < 1:
            value = Decimal(repr(value))
        if isinstance(value, Decimal) and _decimals(value) > self.digits:
            if _decimals(value) <= MAX_FIXED_DECIMALS or value.adjusted() >= -4:
                return f"{value:f}"
            return f"{value:.{max(len(value.as_tuple().digits) - 1, 1)}e}"
        return super().text_of(value)

    @classmethod
    def read(cls, text: bytes, types: bytes = b"") -> LabelledAnswer:
        answer = cls(_rows_of(text))
        stored = json.loads(types or "{}")
        answer.freedoms = [Freedom(*each) for each in stored.get("freedoms", ())]
        answer.lines = [
            [Values(label, list(islice(values, count)), kind, first) for label, kind, count, first in runs]
            for runs, values in zip(stored.get("lines", ()), map(iter, answer.rows))
        ]
        return answer

    def encode_types(self) -> bytes:
        lines = [[(run.label, run.type, len(run.values), run.first) for run in line] for line in self.lines]
        return json.dumps({"lines": lines, "freedoms": self.freedoms}).encode() + b"\n"

    def label(self, line: int, row: Sequence[Any]) -> Sequence[Values]:
        return self.lines[line] if line < len(self.lines) else ()


def _rows_of(text: bytes) -> list[list[Value]]:
    return [list(values_of(line.split())) for line in text.splitlines()]


def _decimals(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


class Test(NamedTuple):
    """An input with its proven answer, as their files hold them."""

    name: str
    group: str
    input: bytes
    answer: bytes
    types: bytes = b""
    """The answer's `encode_types`."""

    @classmethod
    def read(cls, folder: Path, name: str) -> Test:
        """A test as a handout or an autograder holds it."""
        given, answer, types = (folder / f"{name}.{suffix}" for suffix in ("in", "ans", "json"))
        return cls(
            name, "", given.read_bytes(), answer.read_bytes(), types.read_bytes() if types.exists() else b""
        )

    @classmethod
    def of(cls, given: object, answer: Answer, name: str = "", group: str = "") -> Test:
        return cls(name, group, str(given).encode(), answer.encode(), answer.encode_types())
