"""Making one test: drawn from its recipe, or taken from a teacher, and proven fair either way."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE, solution_digits
from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Answer, Input, Mistake
from rulejudge.define.questions import ADDED_GROUP, SAMPLE_GROUP, Assessment, Case, Question, Recipe, Status
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation.budget import run_cost
from rulejudge.generation.lazy import lazy_catches, lazy_solutions
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import NoAnswerError, RejectedError
from rulejudge.runtime.files import error_prefix, read_text, sha256
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.edit import mutate_cell, shuffle_input
from rulejudge.schema.input import Data, as_stored
from rulejudge.schema.shapes import orders_reached

MAX_DRAWS = 400
MAX_DERIVED_DRAWS = 10
"""The most draws for a case of a derived plan.

Such a plan has cases that a problem rules out, and a search makes up for them.
"""
MAX_PERMUTATIONS = 24
MIN_DRAWS = 6
MIN_DERIVED_DRAWS = 4
NARROWING_PER_DRAW = 5
MAX_MUTATIONS = 300
PERTURBATIONS = 5
"""The number of times that a stored input is changed, each time to another answer."""
MAX_WORK_PER_CASE = 1_000_000
"""The most work on one case's draws. Large inputs are costly to prove, so they get fewer draws."""
RUNS_PER_DRAW = 8


@dataclass(frozen=True)
class Draft:
    """A test that has no number yet."""

    case: Case
    test: Test
    margins: dict[str, float | None]
    bounds: Mapping[str, bool]
    """Each bound of a limit and each order of sizes, and whether the input is there."""
    reached: frozenset[str]
    """Those of them that it counts for."""
    lazy_catches: frozenset[str]
    catches: frozenset[str]
    """What it is known to catch. Trying the whole catalogue is slow, and is left to `kill_matrix.py`."""
    cost: int
    """The cost of one plain run on it, and of comparing the output."""


def all_bounds(drafts: Sequence[Draft]) -> dict[str, bool]:
    """Each bound that these drafts know of, and whether any of them reaches it."""
    reached = {bound for draft in drafts for bound in draft.reached}
    return {bound: bound in reached for draft in drafts for bound in draft.bounds}


def expand(question: Question[Data], recipe: Recipe, stream: Stream) -> Data:
    """The input that a recipe gives. Every problem has the kinds "sample", "drawn" and "hard"."""
    options = dict(recipe)
    kind = options.pop("kind")
    if own := question.jury().recipes.get(kind):
        return own(stream, **options)
    if kind == "drawn":
        return draw_input(question.input, stream, **options)
    if kind == "hard":
        path = question.folder / "hard" / f"{options['name']}.in"
        return shuffle_input(question.input.parse(read_text(path)), stream)
    return question.sample()


def legal_draws(
    question: Question[Data], case: Case, seed: int | str, most: int = MAX_DRAWS
) -> Iterator[tuple[int, Data]]:
    """A case's draws with their numbers, for as long as they are affordable. The sample counts as legal."""
    for attempt in range(most):
        data = expand(question, _recipe_of(case, attempt), Stream(question.name, seed, case.name, attempt))
        if case.group == SAMPLE_GROUP or not data.violations:
            yield attempt, data
        cost = len(str(data)) + (0 if data.broken_limits else RUNS_PER_DRAW * question.jury().steps(data))
        if attempt + 1 >= max(
            MAX_WORK_PER_CASE // cost, MIN_DERIVED_DRAWS if question.is_measured else MIN_DRAWS
        ):
            return


def _recipe_of(case: Case, attempt: int) -> Recipe:
    """The recipe of a draw. A large one is seldom unfair by chance, so each retry has narrower values."""
    if not (case.scale and attempt):
        return case.recipe
    return {**case.recipe, "narrowing": case.recipe.get("narrowing", 1) * NARROWING_PER_DRAW**attempt}


def draw(question: Question[Data], seed: int | str, case: Case, most_cost: float = math.inf) -> Draft | None:
    """The first fair draw that catches what the case should or, failing that, the first fair one."""
    targets = case.targets(question.jury().mistakes)
    few = case.perturbed or (case.tuned and question.tolerance != DEFAULT_TOLERANCE)
    most = MAX_DERIVED_DRAWS if question.is_measured else MAX_PERMUTATIONS if few else MAX_DRAWS
    fallback = None
    for attempt, data in legal_draws(question, case, seed, most):
        if most_cost < math.inf and run_cost(question, data, len(str(data))) > most_cost:
            break
        assessment = question.assess_quickly(data)
        if assessment.answer is not None and not why_unfair(question, assessment):
            exposed = caught(errors_of(question, targets, data, assessment.answer))
            if not fallback or len(exposed) == len(targets):
                fallback = data, assessment, attempt, [each for each in targets if each.name in exposed]
            if len(exposed) == len(targets):
                break
    if not fallback:
        return None
    data, assessment, attempt, targets = fallback
    if case.perturbed:
        stream = Stream(question.name, seed, case.name, "perturbed")
        if not (changed := _perturbed(question, data, assessment, targets, stream)):
            return None
        data, assessment = changed
    case = replace(case, recipe={**_recipe_of(case, attempt), "draw": attempt})
    return make_draft(question, case, data, assessment, [each.name for each in targets])


