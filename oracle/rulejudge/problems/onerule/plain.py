"""One plain float64 solution with every step replaceable, so that a mistake is a change to one step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rulejudge.numerics import floats
from rulejudge.numerics.floats import Floats, group_totals, total
from rulejudge.problems.onerule.data import Dataset, Integers
from rulejudge.problems.onerule.output import layout


class Rule(NamedTuple):
    feature: int
    leaves: Floats


class Model(NamedTuple):
    data: Dataset
    start: float
    rules: Sequence[Rule]


@dataclass(frozen=True)
class Round:
    """What a round knows when it chooses. Its tables have a row a candidate, and a column a value."""

    data: Dataset
    candidates: list[int]
    scores: Floats
    residuals: Floats
    weights: Floats
    sizes: Integers

    def totals(self, terms: Floats) -> Floats:
        width = self.sizes.shape[1]
        return np.array([np.bincount(self.data.columns[j], terms, width) for j in self.candidates])

    def over_groups(self, numerators: Floats, denominators: Floats | Integers) -> Floats:
        """Each candidate's sum of ratios, over the values that it has."""
        ratios: Floats = np.where(self.sizes > 0, numerators / denominators, 0)
        return ratios.cumsum(axis=1)[:, -1]

    @cached_property
    def sums(self) -> Floats:
        return self.totals(self.residuals)

    @cached_property
    def squares(self) -> Any:
        return total(self.residuals * self.residuals)

    @cached_property
    def gains(self) -> Floats:
        """How much of the mean squared residual each candidate explains."""
        return self.over_groups(self.sums * self.sums, self.sizes) / self.data.m

    @cached_property
    def errors(self) -> Floats:
        errors: Floats = self.squares / self.data.m - self.gains
        return errors


def log_odds(ones: int, zeros: int) -> float:
    return float(floats.log(ones / zeros))


def sigmoid(scores: Floats) -> Floats:
    return 1 / (1 + floats.exp(-scores))


def printed(model: Model, number: Callable[[float], str] = "{:.9f}".format) -> str:
    rules = ((feature, map(number, leaves.tolist())) for feature, leaves in model.rules)
    return layout(number(model.start), rules)


@dataclass(frozen=True)
class Solver:
    """The defaults are right. The steps from `sigmoid` to `update` work on arrays of any shape."""

    read: Callable[[Dataset], Dataset] = lambda data: data
    start: Callable[[int, int], float] = log_odds
    first_score: Callable[[float], Any] = lambda start: start
    count: Callable[[Integers], Integers] = lambda sizes: sizes
    candidates: Callable[[Dataset, list[int]], list[int]] = lambda data, used: [
        feature for feature in range(data.n) if feature not in used
    ]
    errors: Callable[[Round], Floats] = lambda now: now.errors
    choose: Callable[[Floats], Any] = np.argmin
    """Gives a place among the candidates, or None to crash."""

    sigmoid: Callable[[Floats], Floats] = sigmoid
    residual: Callable[[Integers, Floats], Floats] = np.subtract
    weight: Callable[[Floats], Floats] = lambda f: f * (1 - f)
    leaf: Callable[[Floats, Floats, Integers], Floats] = lambda sums, weights, sizes: sums / weights
    update: Callable[[Floats, Floats], Floats] = np.add

    stop: Callable[[Round, Floats], Any] = lambda now, leaves: False
    """Whether to give up instead of adding the rule with these leaves."""
    stop_after: Callable[[Round, Floats], Any] = lambda now, leaves: False
    write: Callable[[Model], str] = printed

    @np.errstate(all="ignore")
    def run(self, data: Dataset) -> str | None:
        """The output; None where the solution crashes or prints what is not a number."""
        data = self.read(data)
        ones = int(data.classes.sum())
        if not 0 < ones < data.m or not np.isfinite(start := self.start(ones, data.m - ones)):
            return None
        try:
            return self.write(Model(data, start, list(self._rules(data, start))))
        except FloatingPointError:
            return None

    def _rules(self, data: Dataset, start: float) -> Iterator[Rule]:
        width = max(data.value_counts)
        sizes = np.array([np.bincount(column, minlength=width) for column in data.columns])
        counted = self.count(sizes)
        scores: Floats = np.full(data.m, self.first_score(start), dtype=np.float64)
        used: list[int] = []
        while len(used) < data.k and (candidates := self.candidates(data, used)):
            f = self.sigmoid(scores)
            residuals, weights = self.residual(data.classes, f), self.weight(f)
            now = Round(data, candidates, scores, residuals, weights, counted[candidates])
            if (place := self.choose(self.errors(now))) is None:
                raise FloatingPointError
            feature = candidates[place]
            column, s = data.columns[feature], data.value_counts[feature]
            leaves = self.leaf(now.sums[place, :s], group_totals(column, weights, s), sizes[feature, :s])
            leaves = np.where(sizes[feature, :s] > 0, leaves, 0)
            if not np.isfinite(leaves).all():
                raise FloatingPointError
            if self.stop(now, leaves):
                return
            yield Rule(feature, leaves)
            if self.stop_after(now, leaves):
                return
            scores = self.update(scores, leaves[column])
            used.append(feature)
