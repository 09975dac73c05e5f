"""What every kind of field does for its own values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Iterable, Mapping, NamedTuple, Sequence

import numpy as np

from rulejudge.schema.bounds import Bound, Grid, evaluate

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.format import Rows
    from rulejudge.schema.input import Integers
    from rulejudge.schema.limits import Column, LimitCheck
    from rulejudge.schema.structures import Structure
    from rulejudge.schema.traits import Traits

    Table = NDArray[Any]
    Fields = Mapping[str, Any]
    Between = Callable[[int, int], int]


class TokenError(ValueError):
    """A token is no value of its field. `position` counts among the tokens that the field was given."""

    def __init__(self, fault: str, position: int = 0) -> None:
        super().__init__(fault)
        self.position = position


class Goal(NamedTuple):
    """A bound of a limit that deserves a test of its own."""

    name: str
    why: str
    end: str
    """The bound as `Input.bounds_reached` has it, such as "m = 10"."""


class Encoding(NamedTuple):
    """Values as integers on a grid, which is how a structure arranges them."""

    codes: Table
    grid: Grid
    decode: Callable[[Table], Table]

    @classmethod
    def by_position(cls, table: Table, values: Sequence[Any]) -> Encoding:
        positions, lookup = {value: at for at, value in enumerate(values)}, np.array(values, dtype=object)
        codes = np.array([positions[value] for value in table.flat], dtype=object).reshape(table.shape)
        return cls(codes, Grid(0, len(values) - 1), lambda codes: lookup[codes.astype(np.int64)])


def map_nested(function: Callable[[Any], Any], value: Any) -> Any:
    """The function's result on a value, or on each value in nested lists."""
    return [map_nested(function, item) for item in value] if isinstance(value, list) else function(value)


