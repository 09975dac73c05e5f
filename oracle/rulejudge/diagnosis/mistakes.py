"""Building a catalogue of mistakes, and setting outputs beside theirs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.questions import Mistake, Question
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.messages import Message
from rulejudge.schema.input import Data, Integers

JURY_ROUNDING = 1e-6
"""The fraction of what is allowed that covers the answer's own rounding, and counts as no error."""
CAUGHT_ERROR = 1.001
"""The error above which a value is past the tolerance, however it is rounded for printing."""
TIE_MUTANT = "ties, line"
"""The start of the name of a mutant that breaks exact ties in another way."""

Run = Callable[[Data], Answer | None]
Families = Mapping[str, Sequence[tuple[str, str, Run[Data]]]]
"""Each mistake's name, description and solver, under the advice that they share."""


def catalogue(families: Families[Data]) -> list[Mistake[Data]]:
    return [
        Mistake(name, Message(text), Message(advice), run)
        for advice, rows in families.items()
        for name, text, run in rows
    ]


def errors_of(
    question: Question[Data], mistakes: Iterable[Mistake[Data]], data: Data, answer: Answer
) -> dict[str, float]:
    """Each mistake's error on an input, as a multiple of what is allowed."""
    errors = {each.name: question.comparator.error(each.run(data), answer, data) for each in mistakes}
    return {name: error if error > JURY_ROUNDING else 0.0 for name, error in errors.items()}


def caught(errors: Mapping[str, float]) -> frozenset[str]:
    """The mistakes that are clearly past the tolerance."""
    return frozenset(name for name, error in errors.items() if error > CAUGHT_ERROR)


def first_of_each(items: NDArray[Any]) -> Integers:
    """The places of the rows that repeat no earlier one. Many a mistake drops the others."""
    return np.array(
        sorted({item.tobytes(): place for place, item in reversed(list(enumerate(items)))}.values())
    )
