"""The one comparison of an output with an answer, for students, mutants and noisy runs alike."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Iterable, Iterator, NamedTuple, Sequence

from rulejudge.runtime.answer import Answer, LabelledAnswer
from rulejudge.runtime.equivalence import ORDER, RENAMING, Alignment, Errors
from rulejudge.runtime.messages import Message
from rulejudge.runtime.teacher_check import why_rejected
from rulejudge.runtime.tokens import (
    MAX_TOKEN_CHARS,
    Token,
    Value,
    is_not_finite,
    is_real,
    token_at,
    value_of,
    values_of,
    without_bom,
)
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.runtime.wrong_tokens import difference, extra_token, format_fault, not_finite, unmatched

ACCEPTED = "accepted"
WRONG_ANSWER = "wrong answer"
BAD_FORMAT = "bad format"
JURY_FAILURE = "jury failure"

MAX_CHECKED_TOKENS = 1_000_000
"""The most tokens, beyond the answer's own number, in an output that a check is given."""
# A prompt or a label is a word, or ends in a sign that the number may follow with no space.


class Comparison(NamedTuple):
    verdict: str
    message: str
    error: float = math.inf
    """The error of the first fault or else the worst, as a multiple of what is allowed at that value."""
    expected: Token | None = None
    """The answer's token at which the output went wrong."""
    token: int | None = None
    """The index, from 0, of the output's own token up to which it is right."""
    is_not_finite: bool = False
    """Whether that token is a NaN or an infinity."""
    has_too_few_digits: bool = False
    """Whether nothing is wrong but the rounding."""


class Matched(NamedTuple):
    """An output's values beside an answer's. The lists have an item for each value that has a partner."""

    places: Sequence[int]
    """Indices into the answer's values."""
    due: Sequence[Value | None]
    errors: list[float]


class Comparator(NamedTuple):
    tolerance: Tolerance
    check: str = ""
    """The source of a teacher's `check`, which replaces the comparison of values."""

    def read_answer(self, text: bytes, types: bytes = b"") -> LabelledAnswer:
        """A stored answer."""
        return LabelledAnswer.read(text, types)

    def read_output(self, output: bytes) -> Answer:
        """A submission's output as values."""
        return read_output(output)

    def rejection(self, found: Answer, answer: Answer, given: str) -> str | None:
        """The reason for which the check rejects an output, or None if it accepts it."""
        plain = [[float(x) if is_real(x) else x for x in each.values] for each in (found, answer)]
        return why_rejected(self.check, plain[0], plain[1], given)

    def error(self, found: Answer | None, answer: Answer, given: object) -> float:
        """The worst error of a run, as a multiple of what is allowed. `str(given)` is the input's text."""
        if found is None:
            return math.inf
        if self.check:
            is_finite = not any(map(is_not_finite, found.reals))
            is_right = is_finite and not self.rejection(found, answer, str(given))
            return 0.0 if is_right else math.inf
        found = answer.shaped(found)
        if found is None or len(found.values) != len(answer.values):
            return math.inf
        return max(match(found, answer, self.tolerance.errors).errors, default=0.0)

    def compare(self, output: bytes, answer: Answer, given: bytes = b"") -> Comparison:
        """The verdict on a program's output, with its first fault."""
        total = len(answer.values)
        if not total:
            return Comparison(JURY_FAILURE, Message("the answer is empty"))
        most = total + (MAX_CHECKED_TOKENS if self.check else 0)
        words = without_bom(output).split(None, most)
        if not words:
            return Comparison(BAD_FORMAT, Message("the output is empty"), math.inf, answer.token_at(0), 0)
        if self.check:
            if len(words) > most:
                return Comparison(BAD_FORMAT, Message("the output is far too long"))
            return self._checked(output, list(values_of(words)), answer, given.decode())

        # Most wrong outputs go wrong early, so values are read only as they are compared.
        is_whole = len(words) == total
        found = read_output(output) if answer.freedoms and is_whole else Answer([])
        places, due = _closest(found, answer, self.tolerance.errors)
        worst = 0.0
        for index, error in enumerate(self.tolerance.errors(values_of(words[:total]), due)):
            if error > 1:
                comparison = self._wrong_value(token_at(output, index), answer, places[index], due[index])
                if is_whole and self._is_only_rounded(output, answer, index, due[index]):
                    message = Message(
                        "{fault}; the values are right, but have too few digits", fault=comparison.message
                    )
                    comparison = comparison._replace(message=message, has_too_few_digits=True)
                return comparison._replace(error=error, token=index)
            if error > worst:
                worst = error
        if is_whole:
            return Comparison(ACCEPTED, Message("all {total} tokens are right", total=total), worst)
        if len(words) < total:
            message = Message(
                "the output ends after {count} of {total} tokens", count=len(words), total=total
            )
            return Comparison(BAD_FORMAT, message, math.inf, answer.token_at(len(words)), len(words))
        return Comparison(BAD_FORMAT, extra_token(token_at(output, total)), math.inf, None, total)

    def _checked(self, output: bytes, found: list[Value], answer: Answer, given: str) -> Comparison:
        # A word of the test's own may be "nan".
        own_words = {*given.split(), *(value for value in answer.values if isinstance(value, str))}
        for index, value in enumerate(found):
            if is_not_finite(value) and value not in own_words:
                return Comparison(
                    WRONG_ANSWER, not_finite(token_at(output, index)), token=index, is_not_finite=True
                )
        reason = self.rejection(Answer([found]), answer, given)
        if reason:
            return Comparison(WRONG_ANSWER, reason)
        return Comparison(ACCEPTED, Message("the output passes the problem's check"), 0.0)

    def _wrong_value(self, token: Token, answer: Answer, place: int, due: Value | None) -> Comparison:
        """The verdict on a token that stands for the answer's value at `place`, and is not what is due."""
        expected, stored = answer.token_at(place), answer.values[place]
        if not isinstance(stored, str):
            fault = format_fault(token, is_real(stored))
            if fault:
                return Comparison(BAD_FORMAT, fault, expected=expected)
            if is_not_finite(value_of(token.text)):
                return Comparison(WRONG_ANSWER, not_finite(token), expected=expected, is_not_finite=True)

        kinds = [each.kind for each in answer.freedoms if each.start <= place < each.end]
        if due is None:
            return Comparison(WRONG_ANSWER, unmatched(token, kinds[-1] == RENAMING), expected=expected)
        expected = expected._replace(text=answer.text_of(due))
        message = difference(token, expected.text, due, self.tolerance)
        if kinds and kinds[0] == ORDER:
            message = Message("{fault}, and no other order is right", fault=message)
        elif kinds == [RENAMING]:
            message = Message("{fault}, going by the names that the output has given so far", fault=message)
        elif kinds:
            message = Message("{fault}, and the opposite signs are not right either", fault=message)
        return Comparison(WRONG_ANSWER, message, expected=expected)

    def _is_only_rounded(self, output: bytes, answer: Answer, fault: int, due: Value | None) -> bool:
        """Whether the output is the answer, rounded to the decimals or significant digits that it shows."""
        first = value_of(token_at(output, fault).text)
        if next(_rounding_errors(self.tolerance, [first])([first], [due])) > 1:
            return False
        found = read_output(output)
        # A program that prints a bare 0 has not worked anything out.
        if not found.reals and not any(found.values):
            return False
        return max(match(found, answer, _rounding_errors(self.tolerance, found.values)).errors) <= 1


