"""A wrong output beside its answer: its first fault, and which of its labelled parts are wrong."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from rulejudge.define.questions import Question
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.comparator import WRONG_ANSWER, Comparison, match
from rulejudge.runtime.functions.answer import Result
from rulejudge.runtime.messages import Message
from rulejudge.runtime.observations import Observation
from rulejudge.runtime.tokens import Token, Value, is_real, token_at, value_of

NUMBER_IN_LABEL = re.compile(r"-?\b\d[\d.e+-]*")
LAST_INDICES = re.compile(r"(\[\d+\])+$")


class Part(NamedTuple):
    """Neighbouring values whose labels differ only in their numbers, such as the rows of a matrix."""

    label: str
    found: list[Value]
    due: list[Value | None]
    wrong: list[bool]


class Fault(NamedTuple):
    observation: Observation
    answer: Answer
    comparison: Comparison
    found: Value | None
    """The first wrong value. It is None unless the output has a finite number or a word there."""
    parts: list[Part]
    """The labelled parts. There are none unless the output has as many values as the answer."""

    @property
    def token(self) -> Token | None:
        """The token of the answer that is missed. It is None where the output only goes on too long."""
        return self.comparison.expected

    @property
    def label(self) -> str:
        return self.answer.label_at(self.token.line, self.token.position) if self.token else ""

    @property
    def is_real(self) -> bool:
        return self.token is not None and is_real(self.answer.rows[self.token.line][self.token.position])

    @property
    def wrong_part(self) -> Part | None:
        """The first part that has a wrong value."""
        return next((part for part in self.parts if any(part.wrong)), None)

    @property
    def part_label(self) -> str:
        """The label of the part in which the output first goes wrong."""
        if self.wrong_part:
            return self.wrong_part.label
        return "" if isinstance(self.answer, Result) else general_label(self.label)


def fault_of(question: Question[Any], wrong: Observation) -> Fault:
    answer, comparator = question.read_answer(wrong.test), question.comparator
    comparison = comparator.compare(wrong.output, answer, wrong.test.input)
    output = comparator.read_output(wrong.output)
    output = answer.shaped(output) or output
    parts = [] if comparator.check else list(_parts(question, output, answer))
    fault = Fault(wrong, answer, comparison, None, parts)
    if comparison.verdict != WRONG_ANSWER or comparison.token is None or comparison.is_not_finite:
        return fault
    if question.call:
        found = output.values[comparison.token]
    else:
        found = value_of(token_at(wrong.output, comparison.token).text)
    return fault._replace(
        found=float(Decimal(found)) if fault.is_real and not isinstance(found, str) else found
    )


def _parts(question: Question[Any], output: Answer, answer: Answer) -> Iterator[Part]:
    if len(output.values) != len(answer.values):
        return
    places, due, errors = match(output, answer, question.tolerance.errors)
    labels = list(_labels(answer))
    if len(labels) == len(places):
        for label, group in groupby(range(len(places)), lambda index: labels[places[index]]):
            own = list(group)
            found = [output.values[index] for index in own]
            yield Part(label, found, [due[index] for index in own], [errors[index] > 1 for index in own])


def _labels(answer: Answer) -> Iterator[str]:
    """The label of each value's part."""
    runs = (run for line, row in enumerate(answer.rows) for run in answer.label(line, row))
    if not isinstance(answer, Result):
        for run in runs:
            label = run.label if run.first is None else Message("{label} {number}", label=run.label, number=0)
            yield from [general_label(label)] * len(run.values)
        return
    # A part of a result may be a dictionary, each item of which is a part too.
    names = (run.label for run in runs for _ in run.values)
    for name, (place, _) in zip(names, answer.scalars(), strict=False):
        yield name + general_label(LAST_INDICES.sub("", place.removeprefix(name)))


def general_label(label: str) -> str:
    """A label without its numbers, so that "row 1" and "row 2" name one part. A message stays one."""
    if isinstance(label, Message):
        arguments = {
            name: general_label(each if isinstance(each, str) else str(each))
            for name, each in label.arguments.items()
        }
        return Message(label.id, **arguments)
    return NUMBER_IN_LABEL.sub("…", label)
