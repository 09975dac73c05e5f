"""Solving, validating, explaining and assessing one input, and checking an output for it.

A function's input is a JSON object. Its question is the one that it names, or `question`, or the only one.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE, ToleranceLike, jury_digits
from rulejudge.define.literals import encode_written_result
from rulejudge.define.questions import Assessment, Question, Status, Step, question_named, question_of
from rulejudge.diagnosis.mistakes import JURY_ROUNDING
from rulejudge.diagnosis.records import Diagnosis
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.runtime import comparator
from rulejudge.runtime.answer import DEFAULT_DIGITS, Test
from rulejudge.runtime.errors import InputError, RulejudgeError
from rulejudge.runtime.functions.results import encode_result
from rulejudge.runtime.observations import Observation
from rulejudge.runtime.tokens import tokens

MAX_DIGITS = 1000
MAX_FAST_DIGITS = 12
FAST_ACCURACY = 1e-5
NO_VERDICT = "no verdict"
MAX_TOKENS_FOLLOWED = 1_000_000
FINER_DIGITS = 51
MAX_ILLEGAL_CHARS_NAMED = 300
"""The longest input outside the limits on which named mistakes are tried.

Past the limits nothing bounds the work of the catalogue, so it is tried only on examples made by hand.
"""


def question_for(text: str, problem: ProblemLike, name: str | None = None) -> Question[Any]:
    """The question to which an input belongs."""
    return question_of(questions_named(find_problem(problem).questions, name), text.encode(errors="replace"))


def questions_named(questions: Sequence[Question[Any]], name: str | None) -> Sequence[Question[Any]]:
    """All the questions, or the one that a user names."""
    if name is None:
        return questions
    if not questions[0].call:
        raise RulejudgeError(f"{questions[0].name} is a program, so it has no question {name!r}")
    return [question_named(questions, name)]


def solve(
    text: str,
    problem: ProblemLike = "onerule",
    fast: bool = False,
    digits: int | None = None,
    *,
    question: str | None = None,
) -> str:
    """Return the answer to an input, with `digits` decimals, or else as a pack would store it.

    The reference proves every digit. The fast path refuses unless its estimated error is under 1e-5, or
    under the last digit where `digits` is given.
    """
    most = MAX_FAST_DIGITS if fast else MAX_DIGITS
    if digits is not None and not 1 <= digits <= most:
        raise RulejudgeError(
            f"the {'fast path' if fast else 'reference'} gives 1 to {most} digits, not {digits}"
        )
    asked = question_for(text, problem, question)
    if digits:
        asked = asked.at(DEFAULT_TOLERANCE)  # With no relative part, a tiny value gets no more decimals.
    data, decimals = asked.load(text), digits or jury_digits(asked.tolerance)
    if fast:
        accuracy = 10.0**-digits / 2 if digits else FAST_ACCURACY
        return str(asked.solve_fast(data, decimals, accuracy))
    return str(asked.jury().solve(data, decimals))


def reference_seconds(
    text: str, problem: ProblemLike, digits: int | None = None, question: str | None = None
) -> float:
    """Estimate the reference's running time on an input, to within a factor of two or three."""
    asked = question_for(text, problem, question)
    return asked.jury().seconds(asked.load(text), min(digits or DEFAULT_DIGITS, MAX_DIGITS))


def validate(text: str, problem: ProblemLike = "onerule", *, question: str | None = None) -> list[str]:
    """Each limit that an input breaks."""
    data = question_for(text, problem, question).input.parse(text)
    return [violation.message for violation in data.violations]


def explain(
    text: str, problem: ProblemLike = "onerule", rows: bool = False, *, question: str | None = None
) -> Sequence[Step]:
    """Each step that the reference takes and, with `rows`, its working on each row of the input."""
    asked = question_for(text, problem, question)
    jury, data = asked.jury(), asked.load(text)
    if rows:
        return (jury.diagnostics.explain_rows or jury.explain)(data)
    return [step._replace(rows=()) for step in jury.explain(data)]


