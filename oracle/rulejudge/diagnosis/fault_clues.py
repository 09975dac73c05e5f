"""Clues from the places at which wrong outputs go wrong."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulejudge.define.diagnostics import Clue
from rulejudge.define.questions import Question, Step
from rulejudge.diagnosis.behaviours import parsed
from rulejudge.diagnosis.faults import Fault
from rulejudge.diagnosis.relations import MIN_FAULTS, in_commonest_part
from rulejudge.runtime.answer import LabelledAnswer
from rulejudge.runtime.comparator import ACCEPTED, Comparator
from rulejudge.runtime.equivalence import ORDER, Freedom
from rulejudge.runtime.messages import Message
from rulejudge.runtime.tokens import without_bom
from rulejudge.runtime.tolerance import Tolerance

MAX_LABELS = 4
MIN_FIRST_VALUES = 10
STEP_IN_LABEL = re.compile(r"^([^,]* [0-9]+),.*")
"""The step at the start of a label such as "round 3, the feature"."""
NUMBER_IN_TEXT = re.compile(rb"(?<![\w.])[+-]?[0-9]+(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?")


def step_at(question: Question[Any], given: bytes, line: int) -> Step | None:
    """The step that gives a line of the answer."""
    steps = question.jury().explain(parsed(question, given))
    return next((step for step in reversed(steps) if step.line <= line), None)


def locate(question: Question[Any], fault: Fault) -> Clue | None:
    """The clue about one output, where there is more to say than the verdict's message does."""
    if fault.token is None:
        return Clue.of("The output holds the whole right answer, and then goes on.")
    is_choice = fault.found is not None and not fault.is_real
    if is_choice and (step := step_at(question, fault.observation.test.input, fault.token.line)):
        chosen = next((name for name, number in step.printed_as.items() if number == fault.found), None)
        if chosen and step.winner and chosen != step.winner and {chosen, step.winner} <= {*step.errors}:
            return Clue.of(
                "All is right before {step}. There it chooses {chosen}, which scores {score}; "
                "the best is {winner}, with {best}.",
                step=step.name,
                chosen=chosen,
                score=step.errors[chosen],
                winner=step.winner,
                best=step.errors[step.winner],
            )
    return None


def is_decorated(question: Question[Any], fault: Fault) -> bool:
    """Whether the output would be right without its words and punctuation."""
    wrong = fault.observation
    numbers = b" ".join(NUMBER_IN_TEXT.findall(without_bom(wrong.output)))
    is_right = question.comparator.compare(numbers, fault.answer, wrong.test.input).verdict == ACCEPTED
    # Without line ends, a wrong grouping of unordered values could pass for a right one.
    return is_right and numbers.split() != wrong.output.split()


def is_reordered(fault: Fault, tolerance: Tolerance) -> bool:
    """Whether the output would be right if its values could come in any order."""
    if fault.found is None or fault.answer.freedoms:
        return False
    values = fault.answer.values
    in_any_order = LabelledAnswer([values], freedoms=[Freedom(ORDER, 0, [1] * len(values))])
    return Comparator(tolerance).compare(fault.observation.output, in_any_order).verdict == ACCEPTED


def wrong_parts(faults: Sequence[Fault]) -> Clue | None:
    """A clue if some parts of the output are always right."""
    if len(faults) < MIN_FAULTS or not all(fault.wrong_part for fault in faults):
        return None
    parts = [part for fault in faults for part in fault.parts]
    wrong = list(dict.fromkeys(part.label for part in parts if any(part.wrong)))
    right = list(dict.fromkeys(part.label for part in parts if part.label not in wrong))
    if not right or len(wrong) > MAX_LABELS:
        return None
    return Clue.of(
        "It goes wrong only in {wrong}. It is always right in {right}.",
        wrong=_listed(wrong),
        right=_listed(right[:MAX_LABELS]),
    )


def _listed(labels: Sequence[str]) -> str:
    first = Message("“{label}”", label=labels[0])
    return Message("{first}, {others}", first=first, others=_listed(labels[1:])) if labels[1:] else first


def wrong_end(faults: Sequence[Fault]) -> Clue | None:
    """A clue if the first wrong part is wrong, or right, only at its first or last value."""
    parts = [fault.wrong_part for fault in in_commonest_part(faults) if fault.wrong_part]
    if sum(len(part.wrong) > 2 for part in parts) < MIN_FAULTS:
        return None
    if not any(any(part.wrong[:-1]) for part in parts):
        return Clue.of("In “{label}”, only the last value is ever wrong.", label=parts[0].label)
    if not any(any(part.wrong[1:]) for part in parts):
        return Clue.of("In “{label}”, only the first value is ever wrong.", label=parts[0].label)
    # Where half of the values are wrong, MIN_FIRST_VALUES first ones are all right by luck once in 1000.
    if sum(2 * sum(part.wrong) >= len(part.wrong) for part in parts) >= MIN_FIRST_VALUES and not any(
        part.wrong[0] for part in parts
    ):
        return Clue.of(
            "In “{label}”, the first value is always right, and the fault comes after it.",
            label=parts[0].label,
        )
    return None


def shared_line(faults: Sequence[Fault]) -> Clue | None:
    """A clue if the outputs, which have several lines, mostly start to go wrong on the same one."""
    lines = [fault.token.line for fault in faults if fault.token]
    if len(lines) < max(len(faults), MIN_FAULTS) or all(len(fault.answer.rows) == 1 for fault in faults):
        return None
    earliest = [fault for fault, line in zip(faults, lines, strict=True) if line == min(lines)]
    steps = {_step_of(fault.label) for fault in earliest}
    if len(steps) > 1 or 2 * len(earliest) < len(faults):
        return None
    counts = {"step": steps.pop(), "count": len(earliest), "total": len(faults)}
    if not min(lines):
        return Clue.of("Line 1 ({step}) is already wrong in {count} of the {total} wrong outputs.", **counts)
    return Clue.of(
        "No output is wrong before line {line} ({step}). "
        "The first fault is on that line in {count} of the {total} wrong outputs.",
        line=min(lines) + 1,
        **counts,
    )


def shared_kind(faults: Sequence[Fault]) -> Clue | None:
    """A clue if the first faults are in different places with one kind of label."""
    labels = {fault.label for fault in faults}
    if len(faults) < MIN_FAULTS or len(labels) == 1 or len({fault.part_label for fault in faults}) > 1:
        return None
    return Clue.of(
        "The first fault is always in one kind of value, such as “{label}”.", label=faults[0].label
    )


def _step_of(label: str) -> str:
    """The step with which a label starts, or else the whole label. It is a message if it was one there."""
    step = STEP_IN_LABEL.sub(r"\1", label)
    return next((part for part in _parts(label) if part == step), step)


def _parts(text: str) -> Iterator[str]:
    yield text
    for argument in text.arguments.values() if isinstance(text, Message) else ():
        yield from _parts(argument)
