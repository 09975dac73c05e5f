"""Whether an input is a fair test: the reference's exact gaps, against the bounds on float64's errors."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from rulejudge.arithmetic.affine import Doubles
from rulejudge.arithmetic.floats import U
from rulejudge.define import Assessment, Status
from rulejudge.define.proven_fairness import Gap, StepBound, assess_steps
from rulejudge.problems.onerule import exact
from rulejudge.problems.onerule.bounds import GUARD, RoundBound, bounds, formula_errors, sum_error
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.runtime.tolerance import Tolerance
from rulejudge_reference import onerule

MAX_SCORE = 350
"""The largest fair score. Just past it, the square in e / (1 + e)**2 overflows, which raises in Python."""
MAX_FINAL_SCORE = 700
"""The largest fair score after the last round, when a solution may still work out F, but no weight."""


@np.errstate(all="ignore")
def assess(data: Dataset, tolerance: Tolerance, digits: int, following: Sequence[str] | None) -> Assessment:
    chosen: dict[int, int] = {}
    # An output's features are followed for as long as they make sense.
    with suppress(IndexError, ValueError):
        while following and len(chosen) < data.k:
            chosen[len(chosen)] = int(following[1 + sum(1 + data.value_counts[j] for j in chosen.values())])
    try:
        model = onerule.fit(data.columns.tolist(), data.y.tolist(), data.k, digits, chosen)
    except onerule.DivergenceError as error:
        steps = [step.numerics() for step in _steps(data, error.model, GUARD)]
        return Assessment(Status.DIVERGENT, str(error), None, steps=steps)
    return assess_steps(
        partial(_steps, data, model), GUARD, exact.answer(model, digits), tolerance, following is None
    )


def _steps(data: Dataset, model: onerule.Model, guard: float) -> Iterator[StepBound]:
    for number, (rule, now) in enumerate(zip(model.rules, bounds(data, model, guard), strict=True), start=1):
        name, least = f"round {number}", rule.errors[rule.feature].high
        gaps = [
            Gap(
                f"{name}, feature {rule.feature}: it beats feature {j}",
                float(error.low - least),
                now.lead_errors[j],
            )
            for j, error in rule.errors.items()
            if j not in rule.best
        ]
        place = _place(data, now.scores, rule.feature, int(now.leaf_errors.argmax()))
        tie = f"{name}: {exact.name_tie(rule)}" if len(rule.best) > 1 else None
        hazard = next((f"{name}, {each}" for each in _hazards(data, rule, now, number == data.k)), None)
        yield StepBound(
            gaps, now.leaf_errors.max().item(), f"{name}, {place}", abs(now.scores).max().item(), tie, hazard
        )


def _hazards(data: Dataset, rule: onerule.Rule, now: RoundBound, is_last: bool) -> Iterator[str]:
    """What in a round breaks some correct solutions, whatever the bound."""
    # Some solutions work out every feature's leaves before they choose one.
    for feature in rule.errors if now.weights.min() < 1e-9 else ():
        count = np.bincount(column := data.columns[feature]).astype(np.float64)
        left = np.bincount(column, now.weights / 3 - formula_errors(now.scores)) - sum_error(count)
        for value in np.flatnonzero(left <= 0):
            yield f"{_place(data, now.scores, feature, int(value))}, so its sum of F(1-F) may round to 0"
    after = now.scores + now.leaves[column := data.columns[rule.feature]]
    if abs(after).max() > (MAX_FINAL_SCORE if is_last else MAX_SCORE):
        place = _place(data, after, rule.feature, column[abs(after).argmax()])
        yield f"{place}, so exp or its square overflows"
    settled = np.flatnonzero(np.bincount(column, now.residuals * now.residuals) < 4 * data.m * U)
    if len(settled) and np.ptp(now.leaves[settled]) > 1:
        place = _place(data, now.scores, rule.feature, int(settled[0]))
        yield f"{place}, so a library's tree would not split it from a group of the other class"


def _place(data: Dataset, scores: Doubles, feature: int, value: int) -> str:
    own = scores[data.columns[feature] == value]
    return f"feature {feature}, value {value}: scores reach {own[abs(own).argmax()]:.3g}"
