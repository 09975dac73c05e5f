"""What an export fixes for its autograder."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulejudge.running.settings import Limits
from rulejudge.runtime.language import Language
from rulejudge.runtime.scoring import Scoring
from rulejudge.runtime.shipped_questions import ShippedQuestion
from rulejudge.runtime.wording import Wording


class Part(NamedTuple):
    """One question, with the names of its tests. A program has one."""

    question: ShippedQuestion
    tests: Sequence[str]
    trial: Sequence[str]
    """The tests that decide whether a slow submission runs the others.

    After time-outs on all of these tests, the others are not run. With none, any time-out ends them.
    """
    practice: Sequence[str]
    mistakes: Mapping[str, tuple[str, str]]
    """Each mistake's description and advice."""


class Config(NamedTuple):
    minutes: float
    """The time after which the service stops the autograder, and gives a zero with no reason."""
    limits: Limits
    io: str
    parts: Sequence[Part]
    scoring: Mapping[str, Scoring]
    tests: Mapping[str, str]
    """The group of each secret test. They run in this order, while they can change the mark."""
    wording: Wording
    languages: Sequence[Language]
