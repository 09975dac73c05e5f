"""What a problem may add to a diagnosis: clues, and checks of an output against itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple

from rulejudge.runtime.answer import Answer
from rulejudge.runtime.messages import Message
from rulejudge.schema.input import Data

if TYPE_CHECKING:
    from rulejudge.define.questions import Mutant, Step

Lines = Sequence[Sequence[Decimal]]
"""The numbers on each line of an output, as far as it holds only numbers."""
Variants = Callable[[Callable[[Data], Answer | None], Data, Answer | None], Iterable[Answer]]


class Clue(NamedTuple):
    """A fact about a submission's failures. It may tell of the tests that ran, and quote their answers."""

    text: str
    test: str | None = None
    """The one test that the text is about, and does not name."""

    @classmethod
    def of(cls, template: str, **values: object) -> "Clue":
        """A clue whose text is a `Message`. Among the values, a real is rounded and a clue is a phrase."""
        return cls(Message(template, **{name: _shown(value) for name, value in values.items()}))

    def __str__(self) -> str:
        return self.text if self.test is None else f"Test {self.test}: {self.text}"


def _shown(value: object) -> object:
    if isinstance(value, Clue):
        return value.text
    return f"{value:z.7g}" if isinstance(value, float) else value


class Claim(NamedTuple):
    """Something that a right output keeps to. Its sentences may use the counts {wrong} and {total}."""

    held: str
    """The sentence for a claim that holds. It is empty if the claim is worth a word only when broken."""
    broken: str


class Check(NamedTuple):
    """One claim, tried at one step of an output."""

    claim: Claim
    holds: bool
    detail: Clue | None = None
    """What is wrong, if the claim does not hold."""
    circumstances: Sequence[str] = ()
    """Sentences, one of which replaces `broken` if all the breaches have it, beyond chance."""


@dataclass(frozen=True)
class Diagnostics(Generic[Data]):
    """A problem's own aids to diagnosis, all of them optional."""

    translations: Path | None = None
    """The folder with a table for each language, such as `ru.toml`, of the problem's English texts."""
    variants: Variants[Data] = lambda run, data, output: ()
    """The outputs of a mistake in other programs.

    Given a mistake's `run` and its output, it gives what the mistake prints in programs that round, or break
    ties, in other ways. Without an output, it gives first what `run` prints before it breaks down.
    """
    retrace: Callable[[Data, Answer, Lines, float], Iterable[Check]] = lambda data, answer, lines, error: ()
    """The checks of each part of a wrong output against its own other parts, at a tolerance."""
    explain_rows: Callable[[Data], Sequence["Step"]] | None = None
    """`Jury.explain` with each row's working, for a problem whose `explain` leaves that out."""
    mutants: Callable[[], Sequence["Mutant[Data]"]] = tuple
    """The mutants that a submission is matched with if it matches no catalogued mistake."""
    steps: Callable[[Data], int] = lambda data: 0
    """The work of a mutant's run on an input."""
