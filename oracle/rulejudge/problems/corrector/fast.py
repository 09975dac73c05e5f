"""Answers from the fast path."""

from rulejudge.problems.corrector.data import Dataset
from rulejudge.problems.corrector.limits import budget_for
from rulejudge.problems.corrector.output import layout
from rulejudge_fast.correctors import Mkor, mkor


def search(data: Dataset) -> Mkor:
    budget = budget_for(data, "rulejudge.estimators.MonotoneCorrector has a stochastic form for large data")
    return mkor(data.objects, data.classes, data.queries, budget.tick, budget.collect)


def solve(data: Dataset, digits: int, accuracy: float) -> str:
    model = search(data)
    return layout(model.covers, model.decisions)
