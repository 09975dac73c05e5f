"""How a function question calls a student's work on a test. All that is here is public."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.functions.copies import with_copies
from rulejudge.runtime.messages import Message

QUESTION_KEY = "question"
SCENARIO_FILE = "<scenario>"
WRAPPERS = ("unordered", "up_to_sign", "up_to_renaming")
SHAPE_FUNCTIONS = {"ceil": math.ceil, "floor": math.floor, "min": min, "max": max, "abs": abs}


class MissingName(RulejudgeError):
    """The student's work lacks a function or a class that the question asks for."""

    def __init__(self, name: str) -> None:
        super().__init__(Message("`{name}` is not defined", name=name))
        self.name = name


class Parameter(NamedTuple):
    """One argument, which a test holds as a number, a word or nested lists."""

    name: str
    dtype: str = ""
    """The NumPy dtype, if the argument is an array or lists of them."""
    shape: Sequence[str] = ()
    """An array's sizes, as expressions over the test's fields. An empty array does not show them."""
    list_depth: int = 0
    """The number of levels of lists around the arrays."""
    is_keyword: bool = False

    def value(self, fields: Mapping[str, Any]) -> Any:
        """The argument, from the fields of a test."""
        if not self.dtype:
            return fields[self.name]
        import numpy as np

        shape = self._shape(fields)
        return self.map_arrays(fields[self.name], lambda cells: np.array(cells, self.dtype).reshape(shape))

    def text(self, fields: Mapping[str, Any]) -> str:
        """The argument as Python."""
        if not self.dtype:
            return repr(fields[self.name])
        shape = self._shape(fields)

        def array_text(cells: Any) -> str:
            return f"np.array({cells!r})" if all(shape) else f"np.zeros({shape}, dtype=np.{self.dtype})"

        return repr(self.map_arrays(fields[self.name], array_text)).replace("'", "")

    def _shape(self, fields: Mapping[str, Any]) -> tuple[int, ...]:
        names = {"__builtins__": {}, **SHAPE_FUNCTIONS}
        return tuple(round(eval(size, names, dict(fields))) for size in self.shape)

    def map_arrays(self, value: Any, function: Callable[[Any], Any], depth: int = 0) -> Any:
        """The nested lists, with the cells of each array put through a function."""
        if depth == self.list_depth:
            return function(value)
        return [self.map_arrays(item, function, depth + 1) for item in value]


class Call(NamedTuple):
    """What a student's process needs to know of one question."""

    name: str
    asks_for: tuple[str, ...]
    """The functions and classes that the student defines."""
    parameters: tuple[Parameter, ...]
    scenario: str = ""
    """The source that defines the function `name`. It is empty where the student writes that function."""
    shared: tuple[str, ...] = ()
    """The functions and classes that get the scenario's own arrays and lists.

    The teacher's versions change them in place.
    """

    def encode(self) -> str:
        return json.dumps(self)

    @classmethod
    def decode(cls, text: str) -> Call:
        name, asks_for, parameters, scenario, shared = json.loads(text)
        return cls(name, tuple(asks_for), parameters_from(parameters), scenario, tuple(shared))

    def apply(self, function: Callable[..., Any], argument: Callable[[Parameter], Any]) -> Any:
        """The function's result, given a way to get each argument."""
        positional = [argument(each) for each in self.parameters if not each.is_keyword]
        keywords = {each.name: argument(each) for each in self.parameters if each.is_keyword}
        return function(*positional, **keywords)


def parameters_from(rows: Sequence[Sequence[Any]]) -> tuple[Parameter, ...]:
    """Parameters that were stored as plain lists."""
    return tuple(Parameter(name, dtype, tuple(shape), *rest) for name, dtype, shape, *rest in rows)


def question_name(test_input: bytes) -> str:
    """The name of the question that a stored test belongs to."""
    return str(json.loads(test_input)[QUESTION_KEY])


def run_call(call: Call, names: Mapping[str, Any], test_input: bytes) -> Any:
    """The result of a student's work on one test. `names` holds what that work defines."""
    for name in call.asks_for:
        if not callable(names.get(name)):
            raise MissingName(name)

    def result_of(function: Callable[..., Any]) -> Any:
        fields = json.loads(test_input)
        return call.apply(function, lambda parameter: parameter.value(fields))

    def result_of_scenario(lists_as_arrays: bool) -> Any:
        """The scenario's result.

        Only what the scenario asks for is the student's.
        """
        with with_copies(
            {name: names[name] for name in call.asks_for}, call.shared, lists_as_arrays
        ) as asked:
            # A dataclass looks for its module among those that are imported.
            own: dict[str, Any] = {"__name__": "builtins", **dict.fromkeys(WRAPPERS, _unwrapped), **asked}
            exec(_compiled(call.scenario), own)
            return result_of(own[call.name])

    if not call.scenario:
        return result_of(names[call.name])
    try:
        return result_of_scenario(lists_as_arrays=False)
    except (TypeError, AttributeError):
        # A list is as good as an array, but the scenario may go on to use what only an array has.
        with suppress(Exception):
            return result_of_scenario(lists_as_arrays=True)
        raise


def _unwrapped(value: Any, axis: int | None = None) -> Any:
    return value


@lru_cache(64)
def _compiled(scenario: str) -> CodeType:
    return compile(scenario, SCENARIO_FILE, "exec", dont_inherit=True)


def call_text(call: Call, test_input: bytes) -> str:
    """A test as Python that a student can paste. A student's own parameters may have other names."""
    fields = json.loads(test_input)
    arguments = [
        f"{each.name}={each.text(fields)}" if each.is_keyword or call.scenario else each.text(fields)
        for each in call.parameters
    ]
    return f"{call.name}({', '.join(arguments)})"
