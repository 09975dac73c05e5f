"""Words for students, in their language."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulejudge.runtime.failures import Failure
from rulejudge.runtime.messages import Message
from rulejudge.runtime.printable import printable

MAX_LINES = 30
MAX_LINE_CHARS = 200
MAX_CALL_CHARS = 20_000
WORD = re.compile(r"\S+", re.ASCII)


class Wording(NamedTuple):
    """One language's words, under their English. Whatever it lacks stays English."""

    templates: Mapping[str, str]
    """The translated templates, under the ids of their messages."""
    names: Mapping[str, str]
    """The names of verdicts."""
    groups: Mapping[str, str]
    """What each group tests, under its id."""

    def __call__(self, _id: str, **arguments: object) -> str:
        return self.translate(Message(_id, **arguments))

    def translate(self, text: str) -> str:
        """A message in this language. A plain string stays as it is."""
        if not isinstance(text, Message):
            return text
        arguments = {name: self.translate(value) for name, value in text.arguments.items()}
        return self.templates.get(text.id, text.id).format_map(arguments)

    def name(self, english: str) -> str:
        return self.names.get(english, english)

    def group(self, name: str) -> str:
        """What a group tests, in words."""
        return self.groups.get(name) or self.translate(Message("Tests of the group “{group}”", group=name))


def split_at(text: str, token: int | None) -> tuple[str, str, str]:
    """The text before a token, the token and the rest. Without that token, all is in the first."""
    for count, found in enumerate(WORD.finditer(text)):
        if count == token:
            return text[: found.start()], found.group(), text[found.end() :]
    return text, "", ""


def failure_text(failure: Failure, say: Wording, is_call: bool = False, is_practice: bool = True) -> str:
    """All of a failure as plain text, with long parts cut."""
    names = {"test": failure.test, "verdict": say.name(failure.verdict)}
    title = (
        say("Practice test {test}: {verdict}", **names)
        if is_practice
        else say("Test {test}: {verdict}", **names)
    )
    details = _call_details(failure, say) if is_call else _program_details(failure, say)
    return "\n".join([title, printable(say.translate(failure.message)), *details])


def _call_details(failure: Failure, say: Wording) -> list[str]:
    """The lines that show a failed call.

    A call is not cut as other lines are, since it must run when it is pasted.
    """
    lines = []
    for heading, text in [
        (say("Call"), failure.input),
        (say("Your result"), failure.output),
        (say("Right result"), failure.answer),
    ]:
        if text:
            shown = text if len(text) <= MAX_CALL_CHARS else f"{text[:MAX_CALL_CHARS]} ..."
            lines += ["", f"{heading}:", f"  {printable(shown)}"]
    if failure.traceback.strip():
        lines += ["", say("Error output") + ":", excerpt(failure.traceback)]
    return lines


def _program_details(failure: Failure, say: Wording) -> list[str]:
    lines = []
    for heading, text, token in [
        (say("Input") + f" (tests/{failure.test}.in)", failure.input, None),
        (say("Right output") + f" (tests/{failure.test}.ans)", failure.answer, failure.answer_token),
        (say("Your output"), failure.output, failure.token),
        (say("Error output"), failure.traceback, None),
    ]:
        if text.strip():
            line = 0 if token is None else split_at(text, token)[0].count("\n")
            lines += ["", f"{heading}:", excerpt(text, line)]
    return lines


def excerpt(text: str, line: int = 0) -> str:
    """The lines of a text around `line`, safe for a terminal."""
    lines = re.split(r"\r*\n", text.rstrip().expandtabs(4))
    first = max(0, min(line - MAX_LINES // 2, len(lines) - MAX_LINES))
    shown = [
        printable(each[:MAX_LINE_CHARS]) + " ..." * (len(each) > MAX_LINE_CHARS)
        for each in lines[first : first + MAX_LINES]
    ]
    shown = ["..."] * (first > 0) + shown + ["..."] * (first + MAX_LINES < len(lines))
    return "\n".join(f"  {each}" for each in shown)


def first_failure(verdicts: Sequence[str]) -> str:
    """The first verdict that is not "accepted", with "skipped" as a last resort, or empty.

    This verdict is all that a student learns of a group's secret tests, beside how many passed.
    """
    failed = [verdict for verdict in verdicts if verdict != "accepted"]
    return min(failed, key=lambda verdict: verdict == "skipped", default="")


def advice_paragraphs(mistakes: Sequence[tuple[str, str]], say: Wording) -> list[str]:
    """A paragraph for each piece of advice. Each mistake is a description and its advice, maybe shared."""
    descriptions: dict[str, list[str]] = {}
    for description, advice in mistakes:
        descriptions.setdefault(say.translate(advice), []).append(say.translate(description))
    return [
        say("Your outputs match those of a solution that {does}.", does=say("; or ").join(each))
        + " "
        + advice
        for advice, each in descriptions.items()
    ]
