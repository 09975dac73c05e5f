"""The wrappers that mark a part of a program's output as free in its order, sign or names."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rulejudge.arithmetic.signals import Misuse
from rulejudge.runtime.answer import Values
from rulejudge.runtime.equivalence import COLUMN_SIGNS, ORDER, RENAMING, ROW_SIGNS, SIGN


@dataclass(frozen=True)
class Wrapper:
    """A part of the output that may be printed in several ways."""

    kind: str
    content: "Values | list[Any]"
    """One labelled run of values, or a list of values, rows or lines."""


def unordered(items: Any) -> Wrapper:
    """Values, or lines, that may be printed in any order."""
    return _wrap(ORDER, items)


def up_to_sign(values: Any, axis: int | None = None) -> Wrapper:
    """Values that may all be negated. With `axis=0` each column may be, and with `axis=1` each row."""
    if axis not in (None, 0, 1):
        raise Misuse(f"`up_to_sign` takes `axis=0` for columns or `axis=1` for rows, not {axis!r}")
    return _wrap({None: SIGN, 0: COLUMN_SIGNS, 1: ROW_SIGNS}[axis], values)


def up_to_renaming(labels: Any) -> Wrapper:
    """Labels that may have any names, as long as equal ones stay equal and different ones different."""
    return _wrap(RENAMING, labels)


def _wrap(kind: str, content: Any) -> Wrapper:
    if isinstance(content, Wrapper):
        raise Misuse("a wrapper cannot hold another directly; only the items of `unordered` may be wrapped")
    if isinstance(content, set | frozenset):
        # Python changes the order of a set of strings with every run.
        content = sorted(content, key=lambda item: sorted(item) if isinstance(item, frozenset) else item)
    return Wrapper(kind, content if isinstance(content, Values) else as_list(content))


def as_list(values: Any) -> list[Any]:
    """The items of a collection or an array, or a lone value, as a list with no arrays in it."""
    values = _without_array(values)
    items = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return list(map(_without_array, items))


def _without_array(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value
