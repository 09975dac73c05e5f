"""Whether an input is a fair test: exact gaps from the reference, against the panel's measured errors."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from rulejudge import checker
from rulejudge.define import Assessment, Status
from rulejudge.define.fairness import Race, StepTrial, assess_steps, distances
from rulejudge.define.problem import FLOAT32
from rulejudge.numerics.floats import ULP
from rulejudge.problems.trees import exact
from rulejudge.problems.trees.formats import Dataset
from rulejudge.problems.trees.panel import PANEL, Shape
from rulejudge_reference.trees import Model, Node, Tree

EPSILON = 1e-9
"""In floats, "all equal" and "least" invite an epsilon. One up to this size, on a node's sum or mean of
squared errors, changes no choice on a fair input."""
MAX_FITS = 200
WORK_ON_TIES = 4_000_000
"""Ties are followed for as many fits as keep m n t d, added up, within this."""


@np.errstate(all="ignore")
def assess(data: Dataset, tolerance: Decimal, digits: int, following: Sequence[str] | None) -> Assessment:
    """An output does not name its splits, so the ways to break the ties are tried until one gives it.

    If none does, the answer is the one that it follows furthest.
    """
    output = " ".join(following or ()).encode("latin-1", "replace")
    most_fits = min(WORK_ON_TIES // (data.x.size * data.t * data.d + 1), MAX_FITS)
    tried: list[tuple[tuple[int, int], Assessment]] = []
    picks: list[int] | None = []
    while picks is not None:
        model = exact.fit(data, picks)
        trials, answer = list(_trials(data, model)), exact.answer(model, digits)
        assessment = assess_steps(trials, answer, tolerance, ties_count=following is None)
        if following is None or not (wrong := checker.compare(output, answer.encode(), tolerance).expected):
            return assessment
        tried.append(((wrong.line, wrong.position), assessment))
        _, furthest = max(tried, key=lambda attempt: attempt[0])
        picks = _next_picks(picks, model.trees[: wrong.line + 1])
        if picks is not None and len(tried) >= most_fits:
            return furthest._replace(status=Status.TIED, reason=next(each.tie for each in trials if each.tie))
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


def _trials(data: Dataset, model: Model) -> Iterator[StepTrial]:
    contested = [[node for node in tree.nodes if node.runner_up] for tree in model.trees]
    shapes = [Shape.of(data, tree, nodes) for tree, nodes in zip(model.trees, contested, strict=True)]
    runs = {name: style.run(data, shapes) for name, style in PANEL.items()}
    squares = [float(error) for error in (sum(Fraction(y) ** 2 for y in data.y), *model.errors)]
    for number, (tree, nodes) in enumerate(zip(model.trees, contested, strict=True), start=1):
        seen = {name: next(run) for name, run in runs.items()}
        before, after = squares[number - 1 : number + 1]
        weighed = [(node, split) for node in nodes for split in (node.best[0], node.runner_up) if split]
        truths = np.array([float(node.error) - float(node.gain(split)) for node, split in weighed])
        misses = np.max([distances(seen[name][0], truths) for name in seen if name != FLOAT32], axis=0)
        # Some solutions get a node's error by subtraction from the whole tree's sum of squares.
        pairs = zip(nodes, misses.reshape(-1, 2).max(axis=1).tolist(), strict=True)
        races = [Race(_lead(number, node), _gap(node), miss, before) for node, miss in pairs]
        errors, place = {}, f"tree {number}: the squared residuals add up to {before:.3g}"
        for name, (_, found, fitted) in seen.items():
            in_fit = distances(fitted, np.array(model.fitted, dtype=float)).max() if number == data.t else 0
            errors[name] = float(max(abs(found - after), ULP * after, in_fit)), place
        # A lone split that gains nothing leaves the node's mean as it is, so it may be skipped.
        hazards = [
            f"{_lead(number, node)} by only {gap:.2g}, which an epsilon of {EPSILON:g} a row would hide"
            for node in tree.nodes
            if node.best and 0 < (gap := _gap(node)) <= EPSILON * len(node.rows)
        ]
        ties = (f"tree {number}, {exact.name_node(n)}: {exact.name_tie(n)}" for n in tree.nodes if n.best[1:])
        yield StepTrial(races or [Race("", None, 0, before)], errors, before, next(ties, None), hazards)


def _lead(number: int, node: Node) -> str:
    loser = exact.name_split(node.runner_up) if node.runner_up else "not splitting"
    return f"tree {number}, {exact.name_node(node)}: {exact.name_split(node.best[0])} beats {loser}"


def _gap(node: Node) -> float:
    """This is by how much the best split beats the next best or, for want of one, not splitting."""
    lead = node.best[0].scaled_gain - (node.runner_up.scaled_gain if node.runner_up else 0)
    return lead.numerator / (lead.denominator * node.denominator**2)
