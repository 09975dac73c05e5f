"""A function question's kind of input, whose text is a JSON object of its fields."""

import json
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import numpy as np

from rulejudge.arithmetic.numbers import CONSTANT, INPUT, Arithmetic
from rulejudge.define.file_input import FileInput
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.functions.calls import QUESTION_KEY, Parameter
from rulejudge.schema.edit import changed_input
from rulejudge.schema.fields.base import map_nested
from rulejudge.schema.fields.real import Real
from rulejudge.schema.layout import Layout
from rulejudge.schema.parser import read_object
from rulejudge.schema.ragged import as_lists

MAX_DEPTH = 20


class FunctionInput(FileInput):
    @classmethod
    def parse(cls, text: str) -> Self:
        given, own = read_object(text), cls._PROVER.source.entry
        if (named := given.pop(QUESTION_KEY, own)) != own:
            raise InputError(f"the input is for the question {named!r}, not {own!r}")
        for name in (name for name in given if name not in cls._DECLARED.layouts):
            raise InputError(
                f"{own} has no field {name!r}; its fields are {', '.join(cls._DECLARED.layouts)}"
            )
        fields = cls._read({name: _tokens(name, value) for name, value in given.items()}, {})
        for name in (name for name in cls._DECLARED.layouts if name not in fields):
            raise InputError(f"`{name}` is missing")
        return cls.of(fields)

    @classmethod
    def _read(cls, tokens: Mapping[str, Any], known: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that hold these arguments. `known` has the sizes that they may not show."""
        layouts, fields = [cls._DECLARED.layouts[name] for name in tokens], dict[str, Any]()
        for layout in (each for each in layouts if not each.axes):
            fields |= layout.read(tokens[layout.name], fields)
        for layout in layouts:
            layout.infer_sizes(tokens[layout.name], fields)
        for layout in (each for each in layouts if each.axes):
            fields |= layout.read(tokens[layout.name], {**known, **fields})
        return fields

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        values = {name: self._nested(name, float) for name in self._DECLARED.layouts}
        pairs = {QUESTION_KEY: self._PROVER.source.entry, **values}.items()
        return "{" + ",\n ".join(f'"{name}": {json.dumps(value)}' for name, value in pairs) + "}\n"

    def _nested(self, name: str, real: Callable[[Decimal], Any]) -> Any:
        layout, value = self._DECLARED.layouts[name], getattr(self, name)
        if real is float and isinstance(layout.field, Real) and isinstance(value, np.ndarray):
            rows = value.astype(float).tolist()  # It is many times quicker.
        else:
            rows = layout.field.as_argument(as_lists(value), real)
        return layout.nested(self.fields(), rows)

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        """The exact arrays of each argument that has any. Many runs share them."""
        return {}

    def argument(self, parameter: Parameter, arithmetic: Arithmetic, array: Callable[[Any], Any]) -> Any:
        """An argument in the numbers of one run. `array` makes that run's own of an exact array."""
        name = parameter.name
        if not parameter.dtype:
            # A single value is a threshold to those of a table, and not their rival.
            origin = INPUT if self._DECLARED.layouts[name].axes else CONSTANT
            return self._nested(name, lambda value: arithmetic.real(value, origin))
        if name not in self._arrays:
            shape = self._DECLARED.layouts[name].array_shape(self.fields())
            dtype = object if parameter.dtype == "float64" else parameter.dtype
            self._arrays[name] = parameter.map_arrays(
                self._nested(name, Decimal), lambda cells: np.array(cells, dtype).reshape(shape)
            )
        return map_nested(array, self._arrays[name])

    def _call_repair(self, names: Mapping[str, Any]) -> Any:
        call, array = self._DECLARED.repair_call, names["__builtins__"].get("_input_array")
        assert call is not None
        return call.apply(names["repair"], lambda each: self.argument(each, Arithmetic(), array))

    def _with_repairs(self, changes: Mapping[str, Any]) -> Self:
        def token(layout: Layout, value: Any) -> Any:
            value = value.tolist() if hasattr(value, "tolist") else value
            if isinstance(value, list | tuple):
                return [token(layout, item) for item in value]
            cell = layout.field.from_argument(value).item()
            return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)

        tokens = {name: token(self._DECLARED.layouts[name], value) for name, value in changes.items()}
        return changed_input(self, self._read(tokens, self.fields()))


def _tokens(name: str, value: Any, depth: int = 0) -> Any:
    if isinstance(value, list) and depth < MAX_DEPTH:
        return [item if type(item) is str else _tokens(name, item, depth + 1) for item in value]
    if not isinstance(value, str | bool):
        raise InputError(f"`{name}` may hold only numbers, words, booleans and lists of them")
    return value if isinstance(value, str) else str(value).lower()
