"""The orders in which an input's sizes can stand, such as m < n, and shapes that have them.

Solutions mix up sizes, as in an array of m flags for n features. That shows only in the unusual order.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.bounds import evaluate
from rulejudge.schema.input import Input

Shape = Mapping[str, int]

LADDER = (1, 2, 3, 4, 6, 8, 12, 16)
"""The values at which sizes are tried, beside their bounds. Larger ones would add no order."""
MAX_SHAPES = 2000
_SHAPES_BY_ORDER: dict[type[Input], dict[str, list[Shape]]] = {}


def shape_of(data: Input) -> dict[str, int]:
    """The whole numbers that stand alone on a line, and the most values in any column of each category."""
    return {
        field.symbol_for(name): field.size_of(getattr(data, name))
        for block, name, field in data.declared()
        if field.is_size(block.is_alone(name))
    }


def orders(shape: Shape) -> set[str]:
    return {f"{a} {'=<>'[(x < y) - (x > y)]} {b}" for (a, x), (b, y) in combinations(shape.items(), 2)}


def orders_reached(data: Input) -> dict[str, bool]:
    """Every legal order of each pair of sizes, and whether this input has it."""
    own = orders(shape_of(data))
    return {order: order in own for order in shapes_by_order(type(data))}


def shapes_by_order(kind: type[Input]) -> dict[str, list[Shape]]:
    """Each legal order of a kind of input, with the small shapes that have it."""
    if kind not in _SHAPES_BY_ORDER:
        found: dict[str, list[Shape]] = {}
        for shape in _small_shapes(kind):
            for order in orders(shape):
                found.setdefault(order, []).append(shape)
        _SHAPES_BY_ORDER[kind] = dict(sorted(found.items()))
    return _SHAPES_BY_ORDER[kind]


def _small_shapes(kind: type[Input]) -> list[Shape]:
    shapes: list[Shape] = [{}]
    leasts = {f.least for *_, f in kind.declared() if isinstance(f.least, int) and f.least > 0}
    ladder = {*LADDER, *leasts, *(least + least // 2 for least in leasts)}

    def values(least: int, most: int) -> list[int]:
        return [value for value in sorted({*ladder, least, most}) if least <= value <= min(most, max(ladder))]

    for block, name, field in kind.declared():
        if field.is_size(block.is_alone(name)):
            if len(shapes) > MAX_SHAPES:
                shapes = [shapes[place] for place in Stream("shapes").permutation(len(shapes))[:MAX_SHAPES]]
            # A column has no more values than rows.
            mosts = [field.most] if block.is_alone(name) else [field.most, block.count]
            shapes = [
                {**shape, field.symbol_for(name): value}
                for shape in shapes
                for value in values(
                    math.ceil(evaluate(field.least, shape)), min(evaluate(most, shape) // 1 for most in mosts)
                )
            ]
    return shapes


def covering_shapes(kind: type[Input]) -> Iterator[Shape]:
    """A few shapes that have every legal order between them, with unequal sizes far apart."""
    wanted, candidates = set(shapes_by_order(kind)), [(orders(shape), shape) for shape in _small_shapes(kind)]

    def merit(candidate: tuple[set[str], Shape]) -> tuple[int, int, int]:
        reached, shape = candidate
        apart = [min(abs(x - y), 4) for x, y in combinations(shape.values(), 2) if x != y]
        # A shape with many equal sizes would be the shortest cover, but seldom has a fair draw.
        return min(len(reached & wanted), 3), sum(apart), -abs(min(shape.values()) - 4)

    while wanted:
        reached, shape = max(candidates, key=merit)
        wanted -= reached
        yield shape
