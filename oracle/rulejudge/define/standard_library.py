"""What a teacher's code finds in place of `math`, `sum`, `float` and the like, so that no float slips in."""

import builtins
import importlib
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from rulejudge.arithmetic.arrays import Numpy, module_names
from rulejudge.arithmetic.arrays.array import NdArray, Scalar
from rulejudge.arithmetic.math_module import MAX_INTEGER_BITS, Math
from rulejudge.arithmetic.numbers import Arithmetic, Number, Operation, unboxed
from rulejudge.arithmetic.signals import OutOfSteps

MODULES = (
    *("math", "itertools", "functools", "collections", "collections.abc", "operator", "heapq", "bisect"),
    *("copy", "dataclasses", "enum", "fractions", "typing", "abc", "re", "string", "warnings", "__future__"),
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
        if name in module_names():
            return numpy().find(name if fromlist else name.partition(".")[0])
        changes: dict[str, Any] = {}
        if name == "operator":
            changes = {"truediv": lambda a, b: a / divisor(b), "pow": module._power}
        elif name == "heapq":
            changes = {"nsmallest": partial(first, False), "nlargest": partial(first, True)}
        elif name == "warnings":
            changes = {"warn": ignore}
        elif name == "itertools":
            changes = {each: partial(counted, getattr(itertools, each)) for each in ENDLESS_ITERATORS}
        if not changes:
            return builtins.__import__(name, fromlist=fromlist)
        return SimpleNamespace(**vars(importlib.import_module(name)) | changes)

    def divisor(value: Any) -> Any:
        """The value, as a real if it is whole, so that no quotient is a float."""
        return arithmetic.real(value) if isinstance(value, int | float | Fraction) else value

    def for_showing(value: Any) -> Any:
        """The operand of a string's `%`, with floats for its reals."""
        if type(value) is tuple:
            return tuple(map(for_showing, value))
        return arithmetic.approximate(value) if type(unboxed(value)) is Number else value

    def first(reverse: bool, count: int, items: Iterable[Any], key: Any = None) -> Any:
        return names["sorted"](items, key=key, reverse=reverse)[: max(count, 0)]

    def counted(make: Callable[..., Iterable[Any]], *arguments: Any, **options: Any) -> Iterator[Any]:
        return itertools.compress(make(*arguments, **options), steps)

    module = Math(arithmetic, total, steps)
    numpy = cache(lambda: Numpy(arithmetic, module, steps))
    names: dict[str, Any] = BUILTINS | {
        "__import__": import_module,
        "isinstance": _is_instance,
        "sum": total,
        "pow": module._power,
        "float": float if arithmetic.is_native else _real_type(arithmetic),
        "_steps": steps,
        "_next": next,
        "_counted": itertools.compress,
        "_power": module._power,
        "_divisor": divisor,
        "_for_showing": for_showing,
        "_update": _update,
        "_input_array": lambda table: numpy().input_array(table),
        "_literal": arithmetic.literal,
        "_bounded": _bounded,
        "_method": getattr,
        "_operator": operator,
        "_contest": operator.call,
    }
    names |= arithmetic.replacements()
    return names


def ignore(*positional: Any, **keywords: Any) -> None:
    """Do nothing, in place of a function that only shows something."""


def _real_type(arithmetic: Arithmetic) -> type:
    """The stand-in for `float`: `float(x)` stays exact, and `isinstance(x, float)` holds for every real."""

    class RealType(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, Number | float)

        def __call__(cls, value: Any = 0) -> Any:
            return arithmetic.real(float(value) if isinstance(value, str) else value)

    return RealType("float", (), {})


def _is_instance(value: Any, kinds: Any) -> bool:
    """`isinstance` for a teacher's code.

    As in NumPy, a real scalar is a float, while an integer one is no int.
    """
    is_real_scalar = type(value) is Scalar and value.kind == "f"
    return isinstance(value, kinds) or (is_real_scalar and isinstance(value.value, kinds))


def _update(operation: Operation, target: Any, operand: Any) -> Any:
    """The new value in an augmented assignment. An array is updated in place, as its views must see."""
    result = operation(target, operand)
    return target.store(result) if type(target) is NdArray else result


def _bounded(value: Any) -> Any:
    """The value, unless it is a huge integer, which ends the run.

    Squaring a number again and again would take few steps, and all the memory.
    """
    if isinstance(value, int) and value.bit_length() > MAX_INTEGER_BITS:
        raise OutOfSteps
    return value
