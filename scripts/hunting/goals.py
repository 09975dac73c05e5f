"""What the search climbs towards. `plan.py` says why each kind of input is hard."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from hunting.batches import Run
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.arithmetic.floats import Floats
from rulejudge.problems.onerule import exact
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.guards import GUARDS
from rulejudge.problems.onerule.plain import Solver, sigmoid
from rulejudge.runtime.answer import DEFAULT_DIGITS

CLEAR = 10 * float(DEFAULT_TOLERANCE.abs)
"""The error at which a mistake counts as exposed."""
MIN_RACE_ROUND = 6
"""The least k that leaves two features unused."""


class Aim(NamedTuple):
    """A ladder of sizes, from one that random inputs reach to one that few do."""

    name: str
    exposure: Callable[[Run, float], Floats]
    """A function that gives each table 1 or more where the table reaches the size."""
    easy: float
    hard: float


class Goal(NamedTuple):
    aims: Sequence[Aim]
    """The aims, which are climbed in turn, each without giving up those before it."""
    n: int = 8
    distinct_rows: int = 16
    most_rows: int = 120
    finish: Callable[[Dataset], Dataset] = lambda data: data


def against(guard: str, easy: float, hard: float, by: float = CLEAR) -> Aim:
    return Aim(guard, lambda run, size: run.deviations(GUARDS[guard].solver(size)) / by, easy, hard)


def _nudged_start(run: Run, nudge: float) -> Floats:
    return run.deviations(Solver(first_scores=lambda start: start + nudge)) / CLEAR


def _wrong_rows(run: Run, share: float) -> Floats:
    """Return the fraction of rows that are classified wrongly in the last round, over `share`.

    The high power leaves out rows that are merely undecided.
    """
    wrongness = (run.tables.classes - sigmoid(run.scores[-1])) ** 8
    exposure: Floats = (run.tables.counts * wrongness).sum(axis=1) / run.m / share
    return exposure


def _quiet_rows(run: Run, score: float) -> Floats:
    """Return the fourth largest unsaturated score, four rounds from the end, over `score`.

    Two features that differ only in rows with faint residuals have a small gap.
    """
    scores = abs(run.scores[-4])
    fourth_quietest: Floats = np.sort(np.where(scores < 26, scores, 0), axis=1)[:, -4]
    return fourth_quietest / score


def _close_race(run: Run, share: float) -> Floats:
    """Return 1 or more where some gap is at most the fraction `share` of the winner's gain.

    Some solutions compare the gain in place of the error.
    """
    closeness = share * run.gains / run.gaps
    closest: Floats = closeness[MIN_RACE_ROUND - 1 :].max(axis=0)
    return closest


def _faint_residuals(run: Run, size: float) -> Floats:
    return np.asarray(size / np.abs(run.tables.classes - sigmoid(run.scores[-1])).max(axis=1))


def _ended_at_the_race(data: Dataset) -> Dataset:
    """Stop at the smallest gap, and enter its runner-up twice, so that the winner can stand between them."""
    rules = exact.fit(data, DEFAULT_DIGITS).rules

    def ratio(k: int) -> Fraction:
        least, second, *_ = sorted(error.low for error in rules[k - 1].errors.values())
        return second / least

    k = min(range(MIN_RACE_ROUND, data.k), key=ratio)
    runner_up = exact.ranking(rules[k - 1])[1]
    features = [*(rule.feature for rule in rules[:k]), runner_up, runner_up]
    return Dataset(data.x[:, features], data.y, k)


GOALS = {
    "small-denominator": Goal(
        [
            Aim("denominator", lambda run, size: size / run.denominators.min(axis=(0, 2)), 0.1, 1e-7),
            against("denominator-at-least", 1e-7, 9.9e-10, CLEAR / 4),
        ]
    ),
    "near-one": Goal([against("exponents-below", 3, 21.5)]),
    "near-zero": Goal([against("exponents-above-minus", 3, 21.5)]),
    "wrong-rows": Goal(
        [against("residuals-short-of-1-by", 0.1, 1e-9), against("residuals-short-of-minus-1-by", 0.1, 1e-9)]
    ),
    "large-leaves": Goal([against("leaves-above-minus", 3, 620), against("leaves-below", 3, 620)]),
    "large-scores": Goal([against("scores-above-minus", 3, 260), against("scores-below", 3, 260)]),
    "large-error": Goal(
        [
            Aim("share of wrong rows", _wrong_rows, 0.003, 0.6),
            Aim("least error", lambda run, error: run.errors[-1] / error, 0.1, 0.76),
        ]
    ),
    "error-growth": Goal([Aim("nudge", _nudged_start, 1e-2, 1.5e-9)], n=10),
    "close-race": Goal(
        [Aim("score", _quiet_rows, 2, 20), Aim("share", _close_race, 0.1, 1e-8)],
        n=10,
        most_rows=30,
        finish=_ended_at_the_race,
    ),
    "small-residuals": Goal(
        [Aim("residual", _faint_residuals, 0.1, 8e-7)], n=18, distinct_rows=16, most_rows=24
    ),
}
