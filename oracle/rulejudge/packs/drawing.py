"""Making one test: drawn from its recipe, or taken from a teacher, and proven fair either way."""

import math
from dataclasses import dataclass
from decimal import Decimal
from itertools import count

from rulejudge.define.mistakes import caught, deviations
from rulejudge.define.problem import Assessment, Case, Data, Problem, Status
from rulejudge.errors import NoAnswerError, RejectedError
from rulejudge.files import error_prefix
from rulejudge.numerics.digits import DEFAULT_TOLERANCE, jury_digits
from rulejudge.numerics.stream import Stream
from rulejudge.packs.manifest import ADDED_GROUP, SAMPLE_GROUP, sha256

MAX_DRAWS = 400
MAX_PERMUTATIONS = 24
MIN_DRAWS = 6
MAX_CHARS_PER_CASE = 1_000_000
"""Large inputs are costly to prove, so they get fewer draws."""


@dataclass(frozen=True)
class Draft:
    """A test that has no number yet."""

    case: Case
    input: str
    answer: str
    margins: dict[str, float | None]
    bounds: frozenset[str]
    catches: frozenset[str]


def draw(problem: Problem[Data], seed: int, tolerance: Decimal, case: Case) -> Draft | None:
    """The first legal, fair draw that catches what the case should; failing that, the first fair one."""
    targets = [mistake for mistake in problem.mistakes() if mistake.name in case.catches]
    out_of_tune = case.tuned and tolerance != DEFAULT_TOLERANCE
    fallback = None
    for attempt in count():
        data = problem.expand(case.recipe, Stream(problem.name, seed, case.name, attempt))
        if case.group == SAMPLE_GROUP or not problem.violations(data):
            assessment = problem.assess(data, tolerance, jury_digits(tolerance))
            if assessment.answer is not None and not objection(problem, assessment):
                if len(caught(deviations(targets, data, assessment.answer), tolerance)) == len(targets):
                    return _draft(problem, case, data, assessment, tolerance, attempt)
                fallback = fallback or (data, assessment, tolerance, attempt)
        affordable = max(MAX_CHARS_PER_CASE // len(problem.render(data)), MIN_DRAWS)
        if attempt + 1 >= min(affordable, MAX_PERMUTATIONS if out_of_tune else MAX_DRAWS):
            break
    return _draft(problem, case, *fallback) if fallback else None


def admit(problem: Problem[Data], tolerance: Decimal, named_text: tuple[str, str]) -> Draft:
    """A teacher's own input, or the reason why it cannot be a test."""
    name, text = named_text
    with error_prefix(name):
        data = problem.parse(text)
        if violations := problem.violations(data):
            raise RejectedError(
                "it is illegal: " + "; ".join(violation.message for violation in violations[:5])
            )
        assessment = problem.assess(data, tolerance, jury_digits(tolerance))
        if reason := objection(problem, assessment):
            raise NoAnswerError(reason)
    # Named by content: a file's name may give away what it tests, or whose solution it broke.
    digest = sha256(problem.render(data).encode())[:12]
    case = Case(f"added-{digest}", ADDED_GROUP, "The setter's own input.", {"kind": "added"})
    return _draft(problem, case, data, assessment, tolerance, 0)


def objection(problem: Problem[Data], assessment: Assessment) -> str | None:
    """Why an input may not stand in a pack."""
    if assessment.status != Status.FAIR or assessment.answer is None:
        return f"it is {assessment.status}, so not a fair test: {assessment.reason}"
    largest = max((abs(float(token)) for token in assessment.answer.split() if "." in token), default=0)
    if problem.value_limit is not None and largest >= problem.value_limit:
        return f"its answer holds {largest:.6g}, and a pack's values stay below {problem.value_limit:,}"
    return None


def bounds_credited(problem: Problem[Data], data: Data, group: str) -> dict[str, bool]:
    """The sample may break the limits, so it is credited with none of their ends."""
    return {bound: at and group != SAMPLE_GROUP for bound, at in problem.bounds_reached(data).items()}


def margins(assessment: Assessment) -> dict[str, float | None]:
    found = {"values": assessment.value_margin, "choices": assessment.choice_margin}
    return {key: None if x is None or math.isinf(x) else float(f"{x:.3g}") for key, x in found.items()}


def _draft(
    problem: Problem[Data], case: Case, data: Data, assessment: Assessment, tolerance: Decimal, attempt: int
) -> Draft:
    assert assessment.answer is not None
    recipe = case.recipe if case.group == ADDED_GROUP else {**case.recipe, "draw": attempt}
    bounds = bounds_credited(problem, data, case.group)
    return Draft(
        Case(case.name, case.group, case.why, recipe),
        problem.render(data),
        assessment.answer,
        margins(assessment),
        frozenset(bound for bound, reached in bounds.items() if reached),
        caught(deviations(problem.mistakes(), data, assessment.answer), tolerance),
    )
