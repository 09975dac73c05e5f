"""Degenerate forms of an input, which chance never draws: an identity, a zero pivot, a gain of 0."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.arrange import with_drawn_structure
from rulejudge.schema.edit import changed_input, take_indices
from rulejudge.schema.fields.base import Field
from rulejudge.schema.fields.number import NumberField
from rulejudge.schema.input import Data, Input, counting_sizes
from rulejudge.schema.ragged import with_cells
from rulejudge.schema.structures import STRUCTURES

Table = NDArray[Any]
REPEATS = 6


def degenerate(data: Data, stream: Stream) -> Data:
    """The input with one table in a random degenerate form. It need not be legal."""
    tables = _tables(data)
    if not tables:
        return data
    name = stream.choice(list(tables))
    way = stream.between(1, 12)
    if way <= 3 and (structures := list(structures_for(data, name))):
        return with_structure(data, name, stream.choice(structures), stream)
    if way == 4:
        return _with_twin_rows(data, name)
    if way == 6:
        return _with_one_row_repeated(data, name, stream)
    table = tables[name].copy()
    alike = [each for each in tables.values() if each is not tables[name] and each.shape == table.shape]
    if way == 5 and alike and (other := stream.choice(alike)).dtype == table.dtype:
        table = other[:: stream.choice([1, 1, -1])].copy()
    else:
        stream.choice(VECTOR_FORMS if table.ndim == 1 else MATRIX_FORMS)(
            table.reshape(len(table), -1), stream
        )
    # No other value of a flag can even be read.
    return changed_input(data, {name: table % 2 if _field(data, name).is_flag else table})


def corner(data: Data, stream: Stream) -> Data:
    """The input with most parameters and tables at one bound or the other, where sums are at their extremes.

    Its sizes stay. It need not be legal.
    """
    fields = data.fields()
    counts = counting_sizes(type(data))
    for block, name, field in data.declared():
        is_free = name not in counts and not block.is_ragged(name)
        if isinstance(field, NumberField) and is_free and stream.between(0, 4):
            least, most, places = field.grid(fields)
            values = field.from_units(np.full(np.shape(fields[name]), stream.choice([least, most])), places)
            fields[name] = with_cells(fields[name], values)
    return changed_input(data, fields)


def structures_for(data: Input, name: str) -> Iterator[str]:
    """The structures that a field could be given, at the shape that it has in this input."""
    table, field = _tables(data).get(name), _field(data, name)
    if table is not None and field.structure is None:
        is_square = table.ndim == 2 and table.shape[0] == table.shape[1]
        yield from (each for each in field.ALLOWED_STRUCTURES if is_square or not STRUCTURES[each].is_matrix)


def with_structure(data: Data, name: str, structure: str, stream: Stream) -> Data:
    """The input with a field drawn again in a structure. A permutation starts at the field's least value."""
    fields = data.fields()
    field = _field(data, name)
    shift = field.plainest(fields) if structure == "permutation" else 0
    structured = replace(field, structure=structure, least=0 if shift else field.least)
    return changed_input(data, {name: with_drawn_structure(structured, fields[name], fields, stream) + shift})


def _field(data: Input, name: str) -> Field:
    return next(field for _, own_name, field in data.declared() if own_name == name)


def _tables(data: Input) -> dict[str, Table]:
    """The rectangles of numbers that have more than one cell."""
    values = {
        name: getattr(data, name)
        for block, name, field in data.declared()
        if field.is_number and not block.is_row_length(name)
    }
    return {name: each for name, each in values.items() if isinstance(each, np.ndarray) and each.size > 1}


def _with_twin_rows(data: Data, name: str) -> Data:
    """The input with its rows in equal pairs, but for their last field, which alternates.

    So no split gains anything.
    """
    block = next(block for block, own_name, _ in data.declared() if own_name == name)
    if block.is_line or any(map(block.is_ragged, block.fields)):
        return data
    *features, target = block.fields
    places = np.arange(len(getattr(data, name)))
    changes = {each: getattr(data, each)[places // 2] for each in features}
    changes[target] = getattr(data, target)[-(places % 2)]
    return changed_input(data, changes)


def _with_one_row_repeated(data: Data, name: str, stream: Stream) -> Data:
    """The input with one row in place of all of them.

    Whatever one row does happens several times over, as with constant coefficients.
    """
    fields = data.fields()
    for size, places in data.sizes().items():
        if (name, 0) in places:
            rows = np.full(max(fields[size], REPEATS), stream.between(0, fields[size] - 1))
            return changed_input(data, take_indices(fields, size, places, rows))
    return data


def _scaled_identity(rows: Table, stream: Stream) -> None:
    scale = abs(rows.flat[stream.between(0, rows.size - 1)])
    rows -= rows
    np.fill_diagonal(rows, scale)


def _zero_pivot(rows: Table, stream: Stream) -> None:
    """Rows of which one starts as an earlier one does, so that elimination leaves it zeros there."""
    row = stream.between(0, len(rows) - 1)
    length = stream.choice([row + 1, stream.between(1, rows.shape[1])])
    rows[row, :length] = rows[row - 1, :length] if row else rows[row, :length] * 0


def _dependent_row(rows: Table, stream: Stream) -> None:
    row, first, second = stream.integers(len(rows), 3)
    rows[row] = rows[first] + stream.choice([1, -1]) * rows[second]


def _dependent_column(rows: Table, stream: Stream) -> None:
    _dependent_row(rows.T, stream)


def _zero_diagonal(rows: Table, stream: Stream) -> None:
    np.fill_diagonal(rows, rows.flat[0] * 0)


def _evenly_spaced(rows: Table, stream: Stream) -> None:
    """Rows that lie on a straight line, from the least value of each column and by its least gap."""
    for column in rows.T:
        values = sorted(set(column))
        column[:] = values[0] + min(np.diff(values), default=0) * np.arange(len(column)).astype(column.dtype)


def _mirrored(rows: Table, stream: Stream) -> None:
    """Rows whose second half repeats the first in reverse, perhaps negated so that the sum is 0."""
    half = len(rows) // 2
    rows[len(rows) - half :] = stream.choice([1, -1]) * rows[:half][::-1]


Form = Callable[[Table, Stream], None]
VECTOR_FORMS: list[Form] = [_evenly_spaced, _mirrored]
MATRIX_FORMS = [
    *VECTOR_FORMS,
    _scaled_identity,
    _zero_pivot,
    _dependent_row,
    _dependent_column,
    _zero_diagonal,
]
