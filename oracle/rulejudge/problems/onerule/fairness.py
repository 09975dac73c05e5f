"""Whether an input is a fair test: exact gaps from the reference, against the panel's measured errors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from rulejudge.analysing.floats import Floats
from rulejudge.errors import NoAnswerError
from rulejudge.problem import SAFETY_MARGIN, Assessment, Status, StepNumerics
from rulejudge.problems.onerule import exact, panel
from rulejudge.problems.onerule.data import Dataset
from rulejudge.problems.onerule.output import features_chosen
from rulejudge_reference.onerule import Model, Rule

RIVALS = 3
"""The runners-up that the panel weighs. The rest have the same noise and wider gaps."""
LARGEST_SCORE = 700
"""Just past this, exp overflows, and in Python that is an exception."""
SMALLEST_NOISE = 1e-300


def assess(data: Dataset, tolerance: Decimal, digits: int) -> Assessment:
    return _assess(data, tolerance, digits, None)


def assess_along(data: Dataset, tolerance: Decimal, digits: int, tokens: Sequence[str]) -> Assessment:
    return _assess(data, tolerance, digits, features_chosen(data, tokens))


def _assess(data: Dataset, tolerance: Decimal, digits: int, path: Mapping[int, int] | None) -> Assessment:
    try:
        model = exact.fit(data, digits, path)
    except NoAnswerError as error:
        return Assessment(Status.DIVERGENT, str(error).removeprefix("the input diverges: "), None)
    with np.errstate(all="ignore"):
        trials = _trials(data, model)
        faults = [fault for trial in trials for fault in trial.faults(float(tolerance))]
        steps = [trial.numerics() for trial in trials]

    ties = [trial for trial in trials if len(trial.rule.best) > 1 and path is None]
    if ties:
        status, reason = Status.TIED, f"round {ties[0].number}: {exact.name_tie(ties[0].rule)}"
    elif faults:
        status, reason = Status.FRAGILE, faults[0]
    else:
        status, reason = (
            Status.FAIR,
            f"float64 reaches the one right answer with a {SAFETY_MARGIN}-fold margin",
        )
    worst_error = max((step.errors[style.name] for step in steps for style in panel.PANEL), default=0)
    return Assessment(
        status,
        reason,
        exact.answer(model, digits),
        value_margin=float(tolerance) / max(worst_error, panel.ULP),
        choice_margin=min((step.gap / step.noise for step in steps if step.gap is not None), default=None),
        steps=steps,
    )


@dataclass
class _Trial:
    """One round, as the reference and as each formulation saw it."""

    number: int
    rule: Rule
    contenders: Sequence[int]
    """The winner, then the nearest features that do not tie with it."""
    largest_score: float
    largest_score_after: float
    rounds: Mapping[str, panel.Round]

    def __post_init__(self) -> None:
        leaves = np.array([float(leaf.middle) for leaf in self.rule.leaves])
        self.leaf_errors = {name: _distance(seen.leaves, leaves) for name, seen in self.rounds.items()}
        errors = [self.rule.errors[feature] for feature in self.contenders]
        self.gap = max(float(errors[1].low - errors[0].high), 0.0) if len(errors) > 1 else None
        truths = np.array([float(error.middle) for error in errors])
        worst = max(_distance(np.array(self.rounds[s.name].errors), truths).max() for s in panel.PANEL)
        # Two errors are compared, and either may be off; by an ulp at least, whatever luck the panel had.
        self.noise = 2 * float(max(worst, panel.ULP * truths[0], SMALLEST_NOISE))

    def numerics(self) -> StepNumerics:
        errors = {name: float(errors.max()) for name, errors in self.leaf_errors.items()}
        return StepNumerics(
            0.0 if len(self.rule.best) > 1 else self.gap, self.noise, self.largest_score, errors
        )

    def faults(self, tolerance: float) -> Iterator[str]:
        place = f"round {self.number}, feature {self.rule.feature}"
        scores = f"scores reach {self.largest_score:.3g}"
        for style in panel.PANEL:
            errors = self.leaf_errors[style.name]
            value = int(errors.argmax())
            if errors[value] == math.inf:
                yield (
                    f"{place}, value {value}: {scores}, so F(1-F) rounds to 0 and float64 divides by zero "
                    f"(formulation: {style.name})"
                )
            elif errors[value] * SAFETY_MARGIN > tolerance:
                yield (
                    f"{place}, value {value}: {scores}, and rounding in 1-F puts the leaf off by "
                    f"{errors[value]:.2g}, over 1/{SAFETY_MARGIN} of the tolerance "
                    f"(formulation: {style.name})"
                )
        if self.gap is not None and self.noise * SAFETY_MARGIN > self.gap:
            yield (
                f"{place}: it beats feature {self.contenders[1]} by only {self.gap:.2g}, "
                f"under {SAFETY_MARGIN} times float64's rounding noise of {self.noise:.2g}"
            )
        if any(self.rounds[style.name].saturated for style in panel.PANEL):
            yield f"{place}: {scores}, so F(1-F) rounds to 0 in a whole group of an unused feature"
        if self.largest_score_after > LARGEST_SCORE:
            value = max(range(len(self.rule.leaves)), key=lambda value: abs(self.rule.leaves[value].low))
            yield f"{place}, value {value}: exp overflows at a score of {self.largest_score_after:.3g}"


def _trials(data: Dataset, model: Model) -> list[_Trial]:
    contenders = [[rule.feature, *exact.ranking(rule)[len(rule.best) :][:RIVALS]] for rule in model.rules]
    runs = {style.name: style.run(data, contenders) for style in (*panel.PANEL, panel.FLOAT32)}
    scores = np.full(data.m, float(model.start.middle))
    trials = []
    for number, (rule, features) in enumerate(zip(model.rules, contenders, strict=True), start=1):
        before = float(np.abs(scores).max())
        scores += np.array([float(leaf.middle) for leaf in rule.leaves])[data.columns[rule.feature]]
        rounds = {name: next(run) for name, run in runs.items()}
        trials.append(_Trial(number, rule, features, before, float(np.abs(scores).max()), rounds))
    return trials


def _distance(found: Floats, truth: Floats) -> Floats:
    distance = np.abs(found - truth)
    return np.where(np.isnan(distance), math.inf, distance)
