"""Holding a result to the shape of the one that is due, whatever containers either is in."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rulejudge.runtime.equivalence import ORDER
from rulejudge.runtime.functions.results import (
    CONTAINERS,
    SEQUENCES,
    Array,
    Free,
    Members,
    Opaque,
    map_scalars,
    python_text,
    shape_and_cells,
)
from rulejudge.runtime.messages import Message

RESULT = "result"
CHARS_SHOWN = 60
INTEGER_SLACK = 1e-10
"""How near a real must be to a due integer to count as it. A teacher's `return 0` may be a residue."""


class ShapeError(Exception):
    """A result has another shape than is due. Its one argument is the message."""


def item_place(place: str, key: Any, names: Sequence[str]) -> str:
    """What messages call an item. `names` are those of the parts of a tuple that is the whole result."""
    return names[key] if names else f"{place}[{python_text(key, CHARS_SHOWN)}]"


def names_for(data: Any, names: Sequence[str]) -> Sequence[str]:
    """The names of the parts of a result, if it is a tuple with one part for each name."""
    return names if type(data) is tuple and len(data) == len(names) else ()


def not_as_due(place: str, found: Any, expected: Any) -> Message:
    texts = {"found": python_text(found, CHARS_SHOWN), "expected": python_text(expected, CHARS_SHOWN)}
    return Message("`{place}` is {found}, not {expected}", place=place, **texts)


def shaped_like(found: Any, expected: Any, place: str = RESULT, names: Sequence[str] = ()) -> Any:
    """The found data, with the freedoms, the order of keys and the integers of the expected data."""
    if type(found) is Free:
        found = found.content
    if type(expected) is Free:
        is_unordered = expected.kind == ORDER and type(expected.content) is not dict
        like = _unordered_like if is_unordered else shaped_like
        return Free(expected.kind, like(found, expected.content, place))
    if type(expected) is Members:
        return _unordered_like(found, expected, place)
    if type(expected) is dict and type(found) is dict:
        return _dictionary_like(found, expected, place)
    if type(expected) in SEQUENCES and type(found) in SEQUENCES:
        return _sequence_like(found, expected, place, names_for(expected, names))
    if type(expected) in CONTAINERS or type(found) in CONTAINERS or type(found) is Opaque:
        raise ShapeError(_other_shape(found, expected, place) or _other_kind(found, expected, place))
    return _scalar_like(found, expected)


def _scalar_like(found: Any, expected: Any) -> Any:
    is_whole = type(found) is float and math.isfinite(found) and abs(found - round(found)) <= INTEGER_SLACK
    return round(found) if is_whole and isinstance(expected, int) else found


def _other_kind(found: Any, expected: Any, place: str) -> Message:
    if type(found) is Members and type(expected) in SEQUENCES:
        return Message("`{place}` is a set, which has no order; return a list", place=place)
    if found is None and place == RESULT:
        return Message("`{place}` is None; is a `return` missing?", place=place)
    return not_as_due(place, found, expected)


def _other_shape(found: Any, expected: Any, place: str) -> Message | None:
    """The message where both are rectangles of numbers, of which the shapes differ."""
    (shape, cells), (due, expected_cells) = shape_and_cells(found), shape_and_cells(expected)
    others = {*CONTAINERS, Opaque, type(None), str}
    if shape == due or not (cells or expected_cells) or others & {*map(type, cells + expected_cells)}:
        return None
    return Message("`{place}` has shape {found}, not {expected}", place=place, found=shape, expected=due)


def _other_length(found: Sequence[Any], expected: Sequence[Any], place: str) -> Message:
    counts = {"found": len(found), "expected": len(expected)}
    return Message("`{place}` has length {found}, not {expected}", place=place, **counts)


def _sequence_like(found: Any, expected: Any, place: str, names: Sequence[str]) -> Any:
    if type(expected) is not tuple:
        (shape, cells), (due, expected_cells) = shape_and_cells(found), shape_and_cells(expected)
        kinds, expected_kinds = set(map(type, cells)), set(map(type, expected_cells))
        is_flat = not (kinds | expected_kinds) & {*CONTAINERS, Opaque}
        if shape == due and is_flat and not (float in kinds and expected_kinds & {int, bool}):
            return type(expected)(found)
        if not (cells or expected_cells):
            return expected
        if (type(expected) is Array or len(due) > 1) and (message := _other_shape(found, expected, place)):
            raise ShapeError(message)
    if len(found) != len(expected):
        raise ShapeError(_other_length(found, expected, place))
    return type(expected)(
        shaped_like(item, due_item, item_place(place, index, names))
        for index, (item, due_item) in enumerate(zip(found, expected))
    )


def _dictionary_like(found: dict[Any, Any], expected: dict[Any, Any], place: str) -> dict[Any, Any]:
    for key in (key for key in expected if key not in found):
        shown = python_text(key, CHARS_SHOWN)
        raise ShapeError(Message("`{place}` lacks the key {key}", place=place, key=shown))
    for key in (key for key in found if key not in expected):
        shown = python_text(key, CHARS_SHOWN)
        raise ShapeError(Message("`{place}` should not have the key {key}", place=place, key=shown))
    return {key: shaped_like(found[key], due, item_place(place, key, ())) for key, due in expected.items()}


def _unordered_like(found: Any, expected: Any, place: str) -> Any:
    """Each item, shaped like some item that is due. Which one it matches is for the values to decide."""
    if type(found) not in (*SEQUENCES, Members):
        raise ShapeError(_other_kind(found, expected, place))
    if len(found) != len(expected):
        raise ShapeError(_other_length(found, expected, place))
    by_outline = {repr(map_scalars(item, lambda each: isinstance(each, int))): item for item in expected}
    # Those with integers go first, since an integer will do for a real.
    models = [by_outline[outline] for outline in sorted(by_outline, key=lambda text: -text.count("True"))]
    return type(expected)(_like_any(item, models, place) for item in found)


def _like_any(item: Any, models: Sequence[Any], place: str) -> Any:
    for model in models:
        with suppress(ShapeError):
            return shaped_like(item, model, place)
    shown = python_text(item, CHARS_SHOWN)
    raise ShapeError(Message("`{place}` should not hold {item}", place=place, item=shown))
