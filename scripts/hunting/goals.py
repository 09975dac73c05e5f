"""What the search climbs towards. `plan.py` says why each kind of input is hard."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from hunting.batches import Run
from rulejudge.numerics.digits import DEFAULT_DIGITS, DEFAULT_TOLERANCE
from rulejudge.numerics.floats import Floats
from rulejudge.problems.onerule import exact
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.guards import GUARDS
from rulejudge.problems.onerule.plain import Solver, sigmoid

CLEAR = 10 * float(DEFAULT_TOLERANCE)
"""The error at which a mistake counts as exposed."""
MIN_RACE_ROUND = 6
"""The least k that leaves two features unused."""


class Aim(NamedTuple):
    """A ladder of sizes, from one that random inputs reach to one that few do."""

    name: str
    exposure: Callable[[Run, float], Floats]
    """It gives each table 1 or more where the table reaches the size."""
    easy: float
    hard: float


class Goal(NamedTuple):
    aims: Sequence[Aim]
    """The aims are climbed in turn, each without giving up those before it."""
    n: int = 8
    distinct_rows: int = 16
    most_rows: int = 120
    finish: Callable[[Dataset], Dataset] = lambda data: data


def against(guard: str, easy: float, hard: float, by: float = CLEAR) -> Aim:
    return Aim(guard, lambda run, size: run.deviations(GUARDS[guard].solver(size)) / by, easy, hard)


def _sunk_rows(run: Run, depth: float) -> Floats:
    """Rows a little past a clip near -36 add rounding noise of their own, so only those far past it count."""
    solver = Solver(sigmoid=lambda scores: sigmoid(np.where(scores < -1.3 * depth, -depth, scores)))
    return run.deviations(solver) / CLEAR


def _nudged_start(run: Run, nudge: float) -> Floats:
    return run.deviations(Solver(first_scores=lambda start: start + nudge)) / CLEAR


def _wrong_rows(run: Run, share: float) -> Floats:
    """The high power leaves out rows that are merely undecided."""
    wrongness = (run.tables.classes - sigmoid(run.scores[-1])) ** 8
    exposure: Floats = (run.tables.counts * wrongness).sum(axis=1) / run.m / share
    return exposure


def _quiet_rows(run: Run, score: float) -> Floats:
    """Two features that differ only in rows with faint residuals run a close race."""
    scores = abs(run.scores[-4])
    fourth_quietest: Floats = np.sort(np.where(scores < 31, scores, 0), axis=1)[:, -4]
    return fourth_quietest / score


def _close_race(run: Run, share: float) -> Floats:
    """Some solutions compare the errors and some the gains, so the gap must be a small share of both."""
    closeness = share * np.minimum(run.errors, run.gains) / run.gaps
    closest: Floats = closeness[MIN_RACE_ROUND - 1 :].max(axis=0)
    return closest


def _ended_at_the_race(data: Dataset) -> Dataset:
    """Stop at the closest race, and enter its runner-up twice, so that the winner can stand between them."""
    rules = exact.fit(data, DEFAULT_DIGITS).rules

    def ratio(k: int) -> Fraction:
        least, second, *_ = sorted(error.low for error in rules[k - 1].errors.values())
        return second / least

    k = min(range(MIN_RACE_ROUND, data.k), key=ratio)
    runner_up = exact.ranking(rules[k - 1])[1]
    features = [*(rule.feature for rule in rules[:k]), runner_up, runner_up]
    return Dataset(data.x[:, features], data.y, k)


GOALS = {
    "faint": Goal([against("denominator-at-least", 0.1, 1e-13)]),
    "risen": Goal([against("exponents-below", 3, 30, CLEAR / 5)]),
    "sunk": Goal([Aim("depth", _sunk_rows, 3, 35)], most_rows=1200),
    "leaps": Goal([against("leaves-above-minus", 3, 510), against("leaves-below", 3, 510)]),
    "swings": Goal(
        [
            against("scores-above-minus", 3, 100),
            against("scores-below", 3, 100),
            Aim("share of wrong rows", _wrong_rows, 0.003, 0.6),
            Aim("least error", lambda run, error: run.errors[-1] / error, 0.1, 0.51),
        ]
    ),
    "lever": Goal([Aim("nudge", _nudged_start, 1e-2, 1e-10)], n=10),
    "races": Goal(
        [Aim("score", _quiet_rows, 2, 22), Aim("share", _close_race, 0.1, 9e-11)],
        n=10,
        most_rows=30,
        finish=_ended_at_the_race,
    ),
    "settled": Goal(
        [Aim("error", lambda run, error: error / (run.errors + run.gains)[-4], 0.1, 5e-19)],
        n=26,
        distinct_rows=12,
        most_rows=40,
    ),
}
