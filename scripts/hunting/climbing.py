"""Climbing towards fair inputs that expose the subtlest mistakes. Random draws never meet them."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hunting.batches import VALUES, Run, Tables
from hunting.goals import Aim, Goal
from rulejudge.define.problem import Status
from rulejudge.numerics.digits import DEFAULT_DIGITS, DEFAULT_TOLERANCE
from rulejudge.numerics.floats import Floats
from rulejudge.numerics.stream import Stream
from rulejudge.problems.onerule.data import Dataset, Integers
from rulejudge.problems.onerule.fairness import assess
from rulejudge.problems.onerule.recipes import disguised

RUNGS = 100
BROOD = 160
PATIENCE = 120
"""Broods without a new rung, before a climb starts afresh; and as many more for each aim already met."""
DISGUISES = 8
LEAST_MARGIN = 130


class Find(NamedTuple):
    data: Dataset
    reached: dict[str, float]
    """The size that each aim got to."""
    complete: bool


class _Foothold(NamedTuple):
    table: Tables
    rungs: list[int]


@np.errstate(all="ignore")
def hunt(goal: Goal, seed: int, seconds: float) -> Find | None:
    """The first input that meets the goal or, after so much processor time, the nearest fair one."""
    random, deadline = np.random.default_rng(seed), time.process_time() + seconds
    best, height = None, 0
    while time.process_time() < deadline and not (best and best.complete):
        for table, rungs in reversed(list(_climb(goal, random, deadline))):
            if sum(rungs) > height and is_robust(data := goal.finish(table.dataset(0))):
                reached = {aim.name: _size(aim, rung) for aim, rung in zip(goal.aims, rungs, strict=True)}
                best, height = Find(data, reached, min(rungs) == RUNGS), sum(rungs)
    return best


def is_robust(data: Dataset) -> bool:
    """Whether an input stays fair, with something to spare, as the order of its sums changes."""
    found = (assess(disguised(data, Stream(n)), DEFAULT_TOLERANCE, DEFAULT_DIGITS) for n in range(DISGUISES))
    return all(
        one.status == Status.FAIR and min(one.value_margin or 0, one.choice_margin or 0) > LEAST_MARGIN
        for one in found
    )


def _size(aim: Aim, rung: int) -> float:
    return float(aim.easy * (aim.hard / aim.easy) ** (rung / RUNGS))


def _climb(goal: Goal, random: np.random.Generator, deadline: float) -> Iterator[_Foothold]:
    """Each table that gains a rung."""
    shape = (BROOD, goal.distinct_rows)
    brood = Tables(
        random.integers(VALUES - 2, size=(BROOD, goal.n, goal.distinct_rows)),
        random.integers(2, size=shape),
        np.rint((goal.most_rows / goal.distinct_rows) ** random.random(shape)).astype(np.int64),
    )
    rungs = [0] * len(goal.aims)
    for place, aim in enumerate(goal.aims):
        waited = 0
        while rungs[place] < RUNGS:
            if waited > PATIENCE * (1 + place) or time.process_time() > deadline:
                return
            run, waited = Run(brood), waited + 1
            allowed = run.looks_fair() & (run.m <= goal.most_rows)
            for earlier in goal.aims[:place]:
                allowed &= earlier.exposure(run, earlier.hard) >= 1
            # The parent comes last and so loses a tie, which lets the climb wander over level ground.
            parent = brood[[int(np.where(allowed, _merits(run, aim, rungs[place]), -np.inf).argmax())]]
            if allowed.any() and (rung := _highest_rung(Run(parent), aim, rungs[place])) > rungs[place]:
                rungs[place], waited = rung, 0
                yield _Foothold(parent, list(rungs))
            brood = _children(parent, random)


def _highest_rung(alone: Run, aim: Aim, rung: int) -> int:
    while rung < RUNGS and aim.exposure(alone, _size(aim, rung + 1)) >= 1:
        rung += 1
    return rung


def _merits(run: Run, aim: Aim, rung: int) -> Floats:
    """Keep this rung and reach for the next. While the next shows nothing, press harder on this one."""
    held, ahead = aim.exposure(run, _size(aim, rung)), aim.exposure(run, _size(aim, rung + 1))
    merits: Floats = np.nan_to_num(ahead + 1e-4 * np.minimum(held, 3)) - ((rung > 0) & ~(held >= 1))
    return merits


def _children(parent: Tables, random: np.random.Generator) -> Tables:
    """Copies with a few changes each, and last the parent itself."""
    brood = parent[[0] * BROOD]
    columns, classes, counts = brood.columns, brood.classes, brood.counts
    _, n, rows = columns.shape

    def some(share: float, *bounds: int) -> list[Integers]:
        """A share of the children, and for each of them a number below each bound."""
        children = np.flatnonzero(random.random(BROOD - 1) < share)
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
    return brood
