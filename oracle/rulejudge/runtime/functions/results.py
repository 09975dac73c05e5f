"""A function's result as plain data, and that data as JSON and as Python text.

Plain data is None, booleans, numbers and strings, within lists, tuples, dictionaries and the classes below.
"""

from __future__ import annotations

import json
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from rulejudge.runtime.printable import printable

MAX_ITEMS = 2_000_000
"""The most items that are read, since a generator may be endless."""
MAX_TEXT_CHARS = 2000
SHOWN_DIGITS = 10
SCALARS = (type(None), bool, int, float, str)


class Array(list):  # type: ignore[type-arg]
    """The nested lists of a NumPy array."""


class Members(list):  # type: ignore[type-arg]
    """The members of a set."""


@dataclass(frozen=True)
class Free:
    """A part of a teacher's result that has several right forms."""

    kind: str
    content: Any


@dataclass(frozen=True)
class Opaque:
    """An object that is no data, such as a function."""

    type_name: str


SEQUENCES = {list, tuple, Array}
CONTAINERS = {*SEQUENCES, Members, dict, Free}
TAGS: dict[type, str] = {tuple: "tuple", Array: "array", Members: "set"}


def shape_and_cells(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The sizes for as long as nested sequences are rectangular, and what lies at that depth."""
    shape, cells = [], [value]
    while set(map(type, cells)) <= SEQUENCES and len(lengths := set(map(len, cells))) == 1:
        shape.append(lengths.pop())
        cells = list(chain.from_iterable(cells))
    return tuple(shape), cells


def plain_data(value: Any, real_type: type = float, marks: Mapping[int, str] | None = None) -> Any:
    """Any value as plain data.

    A teacher's run has reals of its own type, and `marks` has the kind of freedom of each wrapped object,
    under its id.
    """
    scalars, kinds = {*SCALARS, real_type}, marks or {}

    def convert(item: Any) -> Any:
        return Free(kinds[id(item)], unmarked(item)) if id(item) in kinds else unmarked(item)

    def unmarked(item: Any) -> Any:
        if type(item) in scalars:
            return item
        if hasattr(item, "tolist") and not isinstance(item, type):
            lists = item.tolist()
            if type(lists) is not list:
                return _scalar(lists) if type(lists) not in scalars else lists
            is_plain = set(map(type, shape_and_cells(lists)[1])) <= scalars
            return Array(lists if is_plain else map(convert, lists))
        if isinstance(item, Mapping):
            pairs = [(key_of(convert(key)), convert(each)) for key, each in item.items()]
            return dict(sorted(pairs, key=lambda pair: repr(pair[0])))
        # Python changes the order of a set of strings with every run. A dictionary's keys keep theirs.
        if isinstance(item, AbstractSet) and not hasattr(item, "__reversed__"):
            return Members(sorted(map(convert, item), key=repr))
        if isinstance(item, Iterable) and not isinstance(item, (str, bytes)):
            return (tuple if isinstance(item, tuple) else list)(map(convert, islice(item, MAX_ITEMS)))
        return _scalar(item)

    return convert(value)


def _scalar(value: Any) -> Any:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, (numbers.Real, Decimal)):
        return float(value)
    if isinstance(value, numbers.Complex) and not value.imag:
        return float(value.real)
    return Opaque(type(value).__name__)


def key_of(data: Any) -> Any:
    """Plain data as a dictionary's key. Reals that differ only by rounding are one key."""
    if type(data) in SEQUENCES:
        return tuple(map(key_of, data))
    if type(data) is Members:
        return tuple(sorted(map(key_of, data), key=repr))
    if type(data) in (*CONTAINERS, Opaque):
        return Opaque(type(data).__name__)
    return data if data is None or isinstance(data, (int, str)) else float(format(data, ".12g"))


def map_scalars(data: Any, function: Callable[[Any], Any]) -> Any:
    """The same data, with each scalar but the keys put through a function."""
    if type(data) not in CONTAINERS:
        return function(data)
    if type(data) is Free:
        return Free(data.kind, map_scalars(data.content, function))
    if type(data) is dict:
        return {key: map_scalars(item, function) for key, item in data.items()}
    if CONTAINERS.isdisjoint(map(type, data)):
        return type(data)(map(function, data))
    return type(data)([map_scalars(item, function) for item in data])


def encode_result(value: Any) -> bytes:
    """The JSON in which a result leaves a student's process."""
    try:
        return json_text(plain_data(value)).encode()
    except RecursionError:
        return json_text(Opaque(f"endlessly nested {type(value).__name__}")).encode()


def json_text(data: Any) -> str:
    """Plain data as JSON. Any container but a list is an object whose one key names its kind."""
    kind = type(data)
    if kind is Free:
        return f'{{"free": [{json.dumps(data.kind)}, {json_text(data.content)}]}}'
    if kind is Opaque:
        return json.dumps({"object": data.type_name})
    if kind is dict:
        return f'{{"dict": {json_text([list(pair) for pair in data.items()])}}}'
    if kind in TAGS:
        return f'{{"{TAGS[kind]}": {json_text(list(data))}}}'
    if kind is list and not set(map(type, data)) <= set(SCALARS):
        return f"[{', '.join(map(json_text, data))}]"
    return _decimal_text(data) if kind is Decimal else json.dumps(data)


def _decimal_text(value: Decimal) -> str:
    """Every digit that a real has, with the point that tells it from an integer."""
    is_tiny = bool(value) and value.adjusted() < -4
    digits, marker, exponent = format(value, "e" if is_tiny else "f").partition("e")
    whole, _, decimals = digits.partition(".")
    return f"{whole}.{decimals.rstrip('0') or '0'}{marker}{exponent}"


def decode_result(text: bytes, parse_real: Callable[[str], Any] = float) -> Any:
    """The plain data in some JSON. It raises ValueError for any other text."""
    try:
        return json.loads(text, parse_float=parse_real, object_hook=_container)
    except (TypeError, RecursionError, ArithmeticError) as error:
        raise ValueError(error) from None


def _container(tagged: dict[str, Any]) -> Any:
    """The container that a JSON object stands for. An untagged one is a dictionary."""
    if len(tagged) == 1:
        [(tag, content)] = tagged.items()
        if tag == "object" and isinstance(content, str):
            return Opaque(content)
        if tag == "dict" and type(content) is list:
            return {key_of(key): item for key, item in content}
        if tag == "free" and type(content) is list:
            return Free(*content)
        for kind, name in TAGS.items():
            if tag == name and type(content) is list:
                return kind(content)
    return tagged


def result_text(encoded: bytes) -> str:
    """An encoded result or answer as Python, cut short where it is long."""
    try:
        return python_text(decode_result(encoded), MAX_TEXT_CHARS)
    except (ValueError, RecursionError):
        return printable(encoded[:MAX_TEXT_CHARS].decode(errors="replace"))


def python_text(data: Any, most_chars: int) -> str:
    """Plain data as Python, with reals rounded for reading."""
    text = _python_text(data)
    return text if len(text) <= most_chars else f"{text[:most_chars]} ..."


def _python_text(data: Any) -> str:
    kind = type(data)
    if kind is Free:
        return _python_text(data.content)
    if kind is Opaque:
        return f"<{printable(data.type_name)}>"
    if kind is dict:
        return "{" + ", ".join(f"{_python_text(k)}: {_python_text(v)}" for k, v in data.items()) + "}"
    if kind not in CONTAINERS:
        return _real_text(float(data)) if kind in (float, Decimal) else repr(data)
    items = ", ".join(map(_python_text, data[:MAX_TEXT_CHARS]))
    if kind is tuple:
        return f"({items},)" if len(data) == 1 else f"({items})"
    if kind is Members:
        return f"{{{items}}}" if data else "set()"
    return f"np.array([{items}])" if kind is Array else f"[{items}]"


def _real_text(value: float) -> str:
    return repr(float(f"{value:.{SHOWN_DIGITS}g}")) if math.isfinite(value) else str(value)
