"""The algorithm in plain floats, with every step replaceable.

A mistake changes a step to a wrong one, a spelling to another right one, and `rounded.py` to fewer bits.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rulejudge.define import Integers
from rulejudge.numerics import floats
from rulejudge.numerics.floats import Floats, group_totals, total
from rulejudge.problems.onerule.formats import Dataset, Output

Vector = Any
"""An array of floats of any shape, or of emulated numbers."""


@dataclass(frozen=True)
class Round:
    """What a round knows when it chooses. Its tables have a row a candidate, and a column a value."""

    data: Dataset
    candidates: list[int]
    scores: Vector
    residuals: Vector
    weights: Vector
    sizes: Integers

    def totals(self, terms: Floats) -> Floats:
        columns, width = self.data.columns, self.sizes.shape[1]
        return np.array([np.bincount(columns[j], terms, width) for j in self.candidates])

    def over_groups(self, numerators: Floats, denominators: Floats | Integers) -> Floats:
        """Each candidate's sum of ratios, over the values that it has."""
        return np.asarray(np.where(self.sizes > 0, numerators / denominators, 0).cumsum(axis=1)[:, -1])

    def loss(self, predictions: Floats, loss: Callable[[Floats], Floats] = np.square) -> Floats:
        """Each candidate's total loss in predicting the residuals from a table of its groups."""
        predicted = np.take_along_axis(predictions, self.data.columns[self.candidates], axis=1)
        return loss(self.residuals - predicted).cumsum(axis=1)[:, -1]

    @cached_property
    def sums(self) -> Floats:
        return self.totals(self.residuals)

    @cached_property
    def gains(self) -> Floats:
        """How much of the mean squared residual each candidate explains."""
        return self.over_groups(self.sums * self.sums, self.sizes) / self.data.m

    @cached_property
    def errors(self) -> Floats:
        return np.asarray(total(self.residuals * self.residuals) / self.data.m - self.gains)


def log_odds(ones: int, zeros: int) -> float:
    return float(floats.log(ones / zeros))


def sigmoid(scores: Floats) -> Floats:
    return 1 / (1 + floats.exp(-scores))


def keeping(rows: Callable[[Dataset], Integers | slice]) -> Callable[[Dataset], Dataset]:
    return lambda data: Dataset(data.x[(kept := rows(data))], data.y[kept], data.k)


@dataclass(frozen=True)
class Solver:
    """The defaults are right."""

    read: Callable[[Dataset], Dataset] = lambda data: data
    start: Callable[[int, int], Any] = log_odds
    first_scores: Callable[[Floats], Vector] = lambda starts: starts
    count: Callable[[Integers], Integers] = lambda sizes: sizes
    candidates: Callable[[Dataset, list[int]], list[int]] = lambda d, used: sorted({*range(d.n)} - {*used})
    errors: Callable[[Round], Any] = lambda now: now.errors
    choose: Callable[[Any], Any] = np.argmin
    """It gives a place among the candidates, or None to crash."""
    sigmoid: Callable[[Vector], Vector] = sigmoid
    residual: Callable[[Integers, Vector], Vector] = lambda y, f: y - f
    weight: Callable[[Vector, Vector], Vector] = lambda f, scores: f * (1 - f)
    totals: Callable[[Integers, Vector, int], Vector] = group_totals
    leaf: Callable[[Vector, Vector, Integers], Vector] = lambda sums, weights, sizes: sums / weights
    update: Callable[[Vector, Vector], Vector] = lambda scores, steps: scores + steps
    stop: Callable[[Round, Floats], Any] = lambda now, leaves: False
    """It says whether to give up instead of adding the rule with these leaves."""
    stop_after: Callable[[Round, Floats], Any] = lambda now, leaves: False
    show: Callable[[int, Floats, Round], list[Any]] = lambda feature, leaves, now: [feature, *leaves]
    write: Callable[[list[list[Any]]], list[list[Any]]] = lambda rows: rows

    def rounds(self, data: Dataset) -> Iterator[tuple[Round, Any, int, Vector]]:
        """Each round with its errors, its winner and that one's leaves, which are NaN if none wins."""
        ones = int(data.y.sum())
        scores = self.first_scores(np.full(data.m, self.start(ones, data.m - ones)))
        sizes = np.array([np.bincount(column, minlength=max(data.value_counts)) for column in data.columns])
        counted = self.count(sizes)
        used: list[int] = []
        while len(used) < data.k and (candidates := self.candidates(data, used)):
            residuals = self.residual(data.y, f := self.sigmoid(scores))
            now = Round(data, candidates, scores, residuals, self.weight(f, scores), counted[candidates])
            place = self.choose(errors := self.errors(now))
            used.append(feature := candidates[place or 0])
            column, s = data.columns[feature], data.value_counts[feature]
            sums, weights = (self.totals(column, terms, s) for terms in (now.residuals, now.weights))
            leaves = np.full(s, np.nan) if place is None else self.leaf(sums, weights, sizes[feature, :s])
            yield now, errors, feature, leaves
            scores = self.update(scores, leaves[column])

    @np.errstate(all="ignore")
    def __call__(self, data: Dataset) -> Output | None:
        """The output, or None where the solution crashes or prints what is not a number."""
        data = self.read(data)
        ones = int(data.y.sum())
        if not 0 < ones < data.m or not np.isfinite(start := self.start(ones, data.m - ones)):
            return None
        rows: list[list[Any]] = [[start]]
        for now, _, feature, found in self.rounds(data):
            leaves = np.where(np.bincount(data.columns[feature]) > 0, found, 0)
            if not np.isfinite(leaves).all():
                return None
            if self.stop(now, leaves):
                break
            rows.append(self.show(feature, leaves, now))
            if self.stop_after(now, leaves):
                break
        return Output(self.write(rows))
