"""Hill climbing, for every search of the project."""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

Point = TypeVar("Point")


def climb(
    start: Point,
    height: float,
    neighbour: Callable[[Point], Point],
    measure: Callable[[Point], float],
    patience: float = math.inf,
) -> Iterator[tuple[Point, float]]:
    """The best point so far with its height, after each try. The caller stops when its budget is spent.

    A neighbour of equal height is taken, so that the climb wanders over level ground. The climb ends by
    itself after `patience` tries without a gain.
    """
    best, tries = start, 0
    while tries < patience:
        candidate = neighbour(best)
        reached = measure(candidate)
        tries = 0 if reached > height else tries + 1
        if reached >= height:
            best, height = candidate, reached
        yield best, height