def _perturbed(
    question: Question[Data],
    data: Data,
    assessment: Assessment,
    targets: Sequence[Mistake[Data]],
    stream: Stream,
) -> tuple[Data, Assessment] | None:
    """A random walk among the fair inputs that catch the targets, so that no two seeds share an answer."""

    def keeps_targets(data: Data, answer: Answer | None) -> bool:
        return answer is not None and all(
            caught(errors_of(question, [each], data, answer)) for each in targets
        )

    def visible(answer: Answer) -> list[Decimal]:
        """The answer's reals, rounded and sorted. A change below the tolerance would hide nothing."""
        return sorted(round(value, solution_digits(question.tolerance)) for value in answer.reals)

    assert assessment.answer is not None
    seen, solve_plain = [visible(assessment.answer)], question.jury().solve_plain
    for _ in range(MAX_MUTATIONS):
        if (candidate := mutate_cell(data, stream)).violations or str(candidate) == str(data):
            continue
        if solve_plain and not keeps_targets(candidate, solve_plain(candidate)):
            continue
        found = question.assess(candidate)
        if found.answer and not why_unfair(question, found) and keeps_targets(candidate, found.answer):
            data, assessment = candidate, found
            seen += [] if (values := visible(found.answer)) in seen else [values]
            if len(seen) > PERTURBATIONS:
                break
    return (data, assessment) if len(seen) > 1 else None


def admit(question: Question[Data], named_text: tuple[str, str]) -> Draft:
    """A teacher's own input, or the reason why it cannot be a test."""
    name, text = named_text
    with error_prefix(name):
        data = as_stored(question.input.parse(text))
        if violations := data.violations:
            raise RejectedError(
                "it is illegal: " + "; ".join(violation.message for violation in violations[:5])
            )
        assessment = question.assess(data)
        if reason := why_unfair(question, assessment):
            raise NoAnswerError(reason)
    # Its content names it, because a file's name may give away what it tests, or whose solution it broke.
    digest = sha256(str(data).encode())[:12]
    case = Case(f"added-{digest}", ADDED_GROUP, "The setter's own input.", {"kind": "added"})
    return make_draft(question, case, data, assessment)


def why_unfair(question: Question[Data], assessment: Assessment) -> str | None:
    """Why an input may not stand in a pack."""
    if assessment.status != Status.FAIR or assessment.answer is None:
        return f"it is {assessment.status}, so not a fair test: {assessment.reason}"
    largest = max((abs(float(value)) for value in assessment.answer.reals), default=0)
    if question.value_limit is not None and largest >= question.value_limit:
        return f"its answer holds {largest:.6g}, and a pack's values stay below {question.value_limit:,}"
    return None


def bounds_credited(data: Input, group: str) -> dict[str, bool]:
    """Each bound and each order of sizes, and whether the input is credited with it.

    The sample may break the limits, so it is credited with none.
    """
    return {
        bound: at and group != SAMPLE_GROUP
        for bound, at in (data.bounds_reached | orders_reached(data)).items()
    }


def bounds_counted(data: Input, group: str, is_telling: bool) -> frozenset[str]:
    """The bounds that a test counts for, which are those that its answer depends on.

    The commonest answer shows nothing of a limit, except that a least size often forces it.
    """
    there = frozenset(bound for bound, is_there in bounds_credited(data, group).items() if is_there)
    least_sizes = {
        f"{field.symbol_for(name)} = {field.least}"
        for block, name, field in data.declared()
        if field.is_size(block.is_alone(name)) or block.is_row_length(name)
    }
    return there if is_telling else there & least_sizes


def margins(assessment: Assessment, tolerance: Tolerance) -> dict[str, float | None]:
    found = {"values": assessment.value_margin(tolerance), "choices": assessment.choice_margin}
    return {key: None if x is None or math.isinf(x) else float(f"{x:.3g}") for key, x in found.items()}


def make_draft(
    question: Question[Data],
    case: Case,
    data: Data,
    assessment: Assessment,
    catches: Iterable[str] = (),
) -> Draft:
    assert assessment.answer is not None
    test = Test.of(data, assessment.answer, group=case.group)
    return describe_test(question, case, data, test, margins(assessment, question.tolerance), catches)


def describe_test(
    question: Question[Data],
    case: Case,
    data: Data,
    test: Test,
    margins: dict[str, float | None],
    catches: Iterable[str] = (),
) -> Draft:
    """The draft of a proven test, with what it reaches and the lazy solutions that it catches."""
    lazy = lazy_solutions(question)
    # The sample is public and earns nothing, so a solution need not mind failing it.
    tried = [] if case.group == SAMPLE_GROUP else lazy
    names = lazy_catches(question, data, question.read_answer(test), tried)
    return Draft(
        Case(case.name, case.group, case.why, case.recipe),
        test,
        margins,
        bounds_credited(data, case.group),
        bounds_counted(data, case.group, is_telling=lazy[0].name in names),
        names,
        frozenset(catches),
        run_cost(question, data, len(test.input)) + len(test.answer),
    )
