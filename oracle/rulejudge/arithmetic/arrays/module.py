"""The stand-in for NumPy in one run, and the registry of what it provides."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any, TypeVar

import numpy

from rulejudge.arithmetic.arrays.array import NdArray, Scalar
from rulejudge.arithmetic.arrays.conversion import common_tables
from rulejudge.arithmetic.arrays.storage import Table, reals_of
from rulejudge.arithmetic.math_module import Math
from rulejudge.arithmetic.numbers import Arithmetic, unboxed
from rulejudge.arithmetic.signals import Misuse, OutOfSteps, Overflow

Function = TypeVar("Function", bound=Callable[..., Any])

STEPS_PER_CALL = 8
ELEMENTS_PER_STEP = 4
MAX_ELEMENTS = 4_000_000
"""The most elements in one operation, whatever steps are left, so that memory is bounded."""
OTHER_WAY = "write it with what the manual's page on NumPy lists"
CURES = {
    "random": "would give an input more than one answer; put whatever is random into the input",
    "roots": "is not covered, as its results are complex; find real roots by bisection",
    "float16 float32 half single longdouble": "is not covered, as reals are exact here; use `float`",
    "int8 int16 uint uint8 uint16 uint32 uint64": "is not covered; use `int`",
    "complex64 complex128 fft emath angle": "is not covered; keep real and imaginary parts in two arrays",
}

REGISTRY: dict[str, Callable[["Numpy"], Any]] = {}
"""The function that makes each value for a run, by dotted name."""


def provides(*names: str) -> Callable[[Function], Function]:
    """Register a function whose first parameter is the stand-in. With no names, it is `numpy.<its own>`."""

    def register(function: Function) -> Function:
        for name in names or [f"numpy.{function.__name__.rstrip('_')}"]:
            REGISTRY[name] = partial(_bound, name, function)
        return function

    return register


def constant(name: str, value: Any) -> None:
    """Register a value that is the same in every run."""
    REGISTRY[name] = lambda np: value


def _bound(name: str, function: Callable[..., Any], np: "Numpy") -> Callable[..., Any]:
    return partial(call_quietly, name, function, np)


@numpy.errstate(all="ignore")
def call_quietly(name: str, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """Call a function without NumPy's warnings, and explain a keyword that it does not take."""
    try:
        return function(*arguments, **options)
    except TypeError as error:
        for keyword in options:
            if f"unexpected keyword argument '{keyword}'" in str(error):
                raise unknown_keyword(name, keyword) from None
        raise


def unknown_keyword(name: str, keyword: str) -> Misuse:
    return Misuse(f"`{name}` is not covered with `{keyword}=`; do without that keyword")


@cache
def module_names() -> frozenset[str]:
    """The modules that may be imported, such as "numpy.linalg"."""
    paths = [name.split(".") for name in REGISTRY]
    return frozenset(".".join(path[:end]) for path in paths for end in range(1, len(path)))


class Numpy:
    """NumPy's functions in one arithmetic, with the helpers that they are written with."""

    def __init__(self, arithmetic: Arithmetic, math: Math, steps: Iterator[bool]) -> None:
        self.arithmetic, self.math, self.steps = arithmetic, math, steps
        self.reals = reals_of(arithmetic)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, found := self.find(f"numpy.{name}"))
        return found

    def find(self, name: str) -> Any:
        """The function, constant or module with this dotted name."""
        if name in REGISTRY:
            return REGISTRY[name](self)
        if name in module_names():
            return Module(self, name)
        cures = (cure for names, cure in CURES.items() if name.rpartition(".")[2] in names.split())
        raise Misuse(f"`{name}` {next(cures, f'is not covered; {OTHER_WAY}')}")

    def spend(self, elements: int) -> None:
        """Take the steps of one call on `elements` elements. It comes before anything is allocated."""
        if elements > MAX_ELEMENTS:
            raise OutOfSteps
        next(islice(self.steps, STEPS_PER_CALL + max(elements, 0) // ELEMENTS_PER_STEP - 1, None), None)

    def common(self, *operands: Any) -> list[Table]:
        """The operands' storage. If any holds reals, all do."""
        return common_tables(self, operands)

    def wrap(self, table: Any) -> Any:
        """Storage as an array, or as a scalar if it has no axis. A word is a plain string."""
        if type(table) is numpy.ndarray and table.ndim:
            return NdArray(self, table)
        item = table.item() if isinstance(table, numpy.ndarray | numpy.generic) else table
        if type(item) is str:
            return item
        return Scalar(self, item if isinstance(item, int) else self.reals.scalar(item))

    def elementary(self, name: str, x: Any) -> Any:
        """A function of `math`, taken of each element."""
        if type(value := unboxed(x)) in self.reals.ordinary_types:
            self.spend(0)
            with suppress(ArithmeticError, ValueError, Overflow):
                return Scalar(self, self.arithmetic.function(name)(self.arithmetic.real(value)))
        table = self.asarray(x, float).data
        self.spend(self.reals.cost(name) * table.size)
        return self.wrap(self.reals.evaluate(name, table.reshape(-1)).reshape(table.shape))

    def input_array(self, table: Table) -> NdArray:
        """An input's integers, words or Decimals as an array of the run's own."""
        if table.dtype != object:
            return NdArray(self, table.copy())
        if table.size and isinstance(table.flat[0], str | int):
            return NdArray(self, numpy.array(table.tolist()))
        return NdArray(self, self.reals.from_input(table))


class Module:
    """What a teacher imports: the registry's names under one prefix, and none of our helpers."""

    def __init__(self, np: Numpy, name: str) -> None:
        self._np, self._name = np, name

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            paths = (each.rpartition(".") for each in REGISTRY)
            return [last for module, _, last in paths if module == self._name and last != "bool"]
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, found := self._np.find(f"{self._name}.{name}"))
        return found
