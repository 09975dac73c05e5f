"""Why a search found no fair test for a target, and the change to the problem file that cures it."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import cycle
from typing import Any, NamedTuple

from rulejudge.arithmetic.digits import PROGRAM_RELATIVE_TOLERANCE
from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Input
from rulejudge.define.questions import Question, Status
from rulejudge.generation.budget import NOISY_RUNS, run_cost
from rulejudge.generation.draw import why_unfair
from rulejudge.generation.lazy import LazySolution, lazy_named, probes
from rulejudge.generation.recipes import draw_input
from rulejudge.generation.search import CLEARLY, MISSES_KEPT, Misses
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.degenerate import structures_for, with_structure

ABSOLUTE_PARTS = ("0", "1e-12", "1e-9", "1e-6")
PROBES_TRIED = 8
FEW_LEGAL_DRAWS = 5
SURVEY_DRAWS, SURVEY_STEPS = 200, 10_000_000
MOST_CHANCE_CATCHES, FEWEST_REFUSED = 2, 120
"""The most draws that catch a target, and the fewest that are illegal or unfair, if there is an obstacle."""
REPAIR = "write a function `repair` that makes a drawn input keep it"


class Obstacle(NamedTuple):
    cause: str
    cure: str


def commonest_refusal(question: Question[Any], inputs: Sequence[Input]) -> Obstacle | None:
    """The reason for which most of these inputs are no tests."""
    found = [(data, refusal) for data in inputs if (refusal := _refusal(question, data))]
    kinds = [re.sub(r"[\d.e+-]+", "", refusal.cause) for _, refusal in found]
    if not kinds:
        return None
    data, refusal = found[kinds.index(Counter(kinds).most_common(1)[0][0])]
    if data.violations and not data.broken_limits:
        illegal = [each for each, _ in found if each.violations and not each.broken_limits]
        return refusal._replace(cure=_cure_for_guarantee(illegal))
    return refusal


def _refusal(question: Question[Any], data: Input) -> Obstacle | None:
    if violations := data.violations:
        return Obstacle(violations[0].message.rstrip("."), REPAIR)
    found = question.assess(data)
    reason = why_unfair(question, found)
    return Obstacle(reason, found.cure or "narrow the limits, or loosen the tolerance") if reason else None


def _cure_for_guarantee(illegal: Sequence[Input]) -> str:
    """Advice for draws that break a guarantee.

    Each structure is tried on the inputs, and the one that makes most of them legal is named.
    """
    cured: Counter[tuple[str, str]] = Counter()
    for number, data in enumerate(illegal):
        for _, name, _ in data.declared():
            for structure in structures_for(data, name):
                changed = with_structure(data, name, structure, Stream("cure", number))
                cured[name, structure] += not changed.violations
    for (name, structure), count in cured.most_common(1):
        if 2 * count > len(illegal):
            return f'give `{name}` the keyword `structure="{structure}"`, or {REPAIR}'
    return f"declare that with `structure=` if it is one of the structures, or {REPAIR}"


@lru_cache(64)
def obstacle_to_draws(question: Question[Any], name: str) -> Obstacle | None:
    """Why next to no draw is a test where a lazy solution gives up on a size, if that is so.

    A search might still find a few there, but only such as a diagonal matrix, which test little.
    """
    lazy = lazy_named(question, name)
    if not lazy.subject or lazy.may_be_right:
        return None
    refused, catches, left = list[Input](), 0, SURVEY_STEPS
    for number, aim in zip(range(SURVEY_DRAWS), cycle(lazy.aims)):
        if left < 0 or catches > MOST_CHANCE_CATCHES or number - len(refused) > SURVEY_DRAWS - FEWEST_REFUSED:
            return None
        data = draw_input(question.input, Stream("survey", number), reach=aim, mixed=number % 4 > 0)
        if data.broken_limits or not lazy.gives_up_on(data) or _is_ruled_out(question, data):
            continue
        left -= NOISY_RUNS * run_cost(question, data, len(str(data)))
        found = question.assess_quickly(data) if question.plain_answer(data) and not data.violations else None
        if found and found.answer and found.status is Status.FAIR:
            catches += lazy.error(question, data, found.answer) > CLEARLY
        else:
            refused.append(data)
    refusal = commonest_refusal(question, refused[:MISSES_KEPT])
    return refusal and refusal._replace(cause=f"in most draws with {lazy.subject}, {refusal.cause}")


def obstacle_to(question: Question[Any], lazy: LazySolution, misses: Misses) -> Obstacle | None:
    """Why no fair test catches a lazy solution. There is none if, as measured, the solution is right."""
    illegal = [data for data in misses.examples if data.violations and not _is_ruled_out(question, data)]
    unfair = [data for data in misses.examples if not data.violations and _is_wrong(question, lazy, data)]
    draws = f"draws with {lazy.subject}" if lazy.subject else "draws"
    is_near = misses.nearest is not None and misses.nearest[0] > 0
    within = f"in most {draws}, the answer is within the tolerance of that, which is {question.tolerance}"

    are_most_unfair = len(unfair) * misses.refused > misses.passed * len(misses.examples)
    if is_near and not are_most_unfair and (tolerance := _finer_tolerance(question, lazy, misses)):
        line = f"@question(tolerance={tolerance})"
        entry = question.call.name if question.call else "solve"
        return Obstacle(within, f"import `question` and `Tolerance`, and put `{line}` above `{entry}`")
    if refusal := commonest_refusal(question, unfair or (illegal if misses.passed < FEW_LEGAL_DRAWS else [])):
        which = draws if lazy.subject or not unfair else "draws on which it fails"
        return refusal._replace(cause=f"in most {which}, {refusal.cause}")
    if lazy.may_be_right or not misses.passed:
        return None
    if is_near:
        return Obstacle(
            within, "narrow the limits, or ask for a quantity that varies more, such as a logarithm"
        )
    cure = "write a function `repair` that gives some drawn inputs another answer, or give one with --add"
    return Obstacle(f"it is right on all {misses.passed} legal {draws}", cure)


def _is_ruled_out(question: Question[Any], data: Input) -> bool:
    """Whether a guarantee forbids an input's parameters. That is a narrower limit, and no obstacle."""
    sentences = question.jury().parameter_guarantees
    return any(sentence in each.message for sentence in sentences for each in data.violations)


