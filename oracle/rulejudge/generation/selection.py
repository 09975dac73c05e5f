"""Choosing among cases and tests, for a pack of another size than the plan's."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from rulejudge.define.questions import SAMPLE_GROUP, Case
from rulejudge.generation.cover import greedy_cover
from rulejudge.generation.draw import Draft

RANDOM_GROUP = "random"
WORTH = {"sample": 10**18, "lazy": 10**15, "mistake": 10**11, "bound": 10**8, "group": 10**7}
"""The worth of each kind of goal. One outweighs as many of the later kinds as a test can have."""
SECOND_CATCH = 4**6

Goal = tuple[str, str]


def extend_plan(plan: Sequence[Case], size: int) -> list[Case]:
    """The plan, with its random cases drawn again under new names until there are `size` cases."""
    places = [place for place, case in enumerate(plan) if case.group == RANDOM_GROUP]
    extras = []
    for number in range(size - len(plan)):
        lap, index = divmod(number, len(places))
        case = plan[places[index]]
        extras.append(replace(case, name=f"{case.name}-again-{lap + 1}"))
    end = places[-1] + 1 if extras else 0
    return [*plan[:end], *extras, *plan[end:]]


def evenly_spaced(cases: Sequence[Case], count: int) -> list[Case]:
    """`count` of the cases, with the first and the last."""
    if count >= len(cases):
        return list(cases)
    return [cases[number * (len(cases) - 1) // (count - 1)] for number in range(count)]


def strongest(drafts: Sequence[Draft], size: int) -> list[Draft]:
    """The sample and the tests that catch most, in their own order."""

    def worth(goal: Goal, times: int) -> int:
        if not times:
            return WORTH[goal[0]]
        return SECOND_CATCH >> 2 * times if goal[0] in ("lazy", "mistake") else 0

    best = greedy_cover([list(_goals(draft)) for draft in drafts], worth, Counter())
    chosen = list(islice(best, size))
    rest = (index for index in range(len(drafts)) if index not in chosen)
    return [drafts[index] for index in sorted([*chosen, *islice(rest, size - len(chosen))])]


def gap_fillers(held: Sequence[Draft], drafts: Sequence[Draft], kinds: Collection[str]) -> list[Draft]:
    """Few of the drafts, which give the held ones every goal of these kinds that they lack."""
    covered = Counter(chain.from_iterable(map(_goals, held)))

    def worth(goal: Goal, times: int) -> int:
        return int(not times and goal[0] in kinds)

    best = greedy_cover([list(_goals(draft)) for draft in drafts], worth, covered)
    return [drafts[index] for index in sorted(best)]


def _goals(draft: Draft) -> Iterator[Goal]:
    yield "sample" if draft.case.group == SAMPLE_GROUP else "group", draft.case.group
    yield from (("lazy", name) for name in draft.lazy_catches)
    yield from (("mistake", name) for name in draft.catches)
    yield from (("bound", name) for name in draft.reached)
