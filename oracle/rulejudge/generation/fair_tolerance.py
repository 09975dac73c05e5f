"""Whether a tolerance leaves a question enough fair draws, and finding one that would."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE, LOOSEST, TIGHTEST
from rulejudge.define.questions import SAMPLE_GROUP, Question, Status
from rulejudge.generation.budget import run_cost
from rulejudge.generation.draw import Draft, legal_draws
from rulejudge.runtime.errors import NoAnswerError, ProblemFileError, RulejudgeError
from rulejudge.runtime.tolerance import Tolerance, figure_of

DRAWS = 16
MAX_COST = 20_000
"""The most that an input may cost. Larger ones would take too long to try at several tolerances."""


def check_before_build(question: Question[Any], seed: int | str) -> None:
    """Refuse a problem that can have no pack, and name a tolerance at which it could."""
    try:
        question.jury().check_before_build()
        if (
            not question.is_measured
            and question.tolerance != DEFAULT_TOLERANCE
            and _is_too_tight(question, seed)
        ):
            raise NoAnswerError(f"no draw of {question.name} is fair at the tolerance {question.tolerance}")
    except (ProblemFileError, NoAnswerError) as error:
        with suppress(RulejudgeError):  # A fault of the file itself would only show again.
            if fairer := fair_tolerance(question, seed):
                error.add_note(advice(fairer))
        raise
    # Only inputs with round answers would be left, and the statement's digits would not be enough for others.
    if question.comparator.check and (fairer := fair_tolerance(question, seed)):
        cure = f"give `@question` `tolerance=Tolerance(abs={fairer.abs:g}, rel={fairer.rel:g})`"
        raise NoAnswerError(
            f"the check rejects right answers that are rounded as the tolerance {question.tolerance} allows; "
            f"to ask for more digits, {cure}"
        )


def tolerance_to_suggest(
    question: Question[Any], seed: int | str, drawn: Sequence[Draft | None]
) -> Tolerance | None:
    """A fair tolerance, which is searched for only if many cases had to be drawn again."""
    if question.tolerance == DEFAULT_TOLERANCE and not question.is_measured:
        return None  # The plan was made for it.
    if question.comparator.check:
        return None  # `check_before_build` has searched already, and found none.
    redrawn = sum(draft is None or draft.case.recipe["draw"] > 0 for draft in drawn)
    return fair_tolerance(question, seed) if 3 * redrawn > len(drawn) else None


def fair_tolerance(question: Question[Any], seed: int | str) -> Tolerance | None:
    """The nearest tolerance at which few draws are fragile, if most are at the question's own.

    It is None where most draws are fair already, or where no tolerance helps. Under a check a tighter
    one helps, as it asks for more digits, and a quarter of the draws is too many to lose.
    """
    draws = _small_draws(question, seed)

    def fragile(tolerance: Tolerance) -> int:
        at = question.at(tolerance)
        return sum(at.assess(data).status is Status.FRAGILE for data in draws)

    if question.comparator.check and question.call:
        return None  # Nothing is rounded for printing, so no tolerance bears on the check.
    if question.comparator.check:
        ladders, too_many, few = [_tightened(question.tolerance)], 1 / 4, 1 / 16
    else:
        ladders, too_many, few = _ladders(question.tolerance), 1 / 2, 1 / 4
    if fragile(question.tolerance) <= too_many * len(draws):
        return None
    found = []
    for ladder in ladders:
        rung = bisect_left(ladder, True, key=lambda tolerance: fragile(tolerance) <= few * len(draws))
        if rung < len(ladder):
            found.append((rung, ladder[rung]))
    return min(found, key=lambda each: each[0])[1] if found else None


def _is_too_tight(question: Question[Any], seed: int | str) -> bool:
    """Whether not even a small draw is fair."""
    draws = _small_draws(question, seed)
    return bool(draws) and not any(question.assess_quickly(data).status is Status.FAIR for data in draws)


def advice(tolerance: Tolerance) -> str:
    """The sentence that names a fair tolerance, with the options that set it."""
    options = f"--tolerance {figure_of(tolerance.abs)} --relative-tolerance {figure_of(tolerance.rel)}"
    return f"most draws are unfair at this tolerance, and would be fair with {options}"


def _small_draws(question: Question[Any], seed: int | str) -> list[Any]:
    cases = [case for case in question.jury().plan if case.group != SAMPLE_GROUP and not case.tuned]
    draws = []
    for case in cases[:: len(cases) // (2 * DRAWS) + 1]:
        with suppress(RulejudgeError):  # The build itself reports it.
            draws += [
                data
                for _, data in legal_draws(question, case, seed, 1)
                if run_cost(question, data, len(str(data))) < MAX_COST
            ]
    return draws[:: len(draws) // DRAWS + 1]


def _ladders(tolerance: Tolerance) -> list[list[Tolerance]]:
    """Ever looser tolerances: with the parts that this one has, and then with a part that it lacks."""
    absolute, relative = tolerance.abs, tolerance.rel
    ladders = [_loosened(absolute, relative)]
    if not relative:
        ladders.append(_loosened(absolute, max(absolute, TIGHTEST["rel"])))
    if not absolute:
        ladders.append(_loosened(relative / 1000, relative))
    return ladders


def _tightened(tolerance: Tolerance) -> list[Tolerance]:
    """Ever tighter tolerances, down to the last digits of a float."""
    steps = _finest_place(tolerance.abs, tolerance.rel) - TIGHTEST["rel"].adjusted()
    return [
        Tolerance(abs=tolerance.abs.scaleb(-power), rel=tolerance.rel.scaleb(-power))
        for power in range(steps + 1)
    ]


def _loosened(absolute: Decimal, relative: Decimal) -> list[Tolerance]:
    steps = LOOSEST.adjusted() - _finest_place(absolute, relative)
    return [
        Tolerance(abs=min(absolute.scaleb(power), LOOSEST), rel=min(relative.scaleb(power), LOOSEST))
        for power in range(steps + 1)
    ]


def _finest_place(absolute: Decimal, relative: Decimal) -> int:
    """The power of ten of the smaller part that is not 0."""
    return min(part for part in (absolute, relative) if part).adjusted()
