"""The rule for a fair input, given the most that a correct solution can err in each step."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rulejudge.arithmetic.digits import room_for_error
from rulejudge.define.questions import Assessment, Status, StepNumerics
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.tolerance import Tolerance


class Gap(NamedTuple):
    """A step's best choice against another."""

    lead: str
    """The comparison in words, as in "round 2, feature 3: it beats feature 4"."""
    gap: float
    noise: float
    """The most by which a correct solution misjudges the gap."""


class StepBound(NamedTuple):
    gaps: Sequence[Gap]
    bound: float
    """The most that a correct solution errs in any value that the step prints."""
    place: str
    """Where that error may happen, and why there."""
    largest_score: float
    tie: str | None
    hazard: str | None
    """The problem's own further reason to call the step fragile."""

    def numerics(self) -> StepNumerics:
        closest = min(self.gaps, key=lambda each: (each.gap / each.noise, each.gap), default=None)
        gap, noise = (closest.gap, closest.noise) if closest else (None, None)
        return StepNumerics(0.0 if self.tie else gap, noise, self.largest_score, self.bound)

    def faults(self, room: float) -> Iterator[str]:
        if self.bound == math.inf:
            yield f"{self.place}, so float64 may keep no digit of a value, or divide by zero"
        elif self.bound > room:
            harm = f"a correct solution may be off by {self.bound:.2g}, where printing leaves it {room:.2g}"
            yield f"{self.place}, and {harm}"
        for each in sorted(self.gaps, key=lambda each: each.gap):
            if not each.gap > each.noise:
                harm = f"a correct solution may misjudge that by {each.noise:.2g}"
                yield f"{each.lead} by only {each.gap:.2g}, and {harm}"
        if self.hazard:
            yield self.hazard


def assess_steps(
    bounds_with: Callable[[float], Iterable[StepBound]],
    epsilon: float,
    answer: Answer,
    tolerance: Tolerance,
    ties_count: bool,
) -> Assessment:
    """An input's assessment, from the error bounds of its steps.

    `bounds_with` gives the steps' bounds for solutions whose epsilons are up to a given size.
    """
    bounds = list(bounds_with(epsilon))
    tie = next((step.tie for step in bounds if step.tie and ties_count), None)
    room = room_for_error(tolerance) * float(tolerance.abs)
    fault = next((fault for step in bounds for fault in step.faults(room)), None)
    if fault and not tie and not any(any(step.faults(room)) for step in bounds_with(0)):
        fault += f"; that is for an epsilon of {epsilon:g}, as rounding alone would do no harm"
    steps, bound = [step.numerics() for step in bounds], max((step.bound for step in bounds), default=0.0)
    # After a breakdown, or a choice that can go either way, no value is bounded.
    is_derailed = tie or any(step.hazard or any(not r.gap > r.noise for r in step.gaps) for step in bounds)
    fair = f"a correct float64 solution makes every choice rightly, and errs by at most {bound:.2g}"
    status = Status.TIED if tie else Status.FRAGILE if fault else Status.FAIR
    return Assessment(
        status, tie or fault or fair, answer, None if is_derailed or bound == math.inf else bound, steps
    )
