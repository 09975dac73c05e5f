"""Giving a field's values their declared structure."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.bounds import Grid
from rulejudge.schema.fields.base import Field
from rulejudge.schema.ragged import Ragged, cells_of, with_cells
from rulejudge.schema.structures import STRUCTURES, Structure

Table = NDArray[Any]


def with_drawn_structure(kind: Field, value: Any, fields: Mapping[str, Any], stream: Stream) -> Any:
    """A random value with the field's structure, which takes after one that was drawn without it."""
    return _arranged(kind, value, value, fields, lambda own, codes, grid, _: own.draw(codes, grid, stream))


def with_restored_structure(kind: Field, value: Any, before: Any, fields: Mapping[str, Any]) -> Any:
    """A changed value with its structure back. Its new cells stay, if the others can make way for them."""
    return _arranged(kind, value, before, fields, lambda own, *arguments: own.impose(*arguments))


def _arranged(
    kind: Field,
    value: Any,
    before: Any,
    fields: Mapping[str, Any],
    arrange: Callable[[Structure, Table, Grid, Table], Table],
) -> Any:
    """The value, with its parts arranged in the field's structure.

    A part for which the bounds leave no room stays as it is, and is illegal.
    """
    if kind.structure is None:
        return value
    structure, cells = STRUCTURES[kind.structure], cells_of(value)
    is_changed = (
        cells != cells_of(before) if cells.shape == cells_of(before).shape else np.zeros(cells.shape, bool)
    )
    arranged = with_cells(value, cells.copy())
    masks = _parts(structure, with_cells(value, is_changed))
    for part, changed in zip(_parts(structure, arranged), masks, strict=True):
        if len(part) and kind.fits(structure, len(part), fields):
            codes, grid, decode = kind.encoded(part, structure, fields)
            part[...] = decode(arrange(structure, codes, grid, changed))
    return arranged


def _parts(structure: Structure, value: Any) -> Iterable[Table]:
    """Views of the matrix or the vectors, each of which has the structure on its own."""
    if isinstance(value, Ragged):
        return value.rows()
    return [value] if structure.is_matrix or value.ndim == 1 else list(value)
