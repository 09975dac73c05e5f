"""What a teacher's code finds in place of `math`, `sum`, `float` and the like, so that no float slips in."""

import builtins
import importlib
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

from rulejudge.arithmetic.math_module import MAX_INTEGER_BITS, Math
from rulejudge.arithmetic.numbers import Arithmetic, Number
from rulejudge.arithmetic.signals import OutOfSteps

MODULES = (
    *("math", "itertools", "functools", "collections", "collections.abc", "operator", "heapq", "bisect"),
    *("copy", "dataclasses", "enum", "fractions", "typing", "__future__"),
)
ENDLESS_ITERATORS = ("count", "cycle", "repeat", "product", "permutations", "combinations")
WITHHELD = {
    "print": "`solve` gives its output by `yield`, and `rulejudge explain` shows its variables",
    "input": "`solve` gets the input's fields as its parameters",
    **dict.fromkeys(["open", "eval", "exec", "id", "hash", "complex"], "no proof can follow it; do without"),
}
BUILTINS = {name: value for name, value in vars(builtins).items() if name not in WITHHELD}


def standard_names(arithmetic: Arithmetic, steps: Iterator[bool]) -> dict[str, Any]:
    """The built-ins of one run, with the helpers that the rewritten code calls."""

    def total(terms: Iterable[Any], start: Any = 0) -> Any:
        return arithmetic.total(itertools.compress(terms, steps), start)

    def import_module(name: str, _globals: Any, _locals: Any, fromlist: Any, level: int) -> Any:
        if name == "math":
            return module
        changes: dict[str, Any] = {}
        if name == "operator":
            changes = {"truediv": lambda a, b: a / arithmetic.real(b), "pow": module._power}
        elif name == "heapq":
            changes = {"nsmallest": partial(first, False), "nlargest": partial(first, True)}
        elif name == "itertools":
            changes = {each: partial(counted, getattr(itertools, each)) for each in ENDLESS_ITERATORS}
        if not changes:
            return builtins.__import__(name, fromlist=fromlist)
        return SimpleNamespace(**vars(importlib.import_module(name)) | changes)

    def first(reverse: bool, count: int, items: Iterable[Any], key: Any = None) -> Any:
        return names["sorted"](items, key=key, reverse=reverse)[: max(count, 0)]

    def counted(make: Callable[..., Iterable[Any]], *arguments: Any, **options: Any) -> Iterator[Any]:
        return itertools.compress(make(*arguments, **options), steps)

    module = Math(arithmetic, total, steps)
    names: dict[str, Any] = BUILTINS | {
        "__import__": import_module,
        "sum": total,
        "pow": module._power,
        "float": float if arithmetic.is_native else _real_type(arithmetic),
        "_steps": steps,
        "_next": next,
        "_counted": itertools.compress,
        "_power": module._power,
        "_real": arithmetic.real,
        "_literal": arithmetic.literal,
        "_bounded": _bounded,
        "_method": getattr,
        "_operator": operator,
        "_contest": operator.call,
    }
    names |= arithmetic.replacements()
    return names


def _real_type(arithmetic: Arithmetic) -> type:
    """`float(x)` stays exact, and `isinstance(x, float)` holds for every real."""

    class RealType(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, Number | float)

        def __call__(cls, value: Any = 0) -> Any:
            return arithmetic.real(float(value) if isinstance(value, str) else value)

    return RealType("float", (), {})


def _bounded(value: Any) -> Any:
    """Squaring a number again and again would take few steps, and all the memory."""
    if isinstance(value, int) and value.bit_length() > MAX_INTEGER_BITS:
        raise OutOfSteps
    return value
