"""Gradient boosting of one-feature rules, for two classes."""

from pathlib import Path

from rulejudge.define import Jury, Problem
from rulejudge.problems.onerule import fast
from rulejudge.problems.onerule.formats import Dataset, Output


def jury() -> Jury[Dataset]:
    from rulejudge.problems.onerule import exact, fairness, mistakes, plan, recipes, rounded

    cases = plan.PLAN, recipes.KINDS, mistakes.MISTAKES
    return Jury(exact.solve, exact.explain, *cases, fairness.assess, rounded.solve, exact.seconds)


PROBLEM = Problem("onerule", Path(__file__).parent, Dataset, Output, fast.solve, jury, "round", 10_000)
