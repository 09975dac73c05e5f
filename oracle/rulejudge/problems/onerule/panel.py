"""Correct float64 solutions, written as differently as people write them, led along the exact choices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rulejudge.define import problem
from rulejudge.define.fairness import ULP
from rulejudge.numerics import floats
from rulejudge.numerics.floats import Floats, group_totals, total
from rulejudge.problems.onerule.data import Dataset, Integers

Exp = Callable[[Floats], Floats]


def _exp(x: Floats) -> Floats:
    return floats.exp(x).astype(x.dtype)


def _exp_high(x: Floats) -> Floats:
    return _exp(x) * (1 + 4 * ULP)


def _exp_erratic(x: Floats) -> Floats:
    """Up to three ulps off either way, and like any library the same for the same argument."""
    ulps: Floats = (x.view(np.int64) % 7 - 3) * ULP
    return _exp(x) * (1 + ulps)


def _plain(scores: Floats, exp: Exp) -> Floats:
    return 1 / (1 + exp(-scores))


def _stable(scores: Floats, exp: Exp) -> Floats:
    small = exp(-np.abs(scores))
    return np.where(scores < 0, small, 1) / (1 + small)


def _by_odds(scores: Floats, exp: Exp) -> Floats:
    odds = exp(scores)
    return odds / (1 + odds)


def _mirrored(scores: Floats, exp: Exp) -> Floats:
    """Like (1 + tanh) / 2, this cancels at negative scores, where the plain sigmoid does not."""
    return 1 - 1 / (1 + exp(scores))


def _an_ulp_low(scores: Floats, exp: Exp) -> Floats:
    return _plain(scores, exp) * (1 - ULP)


def _product(f: Floats, scores: Floats) -> Floats:
    return f * (1 - f)


def _difference(f: Floats, scores: Floats) -> Floats:
    return f - f * f


def _derivative(f: Floats, scores: Floats) -> Floats:
    """More accurate than F(1 - F), so its rounding does not cancel that of the residual."""
    small = _exp(-np.abs(scores))
    return small / ((1 + small) * (1 + small))


def _direct(column: Integers, residuals: Floats, sums: Floats, sizes: Floats) -> Any:
    misses = residuals - (sums / sizes)[column]
    return total(misses * misses) / len(residuals)


def _shortcut(column: Integers, residuals: Floats, sums: Floats, sizes: Floats) -> Any:
    return (total(residuals * residuals) - total(sums * sums / sizes)) / len(residuals)


def _forwards(data: Dataset) -> Integers:
    return np.arange(data.m)


def _backwards(data: Dataset) -> Integers:
    return np.arange(data.m)[::-1]


def _by_class(data: Dataset) -> Integers:
    """The worst order: all the negative residuals, then all the positive ones."""
    return np.argsort(data.classes, kind="stable")


class Round(NamedTuple):
    errors: list[float]
    """Of the features asked for."""
    leaves: Floats
    saturated: tuple[int, int] | None
    """An unused feature and a value of it, if F(1 - F) is 0 throughout that group."""


@dataclass(frozen=True)
class Formulation:
    name: str
    sigmoid: Callable[[Floats, Exp], Floats] = _plain
    exp: Exp = _exp
    weight: Callable[[Floats, Floats], Floats] = _product
    error: Callable[[Integers, Floats, Floats, Floats], Any] = _direct
    order: Callable[[Dataset], Integers] = _forwards
    dtype: type[np.floating[Any]] = np.float64

    def run(self, data: Dataset, contenders: Sequence[Sequence[int]]) -> Iterator[Round]:
        """Each round weighs its contenders, and goes on with the first whatever it finds."""
        order = self.order(data)
        columns, classes = data.columns[:, order], data.classes[order].astype(self.dtype)
        sizes = [np.bincount(column).astype(self.dtype) for column in columns]
        ones = int(data.classes.sum())
        scores = np.full(data.m, floats.log(ones / (data.m - ones)), dtype=self.dtype)
        unused = list(range(data.n))

        for features in contenders:
            f = self.sigmoid(scores, self.exp)
            residuals, weights = classes - f, self.weight(f, scores)
            sums = [group_totals(columns[j], residuals, len(sizes[j])) for j in features]
            errors = [
                self.error(columns[j], residuals, s, sizes[j]) for j, s in zip(features, sums, strict=True)
            ]
            winner = features[0]
            leaves = sums[0] / group_totals(columns[winner], weights, len(sizes[winner]))
            # Some solutions work out every feature's leaves before they choose one.
            saturated = None if weights.all() else _weightless_group(columns, unused, weights)
            yield Round([float(error) for error in errors], leaves, saturated)
            scores = scores + leaves[columns[winner]]
            unused.remove(winner)


def _weightless_group(columns: Integers, features: Sequence[int], weights: Floats) -> tuple[int, int] | None:
    for feature in features:
        for value in np.flatnonzero(np.bincount(columns[feature], weights) == 0):
            return feature, int(value)
    return None


PANEL = (
    Formulation("plain"),
    Formulation("shortcut error", error=_shortcut, order=_backwards, weight=_difference),
    Formulation("stable sigmoid", sigmoid=_stable, order=_by_class),
    Formulation("odds sigmoid", sigmoid=_by_odds, error=_shortcut, order=_by_class),
    Formulation("mirrored sigmoid", sigmoid=_mirrored, order=_backwards),
    Formulation("derivative weight", weight=_derivative),
    Formulation("mirrored, derivative", sigmoid=_mirrored, weight=_derivative, error=_shortcut),
    Formulation("sigmoid an ulp low", sigmoid=_an_ulp_low),
    Formulation("exp 4 ulps high", exp=_exp_high, order=_backwards),
    Formulation("erratic exp", exp=_exp_erratic, error=_shortcut),
)
FLOAT32 = Formulation(problem.FLOAT32, dtype=np.float32)
"""Measured for comparison; it has no say in fairness."""
