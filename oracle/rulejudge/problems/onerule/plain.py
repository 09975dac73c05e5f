"""The plain float64 solutions: `solve.py` for mutants, and a NumPy solver whose steps the mistakes replace.

As an edit of `solve.py`, a mistake takes 1.5 CPU seconds on the default pack against 0.065, and 0.5 even with
one pass a feature. `verify`, `tolerance` and the Gradescope export run every mistake on every test, so they
need `Solver`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rulejudge.arithmetic import floats
from rulejudge.arithmetic.floats import Floats, group_totals, total
from rulejudge.define import Integers
from rulejudge.problems.onerule.formats import Dataset, Output
from rulejudge.problems.plain_solution import PlainSolution

SOLUTION = PlainSolution(Path(__file__).parent / "solve.py", Dataset)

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
    earlier: Sequence["Turn"] = ()

    def totals(self, terms: Floats) -> Floats:
        columns, width = self.data.columns, self.sizes.shape[1]
        return np.array([np.bincount(columns[j], terms, width) for j in self.candidates])

    def over_groups(self, numerators: Floats, denominators: Floats | Integers | int) -> Floats:
        """Each candidate's sum of ratios, over the values that it has."""
        return np.asarray(np.where(self.sizes > 0, numerators / denominators, 0).cumsum(axis=1)[:, -1])

    def loss(self, predictions: Floats, loss: Callable[[Floats], Floats] = np.square) -> Floats:
        """Each candidate's total loss in predicting the residuals from a table of its groups."""
        predicted = np.take_along_axis(predictions, self.data.columns[self.candidates], axis=1)
        return loss(self.residuals - predicted).cumsum(axis=1)[:, -1]

    @property
    def value_counts(self) -> Integers:
        return np.asarray(np.count_nonzero(self.sizes, axis=1))

    @cached_property
    def sums(self) -> Floats:
        return self.totals(self.residuals)

    @cached_property
    def group_errors(self) -> Floats:
        """Each group's sum of squared distances from its mean residual. It is 0 where there is no group."""
        squares = self.totals(self.residuals * self.residuals)
        return np.where(self.sizes > 0, squares - self.sums * self.sums / self.sizes, 0)

    def by_value(self, feature: int, terms: Floats) -> Floats:
        """The sum of some terms over each group of one feature."""
        return np.bincount(self.data.columns[feature], terms).astype(np.float64)

    @cached_property
    def gains(self) -> Floats:
        """How much of the mean squared residual each candidate explains."""
        return self.over_groups(self.sums * self.sums, self.sizes) / self.data.m

    @cached_property
    def errors(self) -> Floats:
        return np.asarray(total(self.residuals * self.residuals) / self.data.m - self.gains)


class Turn(NamedTuple):
    """A finished round. Its leaves are NaN if no feature won."""

    now: Round
    errors: Any
    feature: int
    leaves: Vector

    @property
    def steps(self) -> Vector:
        """Each row's leaf."""
        return self.leaves[self.now.data.columns[self.feature]]


def log_odds(ones: int, zeros: int) -> float:
    return float(floats.log(ones / zeros))


def sigmoid(scores: Floats) -> Floats:
    return 1 / (1 + floats.exp(-scores))


def keeping(rows: Callable[[Dataset], Integers | slice]) -> Callable[[Dataset], Dataset]:
    return lambda data: Dataset(data.x[(kept := rows(data))], data.y[kept], data.k)


