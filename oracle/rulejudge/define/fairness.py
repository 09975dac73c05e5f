"""The rule for a fair input, given what rounding does to each step of the algorithm."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from rulejudge.define.answer import Answer
from rulejudge.define.problem import FLOAT32, SAFETY_MARGIN, Assessment, Status, StepNumerics
from rulejudge.numerics.floats import ULP, Floats

MIN_NOISE = 1e-300


class Race(NamedTuple):
    """A step's best choice against the next best."""

    lead: str
    """It reads as "round 2, feature 3: it beats feature 4"."""
    gap: float | None
    """The gap is None where there is no other choice."""
    measured: float
    """The most that a formulation errs in weighing either."""
    size: float
    """Whatever luck the formulations had, they can err by an ulp of this."""

    @property
    def noise(self) -> float:
        """Two numbers are compared, and either may be off."""
        return 2 * max(self.measured, ULP * self.size, MIN_NOISE)

    @property
    def margin(self) -> float:
        return math.inf if self.gap is None else self.gap / self.noise


class StepTrial(NamedTuple):
    """One step, as the reference and as each float64 formulation took it."""

    races: Sequence[Race]
    errors: Mapping[str, tuple[float, str]]
    """Each formulation has its worst error in the printed values, and words for the place and cause."""
    largest_score: float
    tie: str | None
    hazards: Sequence[str]
    """These are the problem's own further reasons to call the step fragile."""

    def numerics(self) -> StepNumerics:
        closest = min(self.races, key=lambda race: race.margin)
        errors = {name: error for name, (error, _) in self.errors.items()}
        return StepNumerics(0.0 if self.tie else closest.gap, closest.noise, self.largest_score, errors)

    def faults(self, tolerance: float) -> Iterator[str]:
        for name, (error, place) in self.errors.items():
            if name != FLOAT32 and error * SAFETY_MARGIN > tolerance:
                harm = f"rounding puts a value off by {error:.2g}, over 1/{SAFETY_MARGIN} of the tolerance"
                harm = "float64 divides by zero" if error == math.inf else harm
                yield f"{place}, and {harm} (formulation: {name})"
        for race in self.races:
            if race.margin < SAFETY_MARGIN:
                noise = f"float64's rounding noise of {race.noise:.2g}"
                yield f"{race.lead} by only {race.gap:.2g}, under {SAFETY_MARGIN} times {noise}"
        yield from self.hazards


def assess_steps(
    trials: Sequence[StepTrial], answer: Answer, tolerance: Decimal, ties_count: bool
) -> Assessment:
    tie = next((trial.tie for trial in trials if trial.tie and ties_count), None)
    fault = next((fault for trial in trials for fault in trial.faults(float(tolerance))), None)
    steps = [trial.numerics() for trial in trials]
    return Assessment(
        Status.TIED if tie else Status.FRAGILE if fault else Status.FAIR,
        tie or fault or f"float64 reaches the one right answer with a {SAFETY_MARGIN}-fold margin",
        answer,
        value_margin=float(tolerance) / max(float64_error(steps), ULP),
        choice_margin=min((step.gap / step.noise for step in steps if step.gap is not None), default=None),
        steps=steps,
    )


def float64_error(steps: Sequence[StepNumerics]) -> float:
    return max(
        (error for step in steps for name, error in step.errors.items() if name != FLOAT32), default=0.0
    )


def distances(found: Floats, truth: Floats) -> Floats:
    """A value that is not a number is infinitely far off."""
    return np.nan_to_num(np.abs(found - truth), nan=np.inf, posinf=np.inf)
