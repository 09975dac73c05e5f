"""Changing an input by its format: a given change, a small random one, or another order."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.arrange import with_restored_structure
from rulejudge.schema.fields.base import Field
from rulejudge.schema.input import Data, Input, Integers
from rulejudge.schema.ragged import Ragged, cells_of, row_lengths, with_cells

PARAMETER_PERCENT = 10
"""The percentage of the small changes that go to a parameter, where there are tables too."""


def changed_input(data: Data, changes: Mapping[str, Any]) -> Data:
    """The input with these values, and with the other fields made to suit them.

    Parameters follow the sizes that bound them, and tables their counts. Categories are numbered anew, and
    structures are restored.
    """
    before = data.fields()
    fields = {**before, **_new_row_lengths(data, changes), **changes}
    for block, name, kind in data.declared():
        value = fields[name]
        if block.is_alone(name):
            fields[name] = value if name in changes else kind.nearest(value, fields)
            continue
        if block.is_ragged(name):
            if (lengths := row_lengths(block, name, fields)) != value.lengths:
                value = value.resized(lengths, kind.plainest(fields))
        elif (shape := block.shape(name, fields)) != np.shape(value):
            value = _resized(value, shape, kind.plainest(fields))
        if (name in changes or value is not fields[name]) and cells_of(value).size:
            value = with_restored_structure(kind, kind.normalized(value), before[name], fields)
        fields[name] = value
    return data.of(fields)


def _new_row_lengths(data: Input, changes: Mapping[str, Any]) -> dict[str, Integers]:
    """The fields that are the lengths of changed ragged rows."""
    return {
        str(kind.count): np.array(changes[name].lengths, dtype=np.int64)
        for block, name, kind in data.declared()
        if isinstance(changes.get(name), Ragged) and kind.count in block.fields
    }


def _resized(table: NDArray[Any], shape: tuple[int, ...], filler: Any) -> NDArray[Any]:
    if not table.size:
        return np.full(shape, filler, dtype=table.dtype)
    return table[np.ix_(*(np.arange(new) % old for new, old in zip(shape, table.shape, strict=True)))]


def take_indices(
    fields: Mapping[str, Any], size: str, places: Sequence[tuple[str, int]], kept: Integers
) -> dict[str, Any]:
    """The changes that keep these indices along every axis that a size counts."""
    changes: dict[str, Any] = {size: len(kept)}
    for name, axis in places:
        changes[name] = changes.get(name, fields[name]).take(kept, axis)
    return changes


def shuffle_input(data: Data, stream: Stream) -> Data:
    """The same input with its rows and columns in another order."""
    fields = data.fields()
    for size, places in data.sizes().items():
        fields |= take_indices(fields, size, places, stream.permutation(fields[size]))
    return changed_input(data, fields)


def mutate_cell(data: Data, stream: Stream) -> Data:
    """The input with a row repeated or dropped, or with one cell or parameter changed. It may be illegal."""
    fields, sizes = data.fields(), data.sizes()
    filled = [(block, name, kind) for block, name, kind in data.declared() if cells_of(fields[name]).size]
    tables = [(block, name, kind) for block, name, kind in filled if not block.is_alone(name)]
    parameters = [(name, kind) for block, name, kind in filled if block.is_alone(name)]
    if tables:
        parameters = [(name, kind) for name, kind in parameters if name not in sizes]
    if parameters and (not tables or stream.between(1, 100) <= PARAMETER_PERCENT):
        name, kind = stream.choice(parameters)
        return changed_input(data, {name: kind.mutate_cell(fields[name], fields[name], fields, stream)})
    if not tables:
        return data
    block, name, kind = stream.choice(tables)
    value, table, size = fields[name], cells_of(fields[name]).copy(), str(block.axes(name)[0])
    row, other = stream.integers(len(value), 2).tolist()
    if (move := stream.between(1, 5)) <= 2 and size in sizes and len(value) > 1:
        rows = np.append(np.arange(len(value)), row) if move == 1 else np.delete(np.arange(len(value)), row)
        return changed_input(data, take_indices(fields, size, sizes[size], rows))
    if block.is_ragged(name):
        row, other = stream.integers(len(table), 2).tolist()
    column = tuple(stream.between(0, width - 1) for width in table.shape[1:])
    table[row, *column] = kind.mutate_cell(table[row, *column], table[other, *column], fields, stream)
    return changed_input(data, {name: with_cells(value, table)})


def mutate_input(data: Data, stream: Stream) -> Data:
    """A step of a search: a small change to a cell, or a bolder one to a field. It may be illegal."""
    fields = data.fields()
    _, name, kind = stream.choice(list(data.declared()))
    table: NDArray[Any] = np.array(cells_of(fields[name]), dtype=kind.dtype, ndmin=1)
    is_bold = not stream.between(0, 1) and table.size
    if is_bold and kind.mutate_table(table, _like_values(data, kind), fields, stream):
        return changed_input(data, {name: with_cells(fields[name], table)})
    return mutate_cell(data, stream)


def _like_values(data: Input, kind: Field) -> list[Any]:
    """All the input's text, or all its numbers, whichever the field holds."""
    names = [
        name for _, name, other in data.declared() if (other.value_type is str) == (kind.value_type is str)
    ]
    return [value for name in names for value in cells_of(getattr(data, name)).ravel().tolist()]
