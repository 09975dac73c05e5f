"""Boosting many small tables at once, quickly and roughly, to guide the search for hard inputs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rulejudge.define import Integers
from rulejudge.define.formats import named_limits
from rulejudge.define.inputs import renumbered
from rulejudge.numerics.floats import ULP, Floats, group_totals
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.plain import Solver

Curve = Callable[[Floats], Floats]

LIMITS = named_limits(Dataset.FORMAT)
VALUES = 6
MAX_NOISE = 6e-6
"""This bound on a leaf's noise and the next are a little stricter than fairness, which has the last word."""
MIN_GAP_OVER_NOISE = 150
SATURATED = 35
"""Soon past this score F(1-F) rounds to 0, which it must not do in a whole group of an unused feature."""
MAX_SCORE = 340
"""Past 354 at a round's start, the square of 1 + e^H overflows, and some write F(1-F) with it."""
MAX_FINAL_SCORE = 690


@dataclass(frozen=True)
class Tables:
    """Inputs with k = n, along the first axis. A row stands for `counts` equal rows."""

    columns: Integers
    classes: Integers
    counts: Integers

    def __getitem__(self, places: Integers | list[int]) -> "Tables":
        return Tables(self.columns[places], self.classes[places], self.counts[places])

    def dataset(self, place: int) -> Dataset:
        rows = np.repeat(np.arange(self.counts.shape[1]), self.counts[place])
        x = renumbered(self.columns[place].T[rows])
        return Dataset(x, self.classes[place][rows], x.shape[1])


def _chances(scores: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-scores))
    return chances


def _slopes(scores: Floats) -> Floats:
    return _chances(scores) * _chances(-scores)


def _low(scores: Floats) -> Floats:
    return _chances(scores) * (1 - ULP)


NOISIEST: list[tuple[Curve, Curve]] = [
    (_chances, _slopes),
    (lambda scores: 1 - _chances(-scores), _slopes),
    (_low, lambda scores: _low(scores) * (1 - _low(scores))),
]
"""The ways to write F and F(1-F) that give way first."""


class Run:
    """The right solution's rounds, as arrays indexed by round and table.

    `groups`, `scores` and `leaves` have a third index, the row. The others are the winner's.
    """

    def __init__(self, tables: Tables) -> None:
        size, n, rows = tables.columns.shape
        self.tables, self.m = tables, tables.counts.sum(axis=1)
        ones = (tables.counts * tables.classes).sum(axis=1)
        self.starts = np.log(ones / (self.m - ones))[:, None]
        cells = (tables.columns + VALUES * np.arange(size * n).reshape(size, n, 1)).ravel()

        def totals(terms: Floats) -> Floats:
            spread = np.repeat(tables.counts * terms, n, axis=0).ravel()
            return group_totals(cells, spread, size * n * VALUES).reshape(size, n, VALUES)

        sizes = totals(np.ones((size, rows)))
        fewest_values = (sizes > 0).sum(axis=2).min(axis=1)
        self._sound = (fewest_values >= int(LIMITS["s"].least)) & (self.m >= int(LIMITS["m"].least))
        shares, each = 1 / sizes.clip(1), np.arange(size)
        scores, barred, rounds = self.starts.repeat(rows, axis=1), np.zeros((size, n)), []
        for _ in range(n):
            f, rest = _chances(scores), _chances(-scores)
            residuals = np.where(tables.classes, rest, -f)
            if (saturated := abs(scores) > SATURATED).any():
                weightless = ((totals(saturated * 1.0) == sizes) & (sizes > 0)).any(axis=2)
                self._sound &= ~(weightless & (barred == 0)).any(axis=1)
            sums = totals(residuals)
            gains = np.einsum("ijk,ijk,ijk->ij", sums, sums, shares) / self.m[:, None] + barred
            winners = gains.argmax(axis=1)
            gain, barred[each, winners] = gains[each, winners], -np.inf
            groups = tables.columns[each, winners] + VALUES * each[:, None]
            leaves = self._totals(groups, residuals) / self._totals(groups, f * rest)
            squares = (tables.counts * residuals**2).sum(axis=1) / self.m
            rounds.append((groups, scores, leaves, gain, gain - (gains + barred).max(axis=1), squares - gain))
            scores = scores + leaves
        self.groups, self.scores, self.leaves, self.gains, self.gaps, self.errors = map(
            np.array, zip(*rounds, strict=True)
        )

    def _totals(self, groups: Integers, terms: Floats) -> Floats:
        """Each row gets the total of its group."""
        weighed = (self.tables.counts * terms).ravel()
        return group_totals(groups.ravel(), weighed, VALUES * len(self.m))[groups]

    def deviations(self, solver: Solver) -> Floats:
        """The worst error in a solver's leaves, were it to choose the right features."""
        scores, worst = solver.first_scores(self.starts) + np.zeros_like(self.scores[0]), 0
        for groups, truth in zip(self.groups, self.leaves, strict=True):
            f = solver.sigmoid(scores)
            sums = self._totals(groups, solver.residual(self.tables.classes, f))
            leaves = solver.leaf(sums, self._totals(groups, solver.weight(f, scores)), self.tables.counts)
            worst = np.maximum(worst, abs(leaves - truth))
            scores = solver.update(scores, leaves)
        deviations: Floats = np.nan_to_num(np.max(worst, axis=1), nan=np.inf, posinf=np.inf)
        return deviations

    def looks_fair(self) -> np.ndarray:
        """A quick guess for each table; `assess` decides."""
        fair: np.ndarray = self._sound & (abs(self.scores).max(axis=(0, 2)) < MAX_SCORE)
        fair &= abs(self.scores[-1] + self.leaves[-1]).max(axis=1) < MAX_FINAL_SCORE
        for chances, weights in NOISIEST:
            fair &= self._survives(chances, weights)
        return fair

    def _survives(self, chances: Curve, weights: Curve) -> np.ndarray:
        """Whether float64 keeps its margins with these formulas, and with sums that round badly."""
        scores, fine = self.scores[0], np.ones(len(self.m), dtype=bool)
        for number, groups in enumerate(self.groups):
            residuals = self.tables.classes - chances(scores)
            sizes = self._totals(groups, np.ones_like(scores))
            rounding = ULP * np.sqrt(sizes) * self._totals(groups, abs(residuals))
            sums = self._totals(groups, residuals) + rounding
            leaves = sums / self._totals(groups, weights(scores))
            error = (self.tables.counts * (residuals - sums / sizes) ** 2).sum(axis=1) / self.m
            noise = abs(error - self.errors[number]) + 2 * ULP * (self.errors[number] + self.gains[number])
            fine &= abs(leaves - self.leaves[number]).max(axis=1) < MAX_NOISE
            fine &= ~(self.gaps[number] <= MIN_GAP_OVER_NOISE * 2 * noise)
            scores = scores + leaves
        return fine
