"""Climbing towards fair inputs that expose the subtlest mistakes. Random draws never meet them."""

import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hunting.batches import VALUES, Run, Tables
from hunting.goals import Aim, Goal
from rulejudge.arithmetic.floats import Floats
from rulejudge.define import Integers
from rulejudge.define.questions import Status
from rulejudge.generation.climb import climb
from rulejudge.problems.onerule import QUESTION
from rulejudge.problems.onerule.formats import Dataset

LEVELS = 100
POPULATION = 160
PATIENCE = 120
"""Generations without a new level, before a climb starts afresh. Each aim already met adds as many."""


class Find(NamedTuple):
    data: Dataset
    reached: dict[str, float]
    """The size that each aim got to."""
    complete: bool


class _Improvement(NamedTuple):
    table: Tables
    levels: list[int]


@np.errstate(all="ignore")
def hunt(goal: Goal, seed: int, seconds: float) -> Find | None:
    """The first input that meets the goal or, after `seconds` of processor time, the nearest fair one."""
    random, deadline = np.random.default_rng(seed), time.process_time() + seconds
    best, height = None, 0
    while time.process_time() < deadline and not (best and best.complete):
        for table, levels in reversed(list(_climb(goal, random, deadline))):
            if sum(levels) > height and _is_fair(data := goal.finish(table.dataset(0))):
                reached = {aim.name: _size(aim, level) for aim, level in zip(goal.aims, levels, strict=True)}
                best, height = Find(data, reached, min(levels) == LEVELS), sum(levels)
    return best


def _is_fair(data: Dataset) -> bool:
    return not data.violations and QUESTION.assess(data).status == Status.FAIR


def _size(aim: Aim, level: int) -> float:
    return float(aim.easy * (aim.hard / aim.easy) ** (level / LEVELS))


def _climb(goal: Goal, random: np.random.Generator, deadline: float) -> Iterator[_Improvement]:
    """Each table that gains a level. The aims are climbed in turn, from a random population."""
    shape = (POPULATION, goal.distinct_rows)
    best = Tables(
        random.integers(VALUES - 2, size=(POPULATION, goal.n, goal.distinct_rows)),
        random.integers(2, size=shape),
        np.rint((goal.most_rows / goal.distinct_rows) ** random.random(shape)).astype(np.int64),
    )
    levels = [0] * len(goal.aims)

    def is_allowed(place: int, run: Run) -> NDArray[np.bool_]:
        allowed = run.looks_fair() & (run.m <= goal.most_rows)
        for earlier in goal.aims[:place]:
            allowed &= earlier.exposure(run, earlier.hard) >= 1
        return np.asarray(allowed)

    def best_child(place: int, parent: Tables) -> Tables:
        children = parent if len(parent.counts) > 1 else _children(parent, random)
        merits = _merits(run := Run(children), goal.aims[place], levels[place])
        # The parent comes last and so loses a tie, which lets the climb wander over level ground.
        return children[[int(np.where(is_allowed(place, run), merits, -np.inf).argmax())]]

    def level_of(place: int, table: Tables) -> int:
        if not is_allowed(place, run := Run(table)).all():
            return levels[place]
        return _highest_level(run, goal.aims[place], levels[place])

    for place in range(len(goal.aims)):
        steps = climb(best, 0, partial(best_child, place), partial(level_of, place), PATIENCE * (1 + place))
        for best, level in steps:
            if level > levels[place]:
                levels[place] = int(level)
                yield _Improvement(best, list(levels))
            if level == LEVELS or time.process_time() > deadline:
                break
        if levels[place] < LEVELS:
            return


def _highest_level(alone: Run, aim: Aim, level: int) -> int:
    while level < LEVELS and aim.exposure(alone, _size(aim, level + 1)) >= 1:
        level += 1
    return level


def _merits(run: Run, aim: Aim, level: int) -> Floats:
    """Score each table for keeping this level and nearing the next.

    While the next shows nothing, a higher exposure at this one counts.
    """
    held, ahead = aim.exposure(run, _size(aim, level)), aim.exposure(run, _size(aim, level + 1))
    merits: Floats = np.nan_to_num(ahead + 1e-4 * np.minimum(held, 3)) - ((level > 0) & ~(held >= 1))
    return merits


def _children(parent: Tables, random: np.random.Generator) -> Tables:
    """Copies with a few changes each, and last the parent itself."""
    population = parent[[0] * POPULATION]
    columns, classes, counts = population.columns, population.classes, population.counts
    _, n, rows = columns.shape

    def some(share: float, *bounds: int) -> list[Integers]:
        """Pick the fraction `share` of the children, and for each of them a number below each bound."""
        children = np.flatnonzero(random.random(POPULATION - 1) < share)
        return [children, *(random.integers(bound, size=len(children)) for bound in bounds)]

    # A twin of a row, now and then of the other class or with its count too.
    child, row, model, flip, alike = some(0.15, rows, rows, 3, 3)
    columns[child, :, row] = columns[child, :, model]
    classes[child, row] = classes[child, model] ^ (flip == 0)
    counts[child, row] = counts[child, np.where(alike == 0, model, row)]
    # A twin of a feature, with two cells swapped.
    child, feature, model, one, other = some(0.15, n, n, rows, rows)
    twins, each = columns[child, model], np.arange(len(child))
    twins[each, one], twins[each, other] = twins[each, other], twins[each, one]
    columns[child, feature] = twins
    for share in (0.6, 0.3, 0.2):
        child, feature, row, value = some(share, n, rows, VALUES)
        columns[child, feature, row] = value
    child, row = some(0.08, rows)
    classes[child, row] ^= 1
    for share in (0.3, 0.3):
        child, row = some(share, rows)
        change = random.normal(size=len(child)) * counts[child, row] ** random.random(len(child))
        counts[child, row] = (counts[child, row] + np.rint(change)).clip(1)
    return population