@dataclass(frozen=True)
class Field(ABC):
    """The declaration of one named value of an input, or of one table of them."""

    least: Bound
    most: Bound
    count: Bound | None = None
    """The number of columns that the field takes, if it has a count."""
    noun: str = ""
    """What messages call a column, as in "feature 3"."""
    symbol: str = ""
    """What the statement calls the bounded quantity, where that is not the field's own name."""
    structure: str | None = None
    """A key of `STRUCTURES`, which the values have."""

    value_type: ClassVar[type] = int
    is_number: ClassVar[bool] = False
    """Whether the values are magnitudes, as against labels."""
    is_whole: ClassVar[bool] = False
    """Whether a value can count rows or columns."""
    has_own_columns: ClassVar[bool] = False
    """Whether the limits are on each column as a whole, and not on each value."""
    ALLOWED_STRUCTURES: ClassVar[Sequence[str]] = ()
    PHRASES: ClassVar[Mapping[str, Mapping[str, str]]]
    """The statement's words in each language: for "one" value, for "many", and for `limit_phrases`."""

    def width(self, fields: Fields) -> int:
        return 1 if self.count is None else int(evaluate(self.count, fields))

    def symbol_for(self, name: str) -> str:
        return self.symbol or name

    @property
    def dtype(self) -> type:
        return np.int64 if self.value_type is int else object

    @property
    def is_unsigned(self) -> bool:
        """Whether no value is negative, whatever the other fields hold."""
        return not isinstance(self.least, str) and self.least >= 0

    @property
    def is_flag(self) -> bool:
        """Whether the values are 0 and 1. That is the format, not a limit, so no others can be read."""
        return False

    @property
    def holds_classes(self) -> bool:
        """Whether a column of this field may be the rows' classes."""
        return self.value_type is str

    @property
    def choices(self) -> Sequence[str]:
        """The token of every value, if the declaration lists them."""
        return ()

    def is_size(self, is_alone: bool) -> bool:
        """Whether the field has a size, which a solution could mix up with another."""
        return False

    def size_of(self, value: Any) -> int:
        return int(value)

    # Checking the declaration

    def declaration_fault(self, block: Rows) -> str | None:
        """What is wrong with the declaration, and its cure. It completes "the field `x` ..."."""
        return None

    def may_be_bounded_by(self, other: Field) -> bool:
        return other.is_whole

    def with_own_symbol(self, name: str) -> Field:
        """The field, with a symbol that no other field of its kind has."""
        return self

    @abstractmethod
    def has_values(self, rows: int, fields: Fields) -> bool:
        """Whether the earlier fields leave `rows` rows some legal content."""

    def size_fault(self, cells: int, fields: Fields) -> str | None:
        """Why `cells` legal values could be too long to handle, and the cure."""
        return None

    # Structure, for a kind that has `ALLOWED_STRUCTURES`

    def fits(self, structure: Structure, length: int, fields: Fields) -> bool:
        """Whether the bounds leave room for a vector or a matrix of that length."""
        raise NotImplementedError

    def encoded(self, table: Table, structure: Structure, fields: Fields) -> Encoding:
        """A vector or a matrix as codes, on a grid that the structure fits."""
        raise NotImplementedError

    # Reading and writing

    @abstractmethod
    def read_strictly(self, token: bytes) -> Any:
        """The value of a token in its one legal form. A `TokenError` says what was expected instead."""

    @abstractmethod
    def read_row(self, tokens: Sequence[str]) -> Any:
        """A row for `read_cells`, from tokens in any usual form. A `TokenError` says what is wrong."""

    def read_cells(self, rows: Sequence[Any]) -> Table:
        """The values of some rows, end to end. There is at least one."""
        return np.array(list(chain.from_iterable(rows)), dtype=self.dtype)

    def unreadable(self, table: Table) -> Iterable[tuple[Table, str]]:
        """Each fault that is cheaper to find in a whole table, after a mask of the cells that have it."""
        return ()

    def printable(self, table: Table) -> Table:
        """The table with cells that `str` turns into their tokens."""
        return table

    @abstractmethod
    def reading_code(self, token: str) -> str:
        """A Python expression for the value, given one for its token."""

    def as_argument(self, value: Any, real: Callable[[Decimal], Any]) -> Any:
        """A value, or nested lists of them, as a teacher's function gets it. `real` converts a real."""
        return value

    def from_argument(self, value: Any) -> Table:
        """A value, or nested lists of them, from a teacher's function."""
        return np.array(value, dtype=self.dtype)

    # Limits and their description

    @abstractmethod
    def check_column(self, check: LimitCheck, name: str, column: Column) -> None:
        """Report to the check the limits that a column breaks, and the bounds that it reaches."""

    def table_ends(self, name: str, table: Table, fields: Fields) -> dict[str, bool]:
        """The bounds that only all the field's values together can be at, and whether they are."""
        return {}

    def goals(self, name: str, block: Rows) -> list[Goal]:
        symbol = self.symbol_for(name)
        return [
            Goal(f"{end}-{name}", f"It has {symbol} = {bound}.", f"{symbol} = {bound}")
            for end, bound in [("least", self.least), ("most", self.most)]
        ]

    def noun_phrase(self, language: str) -> str:
        return self.PHRASES[language]["one" if self.count is None else "many"]

    def limit_phrases(self, is_alone: bool) -> list[str]:
        """The keys of the `PHRASES` that together state the field's limits."""
        return ["range" if is_alone else "ranges"]

    def phrase_arguments(self, shown: Callable[[Bound], str]) -> dict[str, str]:
        return {"least": shown(self.least), "most": shown(self.most)}

    def decimals_in(self, value: Any) -> int | None:
        """How many decimals the values need, or None for a kind that never has any."""
        return None

    def letters_in(self, table: Table) -> Integers | None:
        """The length of each value, or None for a kind whose values have none."""
        return None

    # Drawing

    def draw_parameter(self, drawing: Drawing, pin: str | None, is_count: bool, power: float) -> Any:
        """A value that stands alone, at the pinned bound if there is one. A size grows with the power."""
        raise NotImplementedError

    def choose_parameter(self, drawing: Drawing, between: Between, size: Between) -> Any:
        """A value that stands alone, from Hypothesis' choices. `size` suits the scale of the input."""
        raise NotImplementedError

    def draw_table(self, drawing: Drawing, height: int, width: int) -> Integers:
        """Integer codes for a table, which `finish_table` turns into values."""
        columns = [self.draw_column(drawing, height) for _ in range(width)]
        return np.array(columns)[drawing.stream.permutation(width)].T

    def draw_column(self, drawing: Drawing, height: int) -> Integers:
        """The codes of one column, for a kind that does not draw a whole table at once."""
        raise NotImplementedError

    def finish_table(self, drawing: Drawing, codes: Integers, clusters: Integers | None) -> Table:
        """The values for a table of codes. `clusters` has the cluster of each row, if there are any."""
        return codes

    @abstractmethod
    def choose_table(self, drawing: Drawing, height: int, width: int, between: Between) -> Table:
        """A table of values from a choice for each cell, so that Hypothesis can shrink it."""

    def fewest_distinct_rows(self, fields: Fields) -> int:
        return 0

    def is_label(self, fields: Fields) -> bool:
        """Whether the field is a column of a few values, about each of which rows may cluster."""
        return False

    def can_copy(self, table: Table, fields: Fields) -> bool:
        """Whether another field's values would be legal here."""
        return False

    def pinned(self, pin: str) -> Field:
        """The field narrowed to the tables that are at the pinned bound, where its own bounds can say so."""
        return self

    def aimed_at(self, pin: str, traits: Traits) -> tuple[Field, Traits]:
        """The field and the traits with which a drawn table is likely to be at the pinned bound."""
        return self, traits

    def move_to(self, pin: str, table: Table, fields: Fields, stream: Stream) -> None:  # noqa: B027
        """Change a drawn table that has missed its pinned bound."""

    # Mutating and shrinking

    def nearest(self, value: Any, fields: Fields) -> Any:
        """The legal value that is nearest to one that the other fields have put out of bounds."""
        return value

    def plainest(self, fields: Fields) -> Any:
        """The value that fills a table which has grown from nothing."""
        return 0

    def normalized(self, table: Table) -> Table:
        """A changed table, made one of this kind again."""
        return table

    def mutate_cell(self, value: Any, other: Any, fields: Fields, stream: Stream) -> Any:
        """A small change to a value. `other` is another of its column."""
        return 1 - value if self.is_flag else other

    def mutate_table(self, table: Table, others: Sequence[Any], fields: Fields, stream: Stream) -> bool:
        """Change the table boldly, and say whether the kind can. `others` are the input's like values."""
        return False

    def complexity(self, value: Any) -> Any:
        """A key by which simpler values come first."""
        return self.decimals_in(value) or 0, abs(value), value < 0

    @abstractmethod
    def plainer_values(self, value: Any, fields: Fields) -> list[Any]:
        """Strictly simpler values, the simplest first."""

    @abstractmethod
    def plainer_tables(self, table: Table, fields: Fields) -> Iterable[Table]:
        """Strictly simpler tables of the same shape, each with many cells changed."""

    def renamings(self, values: Sequence[Any], fields: Fields) -> Iterable[tuple[Any, Any]]:
        """Values, each with a simpler one to replace it in all fields of this kind. Those hold `values`."""
        return ()