@dataclass(frozen=True)
class Solver:
    """A solution whose steps can be replaced. The defaults are right."""

    read: Callable[[Dataset], Dataset] = lambda data: data
    start: Callable[[int, int], Any] = log_odds
    first_scores: Callable[[Floats], Vector] = lambda starts: starts
    count: Callable[[Integers], Integers] = lambda sizes: sizes
    candidates: Callable[[Dataset, list[int]], list[int]] = lambda d, used: sorted({*range(d.n)} - {*used})
    adjust: Callable[[Round], Round] = lambda now: now
    """A hook that may mix what earlier rounds left into what this one knows."""
    errors: Callable[[Round], Any] = lambda now: now.errors
    choose: Callable[[Any], Any] = np.argmin
    """The choice of a place among the candidates, or of None to crash."""
    feature_at: Callable[[list[int], int], int] = lambda candidates, place: candidates[place]
    sigmoid: Callable[[Vector], Vector] = sigmoid
    residual: Callable[[Integers, Vector], Vector] = lambda y, f: y - f
    weight: Callable[[Vector, Vector], Vector] = lambda f, scores: f * (1 - f)
    totals: Callable[[Integers, Vector, int], Vector] = group_totals
    leaf: Callable[[Vector, Vector, Integers], Vector] = lambda sums, weights, sizes: sums / weights
    rule: Callable[[Round, int], Floats] | None = None
    """A feature's leaves, where they are not a function of its groups' own sums."""
    steps: Callable[[Turn], Vector] = lambda turn: turn.steps
    retired: Callable[[Turn], Sequence[int]] = lambda turn: [turn.feature]
    """The features that a round marks as used."""
    update: Callable[[Vector, Vector], Vector] = lambda scores, steps: scores + steps
    stop: Callable[[Round, Floats], Any] = lambda now, leaves: False
    """Whether to give up instead of adding the rule with these leaves."""
    stop_after: Callable[[Round, Floats], Any] = lambda now, leaves: False
    show: Callable[[int, Floats, Round], list[Any]] = lambda feature, leaves, now: [feature, *leaves]
    write: Callable[[list[list[Any]]], list[list[Any]]] = lambda rows: rows

    def rounds(self, data: Dataset) -> Iterator[Turn]:
        """Yield each finished round. There are fewer than k if the candidates run out."""
        ones = int(data.y.sum())
        scores = self.first_scores(np.full(data.m, self.start(ones, data.m - ones)))
        sizes = np.array([np.bincount(column, minlength=max(data.value_counts)) for column in data.columns])
        counted = self.count(sizes)
        used: list[int] = []
        turns: tuple[Turn, ...] = ()
        while len(turns) < data.k and (candidates := self.candidates(data, used)):
            residuals = self.residual(data.y, f := self.sigmoid(scores))
            weights = self.weight(f, scores)
            now = self.adjust(Round(data, candidates, scores, residuals, weights, counted[candidates], turns))
            place = self.choose(errors := self.errors(now))
            feature = self.feature_at(candidates, place or 0)
            s = data.value_counts[feature]
            leaves = np.full(s, np.nan) if place is None else self._leaves(now, feature, sizes[feature, :s])
            yield (turn := Turn(now, errors, feature, leaves))
            turns += (turn,)
            used += self.retired(turn)
            scores = self.update(scores, self.steps(turn))

    def _leaves(self, now: Round, feature: int, sizes: Integers) -> Vector:
        if self.rule:
            return self.rule(now, feature)
        column = now.data.columns[feature]
        sums, weights = (self.totals(column, terms, len(sizes)) for terms in (now.residuals, now.weights))
        return self.leaf(sums, weights, sizes)

    def __call__(self, data: Dataset) -> Output | None:
        """The output, or None where the solution crashes or prints what is not a number."""
        output, is_whole = self.printed(data)
        return output if is_whole else None

    @np.errstate(all="ignore")
    def printed(self, data: Dataset) -> tuple[Output, bool]:
        """The output up to any breakdown, and whether there was none."""
        data = self.read(data)
        ones = int(data.y.sum())
        if not 0 < ones < data.m or not np.isfinite(start := self.start(ones, data.m - ones)):
            return Output([]), False
        rows: list[list[Any]] = [[start]]
        stopped = False
        for now, _, feature, found in self.rounds(data):
            leaves = np.where(np.bincount(data.columns[feature]) > 0, found, 0)
            if not np.isfinite(leaves).all() or (stopped := self.stop(now, leaves)):
                break
            rows.append(self.show(feature, leaves.astype(np.float64), now))
            if stopped := self.stop_after(now, leaves):
                break
        return Output(self.write(rows)), bool(stopped) or len(rows) > data.k
