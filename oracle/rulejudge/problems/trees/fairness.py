"""Whether an input is a fair test: exact gaps from the reference, against the panel's measured errors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from rulejudge import checker
from rulejudge.define.fairness import ULP, assess_steps
from rulejudge.define.problem import SAFETY_MARGIN, Assessment, Status, StepNumerics
from rulejudge.numerics.floats import Floats
from rulejudge.problems.trees import exact, panel
from rulejudge.problems.trees.data import Dataset
from rulejudge_reference.trees import Model, Node, Split, Tree

EPSILON = 1e-9
"""In floats, "all equal" and "least" invite an epsilon. One up to this size, on a node's sum or mean of
squared errors, changes no choice on a fair input."""
MAX_FITS = 200
WORK_ON_TIES = 4_000_000
"""Ties are followed for as many fits as keep m n t d, added up, within this."""


def assess(data: Dataset, tolerance: Decimal, digits: int) -> Assessment:
    model = exact.fit(data)
    return _assess(data, model, tolerance, digits, _first_tie(model))


def assess_along(data: Dataset, tolerance: Decimal, digits: int, tokens: Sequence[str]) -> Assessment:
    """An output does not name its splits, so the ways to break the ties are tried until one gives it.

    If none does, the answer is the one that it follows furthest.
    """
    output = " ".join(tokens).encode("latin-1", "replace")
    most_fits = min(WORK_ON_TIES // (data.columns.size * data.t * data.d + 1), MAX_FITS)
    tried: list[tuple[tuple[int, int], Assessment]] = []
    picks: list[int] | None = []
    while picks is not None:
        model = exact.fit(data, picks)
        assessment = _assess(data, model, tolerance, digits, tie=None)
        wrong = checker.compare(output, str(assessment.answer).encode(), tolerance).expected
        if wrong is None:
            return assessment
        tried.append(((wrong.line, wrong.position), assessment))
        _, furthest = max(tried, key=lambda attempt: attempt[0])
        picks = _next_picks(picks, model.trees[: wrong.line + 1])
        if picks is not None and len(tried) >= most_fits:
            return furthest._replace(status=Status.TIED, reason=str(_first_tie(model)))
    doubtful = next((other for _, other in tried if other.status != Status.FAIR), furthest)
    return furthest._replace(status=doubtful.status, reason=doubtful.reason)


def _next_picks(picks: list[int], trees: Sequence[Tree]) -> list[int] | None:
    """The next way to break the ties in these trees, as an odometer counts; None after the last."""
    ways = [len(node.best) for tree in trees for node in tree.nodes if len(node.best) > 1]
    made = picks + [0] * len(ways)
    for place in reversed(range(len(ways))):
        if made[place] + 1 < ways[place]:
            return [*made[:place], made[place] + 1]
    return None


def _first_tie(model: Model) -> str | None:
    for number, tree in enumerate(model.trees, start=1):
        for node in tree.nodes:
            if len(node.best) > 1:
                return f"tree {number}, {exact.name_node(node)}: {exact.name_tie(node)}"
    return None


def _assess(data: Dataset, model: Model, tolerance: Decimal, digits: int, tie: str | None) -> Assessment:
    trials = _trials(data, model)
    fault = next((fault for trial in trials for fault in trial.faults(float(tolerance))), None)
    steps = [trial.numerics() for trial in trials]
    return assess_steps(steps, exact.answer(model, digits), tolerance, fault=fault, tie=tie)


class _Race(NamedTuple):
    """A node's best split against the next best."""

    node: Node
    gap: float
    noise: float

    @property
    def margin(self) -> float:
        return self.gap / self.noise


