"""Whether a seed's default pack would catch every mistake often enough, found without building all of it."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import partial

from rulejudge.building import drawing
from rulejudge.building.stream import Stream
from rulejudge.errors import NoAnswerError
from rulejudge.precision import DEFAULT_TOLERANCE
from rulejudge.problem import SAFETY_MARGIN, Assessment, Data, Problem, Status

TIMES_CAUGHT = 3
LONGEST_PROVEN = 10_000
"""In characters. Longer inputs are costly to prove and seldom unfair."""


def seldom_caught(problem: Problem[Data], seed: int) -> dict[str, int]:
    """The mistakes that too few tests catch, each with its count.

    It draws tests as `pack` does, but trusts the fast path on long ones, and stops running a mistake once
    that is caught often enough.
    """
    catalogue, plan = problem.mistakes(), problem.plan()
    counts = Counter(dict.fromkeys((mistake.name for mistake in catalogue), 0))
    lengths = {case.name: len(problem.render(problem.expand(case.recipe, Stream()))) for case in plan}
    for case in sorted(plan, key=lambda case: (not case.catches, lengths[case.name])):
        if min(counts.values(), default=TIMES_CAUGHT) >= TIMES_CAUGHT:
            break
        needed = [m for m in catalogue if counts[m.name] < TIMES_CAUGHT or m.name in case.catches]
        assess = partial(_trust, problem) if lengths[case.name] > LONGEST_PROVEN else problem.assess
        lighter = replace(problem, mistakes=needed.copy, assess=assess)
        if draft := drawing.draw(lighter, seed, DEFAULT_TOLERANCE, case):
            counts.update(draft.catches)
    return {name: count for name, count in counts.items() if count < TIMES_CAUGHT}


def _trust(problem: Problem[Data], data: Data, tolerance: Decimal, digits: int) -> Assessment:
    try:
        answer = problem.solve_fast(data, digits, float(tolerance) / SAFETY_MARGIN)
    except NoAnswerError as error:
        return Assessment(Status.FRAGILE, str(error), None)
    return Assessment(Status.FAIR, "the fast path answers it", answer)
