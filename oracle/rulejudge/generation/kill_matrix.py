"""Which wrong solutions each test catches. Only the cells that a choice depends on are worked out."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from rulejudge.define import Mistake
from rulejudge.define.questions import Question
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation.draw import Draft
from rulejudge.workers import Progress, map_in_order, no_progress

LANES = 4
"""Number of batches of wrong solutions. Fixed, so that the pack does not depend on `--jobs`."""


def wrong_solutions(question: Question[Any], names: Collection[str]) -> list[Mistake[Any]]:
    """The mistakes and mutants that have these names."""
    mistakes = [each for each in question.jury().mistakes if each.name in names]
    mutants = question.jury().all_mutants() if len(mistakes) < len(names) else []
    return [*mistakes, *(each for each in mutants if each.name in names)]


def still_wanted(wanted: Mapping[str, int], drafts: Sequence[Draft]) -> dict[str, int]:
    """How many more catches of each are wanted, once those of the drafts are counted."""
    return Counter(wanted) - Counter(name for draft in drafts for name in draft.catches)


def lanes_of(wanted: Mapping[str, int], lanes: int = LANES) -> Iterator[dict[str, int]]:
    items = list(wanted.items())
    return (dict(items[lane::lanes]) for lane in range(min(lanes, len(items))))


def with_catches(
    question: Question[Any],
    drafts: Sequence[Draft],
    wanted: Mapping[str, int],
    workers: Executor,
    progress: Progress = no_progress,
    steps: float = math.inf,
) -> list[Draft]:
    """The drafts, with what they catch of the wrong solutions that are wanted.

    Each is run on the cheapest tests first, until it is caught as often as wanted or the steps are spent.
    """
    work = partial(_catches, question, drafts, steps / LANES)
    lanes = map_in_order(workers, work, list(lanes_of(still_wanted(wanted, drafts))), progress)
    return [
        replace(draft, catches=draft.catches.union(*(lane.get(index, ()) for lane in lanes)))
        for index, draft in enumerate(drafts)
    ]


def _catches(
    question: Question[Any], drafts: Sequence[Draft], steps: float, wanted: Mapping[str, int]
) -> dict[int, frozenset[str]]:
    found, left, mistakes = {}, Counter(wanted), wrong_solutions(question, wanted)
    for index, draft in sorted(enumerate(drafts), key=lambda each: each[1].cost):
        tried = [each for each in mistakes if left[each.name] > 0 and each.name not in draft.catches]
        if (steps := steps - len(tried) * draft.cost) < 0:
            break
        if tried:
            data, answer = question.load(draft.test.input.decode()), question.read_answer(draft.test)
            found[index] = caught(errors_of(question, tried, data, answer))
            left.subtract(found[index])
    return found
