"""MKOR: voting by the minimum monotone correct sets of terms."""

from pathlib import Path

from rulejudge.define.problem import Deferred, Problem
from rulejudge.problems.corrector import data, fast, limits, output

PROBLEM = Problem(
    name="corrector",
    folder=Path(__file__).parent,
    limits=limits.LIMITS,
    step_name="step",
    value_limit=None,
    parse=data.parse,
    render=data.render,
    violations=limits.violations,
    bounds_reached=limits.bounds_reached,
    solve_exact=Deferred(f"{__name__}.exact", "solve"),
    solve_fast=fast.solve,
    solve_rounded=None,
    name_token=output.name_token,
    explain=Deferred(f"{__name__}.exact", "explain"),
    assess=Deferred(f"{__name__}.exact", "assess"),
    assess_along=Deferred(f"{__name__}.exact", "assess"),
    plan=Deferred(f"{__name__}.plan", "plan"),
    expand=Deferred(f"{__name__}.recipes", "expand"),
    strategies=Deferred(f"{__name__}.strategies", "strategies"),
    smaller=Deferred(f"{__name__}.reducing", "smaller"),
    mistakes=Deferred(f"{__name__}.mistakes", "mistakes"),
)
