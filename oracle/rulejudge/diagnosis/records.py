"""What comes out of a diagnosis."""

from collections.abc import Sequence
from typing import NamedTuple

from rulejudge.define.diagnostics import Clue


class Match(NamedTuple):
    """A catalogued mistake that behaves as a submission does. Its text tells nothing of any test."""

    name: str
    description: str
    """The words that complete the sentence "matches a solution that ..."."""
    advice: str


class Diagnosis(NamedTuple):
    mistakes: Sequence[Match] = ()
    clues: Sequence[Clue] = ()
    """Other evidence of what is wrong, given only where no mistake matches."""
