"""Boosted regression trees under squared loss."""

from pathlib import Path

from rulejudge.define.problem import Deferred, Problem
from rulejudge.problems.trees import data, fast, limits, output

PROBLEM = Problem(
    name="trees",
    folder=Path(__file__).parent,
    limits=limits.LIMITS,
    step_name="tree",
    value_limit=None,
    parse=data.parse,
    render=data.render,
    violations=limits.violations,
    bounds_reached=limits.bounds_reached,
    solve_exact=Deferred(f"{__name__}.exact", "solve"),
    solve_fast=fast.solve,
    solve_rounded=Deferred(f"{__name__}.rounded", "solve"),
    name_token=output.name_token,
    explain=Deferred(f"{__name__}.exact", "explain"),
    assess=Deferred(f"{__name__}.fairness", "assess"),
    assess_along=Deferred(f"{__name__}.fairness", "assess_along"),
    plan=Deferred(f"{__name__}.plan", "plan"),
    expand=Deferred(f"{__name__}.recipes", "expand"),
    strategies=Deferred(f"{__name__}.strategies", "strategies"),
    smaller=Deferred(f"{__name__}.reducing", "smaller"),
    mistakes=Deferred(f"{__name__}.mistakes", "mistakes"),
)
