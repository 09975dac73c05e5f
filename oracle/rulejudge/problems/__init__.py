"""The registry of problems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rulejudge.errors import RulejudgeError

if TYPE_CHECKING:
    from rulejudge.define.problem import Problem

PROBLEMS = {
    "onerule": "rulejudge.problems.onerule",
    "trees": "rulejudge.problems.trees",
    "covers": "rulejudge.problems.covers",
    "corrector": "rulejudge.problems.corrector",
}


def find_problem(problem: "str | Problem[Any]") -> "Problem[Any]":
    """Look a problem up by name. A record of one's own stands for itself."""
    if not isinstance(problem, str):
        return problem
    if problem not in PROBLEMS:
        raise RulejudgeError(f"there is no problem {problem!r}; choose from {', '.join(PROBLEMS)}")
    found: Problem[Any] = import_module(PROBLEMS[problem]).PROBLEM
    return found
