"""Whether an input is a fair test: the reference's exact gaps, against the bounds on float64's errors."""

from collections.abc import Iterator, Sequence
from functools import partial

from rulejudge.define import Assessment, Status
from rulejudge.define.proven_fairness import Gap, StepBound, assess_steps
from rulejudge.problems.trees import exact
from rulejudge.problems.trees.bounds import bounds
from rulejudge.problems.trees.formats import Dataset
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.tolerance import Tolerance
from rulejudge_reference.trees import Model, Node, Tree

EPSILON = 1e-9
"""The largest epsilon, on a node's sum or mean of squared errors, that changes no fair input's choice.

In floats, "all equal" and "least" invite one.
"""
MAX_FITS = 200
WORK_ON_TIES = 4_000_000
"""The most work on following ties, as m n t d added up over the fits."""


def assess(data: Dataset, tolerance: Tolerance, digits: int, following: Sequence[str] | None) -> Assessment:
    """The input's answer, and whether it is fair.

    An output does not name its splits, so the ways to break the ties are tried until one gives it. If none
    does, the answer is the one that it follows furthest.
    """
    output = " ".join(following or ()).encode()
    most_fits = min(WORK_ON_TIES // (data.x.size * data.t * data.d + 1), MAX_FITS)
    tried: list[tuple[tuple[int, int], Assessment]] = []
    picks: list[int] | None = []
    while picks is not None:
        model = exact.fit(data, picks)
        answer = exact.answer(model, digits)
        assessment = assess_steps(
            partial(_steps, data, model), EPSILON, answer, tolerance, ties_count=following is None
        )
        if following is None or not (wrong := Comparator(tolerance).compare(output, answer).expected):
            return assessment
        tried.append(((wrong.line, wrong.position), assessment))
        _, furthest = max(tried, key=lambda attempt: attempt[0])
        picks = _next_picks(picks, model.trees[: wrong.line + 1])
        if picks is not None and len(tried) >= most_fits:
            tie = next(each.tie for each in _steps(data, model, EPSILON) if each.tie)
            return furthest._replace(status=Status.TIED, reason=tie)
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


def _steps(data: Dataset, model: Model, epsilon: float) -> Iterator[StepBound]:
    for number, (tree, now) in enumerate(zip(model.trees, bounds(data, model), strict=True), start=1):
        # A lone split that gains nothing leaves the node's mean as it is, so it may be skipped.
        gaps = [
            Gap(_lead(number, node), _gap(node), now.lead_errors[node.path] + epsilon * len(node.rows))
            for node in tree.nodes
            if node.best and (node.runner_up or node.best[0].scaled_gain)
        ]
        bound = max(now.squares_error, now.fitted_error if number == data.t else 0)
        place = f"tree {number}: the squared residuals add up to {now.squares:.3g}"
        ties = (f"tree {number}, {exact.name_node(n)}: {exact.name_tie(n)}" for n in tree.nodes if n.best[1:])
        yield StepBound(gaps, bound, place, now.squares, next(ties, None), None)


def _lead(number: int, node: Node) -> str:
    loser = exact.name_split(node.runner_up) if node.runner_up else "not splitting"
    return f"tree {number}, {exact.name_node(node)}: {exact.name_split(node.best[0])} beats {loser}"


def _gap(node: Node) -> float:
    """By how much the best split beats the next best or, for want of one, not splitting."""
    lead = node.best[0].scaled_gain - (node.runner_up.scaled_gain if node.runner_up else 0)
    return lead.numerator / (lead.denominator * node.denominator**2)
