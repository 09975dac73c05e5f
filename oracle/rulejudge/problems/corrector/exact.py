"""Answers from the reference."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from rulejudge.define.problem import Assessment, Status, Step
from rulejudge.problems.corrector import fast
from rulejudge.problems.corrector.data import Dataset, Term
from rulejudge.problems.corrector.limits import budget_for, violations
from rulejudge.problems.corrector.output import layout, summary
from rulejudge_reference.correctors import REFUSAL, Mkor, mkor

MIN_GAP = Fraction(1, 10**6)
"""On a fair input, the top score and any other are equal or at least this far apart."""
COVERS_NAMED = 8


def search(data: Dataset) -> Mkor:
    if violations(data):
        fast.search(data)  # It refuses too many covers long before the reference would fill the memory.
    budget = budget_for(data, "the fast path can solve it")
    return mkor(data.objects.tolist(), data.classes.tolist(), data.queries.tolist(), budget.tick)


def solve(data: Dataset, digits: int) -> str:
    model = search(data)
    return layout(model.covers, model.decisions)


def assess(data: Dataset, tolerance: Decimal, digits: int, tokens: Sequence[str] = ()) -> Assessment:
    """An exact tie is fair, since it is a refusal. A near one is not: an epsilon would take it for exact."""
    model = search(data)
    answer = layout(model.covers, model.decisions)
    for number, scores in enumerate(model.scores, start=1):
        top = max(scores)
        for label, score in enumerate(scores):
            if 0 < top - score < MIN_GAP:
                reason = f"query {number}: class {label} scores only {float(top - score):.2g} below the top"
                return Assessment(Status.FRAGILE, reason, answer)
    return Assessment(Status.FAIR, "every score equals the top one or is well below it", answer)


def explain(data: Dataset) -> list[Step]:
    model = search(data)
    steps = [
        Step(f"class {label}", label, {}, None, list(map(str, summary(covers))), _name_covers(covers))
        for label, covers in enumerate(model.covers)
    ]
    for number, (scores, decision) in enumerate(zip(model.scores, model.decisions, strict=True), start=1):
        outcome = "the top score is shared" if decision == REFUSAL else f"class {decision} wins"
        note = f"the classes score {', '.join(map(str, scores))}; {outcome}"
        steps.append(Step(f"query {number}", data.c, {}, None, [str(decision)], note))
    if data.t > 1:
        # The queries share a line of the output, which is put down to the last step on it.
        steps.append(Step("the decisions", data.c, {}, None, list(map(str, model.decisions))))
    return steps


def _name_covers(covers: Sequence[Sequence[Term]]) -> str:
    named = ["{" + ", ".join(f"x{j}={value}" for j, value in cover) + "}" for cover in covers[:COVERS_NAMED]]
    return "its minimum covers are " + " ".join(named) + " ..." * (len(covers) > COVERS_NAMED)