@dataclass(frozen=True)
class _Trial:
    """One tree, as the reference and as each formulation saw it."""

    number: int
    tree: Tree
    squares: float
    """The sum of squared residuals that it starts from."""
    races: Sequence[_Race]
    errors: Mapping[str, float]
    """In its sum of squared residuals and, for the last tree, in the fitted values."""

    def numerics(self) -> StepNumerics:
        """The gap and the noise are those of the closest race."""
        closest = min(self.races, key=lambda race: race.margin, default=None)
        gap, noise = (closest.gap, closest.noise) if closest else (None, _noise(0, self.squares))
        tied = any(len(node.best) > 1 for node in self.tree.nodes)
        return StepNumerics(0.0 if tied else gap, noise, self.squares, self.errors)

    def faults(self, tolerance: float) -> Iterator[str]:
        for race in self.races:
            if race.margin < SAFETY_MARGIN:
                yield (
                    f"{self._lead(race.node, race.gap)}, under {SAFETY_MARGIN} times float64's rounding "
                    f"noise of {race.noise:.2g}"
                )
        for node in self.tree.nodes:
            # A lone split that gains nothing leaves the node's mean as it is, so it may be skipped.
            if node.best and 0 < (gap := _gap(node)) <= EPSILON * len(node.rows):
                yield f"{self._lead(node, gap)}, which an epsilon of {EPSILON:g} a row would hide"
        for style in panel.PANEL:
            if (error := self.errors[style.name]) * SAFETY_MARGIN > tolerance:
                yield (
                    f"tree {self.number}: the squared residuals add up to {self.squares:.3g}, and rounding "
                    f"puts a value off by {error:.2g}, over 1/{SAFETY_MARGIN} of the tolerance "
                    f"(formulation: {style.name})"
                )

    def _lead(self, node: Node, gap: float) -> str:
        loser = exact.name_split(node.runner_up) if node.runner_up else "not splitting"
        winner = exact.name_split(node.best[0])
        return f"tree {self.number}, {exact.name_node(node)}: {winner} beats {loser} by only {gap:.2g}"


def _trials(data: Dataset, model: Model) -> list[_Trial]:
    entries = [
        [(node, split) for node in tree.nodes if node.runner_up for split in (node.best[0], node.runner_up)]
        for tree in model.trees
    ]
    shapes = [_shape(data, tree, weighed) for tree, weighed in zip(model.trees, entries, strict=True)]
    with np.errstate(all="ignore"):
        runs = {style.name: style.run(data, shapes) for style in (*panel.PANEL, panel.FLOAT32)}
    squares = [float(error) for error in (sum(data.targets**2), *model.errors)]
    fitted = np.array(model.fitted, dtype=np.float64)

    trials = []
    for index, (tree, weighed) in enumerate(zip(model.trees, entries, strict=True)):
        truths = np.array([float(node.error) - float(node.gain(split)) for node, split in weighed])
        misses = np.abs([runs[style.name].split_errors[index] - truths for style in panel.PANEL]).max(axis=0)
        races = [
            _Race(node, _gap(node), _noise(float(pair.max()), squares[index]))
            for (node, _), pair in zip(weighed[::2], misses.reshape(-1, 2), strict=True)
        ]
        after = squares[index + 1]
        errors = {name: max(abs(run.errors[index] - after), ULP * after) for name, run in runs.items()}
        if index + 1 == data.t:
            errors = {name: max(errors[name], _distance(run.fitted, fitted)) for name, run in runs.items()}
        trials.append(_Trial(index + 1, tree, squares[index], races, errors))
    return trials


def _shape(data: Dataset, tree: Tree, weighed: Sequence[tuple[Node, Split]]) -> panel.Shape:
    sides = []
    for node, split in weighed:
        rows = np.array(node.rows)
        goes_left = data.columns[split.feature, rows] <= split.below
        sides += [rows[goes_left], rows[~goes_left]]
    leaves = [np.array(leaf.rows) for leaf in tree.leaves]
    return panel.Shape(panel.Grouping.of(sides), panel.Grouping.of(leaves))


def _gap(node: Node) -> float:
    """By how much the best split beats the next best or, for want of one, not splitting."""
    lead = node.best[0].scaled_gain - (node.runner_up.scaled_gain if node.runner_up else 0)
    return lead.numerator / (lead.denominator * node.denominator**2)


def _noise(measured: float, squares: float) -> float:
    """Two errors are compared, and either may be off. Whatever luck the panel had, that can be by an ulp
    of the whole tree's sum of squares, from which some solutions get a node's by subtraction."""
    return 2 * max(measured, ULP * squares, 1e-300)


def _distance(found: Floats, truth: Floats) -> float:
    return float(np.abs(found - truth).max())
