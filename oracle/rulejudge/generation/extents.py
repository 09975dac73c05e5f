"""How far a format's fields reach: their largest values, their choices, and the largest input."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import NoRoomError, draw_input, draw_parameters
from rulejudge.schema.bounds import evaluate
from rulejudge.schema.drawing import Vocabulary
from rulejudge.schema.input import Input, counting_sizes
from rulejudge.schema.traits import Traits

MAX_MODES = 16


Result = TypeVar("Result")


def _cached(function: Callable[[type[Input]], Result]) -> Callable[[type[Input]], Result]:
    """`lru_cache`, whose own annotations take a class of inputs for unhashable."""
    return cast(Callable[[type[Input]], Result], lru_cache(8)(function))


def ends(kind: type[Input], end: str) -> list[str]:
    """All the sizes at their least or their most. A category's number of values is only at its least."""
    goals = []
    for block, name, field in kind.declared():
        goal = f"{field.symbol_for(name)} = {getattr(field, end)}"
        if block.is_row_length(name):
            goals.append(f"every {name} = {getattr(field, end)}")
        elif field.is_whole if block.is_alone(name) else field.is_size(is_alone=False) and end == "least":
            goals.append(goal)
    return goals


@_cached
def largest_input(kind: type[Input]) -> Input:
    """A draw with every size at its most. It need not be legal."""
    return draw_input(kind, Stream("largest"), 1, ends(kind, "most"))


@_cached
def widest_bounds(kind: type[Input]) -> dict[str, tuple[Any, Any]]:
    """The bounds of each field, as numbers, in an input whose parameters are all at their most."""
    alone = [(name, field) for block, name, field in kind.declared() if block.is_alone(name)]
    pins = {field.symbol_for(name): str(field.most) for name, field in alone}
    try:
        fields = draw_parameters(kind, Stream("limits"), pins, Traits(power=0), Vocabulary())
    except NoRoomError:
        fields = draw_parameters(kind, Stream("limits"), {}, Traits(power=1), Vocabulary())
    bounds = {}
    for _, name, field in kind.declared():
        bounds[name] = evaluate(field.least, fields), evaluate(field.most, fields)
        fields.setdefault(name, bounds[name][1])  # A later field of its row may depend on it.
    return bounds


def past_half(kind: type[Input], modes: Collection[str]) -> list[str]:
    """Every whole parameter just past half of its most, which is the cheapest way to be large in all."""
    return [
        f"{field.symbol_for(name)} = {int(widest_bounds(kind)[name][1]) * 11 // 20 + 1}"
        for block, name, field in kind.declared()
        if block.is_alone(name) and field.is_whole and name not in modes
    ]


def modes_of(kind: type[Input], switches: Collection[str]) -> Mapping[str, list[str]]:
    """Each parameter that is a choice, with its values as tokens. A small whole switch is one too."""
    modes, sizes = {}, counting_sizes(kind)
    for block, name, field in kind.declared():
        if block.is_alone(name) and field.choices:
            modes[name] = list(field.choices)
        elif block.is_alone(name) and field.is_whole and name in switches and name not in sizes:
            least, most = map(int, widest_bounds(kind)[name])
            if 0 < most - least < MAX_MODES:
                modes[name] = list(map(str, range(least, most + 1)))
    return modes
