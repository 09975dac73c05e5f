"""What a diagnosis holds, and what a problem may add to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from rulejudge.define.inputs import Data


class Match(NamedTuple):
    """A catalogued mistake that behaves as a submission does. Its text tells nothing of any test."""

    name: str
    description: str
    """It completes the sentence "matches a solution that ..."."""
    advice: str


class Clue(NamedTuple):
    """A fact about a submission's failures. It may tell of the tests that ran, and quote their answers."""

    text: str
    """It is a whole sentence."""
    template: str
    values: Mapping[str, str]
    """The template and its values are kept, so that the sentence can be translated."""
    test: str | None = None
    """The sentence is about this one test, which it does not name."""

    @classmethod
    def of(cls, template: str, **values: object) -> "Clue":
        texts = {name: str(value) for name, value in values.items()}
        return cls(template.format_map(texts), template, texts)

    def __str__(self) -> str:
        return self.text if self.test is None else f"Test {self.test}: {self.text}"


class Diagnosis(NamedTuple):
    mistakes: Sequence[Match] = ()
    clues: Sequence[Clue] = ()
    """There are clues only where no mistake matches."""


@dataclass(frozen=True)
class Diagnostics(Generic[Data]):
    """A problem's own aids to diagnosis. It needs none of them."""

    translations: Callable[[str], Mapping[str, str]] = lambda language: {}
    """The problem's English texts, each with its translation into a language."""
