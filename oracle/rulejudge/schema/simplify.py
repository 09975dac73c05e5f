"""Shrinking an input, by the simpler versions that its format suggests."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.schema.bounds import evaluate
from rulejudge.schema.edit import changed_input, take_indices
from rulejudge.schema.fields.base import Field
from rulejudge.schema.input import Data, Integers
from rulejudge.schema.ragged import Ragged, cells_of, with_cells

MAX_CELLS_CHANGED = 2000
"""The most cells in a field whose cells are changed one at a time."""


def shrink(data: Data, fails: Callable[[Data], bool], is_spent: Callable[[], bool]) -> tuple[Data, bool]:
    """The simplest input found that still fails, and whether none was left to try when the budget ended.

    `fails` sees each candidate once, legal or not. The last one that it accepts is the result.
    """
    tried = {hash(str(data))}
    # After a cut the search goes on from the same place: the bolder cuts before it have only just failed.
    start = 0
    while True:
        for place, candidate in enumerate(islice(simpler_inputs(data), start, None), start):
            if is_spent():
                return data, False
            if (key := hash(str(candidate))) in tried:
                continue
            tried.add(key)
            if fails(candidate):
                data, start = candidate, place
                break
        else:
            if start == 0:
                return data, True
            start = 0


def simpler_inputs(data: Data) -> Iterator[Data]:
    """Strictly simpler inputs, the boldest cuts first. They need not be legal.

    Parameters such as a number of rounds come first, because lowering them makes every later try cheaper.
    """
    fields, sizes = data.fields(), data.sizes()
    free = [(block, name, kind) for block, name, kind in data.declared() if name not in sizes]
    parameters = {name: kind for block, name, kind in free if block.is_alone(name)}
    tables = {name: kind for _, name, kind in free if name not in parameters}

    for name, kind in parameters.items():
        for value in kind.plainer_values(fields[name], fields):
            yield changed_input(data, {name: value})
    limits = {name: kind for _, name, kind in data.declared()}
    cuts = [
        (size, kept)
        for size in sizes
        for kept in _with_a_run_cut(fields[size], ceil(evaluate(limits[size].least, fields)))
    ]
    for size, kept in sorted(cuts, key=lambda cut: len(cut[1]) / fields[cut[0]]):
        yield changed_input(data, take_indices(fields, size, sizes[size], kept)).repaired()
    yield from data.extra_cuts()
    yield from _with_a_ragged_cell_cut(data)
    yield from _with_a_value_renamed(data)
    tables = {name: kind for name, kind in tables.items() if cells_of(fields[name]).size}
    for name, kind in tables.items():
        for table in kind.plainer_tables(cells_of(fields[name]), fields):
            yield from _if_simpler(data, {name: table})
    for name, kind in tables.items():
        # On few rows nearly every cut ends in a tie, and a changed cell opens new cuts.
        for table in _with_a_plainer_cell(kind, cells_of(fields[name]), fields):
            yield from _if_simpler(data, {name: table})


def _if_simpler(data: Data, tables: Mapping[str, NDArray[Any]]) -> Iterator[Data]:
    """The input with these simpler cells, unless restoring a structure has undone the gain."""
    changed = changed_input(
        data, {name: with_cells(getattr(data, name), each) for name, each in tables.items()}
    )
    structured = [(name, kind) for _, name, kind in data.declared() if name in tables and kind.structure]

    def complexity(each: Data) -> list[Any]:
        cells = [(kind, cells_of(getattr(each, name))) for name, kind in structured]
        return [
            (kind.decimals_in(table) or 0, list(map(kind.complexity, table.flat))) for kind, table in cells
        ]

    if not structured or complexity(changed) < complexity(data):
        yield changed


def _with_a_plainer_cell(
    kind: Field, table: NDArray[Any], fields: Mapping[str, Any]
) -> Iterator[NDArray[Any]]:
    for cell in np.ndindex(table.shape) if table.size <= MAX_CELLS_CHANGED else ():
        for value in kind.plainer_values(table[cell], fields):
            changed = table.copy()
            changed[cell] = value
            yield changed


def _with_a_ragged_cell_cut(data: Data) -> Iterator[Data]:
    """Inputs in which a row has lost one of its values, in every field that has its length.

    A lower length only cuts the end.
    """
    fields = data.fields()
    for block, counter, kind in data.declared():
        names = [
            name for name, each in block.fields.items() if block.is_ragged(name) and each.count == counter
        ]
        if not names or fields[counter].sum() > MAX_CELLS_CHANGED:
            continue
        lengths = fields[counter]
        for cell, row in enumerate(np.repeat(np.arange(len(lengths)), lengths)):
            if lengths[row] > evaluate(kind.least, fields):
                shorter = lengths.tolist()
                shorter[row] -= 1
                yield changed_input(
                    data, {name: Ragged(np.delete(fields[name].cells, cell), shorter) for name in names}
                )


def _with_a_value_renamed(data: Data) -> Iterator[Data]:
    """Inputs with a value changed in all the fields of its kind at once, so that equal values stay equal."""
    fields = data.fields()
    for kind in {type(kind): kind for *_, kind in data.declared()}.values():
        tables: dict[str, NDArray[Any]] = {
            name: cells_of(fields[name]).astype(kind.dtype)
            for _, name, each in data.declared()
            if type(each) is type(kind)
        }
        values = [value for table in tables.values() for value in table.flat]
        for old, new in islice(kind.renamings(values, fields), MAX_CELLS_CHANGED):
            renamed = {
                name: np.where(table == old, new, table) for name, table in tables.items() if old in table
            }
            yield from _if_simpler(data, renamed)


def _with_a_run_cut(count: int, least: int) -> Iterator[Integers]:
    """The indices left by cutting each half, each quarter and so on, down to each single one."""
    length = min(count // 2, count - least)
    while length > 0:
        for start in range(0, count, length):
            yield np.delete(np.arange(count), slice(start, start + length))
        length //= 2
