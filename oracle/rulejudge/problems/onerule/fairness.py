"""Whether an input is a fair test: exact gaps from the reference, against the panel's measured errors."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from rulejudge.define import Assessment, Status
from rulejudge.define.fairness import Race, StepTrial, assess_steps, distances
from rulejudge.define.problem import FLOAT32
from rulejudge.numerics.floats import Floats
from rulejudge.problems.onerule import exact
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.panel import PANEL
from rulejudge.problems.onerule.plain import Round
from rulejudge_reference import onerule

RIVALS = 3
"""The panel weighs so many runners-up. The rest have the same noise and wider gaps."""
MAX_SCORE = 350
"""Just past this, the square in e / (1 + e)**2 overflows, and in Python that is an exception."""
MAX_FINAL_SCORE = 700
"""After the last round a solution may still work out F, but no weight."""
HUGE = Fraction(10**308)  # A leaf may be larger than any float.


@np.errstate(all="ignore")
def assess(data: Dataset, tolerance: Decimal, digits: int, following: Sequence[str] | None) -> Assessment:
    chosen: dict[int, int] = {}
    # An output's features are followed for as long as they make sense.
    with suppress(IndexError, ValueError):
        while following and len(chosen) < data.k:
            chosen[len(chosen)] = int(following[1 + sum(1 + data.value_counts[j] for j in chosen.values())])
    try:
        model = onerule.fit(data.columns.tolist(), data.y.tolist(), data.k, digits, chosen)
    except onerule.DivergenceError as error:
        steps = [trial.numerics() for trial in _trials(data, error.model)]
        return Assessment(Status.DIVERGENT, str(error), None, steps=steps)
    return assess_steps(list(_trials(data, model)), exact.answer(model, digits), tolerance, following is None)


def _trials(data: Dataset, model: onerule.Model) -> Iterator[StepTrial]:
    """Each formulation weighs a round's contenders, and goes on with the reference's choice."""
    contenders = [[rule.feature, *exact.ranking(rule)[len(rule.best) :][:RIVALS]] for rule in model.rules]
    led = [
        replace(s, candidates=lambda _, used: contenders[len(used)], choose=lambda _: 0)
        for s in PANEL.values()
    ]
    runs = dict(zip(PANEL, (solver.rounds(solver.read(data)) for solver in led), strict=True))
    scores: Floats = np.full(data.m, float(model.start.middle))
    for number, (rule, features) in enumerate(zip(model.rules, contenders, strict=True), start=1):
        seen = {name: next(run) for name, run in runs.items()}
        right = [each for name, each in seen.items() if name != FLOAT32]
        leaves = np.array([float(min(max(leaf.middle, -HUGE), HUGE)) for leaf in rule.leaves])
        misses = {name: distances(found, leaves) for name, (*_, found) in seen.items()}
        after = scores + leaves[column := data.columns[rule.feature]]

        def group(feature: int, value: int, scores: Floats = scores, number: int = number) -> str:
            furthest = (own := scores[data.columns[feature] == value])[abs(own).argmax()]
            return f"round {number}, feature {feature}, value {value}: scores reach {furthest:.3g}"

        hazards = [
            f"{group(*found)}, so F(1-F) rounds to 0, and working out every feature's leaves divides by zero"
            for now, *_ in right
            for found in _weightless_groups(now, sorted(rule.errors))[:1]
        ]
        if abs(after).max() > (MAX_SCORE if number < data.k else MAX_FINAL_SCORE):
            hazards.append(
                f"{group(rule.feature, column[abs(after).argmax()], after)}, so exp or its square overflows"
            )
        errors = [rule.errors[feature] for feature in features]
        truths = np.array([float(error.middle) for error in errors])
        race = Race(
            f"round {number}, feature {rule.feature}: it beats feature {features[1:2] and features[1]}",
            max(float(errors[1].low - errors[0].high), 0.0) if errors[1:] else None,
            max(float(distances(weighed, truths).max()) for _, weighed, *_ in right),
            float(truths[0]),
        )
        worst = {
            name: (float(each.max()), group(rule.feature, int(each.argmax())))
            for name, each in misses.items()
        }
        worst |= {
            name: (np.inf, f"{at}, so F(1-F) rounds to 0") for name, (x, at) in worst.items() if x == np.inf
        }
        tie = f"round {number}: {exact.name_tie(rule)}" if len(rule.best) > 1 else None
        yield StepTrial([race], worst, float(abs(scores).max()), tie, hazards)
        scores = after


def _weightless_groups(now: Round, features: Sequence[int]) -> list[tuple[int, int]]:
    totals = {} if now.weights.all() else {j: np.bincount(now.data.columns[j], now.weights) for j in features}
    return [(feature, int(value)) for feature in totals for value in np.flatnonzero(totals[feature] == 0)]
