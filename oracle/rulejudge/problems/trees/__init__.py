"""Boosted regression trees under squared loss."""

from pathlib import Path

from rulejudge.define import Jury, Problem
from rulejudge.problems.trees import fast
from rulejudge.problems.trees.formats import Dataset, Output


def jury() -> Jury[Dataset]:
    from rulejudge.problems.trees import exact, fairness, mistakes, plan, recipes, rounded

    cases = plan.PLAN, recipes.KINDS, mistakes.MISTAKES
    return Jury(exact.solve, exact.explain, *cases, fairness.assess, rounded.solve, exact.seconds)


PROBLEM = Problem("trees", Path(__file__).parent, Dataset, Output, fast.solve, jury, "tree")
