"""Gradient boosting of one-feature rules, for two classes."""

from functools import cache
from pathlib import Path

from rulejudge.define import Jury, Problem
from rulejudge.problems.onerule import fast
from rulejudge.problems.onerule.formats import Dataset, Output


@cache
def jury() -> Jury[Dataset]:
    from rulejudge.problems.onerule import exact, fairness, mistakes, plan, recipes, rounded

    return Jury(
        exact.solve,
        exact.explain,
        plan.PLAN,
        recipes.KINDS,
        mistakes.MISTAKES,
        fairness.assess,
        rounded.solve,
    )


PROBLEM = Problem(
    "onerule", Path(__file__).parent, Dataset, Output, fast.solve, jury, "round", value_limit=10_000
)
