"""Bounds and counts, each of which is a number or an expression over earlier fields."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache
from types import CodeType
from typing import Any, Mapping, NamedTuple, Union

Bound = Union[int, float, str]
FUNCTIONS = {"ceil": math.ceil, "floor": math.floor, "min": min, "max": max, "abs": abs}


class Grid(NamedTuple):
    """The numbers with `places` decimals between two bounds, which are in units of the last place."""

    least: int
    most: int
    places: int = 0


@lru_cache(256)
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<bound>", "eval")


def names_in(bound: Bound | None) -> list[str]:
    """The fields on which a bound depends."""
    if not isinstance(bound, str):
        return []
    return [name for name in _compiled(bound).co_names if name not in FUNCTIONS]


def evaluate(bound: Bound, fields: Mapping[str, Any]) -> Any:
    """A bound's exact value: an integer where it is whole, and otherwise a fraction."""
    if isinstance(bound, int):
        return bound
    if isinstance(bound, str):
        numbers = {name: Fraction(fields[name]) for name in names_in(bound)}
        # PyPy, on which judges run validators, ignores built-ins of our own.
        bound = eval(_compiled(bound), {"__builtins__": {}, **FUNCTIONS}, numbers)
    value = Fraction(str(bound))
    return value.numerator if value.denominator == 1 else value
