"""Fair judge test packs, with proven answers, for rule-learning algorithms.

Each command is a function here. They are imported on first use, so that starting stays quick.
"""

from importlib import import_module
from typing import Any

from rulejudge.errors import InputError, NoAnswerError, RejectedError, RulejudgeError

_HOMES = {
    "solve": "answers",
    "explain": "answers",
    "validate": "answers",
    "assess": "answers",
    "check": "answers",
    "pack": "packs.packing",
    "verify": "packs.verifying",
    "judge": "grading.judging",
    "stress": "counterexamples.stressing",
    "tolerance": "reports.tolerance",
    "export": "exporting.packaging",
    "irreducible_covers": "covers",
    "minimum_covers": "covers",
}
__all__ = ["InputError", "NoAnswerError", "RejectedError", "RulejudgeError", *_HOMES]


def __dir__() -> list[str]:
    return [*__all__, "estimators"]


def __getattr__(name: str) -> Any:
    if name == "estimators":
        return import_module("rulejudge.estimators")
    if name not in _HOMES:
        raise AttributeError(f"module 'rulejudge' has no attribute {name!r}")
    return getattr(import_module(f"rulejudge.{_HOMES[name]}"), name)
