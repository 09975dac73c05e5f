"""Answers from the reference."""

from collections.abc import Sequence
from fractions import Fraction

from rulejudge.define import Assessment, Status, Step
from rulejudge.problems.budget import Budget
from rulejudge.problems.corrector import fast
from rulejudge.problems.corrector.formats import Dataset, Output
from rulejudge.problems.covers.exact import name_sets
from rulejudge.runtime.tolerance import Tolerance
from rulejudge_reference.correctors import REFUSAL, Mkor, mkor

MIN_GAP = Fraction(1, 10**6)
"""The least gap between the top score and an unequal one on a fair input."""


def search(data: Dataset) -> Mkor:
    if data.violations:
        fast.search(data)  # It refuses too many covers long before the reference would fill the memory.
    budget = Budget(not data.violations, "the fast path can solve it")
    return mkor(data.x.tolist(), data.y.tolist(), data.queries.tolist(), budget.tick)


def solve(data: Dataset, digits: int) -> Output:
    model = search(data)
    return Output.of(model.covers, model.decisions)


def assess(data: Dataset, tolerance: Tolerance, digits: int, following: Sequence[str] | None) -> Assessment:
    """The input's answer, and whether it is fair.

    An exact tie is fair, since it is a refusal. A near one is not: an epsilon would take it for exact.
    """
    model = search(data)
    answer = Output.of(model.covers, model.decisions)
    for number, scores in enumerate(model.scores, start=1):
        for label, gap in enumerate(max(scores) - score for score in scores):
            if 0 < gap < MIN_GAP:
                reason = f"query {number}: class {label} scores only {float(gap):.2g} below the top"
                return Assessment(Status.FRAGILE, reason, answer)
    return Assessment(Status.FAIR, "every score equals the top one or is well below it", answer)


def explain(data: Dataset, rows: bool = False) -> list[Step]:
    model, steps = search(data), []
    printed = Output.of(model.covers, model.decisions).tokens()
    for label, covers in enumerate(model.covers):
        named = name_sets([[f"x{feature}={value}" for feature, value in cover] for cover in covers])
        steps.append(Step(f"class {label}", label, printed[label], f"its minimum covers are {named}"))
    for number, (scores, decision) in enumerate(zip(model.scores, model.decisions, strict=True), start=1):
        outcome = "the top score is shared" if decision == REFUSAL else f"class {decision} wins"
        note = f"the classes score {', '.join(map(str, scores))}; {outcome}"
        working = _working(data, model, data.queries[number - 1].tolist()) if rows else ()
        steps.append(Step(f"query {number}", data.c, [str(decision)], note, rows=working))
    # The queries share a line of the output, which is put down to the last step on it.
    return steps + [Step("the decisions", data.c, printed[-1])] * (data.t > 1)


def _working(data: Dataset, model: Mkor, query: Sequence[int]) -> list[dict[str, str]]:
    """A table row for each object, with its votes for the query.

    An object votes with each cover that has none of the terms that it holds and the query lacks.
    """
    table = []
    for number, (item, label) in enumerate(zip(data.x.tolist(), data.y.tolist(), strict=True), start=1):
        lacked = {(feature, value) for feature, value in enumerate(item) if query[feature] != value}
        table.append(
            {
                "object": str(number),
                "class": str(label),
                "the query lacks": " ".join(f"x{feature}={value}" for feature, value in sorted(lacked))
                or "-",
                "votes": str(sum(map(lacked.isdisjoint, model.covers[label]))),
                "covers": str(len(model.covers[label])),
            }
        )
    return table