def assess(
    text: str,
    problem: ProblemLike = "onerule",
    tolerance: ToleranceLike = None,
    relative_tolerance: ToleranceLike = None,
    *,
    question: str | None = None,
) -> Assessment:
    """Whether an input is fair, tied, fragile or divergent."""
    asked = question_for(text, problem, question).overridden(tolerance, relative_tolerance)
    return asked.assess(asked.load(text))


class CheckResult(NamedTuple):
    verdict: str
    """One of "accepted", "wrong answer", "bad format" and "no verdict"."""
    message: str

    @property
    def accepted(self) -> bool:
        return self.verdict == comparator.ACCEPTED

    def __bool__(self) -> bool:
        return self.accepted


def check(
    text: str,
    output: object,
    problem: ProblemLike = "onerule",
    tolerance: ToleranceLike = None,
    relative_tolerance: ToleranceLike = None,
    *,
    question: str | None = None,
) -> CheckResult:
    """Judge an output. Any optimal choice is right, and nothing is called wrong on an unfair input.

    A function's result is given as text, in JSON or as a Python literal, or else as the value itself.
    """
    asked = question_for(text, problem, question).overridden(tolerance, relative_tolerance)
    return examine(text, output, asked)[0]


def diagnose(
    text: str,
    output: object,
    problem: ProblemLike = "onerule",
    tolerance: ToleranceLike = None,
    relative_tolerance: ToleranceLike = None,
    *,
    question: str | None = None,
) -> Diagnosis:
    """The mistakes that would print an output, or else clues. It is empty unless `check` calls that wrong."""
    asked = question_for(text, problem, question).overridden(tolerance, relative_tolerance)
    return examine(text, output, asked)[1]()


def examine(
    text: str, output: object, question: Question[Any]
) -> tuple[CheckResult, Callable[[], Diagnosis]]:
    """The verdict on an output, and a function that diagnoses it, which takes far longer."""
    data = question.load(text)
    try:
        raw = _as_bytes(output, question)
    except InputError as error:
        return CheckResult(comparator.BAD_FORMAT, str(error)), Diagnosis
    following, given = tokens_to_follow(raw), str(data).encode()

    assessment = question.assess(data, following=following)
    if (answer := assessment.answer) is None:
        return CheckResult(NO_VERDICT, f"the input is divergent: {assessment.reason}"), Diagnosis
    comparison = question.compare(raw, answer, given)
    if abs(comparison.error - 1) <= JURY_ROUNDING:
        # The output is so close to the bound that the answer's own rounding would decide.
        answer = (
            question.assess(data, jury_digits(question.tolerance) + FINER_DIGITS, following).answer or answer
        )
        comparison = question.compare(raw, answer, given)

    verdict, message = comparison.verdict, str(comparison.message)
    # On an unfair input a correct solution may also crash, or print what is not a number.
    if verdict != comparator.ACCEPTED and assessment.status != Status.FAIR:
        message = f"the output differs ({message}), but the input is {assessment.status}: {assessment.reason}"
        return CheckResult(NO_VERDICT, message), Diagnosis
    with_names = not data.broken_limits or len(text) <= MAX_ILLEGAL_CHARS_NAMED
    seen = Observation(Test.of(data, answer), verdict, raw)
    return CheckResult(verdict, message), partial(_diagnose, question, seen, with_names)


def _diagnose(question: Question[Any], observation: Observation, with_names: bool) -> Diagnosis:
    from rulejudge.diagnosis import diagnose  # The rules are slow to load, and `solve` needs none.

    return diagnose.diagnose(question, [observation], with_names)


def _as_bytes(output: object, question: Question[Any]) -> bytes:
    """An output as a run would have given it."""
    written = output.encode(errors="replace") if isinstance(output, str) else output
    if isinstance(written, bytes | bytearray):
        return encode_written_result(bytes(written)) if question.call else bytes(written)
    if not question.call:
        raise TypeError(f"a program's output is a str or bytes, not {type(output).__name__}")
    return encode_result(output)


def tokens_to_follow(output: bytes) -> list[str]:
    """An output in the form in which `Question.assess` follows it."""
    return [token.text for token in islice(tokens(output), MAX_TOKENS_FOLLOWED)]
