"""Boosting many small tables at once, quickly and roughly, to guide the search for hard inputs."""

from dataclasses import dataclass

import numpy as np

from rulejudge.arithmetic.floats import Floats, U, group_totals
from rulejudge.define import Integers
from rulejudge.problems.onerule.bounds import GUARD, formula_errors
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.plain import Solver
from rulejudge.schema.format import named_limits
from rulejudge.schema.input import renumbered

LIMITS = named_limits(Dataset.FORMAT)
VALUES = 6
MAX_BOUND = 2e-4
"""The largest error bound allowed.

This and the next are stricter than fairness, to leave room for a seed's changes.
"""
MIN_GAP_OVER_NOISE = 1.3
SATURATED = 28
"""The score soon past which a group of an unused feature may have no weight at all."""
MAX_SCORE = 340
"""The largest score at a round's start.

Past 354, the square of 1 + e^H overflows, and some write F(1-F) with it.
"""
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


class Run:
    """The right solution's rounds, as arrays indexed by round and table.

    `groups`, `scores`, `leaves` and `denominators` have a third index, the row. The others are the winner's.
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
            leaves = self._totals(groups, residuals) / (weights := self._totals(groups, f * rest))
            squares = (tables.counts * residuals**2).sum(axis=1) / self.m
            rounds.append(
                (groups, scores, leaves, weights, gain, gain - (gains + barred).max(axis=1), squares - gain)
            )
            scores = scores + leaves
        self.groups, self.scores, self.leaves, self.denominators, self.gains, self.gaps, self.errors = map(
            np.array, zip(*rounds, strict=True)
        )

    def _totals(self, groups: Integers, terms: Floats) -> Floats:
        """Return, for each row, the total of its group."""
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
        """Guess quickly whether each table is fair; `assess` decides."""
        fair: np.ndarray = self._sound & (abs(self.scores).max(axis=(0, 2)) < MAX_SCORE)
        fair &= abs(self.scores[-1] + self.leaves[-1]).max(axis=1) < MAX_FINAL_SCORE
        fair &= self._is_within_the_bound()
        return fair

    def _is_within_the_bound(self) -> np.ndarray:
        """Whether each table's error bound and gaps look fair.

        This is the first order of `bounds`, with the winner's means standing for its rivals' too.
        """
        size, rows = self.scores[0].shape
        counts, fine = self.tables.counts, np.ones(size, dtype=bool)
        forms = np.zeros((size, rows, VALUES * len(self.groups)))
        shared = np.zeros((size, rows))
        for number, (groups, scores, leaves) in enumerate(
            zip(self.groups, self.scores, self.leaves, strict=True)
        ):
            f, rest = _chances(scores), _chances(-scores)
            weights, sizes = f * rest, self._totals(groups, np.ones_like(f))
            errors = (
                formula_errors(scores) + GUARD * (np.minimum(f, rest) < 3 * GUARD) + weights * shared * shared
            )
            means = self._totals(groups, np.where(self.tables.classes, rest, -f)) / sizes
            moved = (counts * (weights * shared + errors) * 4 * abs(means)).sum(axis=1) / self.m
            fine &= ~(self.gaps[number] <= MIN_GAP_OVER_NOISE * (moved + 16 * (self.m + 8) * U + GUARD))
            denominators, numerator_errors = self._totals(groups, weights), self._totals(groups, errors)
            own = (numerator_errors * (1 + abs(leaves)) + abs(leaves) * (sizes + 1) * GUARD) / denominators
            slopes = -counts * weights * (1 + leaves * (rest - f)) / denominators
            together = groups[:, :, None] == groups[:, None, :]
            linear = (together * slopes[:, None, :]) @ forms
            np.put_along_axis(
                linear, (VALUES * number + groups % VALUES)[:, :, None], own[:, :, None], axis=2
            )
            bound = abs(linear).sum(axis=2)
            fine &= (bound.max(axis=1) < MAX_BOUND) & (denominators > 20 * sizes * GUARD).all(axis=1)
            forms, shared = forms + linear, shared + bound
        return fine
