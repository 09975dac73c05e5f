"""What a function question's code returns, and the wrappers that free parts of it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rulejudge.arithmetic.numbers import Arithmetic, Number
from rulejudge.arithmetic.signals import Misuse
from rulejudge.define.output import INTEGER_BOUND
from rulejudge.runtime.answer import DEFAULT_DIGITS, LabelledAnswer
from rulejudge.runtime.equivalence import COLUMN_SIGNS, ORDER, RENAMING, ROW_SIGNS, SIGN
from rulejudge.runtime.functions.answer import Result
from rulejudge.runtime.functions.results import Opaque, map_scalars, plain_data, shape_and_cells

NOT_SET = object()


class FunctionOutput:
    """The result of one run. A wrapper returns what it is given, so that other code can go on using it."""

    def __init__(self, names: Sequence[str], arithmetic: Arithmetic) -> None:
        self._names, self._arithmetic = names, arithmetic
        self._data: Any = NOT_SET
        self._marked: list[tuple[Any, str]] = []

    def wrappers(self) -> dict[str, Callable[..., Any]]:
        return {
            "unordered": lambda items: self._mark(items, ORDER),
            "up_to_renaming": lambda labels: self._mark(labels, RENAMING),
            "up_to_sign": self._up_to_sign,
        }

    def _mark(self, value: Any, kind: str) -> Any:
        """An object of its own with that value, which is known by its identity in the result."""
        if isinstance(value, Mapping | set | frozenset) and kind == ORDER:
            return value
        is_scalar = isinstance(value, str) or not isinstance(value, Iterable)
        if is_scalar and kind != SIGN:
            raise Misuse("this wrapper takes a list or an array, not a single value")
        own = value if is_scalar or isinstance(value, tuple) else _copy_or_list(value)
        self._marked.append((own, kind))
        return own

    def _up_to_sign(self, values: Any, axis: int | None = None) -> Any:
        if axis not in (None, 0, 1, -1):
            raise Misuse(f"`up_to_sign` takes `axis=0` for columns or `axis=1` for rows, not {axis!r}")
        if axis is None or len(shape_and_cells(plain_data(values, Number))[0]) < 2:
            return self._mark(values, SIGN)
        return self._mark(values, COLUMN_SIGNS if axis == 0 else ROW_SIGNS)

    def set(self, value: Any) -> None:
        marks = {id(each): kind for each, kind in self._marked}
        self._data = map_scalars(plain_data(value, Number, marks), self._checked)

    def _checked(self, scalar: Any) -> Any:
        kind = type(scalar)
        if kind is Number:
            if scalar.is_nan:
                raise ValueError("the result holds a NaN")
            return scalar.value if scalar.is_infinite else scalar
        if kind is float and not self._arithmetic.is_native and not math.isinf(scalar):
            return self._arithmetic.real(scalar)
        if kind is Opaque:
            cure = "compare its attributes or its results in a scenario, with `asks_for=`"
            raise Misuse(f"the result holds a `{scalar.type_name}`, which is no data; {cure}")
        if kind is int and abs(scalar) >= INTEGER_BOUND:
            raise ValueError("an integer of the result has too many digits; lower the limits")
        return scalar

    def answer(self, real: Callable[[Any], Any], digits: int = DEFAULT_DIGITS) -> LabelledAnswer:
        """The result, with each real put through a function. It is empty if the run did not return."""
        if self._data is NOT_SET:
            return LabelledAnswer([])
        if self._arithmetic.is_native:
            return Result(self._data, self._names, digits)
        data = map_scalars(self._data, lambda each: real(each) if type(each) is Number else each)
        return Result(data, self._names, digits)


def _copy_or_list(values: Any) -> Any:
    return values.copy() if hasattr(values, "copy") else list(values)
