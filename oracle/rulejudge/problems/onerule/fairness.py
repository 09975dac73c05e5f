"""Whether an input is a fair test: exact gaps from the reference, against the panel's measured errors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from rulejudge.define.fairness import ULP, assess_steps
from rulejudge.define.problem import SAFETY_MARGIN, Assessment, Status, StepNumerics
from rulejudge.numerics.floats import Floats
from rulejudge.problems.onerule import exact, panel
from rulejudge.problems.onerule.data import Dataset
from rulejudge.problems.onerule.output import features_chosen
from rulejudge_reference.onerule import DivergenceError, Model, Rule

RIVALS = 3
"""The runners-up that the panel weighs. The rest have the same noise and wider gaps."""
MAX_SCORE = 350
"""Just past this, the square in e / (1 + e)**2 overflows, and in Python that is an exception."""
MAX_FINAL_SCORE = 700
"""After the last round a solution may still work out F, but no weight."""
SMALLEST_NOISE = 1e-300
HUGE = Fraction(10**308)
"""A leaf may be larger than any float."""


def assess(data: Dataset, tolerance: Decimal, digits: int) -> Assessment:
    return _assess(data, tolerance, digits, None)


def assess_along(data: Dataset, tolerance: Decimal, digits: int, tokens: Sequence[str]) -> Assessment:
    return _assess(data, tolerance, digits, features_chosen(data, tokens))


@np.errstate(all="ignore")
def _assess(data: Dataset, tolerance: Decimal, digits: int, path: Mapping[int, int] | None) -> Assessment:
    try:
        model = exact.attempt(data, digits, path)
    except DivergenceError as error:
        steps = [trial.numerics() for trial in _trials(data, error.model)]
        return Assessment(Status.DIVERGENT, str(error), None, steps=steps)
    trials = _trials(data, model)
    ties = (f"round {t.number}: {exact.name_tie(t.rule)}" for t in trials if len(t.rule.best) > 1)
    return assess_steps(
        [trial.numerics() for trial in trials],
        exact.answer(model, digits),
        tolerance,
        fault=next((fault for trial in trials for fault in trial.faults(float(tolerance))), None),
        tie=next(ties, None) if path is None else None,
    )


@dataclass
class _Trial:
    """One round, as the reference and as each formulation saw it."""

    data: Dataset
    number: int
    rule: Rule
    contenders: Sequence[int]
    """The winner, then the nearest features that do not tie with it."""
    scores: Floats
    """As the round finds them."""
    rounds: Mapping[str, panel.Round]

    def __post_init__(self) -> None:
        leaves = np.array([float(min(max(leaf.middle, -HUGE), HUGE)) for leaf in self.rule.leaves])
        self.scores_after = self.scores + leaves[self.data.columns[self.rule.feature]]
        self.leaf_errors = {name: _distance(seen.leaves, leaves) for name, seen in self.rounds.items()}
        errors = [self.rule.errors[feature] for feature in self.contenders]
        self.gap = max(float(errors[1].low - errors[0].high), 0.0) if len(errors) > 1 else None
        truths = np.array([float(error.middle) for error in errors])
        worst = max(_distance(np.array(self.rounds[s.name].errors), truths).max() for s in panel.PANEL)
        # Two errors are compared, and either may be off; by an ulp at least, whatever luck the panel had.
        self.noise = 2 * float(max(worst, ULP * truths[0], SMALLEST_NOISE))

    def numerics(self) -> StepNumerics:
        errors = {name: float(errors.max()) for name, errors in self.leaf_errors.items()}
        gap = 0.0 if len(self.rule.best) > 1 else self.gap
        return StepNumerics(gap, self.noise, float(np.abs(self.scores).max()), errors)

    def faults(self, tolerance: float) -> Iterator[str]:
        winner = self.rule.feature
        for style in panel.PANEL:
            value = int(self.leaf_errors[style.name].argmax())
            error = self.leaf_errors[style.name][value]
            if error * SAFETY_MARGIN > tolerance:
                harm = (
                    "F(1-F) rounds to 0 and float64 divides by zero"
                    if error == math.inf
                    else f"rounding puts the leaf off by {error:.2g}, over 1/{SAFETY_MARGIN} of the tolerance"
                )
                yield f"{self._group(winner, value, self.scores)}, so {harm} (formulation: {style.name})"
        if self.gap is not None and self.noise * SAFETY_MARGIN > self.gap:
            yield (
                f"round {self.number}, feature {winner}: it beats feature {self.contenders[1]} by only "
                f"{self.gap:.2g}, under {SAFETY_MARGIN} times float64's rounding noise of {self.noise:.2g}"
            )
        for style in panel.PANEL:
            if group := self.rounds[style.name].saturated:
                yield (
                    f"{self._group(*group, self.scores)}, so F(1-F) rounds to 0, and a solution that works "
                    "out every feature's leaves divides by zero"
                )
        row = np.abs(self.scores_after).argmax()
        if abs(self.scores_after[row]) > (MAX_SCORE if self.number < self.data.k else MAX_FINAL_SCORE):
            value = self.data.columns[winner, row]
            yield f"{self._group(winner, value, self.scores_after)}, so exp or its square overflows"

    def _group(self, feature: int, value: int, scores: Floats) -> str:
        furthest = max(scores[self.data.columns[feature] == value], key=abs)
        return f"round {self.number}, feature {feature}, value {value}: scores reach {furthest:.3g}"


def _trials(data: Dataset, model: Model) -> list[_Trial]:
    contenders = [[rule.feature, *exact.ranking(rule)[len(rule.best) :][:RIVALS]] for rule in model.rules]
    runs = {style.name: style.run(data, contenders) for style in (*panel.PANEL, panel.FLOAT32)}
    scores: Floats = np.full(data.m, float(model.start.middle))
    trials = []
    for number, (rule, features) in enumerate(zip(model.rules, contenders, strict=True), start=1):
        rounds = {name: next(run) for name, run in runs.items()}
        trials.append(_Trial(data, number, rule, features, scores, rounds))
        scores = trials[-1].scores_after
    return trials


def _distance(found: Floats, truth: Floats) -> Floats:
    distance = np.abs(found - truth)
    return np.where(np.isnan(distance), math.inf, distance)
