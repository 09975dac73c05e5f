"""A failed test with all that its student may want to see. It is for public tests alone."""

from __future__ import annotations

import signal
from typing import NamedTuple

from rulejudge.runtime.answer import Test
from rulejudge.runtime.comparator import ACCEPTED, Comparator
from rulejudge.runtime.functions.calls import Call, call_text
from rulejudge.runtime.functions.results import result_text
from rulejudge.runtime.messages import Message
from rulejudge.runtime.tokens import without_bom

SPARE_OUTPUT_BYTES = 2000


class Failure(NamedTuple):
    test: str
    input: str
    answer: str
    output: str
    """The output, cut where it is far longer than the answer."""
    verdict: str
    message: str
    traceback: str = ""
    token: int | None = None
    """The index, from 0, of the token up to which the output is right. None if the run did not end well."""
    answer_token: int | None = None
    """The index of the answer's token that is due there."""


class Ending(NamedTuple):
    """How one run ended."""

    output: bytes
    fault: str | None = None
    """Why the run failed, or None if the program ended well, and so its output is to be judged."""
    message: str = ""
    traceback: str = ""


def exit_message(status: int) -> Message:
    """How a process ended. A negative status is a signal's number."""
    if status > 0:
        return Message("exit status {status}", status=status)
    return Message("signal {number} ({name})", number=-status, name=signal.strsignal(-status))


def with_doubt(fault: str, doubt: str) -> str:
    """The fault of an output, with any reason to doubt that the work is a program at all."""
    return Message("{fault}; {doubt}", fault=fault, doubt=doubt) if doubt else fault


def failure_of(
    test: Test, ending: Ending, comparator: Comparator, call: Call | None = None
) -> Failure | None:
    """The failure, or None where the test is passed. With a call, its texts are Python."""
    verdict, message, token, answer_token = ending.fault, ending.message, None, None
    if not verdict:
        answer = comparator.read_answer(test.answer, test.types)
        comparison = comparator.compare(ending.output, answer, test.input)
        if comparison.verdict == ACCEPTED:
            return None
        verdict, message, token = comparison.verdict, comparison.message, comparison.token
        message = with_doubt(message, ending.message)
        if comparison.expected:
            answer_token = answer.line_starts[comparison.expected.line] + comparison.expected.position
    if call:
        texts = call_text(call, test.input), result_text(test.answer), result_text(ending.output)
        return Failure(test.name, *texts, str(verdict), message, ending.traceback)
    output, room = without_bom(ending.output), 4 * len(test.answer) + SPARE_OUTPUT_BYTES
    shown = output[:room].decode(errors="replace") + (" ..." if len(output) > room else "")
    texts = test.input.decode(), test.answer.decode(), shown
    return Failure(test.name, *texts, str(verdict), message, ending.traceback, token, answer_token)
