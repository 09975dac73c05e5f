"""How a function's arguments lie in the lines and tables that all drawing, checking and shrinking work on.

The last axis of an argument makes a table's columns, and the others together make its rows. The lengths of
lists are fields of their own. Where lists of varying length lie within a list and hold further lists or
arrays, the table has room for the longest, and the spare rows are no part of the argument.
"""

import math
import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from rulejudge.runtime.errors import InputError
from rulejudge.schema.bounds import Bound, evaluate, names_in
from rulejudge.schema.containers import Array, List
from rulejudge.schema.fields.base import Field, TokenError
from rulejudge.schema.fields.integer import Int
from rulejudge.schema.format import Line, Rows
from rulejudge.schema.ragged import Ragged, as_lists

Kind = TypeVar("Kind", bound=Field)
LENGTH_FIELD = re.compile(r"len_(\w+?)(?:_item)*")
"""The name of a field that holds the lengths of an argument's lists."""


class Axis(NamedTuple):
    size: Bound
    """The room along it, which is the most where lengths vary."""
    lengths: str = ""
    """The field that has the length of each list along it, if those vary."""


@dataclass(frozen=True)
class Layout:
    """One argument, with the fields that hold it."""

    name: str
    field: Field
    axes: Sequence[Axis]
    rank: int
    """The number of last axes that are those of an array. The others are those of lists."""
    length_fields: Mapping[str, Field]

    @classmethod
    def of(cls, name: str, declared: Any) -> Self:
        """The layout of a field, an `Array` or a `List`. A TypeError completes "the field `x` ..."."""
        axes, length_fields, structure, rank = list[Axis](), dict[str, Field](), None, 0
        while isinstance(declared, List):
            hidden, symbol = f"len_{name}{'_item' * len(axes)}", f"len({name}{'[i]' * len(axes)})"
            if declared.least == declared.most:
                axes.append(Axis(declared.most))
            else:
                length_fields[hidden] = Int(declared.least, declared.most, symbol=symbol)
                axes.append(Axis(declared.most, hidden) if axes else Axis(hidden))
            structure, declared = declared.structure or structure, declared.field
        if isinstance(declared, Array):
            axes += map(Axis, declared.shape)
            structure, rank, declared = declared.structure or structure, len(declared.shape), declared.of
        if not isinstance(declared, Field):
            kinds = "`Int`, `Real`, `Choice` or `Word`"
            raise TypeError(f"must be an {kinds}, an `Array` of one of those, or a `List` of any of these")
        if declared.count is not None:
            raise TypeError("has a `count`; make it an `Array` or a `List` instead")
        count = (axes[-1].lengths or axes[-1].size) if axes[1:] else None
        field = _changed(declared, count=count, structure=structure or declared.structure)
        return cls(name, field, axes, rank, length_fields)

    @property
    def _row_axes(self) -> Sequence[Axis]:
        return self.axes[:-1] or self.axes

    def tables(self) -> list[tuple[Bound | None, str, Field]]:
        """Each field that holds the argument, after its number of rows. A single value has None."""
        found: list[tuple[Bound | None, str, Field]] = []
        for depth, axis in enumerate(self.axes):
            if (name := axis.lengths or str(axis.size)) in self.length_fields:
                found.append((_product(self.axes[:depth]), name, self.length_fields[name]))
        return [*found, (_product(self._row_axes), self.name, self.field)]

    def nested(self, fields: Mapping[str, Any], rows: Any) -> Any:
        """The argument as nested lists, from the rows of its table."""
        sizes = [int(evaluate(axis.size, fields)) for axis in self._row_axes]
        for depth in reversed(range(1, len(sizes))):
            axis, size, count = self.axes[depth], sizes[depth], math.prod(sizes[:depth])
            lengths = as_lists(fields[axis.lengths]) if axis.lengths else [size] * count
            rows = [rows[index * size : index * size + length] for index, length in enumerate(lengths)]
        return rows

    def array_shape(self, fields: Mapping[str, Any]) -> tuple[int, ...]:
        return tuple(int(evaluate(axis.size, fields)) for axis in self.axes[len(self.axes) - self.rank :])

    def infer_sizes(self, value: Any, fields: dict[str, Any]) -> None:
        """Add to the fields those sizes that they lack and that the nested lists show."""
        for axis in self.axes:
            if not isinstance(value, list):
                return
            if str(axis.size).isidentifier() and not axis.lengths:
                fields.setdefault(str(axis.size), len(value))
            value = value[0] if value else None

    def read(self, value: Any, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that hold an argument, from nested lists of tokens."""
        found, items = {}, [value]
        for depth, axis in enumerate(self.axes):
            size = self._size(axis, fields)
            for item in (item for item in items if item is not None):
                if not isinstance(item, list) or len(item) > size or (len(item) < size and not axis.lengths):
                    most = "at most " if axis.lengths else ""
                    raise InputError(f"`{self.name}` must have {most}{size} items along its axis {depth}")
            least = int(evaluate(self.length_fields[axis.lengths].least, fields)) if axis.lengths else size
            if axis.lengths:
                lengths = [least if item is None else len(item) for item in items]
                found[axis.lengths] = np.array(lengths, dtype=np.int64)
            if depth < len(self._row_axes):
                items = [each for item in items for each in [*(item or ()), *[None] * size][:size]]
            else:
                return found | {self.name: self._table(items, least, fields)}
        cells = self._cells(items)
        return found | {self.name: cells if self.axes else cells.item()}

    def _size(self, axis: Axis, fields: Mapping[str, Any]) -> int:
        for name in (name for name in names_in(axis.size) if name not in fields):
            raise InputError(f"`{name}` is missing, and the lists of `{self.name}` do not show it")
        return int(evaluate(axis.size, fields))

    def _table(self, rows: Sequence[Any], width: int, fields: Mapping[str, Any]) -> Any:
        """The rows as a table. A spare one copies a real one, so that it keeps the limits and structure."""
        model = next((self._cells(row) for row in rows if row is not None and len(row) == width), None)
        if model is None:
            model = np.full(width, self.field.plainest(fields), self.field.dtype)
        cells = [model if row is None else self._cells(row) for row in rows]
        table = Ragged.of(cells, self.field.dtype)
        return table if self.axes[-1].lengths else table.cells.reshape(len(rows), width)

    def _cells(self, tokens: Sequence[Any]) -> Any:
        if not all(isinstance(token, str) for token in tokens):
            raise InputError(f"`{self.name}` has a list or nothing where a single value is due")
        if not tokens:
            return np.empty(0, self.field.dtype)
        try:
            cells = self.field.read_cells([self.field.read_row(tokens)])
            for wrong, fault in self.field.unreadable(cells):
                if wrong.any():
                    raise TokenError(fault, int(wrong.argmax()))
        except TokenError as error:
            raise InputError(f"`{self.name}`: {tokens[error.position][:20]!r} {error}") from None
        return cells


def format_of(layouts: Sequence[Layout]) -> list[Rows]:
    """The single values on a line, and then the tables. Those with as many rows share them, as x and y do."""
    blocks: dict[Bound | None, dict[str, Field]] = {None: {}}
    for layout in layouts:
        for rows, name, field in layout.tables():
            blocks.setdefault(rows, {})[name] = field
    return [
        Line(**fields) if rows is None else Rows(rows, "row", **fields)
        for rows, fields in blocks.items()
        if fields
    ]


def _product(axes: Sequence[Axis]) -> Bound | None:
    if len(axes) < 2:
        return axes[0].size if axes else None
    return " * ".join(str(size) if str(size).isalnum() else f"({size})" for size, _ in axes)


def _changed(field: Kind, **changes: Any) -> Kind:
    """A copy of a field. `dataclasses.replace` cannot make a `Choice`, whose arguments are its values."""
    vars(changed := copy(field)).update(changes)
    return changed
