"""An input's fields as the arguments of a teacher's function."""

import inspect
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from rulejudge.arithmetic.numbers import INPUT, Arithmetic
from rulejudge.define import Input
from rulejudge.schema.ragged import as_lists


def call_with_fields(function: Callable[..., Any], data: Input, arithmetic: Arithmetic) -> Any:
    """Call the function with the fields that it names, as numbers and lists of its own."""

    def real(value: Decimal) -> Any:
        return arithmetic.real(value, INPUT)

    code, fields = inspect.unwrap(function).__code__, {}
    for _, name, kind in data.declared():
        if (
            name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            or code.co_flags & inspect.CO_VARKEYWORDS
        ):
            fields[name] = kind.as_argument(as_lists(getattr(data, name)), real)
    return function(**fields)
