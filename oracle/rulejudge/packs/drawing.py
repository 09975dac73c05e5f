"""Making one test: drawn from its recipe, or taken from a teacher, and proven fair either way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from rulejudge.define import Input
from rulejudge.define.mistakes import caught, errors_of
from rulejudge.define.problem import Assessment, Case, Data, Problem, Status
from rulejudge.errors import NoAnswerError, RejectedError
from rulejudge.files import error_prefix
from rulejudge.numerics.digits import DEFAULT_TOLERANCE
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


def legal_draws(
    problem: Problem[Data], case: Case, seed: int | str, most: int = MAX_DRAWS
) -> Iterator[tuple[int, Data]]:
    """A case's draws with their numbers, for as long as they are affordable. The sample counts as legal."""
    for attempt in range(most):
        data = problem.expand(case.recipe, Stream(problem.name, seed, case.name, attempt))
        if case.group == SAMPLE_GROUP or not data.violations:
            yield attempt, data
        if attempt + 1 >= max(MAX_CHARS_PER_CASE // len(str(data)), MIN_DRAWS):
            return


def draw(problem: Problem[Data], seed: int, tolerance: Decimal, case: Case) -> Draft | None:
    """The first fair draw that catches what the case should or, failing that, the first fair one."""
    targets = case.targets(problem.jury().mistakes)
    out_of_tune = case.tuned and tolerance != DEFAULT_TOLERANCE
    fallback = None
    for attempt, data in legal_draws(problem, case, seed, MAX_PERMUTATIONS if out_of_tune else MAX_DRAWS):
        assessment = problem.assess(data, tolerance)
        if assessment.answer is not None and not objection(problem, assessment):
            if len(caught(errors_of(targets, data, assessment.answer), tolerance)) == len(targets):
                return _draft(problem, case, data, assessment, tolerance, attempt)
            fallback = fallback or (data, assessment, tolerance, attempt)
    return _draft(problem, case, *fallback) if fallback else None


def admit(problem: Problem[Data], tolerance: Decimal, named_text: tuple[str, str]) -> Draft:
    """A teacher's own input, or the reason why it cannot be a test."""
    name, text = named_text
    with error_prefix(name):
        data = problem.input.parse(text).respelled()
        if violations := data.violations:
            raise RejectedError(
                "it is illegal: " + "; ".join(violation.message for violation in violations[:5])
            )
        assessment = problem.assess(data, tolerance)
        if reason := objection(problem, assessment):
            raise NoAnswerError(reason)
    # Its content names it, because a file's name may give away what it tests, or whose solution it broke.
    digest = sha256(str(data).encode())[:12]
    case = Case(f"added-{digest}", ADDED_GROUP, "The setter's own input.", {"kind": "added"})
    return _draft(problem, case, data, assessment, tolerance, 0)


def objection(problem: Problem[Data], assessment: Assessment) -> str | None:
    """Why an input may not stand in a pack."""
    if assessment.status != Status.FAIR or assessment.answer is None:
        return f"it is {assessment.status}, so not a fair test: {assessment.reason}"
    largest = max((abs(float(value)) for value in assessment.answer.reals), default=0)
    if problem.value_limit is not None and largest >= problem.value_limit:
        return f"its answer holds {largest:.6g}, and a pack's values stay below {problem.value_limit:,}"
    return None


def bounds_credited(data: Input, group: str) -> dict[str, bool]:
    """The sample may break the limits, so it is credited with none of their ends."""
    return {bound: at and group != SAMPLE_GROUP for bound, at in data.bounds_reached.items()}


def margins(assessment: Assessment) -> dict[str, float | None]:
    found = {"values": assessment.value_margin, "choices": assessment.choice_margin}
    return {key: None if x is None or math.isinf(x) else float(f"{x:.3g}") for key, x in found.items()}


def _draft(
    problem: Problem[Data], case: Case, data: Data, assessment: Assessment, tolerance: Decimal, attempt: int
) -> Draft:
    assert assessment.answer is not None
    recipe = case.recipe if case.group == ADDED_GROUP else {**case.recipe, "draw": attempt}
    bounds = bounds_credited(data, case.group)
    return Draft(
        Case(case.name, case.group, case.why, recipe),
        str(data),
        str(assessment.answer),
        margins(assessment),
        frozenset(bound for bound, reached in bounds.items() if reached),
        caught(errors_of(problem.jury().mistakes, data, assessment.answer), tolerance),
    )