def _is_wrong(question: Question[Any], lazy: LazySolution, data: Input) -> bool:
    """Whether the proven answer is another than the lazy one, or a limit that it gives up at has none."""
    answer = question.assess(data).answer
    return lazy.error(question, data, answer) > 1 if answer else bool(lazy.subject)


def _finer_tolerance(question: Question[Any], lazy: LazySolution, misses: Misses) -> str | None:
    """The text of a tolerance at which the nearest miss is a fair catch, and most draws stay fair."""
    if not question.is_measured or misses.nearest is None:
        return None

    def fair_probes(at: Question[Any]) -> int:
        legal = (data for data, _ in probes(question)[:PROBES_TRIED] if not data.violations)
        return sum(at.assess_quickly(data).status is Status.FAIR for data in legal)

    data, relative = misses.nearest[1], question.tolerance.rel or PROGRAM_RELATIVE_TOLERANCE
    for absolute in ABSOLUTE_PARTS if not data.violations else ():
        at = question.at(Tolerance(abs=absolute, rel=relative))
        found = at.assess_quickly(data)
        is_catch = (
            found.status is Status.FAIR and found.answer and lazy.error(at, data, found.answer) > CLEARLY
        )
        if is_catch and 2 * fair_probes(at) >= fair_probes(question):
            parts = f"abs={absolute}, " if Decimal(absolute) else ""
            return f"Tolerance({parts}rel={relative:e})"
    return None
