"""Correct float64 solutions, written as differently as people write them, led along the exact choices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rulejudge.define import problem
from rulejudge.numerics.floats import Floats, group_totals, total
from rulejudge.problems.trees.data import Dataset, Integers


class Grouping(NamedTuple):
    """Rows in groups 0, 1, ..., none of them empty. A row may stand in several."""

    rows: Integers
    groups: Integers

    @classmethod
    def of(cls, members: Sequence[Integers]) -> "Grouping":
        groups = np.repeat(np.arange(len(members)), [len(rows) for rows in members])
        return cls(np.concatenate([np.empty(0, dtype=np.int64), *members]), groups)

    def in_order(self, keys: Floats) -> "Grouping":
        order = np.argsort(keys[self.rows], kind="stable")
        return Grouping(self.rows[order], self.groups[order])

    def totals(self, terms: Floats) -> Floats:
        return group_totals(self.groups, terms, int(self.groups.max(initial=-1)) + 1)

    def sizes(self, like: Floats) -> Floats:
        return np.bincount(self.groups).astype(like.dtype)


class Shape(NamedTuple):
    """One of the reference's trees."""

    sides: Grouping
    """The left and the right side of each split to be weighed."""
    leaves: Grouping


def _direct(sides: Grouping, r: Floats) -> Floats:
    misses = r - (sides.totals(r) / sides.sizes(r))[sides.groups]
    return sides.totals(misses * misses)


def _shortcut(sides: Grouping, r: Floats) -> Floats:
    sums = sides.totals(r)
    return sides.totals(r * r) - sums * sums / sides.sizes(r)


def _by_variance(sides: Grouping, r: Floats) -> Floats:
    sizes = sides.sizes(r)
    means = sides.totals(r) / sizes
    return (sides.totals(r * r) / sizes - means * means) * sizes


def _by_subtraction(sides: Grouping, r: Floats) -> Floats:
    """As in a sweep: the right side's sums are the node's less the left side's."""
    nodes = Grouping(sides.rows, sides.groups // 2)
    sums, squares = sides.totals(r), sides.totals(r * r)
    sums[1::2] = nodes.totals(r) - sums[::2]
    squares[1::2] = nodes.totals(r * r) - squares[::2]
    return squares - sums * sums / sides.sizes(r)


def _forwards(residuals: Floats) -> Floats:
    return np.arange(len(residuals), dtype=np.float64)


def _backwards(residuals: Floats) -> Floats:
    return -_forwards(residuals)


def _rising(residuals: Floats) -> Floats:
    """The worst order: all the negative residuals, then all the positive ones."""
    return residuals


class Run(NamedTuple):
    split_errors: Sequence[Floats]
    """For each tree, the error of each split that it weighs."""
    errors: list[float]
    fitted: Floats


@dataclass(frozen=True)
class Formulation:
    name: str
    error: Callable[[Grouping, Floats], Floats] = _direct
    """Each group's squared error about its mean."""
    order: Callable[[Floats], Floats] = _forwards
    from_targets: bool = False
    """Whether residuals are found afresh as y - f, as against lowered by each tree."""
    carries_total: bool = False
    """Whether the sum of squares is lowered by what each tree explains, as against added up afresh."""
    dtype: type[np.floating[Any]] = np.float64

    def run(self, data: Dataset, shapes: Sequence[Shape]) -> Run:
        residuals = targets = data.floats.astype(self.dtype)
        fitted = np.zeros_like(targets)
        squares = total(targets * targets)
        split_errors, errors = [], []
        for shape in shapes:
            sides, leaves = (grouping.in_order(self.order(residuals)) for grouping in shape)
            side_errors = self.error(sides, residuals[sides.rows])
            split_errors.append(side_errors[::2] + side_errors[1::2])

            r = residuals[leaves.rows]
            sums = leaves.totals(r)
            means = sums / leaves.sizes(r)
            step = np.empty_like(r)
            step[leaves.rows] = means[leaves.groups]
            fitted = fitted + step
            residuals = targets - fitted if self.from_targets else residuals - step
            if self.carries_total:
                squares = squares - total(sums * means)
            elif self.from_targets:
                squares = total(residuals[leaves.rows] * residuals[leaves.rows])
            else:
                squares = total(self.error(leaves, r))
            errors.append(float(squares))
        return Run(split_errors, errors, fitted)


PANEL = (
    Formulation("plain", from_targets=True),
    Formulation("residuals in place", order=_rising),
    Formulation("shortcut error", error=_shortcut, order=_backwards),
    Formulation("right side by subtraction", error=_by_subtraction, order=_rising, from_targets=True),
    Formulation("weighted variances", error=_by_variance),
    Formulation("carried sum of squares", error=_by_subtraction, order=_backwards, carries_total=True),
)
FLOAT32 = Formulation(problem.FLOAT32, from_targets=True, dtype=np.float32)
