"""Making a derived plan stronger, with tests for the limits and the wrong solutions that its draws miss."""

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import islice

from rulejudge.define import Case
from rulejudge.numerics.stream import Stream
from rulejudge.packs import catching, drawing
from rulejudge.packs.catching import LANES
from rulejudge.packs.drawing import Draft
from rulejudge.packs.manifest import Pack
from rulejudge.packs.searching import Search
from rulejudge.workers import Progress, map_in_order

SEARCHED_GROUP = "searched"
CATCHES_OF_A_MISTAKE = 3
TRYING_STEPS = 400_000
"""A wrong solution runs on the smallest tests, up to so many steps in all, before a search begins."""
DRAWS_EXPLAINED = 6
SIGNS_IN_WORDS = str.maketrans({"<": "below", ">": "above", "=": "is", "-": "minus "})


def strengthened(
    pack: Pack, drafts: Sequence[Draft], workers: Executor, progress: Progress
) -> tuple[list[Draft], dict[str, str]]:
    """The result is all the drafts, and the reason for each end or order that no fair test reaches."""
    if pack.problem.jury().mutants is None:
        return list(drafts), {}
    known = drawing.bounds_credited(pack.problem.sample(), "")
    known |= drawing.bounds_credited(pack.problem.load(drafts[-1].input), "") if drafts else {}
    missed = [bound for bound in known if not any(bound in draft.bounds for draft in drafts)]
    results = map_in_order(workers, partial(_reach, pack), missed, progress) if missed else []
    drafts = list(drafts)
    for bound, result in zip(missed, results, strict=True):
        if isinstance(result, Draft) and not any(bound in draft.bounds for draft in drafts):
            drafts.append(result)
    reasons = {
        bound: result
        for bound, result in zip(missed, results, strict=True)
        if isinstance(result, str) and not any(bound in draft.bounds for draft in drafts)
    }

    small: list[Draft] = []
    left = TRYING_STEPS
    for draft in sorted(drafts, key=lambda draft: draft.work):
        if (left := left - draft.work) < 0 and small:
            break
        small.append(draft)
    lanes = map_in_order(workers, partial(_lane, pack, small), range(LANES), progress)
    catches = {draft.input: frozenset[str]() for draft in drafts}
    for draft in (draft for lane in lanes for draft in lane):
        if draft.input not in catches:
            drafts.append(draft)
        catches[draft.input] = catches.get(draft.input, frozenset()) | draft.catches
    groups = list(dict.fromkeys(draft.case.group for draft in drafts))
    drafts.sort(key=lambda draft: groups.index(draft.case.group))
    return [replace(draft, catches=catches[draft.input]) for draft in drafts], reasons


def _reach(pack: Pack, bound: str) -> Draft | str:
    """A test at an end or in an order, with any other sizes and traits, or else why there is none."""
    problem, reasons = pack.problem, []
    case = Case(
        f"reach {bound}", "limits", f"It has {bound}.", {"kind": "drawn", "reach": [bound], "mixed": True}
    )
    for attempt, data in drawing.legal_draws(problem, case, pack.seed):
        if drawing.bounds_credited(data, case.group).get(bound):
            found = problem.assess(data, pack.tolerance)
            if not (objection := drawing.objection(problem, found)):
                name = "reach-" + re.sub(r"\W+", "-", bound.translate(SIGNS_IN_WORDS)).strip("-")
                case = replace(case, name=name, recipe={**case.recipe, "draw": attempt})
                return drawing.drafted(problem, case, data, found, pack.tolerance)
            reasons.append(objection)
    if not reasons:
        draws = (problem.expand(case.recipe, Stream(bound, number)) for number in range(DRAWS_EXPLAINED))
        at_bound = [data for data in draws if drawing.bounds_credited(data, case.group).get(bound)]
        reasons = [
            f"it is illegal: {each.message}" for data in at_bound for each in islice(data.violations, 1)
        ]
    if not reasons:
        return "no draw has it, so the other limits or the field's decimals may forbid it"
    kinds = [re.sub(r"[\d.e+-]+", "", reason) for reason in reasons]
    return f"in most draws {reasons[kinds.index(Counter(kinds).most_common(1)[0][0])]}"


def _lane(pack: Pack, drafts: Sequence[Draft], lane: int) -> list[Draft]:
    """The drafts that catch any of a share of the wrong solutions, new ones included."""
    jury = pack.problem.jury()
    assert jury.mutants is not None
    targets = [*jury.mistakes, *jury.mutants()][lane::LANES]
    named = {mistake.name for mistake in jury.mistakes}
    wanted = Counter({each.name: CATCHES_OF_A_MISTAKE if each.name in named else 1 for each in targets})
    tried = []
    for draft in drafts:
        if left := [each for each in targets if wanted[each.name] > 0]:
            names = catching.catches(pack.problem, pack.tolerance, left, draft.input, draft.answer)
            wanted.subtract(names)
            tried += [replace(draft, catches=names)] if names else []
    return tried + Search(pack.problem, pack.tolerance, SEARCHED_GROUP, pack.seed, lane).run(targets, wanted)
