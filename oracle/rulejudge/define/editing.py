"""Changing an input by its format: a given change, a small random one, or another order."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rulejudge.define.formats import Category, Line, Real, evaluate
from rulejudge.define.inputs import Data, as_decimals, renumbered
from rulejudge.numerics.stream import Stream


def changed_input(data: Data, changes: Mapping[str, Any]) -> Data:
    """Categories are numbered anew, and parameters follow the sizes that bound them."""
    fields = {**data.fields(), **changes}
    for block, name, kind in data.declared():
        if isinstance(kind, Category) and name in changes and not kind.is_flag:
            fields[name] = renumbered(fields[name])
        elif isinstance(block, Line) and kind.count is None and name not in changes:
            fields[name] = min(max(fields[name], evaluate(kind.least, fields)), evaluate(kind.most, fields))
    return data.of(fields)


def shuffled(data: Data, stream: Stream) -> Data:
    """The same input with its rows and columns in another order."""
    fields = data.fields()
    for size, places in data.sizes().items():
        order = stream.permutation(fields[size])
        fields |= {name: fields[name].take(order, axis) for name, axis in places}
    return data.of(fields)


def nudged(data: Data, stream: Stream) -> Data:
    """The input with a row repeated or dropped, or with one cell changed. It need not be legal."""
    fields = data.fields()
    block, name, kind = stream.choice([each for each in data.declared() if not isinstance(each[0], Line)])
    table = fields[name].copy()
    row, other = stream.integers(len(table), 2).tolist()
    if (move := stream.between(1, 5)) <= 2 and block.count in fields and len(table) > 1:
        rows = np.append(np.arange(len(table)), row) if move == 1 else np.delete(np.arange(len(table)), row)
        cut = {each: fields[each][rows] for each in block.fields}
        return changed_input(data, {str(block.count): len(rows), **cut})
    column = tuple(stream.between(0, width - 1) for width in table.shape[1:])
    least, most = evaluate(kind.least, fields), evaluate(kind.most, fields)
    if isinstance(kind, Real):
        reach = 10 ** stream.between(0, len(str(int((most - least) * 10**kind.decimals))))
        step = as_decimals(stream.between(-reach, reach), kind.decimals).item()
        table[row, *column] = min(max(table[row, *column] + step, type(step)(least)), type(step)(most))
    else:
        table[row, *column] = 1 - table[row, *column] if kind.is_flag else table[other, *column]
    return changed_input(data, {name: table})
