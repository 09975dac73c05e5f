"""Whether a seed's default pack would catch every mistake often enough, found without building all of it."""

from collections import Counter
from dataclasses import replace

from rulejudge.building import drawing
from rulejudge.building.stream import Stream
from rulejudge.precision import DEFAULT_TOLERANCE
from rulejudge.problem import Data, Problem

TIMES_CAUGHT = 3


def seldom_caught(problem: Problem[Data], seed: int) -> dict[str, int]:
    """The mistakes that too few tests catch, each with its count.

    It draws the very tests that `pack` does, but the shortest first, and stops running a mistake once that
    is caught often enough.
    """
    catalogue = problem.mistakes()
    counts = Counter(dict.fromkeys((mistake.name for mistake in catalogue), 0))
    for case in sorted(problem.plan(), key=lambda c: len(problem.render(problem.expand(c.recipe, Stream())))):
        if min(counts.values(), default=TIMES_CAUGHT) >= TIMES_CAUGHT:
            break
        needed = [m for m in catalogue if counts[m.name] < TIMES_CAUGHT or m.name in case.catches]
        if draft := drawing.draw(replace(problem, mistakes=needed.copy), seed, DEFAULT_TOLERANCE, case):
            counts.update(draft.catches)
    return {name: count for name, count in counts.items() if count < TIMES_CAUGHT}
