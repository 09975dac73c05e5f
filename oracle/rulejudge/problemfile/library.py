"""What a teacher's code finds in place of `math`, `sum`, `float` and the like, so that no float slips in."""

import builtins
import importlib
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any

from rulejudge.problemfile.numbers import Arithmetic, Number
from rulejudge.problemfile.signals import Misuse, OutOfSteps

MODULES = (
    *("math", "itertools", "functools", "collections", "collections.abc", "operator", "heapq", "bisect"),
    *("copy", "dataclasses", "enum", "fractions", "typing", "__future__"),
)
PRIMITIVES = (
    *("exp", "expm1", "log1p", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("erf", "erfc", "gamma", "lgamma"),
)
UNCHANGED = ("inf", "floor", "ceil", "trunc", "comb", "perm", "factorial", "gcd", "lcm", "isqrt", "prod")
ENDLESS_ITERATORS = ("count", "cycle", "repeat", "product", "permutations", "combinations")
WITHHELD = {
    "print": "`solve` gives its output by `yield`, and `rulejudge explain` shows its variables",
    "input": "`solve` gets the input's fields as its parameters",
    **dict.fromkeys(["open", "eval", "exec", "id", "hash", "complex"], "no proof can follow it; do without"),
}
BUILTINS = {name: value for name, value in vars(builtins).items() if name not in WITHHELD}
MAX_INTEGER_BITS = 100_000


class Math:
    """The module `math`, in one arithmetic."""

    def __init__(self, arithmetic: Arithmetic, total: Callable[..., Any]) -> None:
        self._arithmetic, self._real, self._log = arithmetic, arithmetic.real, arithmetic.function("log")
        self._total = total

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [*PRIMITIVES, *UNCHANGED, *(each for each in vars(Math) if not each.startswith("_"))]
        if name in (*PRIMITIVES, *UNCHANGED):
            setattr(
                self, name, self._arithmetic.function(name) if name in PRIMITIVES else getattr(math, name)
            )
            return getattr(self, name)
        if hasattr(math, name) and not name.startswith("_"):
            raise Misuse(f"math.{name} cannot be proven; write it with the other functions of `math`")
        raise AttributeError(f"module 'math' has no attribute {name!r}")

    @property
    def e(self) -> Any:
        return self.exp(1)

    @property
    def pi(self) -> Any:
        if "_pi" not in vars(self):
            self._pi = 4 * self.atan(1)
        return self._pi

    @property
    def tau(self) -> Any:
        return 2 * self.pi

    def log(self, x: Any, base: Any = None) -> Any:
        return self._log(x) if base is None else self._log(x) / self._log(base)

    def log2(self, x: Any) -> Any:
        return self.log(x, 2)

    def log10(self, x: Any) -> Any:
        return self.log(x, 10)

    def pow(self, x: Any, y: Any) -> Any:
        return self._power(self._real(x), y)

    def fabs(self, x: Any) -> Any:
        return abs(self._real(x))

    def fsum(self, terms: Iterable[Any]) -> Any:
        return self._real(self._total(terms))

    def hypot(self, *sides: Any) -> Any:
        return self.sqrt(self._total(side * side for side in sides))

    def dist(self, p: Iterable[Any], q: Iterable[Any]) -> Any:
        return self.hypot(*(a - b for a, b in zip(p, q, strict=True)))

    def atan2(self, y: Any, x: Any) -> Any:
        if x < 0 and y == 0:
            return self.pi
        return 2 * self.atan(y / (self.hypot(x, y) + x)) if x or y else self._real(0)

    def copysign(self, x: Any, y: Any) -> Any:
        return -self.fabs(x) if y < 0 else self.fabs(x)

    def radians(self, x: Any) -> Any:
        return x * self.pi / 180

    def degrees(self, x: Any) -> Any:
        return x * 180 / self.pi

    def isclose(self, a: Any, b: Any, *, rel_tol: Any = None, abs_tol: Any = 0) -> Any:
        share = self._arithmetic.literal("1e-9") if rel_tol is None else rel_tol
        return abs(a - b) <= max(share * max(abs(a), abs(b)), abs_tol)

    def isinf(self, x: Any) -> bool:
        return bool(abs(x) == math.inf)

    def isfinite(self, x: Any) -> bool:
        return bool(abs(x) < math.inf)

    def isnan(self, x: Any) -> bool:
        return isinstance(x, float) and math.isnan(x)

    def _power(self, x: Any, y: Any, modulus: int | None = None) -> Any:
        """This stands for `**`, which gives a float even for two integers, as in `2 ** -1`."""
        if isinstance(x, int) and isinstance(y, int) and (y >= 0 or modulus):
            if not modulus and (abs(x) - 1).bit_length() * y > MAX_INTEGER_BITS:
                raise OverflowError("the power is too large")
            return pow(x, y, modulus)
        if type(y) is int and y == 2:
            return x * x
        x, y = self._real(x), self._real(y)
        if type(y) is not Number or y.origin:
            if (given := self._arithmetic.approximate(y)).is_integer():
                whole = self._whole_power(x, abs(int(given)))
                return 1 / whole if given < 0 else whole
            if given == 0.5:
                return self.sqrt(x)
        return self._real(0) if x == 0 and y > 0 else self.exp(y * self._log(x))

    def _whole_power(self, x: Any, power: int) -> Any:
        if power < 2:
            return x if power else self._real(1)
        half = self._whole_power(x, power // 2)
        return half * half * x if power % 2 else half * half


def standard_names(arithmetic: Arithmetic, steps: Iterator[bool]) -> dict[str, Any]:
    """The built-ins of one run, with the helpers that the rewritten code calls."""

    def total(terms: Iterable[Any], start: Any = 0) -> Any:
        """Python's own `sum` rounds floats otherwise since 3.12."""
        return reduce(operator.add, itertools.compress(terms, steps), start)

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

    module = Math(arithmetic, total)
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
