"""The lines, tables and hooks in which a problem declares its input.

[Line(m=Int(1, 80), n=Int(1, 20)), Rows("m", x=Int(0, 1, count="n"))]
"""

from __future__ import annotations

from typing import Any, Callable, Iterable, Mapping, Sequence, Union

from rulejudge.schema.bounds import Bound, evaluate, names_in
from rulejudge.schema.fields.base import Field

INPUT_WORDS = ("Line", "Rows", "Int", "Real", "Category", "Choice", "Word")
"""The names with which a problem file declares its input."""
MAX_SEPARATE_COLUMNS = 1000
"""The most columns handled one by one. A wider field is one run of values, as each column has a cost."""


class Rows:
    """A given number of lines that each hold the fields. A second argument says what messages call a row."""

    is_line = False

    def __init__(self, _count: Bound, _noun: str = "row", **fields: Field) -> None:
        self.count, self.noun, self.fields = _count, _noun, fields

    def __repr__(self) -> str:
        return f"Rows({self.count!r}, {self.noun!r}, **{self.fields!r})"

    def height(self, fields: Mapping[str, Any]) -> int:
        return int(evaluate(self.count, fields))

    def is_alone(self, name: str) -> bool:
        """Whether the field has a single value in the whole input."""
        return not self.axes(name)

    def is_column(self, name: str) -> bool:
        """Whether the field is one sequence of values, down the rows or along a line."""
        return len(self.axes(name)) == 1 and not self.is_ragged(name)

    def counters_of(self, name: str) -> list[str]:
        """The fields of its own line on which a field's count depends. Only such a count may be 0."""
        return [each for each in names_in(self.fields[name].count) if each in self.fields]

    def is_ragged(self, name: str) -> bool:
        """Whether the field's rows differ in length."""
        return not self.is_line and bool(self.counters_of(name))

    def is_row_length(self, name: str) -> bool:
        """Whether the field counts a ragged one."""
        return not self.is_line and any(name in self.counters_of(each) for each in self.fields)

    def is_one_run(self, name: str, fields: Mapping[str, Any]) -> bool:
        """Whether the field's values are drawn and checked together, rather than a column at a time."""
        field = self.fields[name]
        if self.counters_of(name) or (self.is_line and field.structure):
            return True
        return field.width(fields) > MAX_SEPARATE_COLUMNS and not field.has_own_columns

    def axes(self, name: str) -> list[Bound]:
        """The count along each axis of a field's value. A ragged field has only its rows."""
        rows = None if self.is_line else self.count
        columns = None if self.is_ragged(name) else self.fields[name].count
        return [count for count in (rows, columns) if count is not None]

    def shape(self, name: str, fields: Mapping[str, Any]) -> tuple[int, ...]:
        return tuple(max(int(evaluate(count, fields)), 0) for count in self.axes(name))

    def value_of(self, rows: Any) -> Any:
        """A field's value, from what it has on each row."""
        return rows[0] if self.is_line else rows

    def rows_of(self, value: Any) -> Any:
        """What a field has on each row, from its value."""
        return [value] if self.is_line else value

    def place(self, row: int, first_line: int) -> str:
        """What messages call a row, which counts from 0."""
        return f"line {first_line}" if self.is_line else f"{self.noun} {row + 1}"

    def with_fields(self, fields: Mapping[str, Field]) -> Rows:
        return Line(**fields) if self.is_line else Rows(self.count, self.noun, **fields)


class Line(Rows):
    """One line that holds the fields."""

    is_line = True

    def __init__(self, **fields: Field) -> None:
        super().__init__(1, "line", **fields)

    def __repr__(self) -> str:
        return f"Line(**{self.fields!r})"


class Hook:
    """A function of the fields that its parameters name, each given as a number or as plain lists.

    Its source is copied into exported validators, so it may use only the built-ins of Python 3.7.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, plain_value: Callable[[str], Any]) -> Any:
        code = self.function.__code__
        return self.function(*map(plain_value, code.co_varnames[: code.co_argcount]))


class Measure(Hook):
    """A limit on a quantity that the function works out."""

    def __init__(self, function: Callable[..., int], limit: Field) -> None:
        super().__init__(function)
        self.limit = limit

    def __repr__(self) -> str:
        return f"Measure({self.function.__name__}, {self.limit!r})"


class Rule(Hook):
    """A condition without which the algorithm is undefined. The function gives a message for each breach."""

    def __init__(self, function: Callable[..., Iterable[str]]) -> None:
        super().__init__(function)

    def __repr__(self) -> str:
        return f"Rule({self.function.__name__})"


Format = Sequence[Union[Rows, Hook]]


def blocks(format: Format) -> list[Rows]:
    """The lines and tables of a format, without its hooks."""
    return [part for part in format if isinstance(part, Rows)]


def named_limits(format: Format) -> dict[str, Field]:
    """Each limit, under the symbol that the statement uses. Of two with one symbol, the first stands."""
    fields = [(name, field) for block in blocks(format) for name, field in block.fields.items()]
    fields += [("", part.limit) for part in format if isinstance(part, Measure)]
    return {field.symbol_for(name): field for name, field in reversed(fields)}


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("s") else "s")