def _rounding_errors(tolerance: Tolerance, printed: Sequence[Value]) -> Errors:
    """Errors as multiples of half the last digit, for an output that is printed as these values are."""
    reals = [value.as_tuple() for value in printed if isinstance(value, Decimal)]
    last_place = min([int(each.exponent) for each in reals], default=0)
    significant = max([len(each.digits) for each in reals], default=MAX_TOKEN_CHARS)

    def errors(found: Iterable[Value], expected: Iterable[Value | None]) -> Iterator[float]:
        for value, due in zip(found, expected):
            widened = tolerance
            if isinstance(due, (float, Decimal)) and not isinstance(value, str):
                place = max(last_place, Decimal(value).adjusted() + 1 - significant) if value else last_place
                allowed = tolerance.allowed(due)
                widened = Tolerance(abs=max(Decimal(5).scaleb(place - 1) + allowed / 10, allowed))
            yield from widened.errors([value], [due])

    return errors


def match(found: Answer, answer: Answer, errors: Errors) -> Matched:
    """An output beside the closest form of the answer, with each value's error."""
    places, due = _closest(found, answer, errors)
    return Matched(places, due, list(errors(found.values, due)))


def _closest(found: Answer, answer: Answer, errors: Errors) -> tuple[Sequence[int], Sequence[Value | None]]:
    """The places in the answer, and the values that are due, in the output's order.

    Where the two differ in length, only the values before the first freedom can be told right or wrong.
    """
    if not answer.freedoms:
        return range(len(answer.values)), answer.values
    if len(found.values) != len(answer.values):
        return range(len(answer.values)), answer.values[: answer.freedoms[0].start]
    alignment = Alignment(answer.values, found.values, set(found.line_starts), errors)
    places, due = zip(*alignment.closest(answer.freedoms))
    return places, due


def read_output(output: bytes) -> Answer:
    """A program's output as values, whatever their types. Blank lines are left out."""
    lines = map(bytes.split, without_bom(output).splitlines())
    return Answer([list(values_of(words)) for words in lines if words])
