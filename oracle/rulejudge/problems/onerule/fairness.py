"""Whether an input is a fair test: exact gaps from the reference, against the panel's measured errors."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial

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
    led = partial(replace, candidates=lambda _, used: contenders[len(used)], choose=lambda _: 0)
    runs = {name: led(solver).rounds(solver.read(data)) for name, solver in PANEL.items()}
    scores: Floats = np.full(data.m, float(model.start.middle))
    for number, (rule, features) in enumerate(zip(model.rules, contenders, strict=True), start=1):
        seen = {name: next(run) for name, run in runs.items()}
        right = [each for name, each in seen.items() if name != FLOAT32]
        leaves = np.array([float(min(max(leaf.middle, -HUGE), HUGE)) for leaf in rule.leaves])
        after = scores + leaves[column := data.columns[rule.feature]]
        place, worst = partial(_place, data, number), {}
        for name, (*_, found) in seen.items():
            miss = (misses := distances(found, leaves)).max()
            cause = ", so F(1-F) rounds to 0" * (float(miss) == np.inf)
            worst[name] = float(miss), place(scores, rule.feature, int(misses.argmax())) + cause
        harm = ", so F(1-F) rounds to 0, and working out every feature's leaves divides by zero"
        hazards = [place(scores, *group) + harm for now, *_ in right for group in _weightless(now, rule)[:1]]
        if abs(after).max() > (MAX_SCORE if number < data.k else MAX_FINAL_SCORE):
            value = column[abs(after).argmax()]
            hazards.append(f"{place(after, rule.feature, value)}, so exp or its square overflows")
        first, *others = (rule.errors[feature] for feature in features)
        truths = np.array([float(error.middle) for error in (first, *others)])
        noise = max(float(distances(weighed, truths).max()) for _, weighed, *_ in right)
        gap = max(float(others[0].low - first.high), 0.0) if others else None
        lead = f"round {number}, feature {rule.feature}: it beats feature {features[bool(others)]}"
        tie = f"round {number}: {exact.name_tie(rule)}" if len(rule.best) > 1 else None
        largest = float(abs(scores).max())
        yield StepTrial([Race(lead, gap, noise, truths.item(0))], worst, largest, tie, hazards)
        scores = after


def _place(data: Dataset, number: int, scores: Floats, feature: int, value: int) -> str:
    own = scores[data.columns[feature] == value]
    return f"round {number}, feature {feature}, value {value}: scores reach {own[abs(own).argmax()]:.3g}"


def _weightless(now: Round, rule: onerule.Rule) -> list[tuple[int, int]]:
    saturated = not now.weights.all()
    totals = {j: np.bincount(now.data.columns[j], now.weights) for j in sorted(rule.errors) if saturated}
    return [(feature, int(value)) for feature in totals for value in np.flatnonzero(totals[feature] == 0)]
