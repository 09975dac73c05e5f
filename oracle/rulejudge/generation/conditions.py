"""The conditions that hold of an input and of a run on it. Real faults need two or three at once."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.define import Input
from rulejudge.define.trace import INT32_BOUND, RELATIVE, Trace
from rulejudge.generation.extents import widest_bounds
from rulejudge.schema.bounds import evaluate
from rulejudge.schema.fields.base import Field
from rulejudge.schema.ragged import cells_of

BAND_BITS, WIDEST_BAND = 3, 64
SELDOM, NARROW = 4, 1 / 64
BITS = (2, 4, 6, *range(8, 18), 20, 24, 28, 32, 40, 53, 64, 128, 256, 512)
"""The powers of two by which values are sorted: by how many of them they pass, upwards or downwards."""


def input_conditions(data: Input) -> Iterator[str]:
    """The bounds that an input reaches, its large sizes, and the traits of its tables."""
    fields = data.fields()
    yield from (
        end for end, is_reached in data.bounds_reached.items() if is_reached and "decimals" not in end
    )
    for block, name, field in data.declared():
        cells = cells_of(fields[name])
        if block.is_alone(name) and field.is_number:
            least, most = widest_bounds(type(data))[name]
            if 2 * fields[name] > least + most:
                yield f"{name} is large"
            if fields[name] == 0:
                yield f"{name} = 0"
        elif cells.size > 1:
            traits = _traits(field, cells)
            if field.is_label(fields):
                traits["lacks a class"] = len(set(cells)) <= evaluate(
                    f"{field.most} - ({field.least})", fields
                )
            yield from (f"{name} {trait}" for trait, holds in traits.items() if holds)


def _traits(field: Field, cells: NDArray[Any]) -> dict[str, Any]:
    ranks = np.unique(cells.astype(float if field.is_number else str), return_inverse=True)[1]
    table = ranks.reshape(len(cells), -1)
    counts = [len(set(column)) for column in table.T.tolist()]
    traits = {
        "has no repeats": min(counts) == len(table),
        "has a constant column": min(counts) == 1 < len(table),
        "has equal rows": len({row.tobytes() for row in table}) < len(table),
        "has equal columns": len({column.tobytes() for column in table.T}) < table.shape[1],
        "is sorted": len(table) > 2 and (np.diff(table[:, 0]) >= 0).all(),
        "has a lone first value": len(table) > 2
        and table[0, 0] not in table[1:, 0]
        and counts[0] < len(table),
        "has a lone last value": len(table) > 2
        and table[-1, 0] not in table[:-1, 0]
        and counts[0] < len(table),
    }
    if field.is_number and not field.is_flag:
        values = cells.astype(float)
        traits["has a zero"] = not values.all()
        traits["is negative"] = values.max() < 0
        traits["is positive"] = values.min() > 0 and not field.is_unsigned
    return traits


def run_conditions(trace: Trace) -> Iterator[str]:
    """The ways that each branch went, and the places where an integer passed 32 bits."""
    for place, outcome in trace.outcomes:
        yield f"{place} is {outcome}"
        if (place, not outcome) not in trace.outcomes:
            yield f"{place} is always {outcome}"
        elif SELDOM * trace.outcomes[place, not outcome] < trace.outcomes[place, outcome]:
            yield f"{place} is mostly {outcome}"
    yield from (f"{place} is {'under' if is_less else 'over'} by 1" for place, is_less in trace.neighbours)
    # Where most values are equal, a solution may well have a special case that hides its slip.
    for place, count in trace.equalities.items():
        is_seldom = SELDOM * count < _times_asked(trace, place)
        yield f"{place} {'seldom' if is_seldom else 'often'} meets equal values"
    for place, (_, most) in trace.ranges.items():
        comparison = place.removesuffix(RELATIVE)
        if comparison != place and most < NARROW and _times_asked(trace, comparison) > SELDOM:
            yield f"{comparison} is always narrowly decided"
        if isinstance(most, int) and most >= INT32_BOUND:
            yield f"{place} passes 32 bits"


def _times_asked(trace: Trace, place: str) -> int:
    return trace.outcomes[place, True] + trace.outcomes[place, False]


def extremes(trace: Trace) -> Iterator[str]:
    """Each power of two that the values at a place pass, and that the count of a branch's rarer way does."""
    for place, count in trace.rarer_outcomes().items():
        yield from (f"{place} goes both ways 2^{bits} times" for bits in range(1, count.bit_length()))
    yield from (f"{place} is 0" for place in trace.zeros)
    for place, (least, most) in trace.ranges.items():
        # A solution may cut off at any size, and err only just beyond it.
        if abs(magnitude := binary_magnitude(least)) < WIDEST_BAND:
            yield f"{place} is least in band {magnitude // BAND_BITS}"
        yield from (f"{place} is over 2^{bits}" for bits in BITS[: bisect_left(BITS, binary_magnitude(most))])
        yield from (
            f"{place} is under 2^-{bits}" for bits in BITS[: bisect_left(BITS, -binary_magnitude(least))]
        )


def binary_magnitude(size: int | float) -> float:
    """About the binary logarithm, but the same on every machine."""
    if isinstance(size, int) and size > 2**1000:
        return size.bit_length()
    mantissa, exponent = math.frexp(size)
    return exponent + 2 * mantissa - 2
