"""A parsed input, with its text and its limits derived from its format."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulejudge.arithmetic.digits import exact_decimal
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.tolerance import EXACT
from rulejudge.schema.bounds import names_in
from rulejudge.schema.fields.base import Field
from rulejudge.schema.format import Format, Rows, blocks
from rulejudge.schema.limits import LimitCheck, Violation
from rulejudge.schema.parser import read_fields
from rulejudge.schema.ragged import Ragged, as_lists, cells_of

Integers = NDArray[np.int64]
Decimals = NDArray[np.object_]


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
@dataclass(frozen=True, eq=False, repr=False)
class Input:
    """A parsed input.

    A problem's subclass sets `FORMAT`, and annotates the fields that are not sizes, as a dataclass does.

    A field of `Rows` is an array with an item a row: integers, `Decimal`s for a `Real`, or tokens for a
    `Word` or a `Choice`. It is a `Ragged` if its rows differ in length. A size is a field that stands alone
    and counts rows or columns. It is an attribute too, but is taken from the arrays.
    """

    FORMAT: ClassVar[Format]
    SIZE_LIMITS: ClassVar[Sequence[tuple[str, int]]] = ()
    """The most that is read at all for each expression over the first line, to bound the work."""
    NEEDS_ROWS: ClassVar[bool] = True
    """Whether the first table must have a row to be read at all."""

    lines: Mapping[str, int] = field(default_factory=dict, kw_only=True)
    """The line of the file on which each field starts, for messages."""

    if TYPE_CHECKING:

        def __getattr__(self, size: str) -> int: ...

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def __post_init__(self) -> None:
        for size, [(name, axis), *_] in self.sizes().items():
            object.__setattr__(self, size, np.shape(getattr(self, name))[axis])

    @classmethod
    def declared(cls) -> Iterator[tuple[Rows, str, Field]]:
        return ((block, name, field) for block in blocks(cls.FORMAT) for name, field in block.fields.items())

    @classmethod
    def sizes(cls) -> dict[str, list[tuple[str, int]]]:
        """Each size, with the arrays and their axes that it counts."""
        places: dict[str, list[tuple[str, int]]] = {}
        for block, name, _ in cls.declared():
            for axis, count in enumerate(block.axes(name)):
                if isinstance(count, str) and count.isidentifier():
                    places.setdefault(count, []).append((name, axis))
        return places

    @classmethod
    def of(cls, fields: Mapping[str, Any], lines: Mapping[str, int] | None = None) -> Self:
        """An input from the values of its fields, among which the sizes are ignored."""
        sizes = cls.sizes()
        return cls(**{name: value for name, value in fields.items() if name not in sizes}, lines=lines or {})

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls.of(*read_fields(text, cls.FORMAT, cls.SIZE_LIMITS, cls.NEEDS_ROWS))

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for _, name, _ in self.declared()}

    def __str__(self) -> str:
        """The input as a test holds it."""
        lines: list[str] = []
        for block in blocks(self.FORMAT):
            texts = [_row_texts(block, kind, getattr(self, name)) for name, kind in block.fields.items()]
            rows = zip(*texts, strict=True)
            # A field of no values leaves no space.
            lines += map(" ".join, rows if all(map(all, texts)) else (filter(None, row) for row in rows))
        return "\n".join([*lines, ""])

    def __repr__(self) -> str:
        """The input as code, so that a failing example can be pasted."""
        return f"{type(self).__name__}.parse({str(self)!r})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Print the `repr`. Hypothesis would otherwise list the fields."""
        printer.text(repr(self))

    @cached_property
    def _check(self) -> LimitCheck:
        return _ArrayCheck(self.FORMAT, self.fields(), self.lines)

    @property
    def broken_limits(self) -> list[Violation]:
        return self._check.violations

    @property
    def violations(self) -> list[Violation]:
        """The broken limits. A subclass may add the guarantees that only running the algorithm can check."""
        return self.broken_limits

    @cached_property
    def bounds_reached(self) -> dict[str, bool]:
        """Every bound of every limit, such as "m = 10", and whether this input is at it."""
        ends, fields = dict(self._check.ends), self.fields()
        for _, name, kind in self.declared():
            ends |= kind.table_ends(name, cells_of(fields[name]), fields)
        return ends

    def repaired(self) -> Self:
        """The input, which a subclass may fix where it breaks a `Rule`.

        Inputs that are generated or cut pass through this hook.
        """
        return self

    def extra_cuts(self) -> Iterable[Self]:
        """The simpler inputs that the format does not suggest. This is a hook for the reducer."""
        return ()


Data = TypeVar("Data", bound=Input)


def counting_sizes(kind: type[Input]) -> set[str]:
    """The fields on which a number of rows or columns depends."""
    counts = [count for block, _, field in kind.declared() for count in (block.count, field.count)]
    return {name for count in counts for name in names_in(count)}


def as_stored(data: Data) -> Data:
    """The input as a test would hold it, which is without needless zeros after a point."""
    return replace(data.parse(str(data)), lines=data.lines)


def require(condition: object, sentence: str) -> None:
    """Make the sentence one of the statement's guarantees, when called in a problem file's `solve`."""
    if not condition:
        raise InputError(f"the input breaks a guarantee: {sentence}")


class _ArrayCheck(LimitCheck):
    """The same check, with NumPy doing the work that grows with the input."""

    def plain_value(self, name: str) -> Any:
        return as_lists(self.fields[name])

    def columns(self, block: Rows, name: str) -> Any:
        return _table(block, block.fields[name], self.fields[name]).T

    def distinct(self, column: Any) -> Collection[int]:
        column = np.asarray(column)
        is_small = column[column.argmin()] >= 0 and column[column.argmax()] <= len(column)
        values: list[int] = (
            np.bincount(column).nonzero()[0].tolist() if is_small else sorted({*column.tolist()})
        )
        return values


def _table(block: Rows, kind: Field, value: ArrayLike) -> NDArray[Any]:
    """A field's values as rows and columns, however many there are of either."""
    table: NDArray[Any] = np.asarray(block.rows_of(value), dtype=kind.dtype)
    return table[:, np.newaxis] if kind.count is None else table


def _row_texts(block: Rows, kind: Field, value: Any) -> list[str]:
    """What a field has on each row, as text."""
    if isinstance(value, Ragged):
        rows = Ragged(kind.printable(value.cells), value.lengths).tolist()
    elif kind.count is None:
        return list(map(str, kind.printable(_table(block, kind, value)).ravel().tolist()))
    else:
        rows = kind.printable(_table(block, kind, value)).tolist()
    return [" ".join(map(str, row)) for row in rows]


def decimals_needed(values: Iterable[Decimal]) -> int:
    return max([0, *(-int(value.normalize(EXACT).as_tuple().exponent) for value in values)])


def as_decimals(units: ArrayLike, places: int) -> Decimals:
    """Real values, from whole units of their last decimal."""
    values = [exact_decimal(int(unit), places).normalize(EXACT) for unit in np.ravel(units)]
    return np.array(values, dtype=object).reshape(np.shape(units))


def renumbered(values: Integers) -> Integers:
    """Close the gaps in each column's values, keeping their order."""
    columns: Sequence[Integers] = list(values.reshape(len(values), -1).T)
    ranks = [np.unique(column, return_inverse=True)[1] for column in columns]
    return np.array(ranks, dtype=np.int64).T.reshape(values.shape)
