"""Answers from the fast path."""

import numpy as np

from rulejudge.problems.budget import Budget
from rulejudge.problems.corrector.formats import Dataset, Output, count_terms
from rulejudge_fast.correctors import Mkor, mkor

MAX_CELLS = 30_000_000


def search(data: Dataset) -> Mkor:
    """The MKOR model, found within a budget.

    It refuses at once where the pairs of objects, and of a query and a class, are too many to set out.
    """
    budget = Budget(not data.violations, "MonotoneCorrector has a stochastic form for large data")
    pairs = sum(size * (data.m - size) + data.t for size in np.bincount(data.y).tolist())
    if max(pairs, data.m) * count_terms(data.x.tolist()) > MAX_CELLS:
        raise budget.refusal(f"its matrices would have more than {MAX_CELLS:,} cells")
    return mkor(data.x, data.y, data.queries, budget.tick, budget.collect)


def solve(data: Dataset, digits: int, accuracy: float) -> Output:
    model = search(data)
    return Output.of(model.covers, model.decisions)
