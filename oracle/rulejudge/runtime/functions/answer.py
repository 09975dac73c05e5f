"""A function's result as an answer: flat values with their labels and freedoms, as a program's has."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, islice
from typing import Any

from rulejudge.runtime.answer import DEFAULT_DIGITS, Answer, LabelledAnswer, Values
from rulejudge.runtime.equivalence import COLUMN_SIGNS, ORDER, ROW_SIGNS, SIGN, Freedom
from rulejudge.runtime.functions.results import (
    CONTAINERS,
    Free,
    Members,
    decode_result,
    json_text,
    map_scalars,
    shape_and_cells,
)
from rulejudge.runtime.functions.shapes import RESULT, ShapeError, item_place, names_for, shaped_like
from rulejudge.runtime.tokens import Value

EMPTY = "empty"
"""The one value of a container that holds nothing."""
MAX_PARTS = 12
NUMBERS = {int, float, Decimal}
TYPE_NAMES = {int: "integer", str: "word"}


class Result(LabelledAnswer):
    """A function's result, as rows of values.

    Each part of the result is a row, and so is each item of an unordered part that has several values.
    """

    def __init__(self, data: Any, names: Sequence[str] = (), digits: int = DEFAULT_DIGITS) -> None:
        """Flatten the data. `names` are those of the parts of a tuple, or the fixed keys of a dictionary."""
        self.data, self.names = data, names
        flat = _Flattening()
        for label, part in self._parts():
            flat.start_row(label)
            flat.add(part)
        rows = [(label, row) for label, row in flat.rows if row]
        super().__init__([row for _, row in rows], digits, (), flat.freedoms)
        self._labels = [label for label, _ in rows]

    def _parts(self) -> list[tuple[str, Any]]:
        data = self.data
        if type(data) is tuple and 0 < len(data) <= MAX_PARTS:
            names = names_for(data, self.names)
            return [(item_place(RESULT, index, names), part) for index, part in enumerate(data)]
        if type(data) is dict and data and set(data) <= set(self.names):
            return [(item_place(RESULT, key, ()), part) for key, part in data.items()]
        return [(RESULT, data)]

    def __str__(self) -> str:
        return json_text(self.data) + "\n"

    @classmethod
    def read(cls, text: bytes, types: bytes = b"") -> Result:
        return cls(decode_result(text, Decimal), json.loads(types or "{}").get("names", ()))

    def encode_types(self) -> bytes:
        return json.dumps({"names": self.names, "freedoms": self.freedoms}).encode() + b"\n"

    def label(self, line: int, row: Sequence[Any]) -> Sequence[Values]:
        runs = groupby(row, lambda value: TYPE_NAMES.get(type(value), "real"))
        return [Values(self._labels[line], list(values), kind, None) for kind, values in runs]

    def label_at(self, line: int, position: int) -> str:
        return self.scalar_at(self.line_starts[line] + position)[0]

    def scalar_at(self, index: int) -> tuple[str, Any]:
        """The place and the scalar that a value stands for, such as "gradient[1][2]" and 0.5."""
        return next(islice(self.scalars(), index, None))

    def scalars(self) -> Iterator[tuple[str, Any]]:
        """`scalar_at` each index."""
        return _scalars(self.data, RESULT, names_for(self.data, self.names))

    def shaped(self, found: Answer) -> Answer | None:
        try:
            return self.shaped_data(found.data) if isinstance(found, Result) else found
        except ShapeError:
            return None

    def shaped_data(self, data: Any) -> Result:
        """Other data as a result whose values stand where this one's do. It may raise ShapeError."""
        return Result(shaped_like(data, self.data, RESULT, self.names), self.names)

    def data_with(self, values: Sequence[Value]) -> Any:
        """The same data with other numbers, given a value for each of this result's."""
        own = (scalar for _, scalar in _scalars(self.data, RESULT, ()))
        changed = (
            old if isinstance(new, str) else new
            for old, new in zip(own, values)
            if type(old) not in CONTAINERS
        )
        return map_scalars(self.data, lambda scalar: next(changed))


def _scalars(data: Any, place: str, names: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """Each scalar and each empty container with its place, in the order of the values."""
    if type(data) is Free:
        yield from _scalars(data.content, place, names)
    elif type(data) not in CONTAINERS or not data:
        yield place, data
    else:
        for key, item in data.items() if type(data) is dict else enumerate(data):
            yield from _scalars(item, item_place(place, key, names), ())


def _value(scalar: Any) -> Any:
    """A scalar as a number, or as a word if it can only be equal or not."""
    if scalar is None or isinstance(scalar, str) or (type(scalar) is float and math.isinf(scalar)):
        return repr(scalar)
    return int(scalar) if type(scalar) is bool else scalar


class _Flattening:
    def __init__(self) -> None:
        self.rows: list[tuple[str, list[Value]]] = []
        self.freedoms: list[Freedom] = []
        self._count = 0
        self._is_in_item = False

    def start_row(self, label: str) -> None:
        self.rows.append((label, []))

    def add(self, data: Any) -> None:
        if type(data) is Free:
            self._add_free(data.kind, data.content)
        elif type(data) not in CONTAINERS:
            self._extend([_value(data)])
        elif not data:
            self._extend([EMPTY])
        elif type(data) is Members:
            self._add_free(ORDER, data)
        else:
            self._add_items(list(data.values()) if type(data) is dict else data)

    def _extend(self, values: Sequence[Value]) -> None:
        self.rows[-1][1].extend(values)
        self._count += len(values)

    def _add_items(self, items: Sequence[Any]) -> None:
        cells = shape_and_cells(items)[1]
        kinds = set(map(type, cells))
        if cells and kinds <= NUMBERS and not (float in kinds and (math.inf in cells or -math.inf in cells)):
            self._extend(cells)
        else:
            for item in cells or items:
                self.add(item)

    def _add_free(self, kind: str, content: Any) -> None:
        start, position = self._count, len(self.freedoms)
        if (not content and type(content) in CONTAINERS) or (kind == ORDER and type(content) is dict):
            return self.add(content)
        if kind == ROW_SIGNS:
            return self.add([Free(SIGN, row) for row in content])
        if kind == ORDER:
            lengths = self._add_unordered(content)
        else:
            self.add(content)
            lengths = [self._count - start]
        if kind == COLUMN_SIGNS:
            shape = shape_and_cells(content)[0]
            # One row is a vector, and as in NumPy it has only one axis.
            kind, lengths = (kind, [lengths[0] // shape[0]] * shape[0]) if shape[1:] else (SIGN, lengths)
        return self.freedoms.insert(position, Freedom(kind, start, lengths))

    def _add_unordered(self, items: Sequence[Any]) -> list[int]:
        """Add the items, and return the number of values in each. Only rows can tell unequal ones apart."""
        has_rows = not self._is_in_item and not CONTAINERS.isdisjoint(map(type, items))
        was_in_item, self._is_in_item, lengths = self._is_in_item, True, []
        for item in items:
            if has_rows:
                self.start_row(self.rows[-1][0])
            before = self._count
            self.add(item)
            lengths.append(self._count - before)
        self._is_in_item = was_in_item
        return lengths
