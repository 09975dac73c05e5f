"""The traits that are put into finished tables, and so hold for every kind of field alike."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.fields.base import Field
from rulejudge.schema.format import Rows
from rulejudge.schema.ragged import Ragged, cells_of
from rulejudge.schema.traits import Traits

Column = NDArray[Any]
MAX_COPIES_TRIED = 50


def put_patterns(
    block: Rows, values: Mapping[str, Any], earlier: Mapping[str, Any], traits: Traits, stream: Stream
) -> None:
    """Change the values of a block's fields in place. `earlier` has those of the fields before it."""
    tables = {
        name: cells_of(value)
        for name, value in values.items()
        if cells_of(value).size and not block.is_row_length(name)
    }
    classes = [name for name in tables if block.is_column(name) and block.fields[name].holds_classes]
    if classes and (traits.empty_class or traits.one_class):
        column = tables[name := stream.choice(classes)]
        if traits.one_class:
            column[:] = column[0]
        else:
            _remove(column, stream.choice([column.min(), column.max(), column[0]]), stream)
        column[:] = block.fields[name].normalized(column)
    columns = [(block.fields[name], column) for name, table in tables.items() for column in _columns(table)]
    if traits.equal_columns or traits.opposite_columns:
        sources = [each for value in earlier.values() if _is_table(value) for each in _columns(value)]
        _copy_columns(columns, sources, earlier, traits, stream)
    if traits.lone_row is not None and columns:
        is_chosen = stream.chances(50, len(columns))
        is_chosen[stream.between(0, len(columns) - 1)] = True
        for index in np.flatnonzero(is_chosen):
            _make_lone(columns[index][1], traits.lone_row, stream)


def _is_table(value: Any) -> bool:
    return isinstance(value, np.ndarray | Ragged) and cells_of(value).size > 0


def _columns(value: Any) -> list[Column]:
    """Views of a table's columns. A vector, or all the cells of ragged rows, is one."""
    cells = cells_of(value)
    return [cells] if cells.ndim == 1 else list(cells.T)


def _remove(column: Column, value: Any, stream: Stream) -> None:
    """Replace a value by other values of the column, if there are any."""
    is_removed = column == value
    if len(others := column[~is_removed]):
        column[is_removed] = others[stream.integers(len(others), int(is_removed.sum()))]


def _make_lone(column: Column, row: int, stream: Stream) -> None:
    """Move an extreme value to the row, and remove it from all the others. No value is lost."""
    place = stream.choice([column.argmax(), column.argmax(), column.argmin()])
    value, column[place] = column[place], column[row]
    _remove(column, value, stream)
    column[row] = value


def _copy_columns(
    columns: list[tuple[Field, Column]],
    earlier: list[Column],
    fields: Mapping[str, Any],
    traits: Traits,
    stream: Stream,
) -> None:
    """Make columns repeat or mirror others. Each changes at most once, and never after it was copied."""
    reflections = [False] * traits.equal_columns + [True] * traits.opposite_columns
    sources, copied = [*(column for _, column in columns), *earlier], set()
    for index in stream.permutation(len(columns))[:MAX_COPIES_TRIED].tolist():
        kind, column = columns[index]
        if not reflections or index in copied:
            continue
        for other in stream.permutation(len(sources))[:MAX_COPIES_TRIED].tolist():
            source = sources[other]
            if other != index and len(source) == len(column) and kind.can_copy(source, fields):
                values, ranks = np.unique(source, return_inverse=True)
                column[:] = values[::-1][ranks] if reflections.pop() else source
                copied.add(other)
                break
