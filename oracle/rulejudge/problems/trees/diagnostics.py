"""Checking a wrong output against itself, and the forms that one mistake takes in different programs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from rulejudge.arithmetic.floats import Floats
from rulejudge.define import Answer
from rulejudge.define.diagnostics import Check, Claim, Clue, Diagnostics, Lines
from rulejudge.diagnosis.consistency import printing_error
from rulejudge.diagnosis.mistakes import Run
from rulejudge.problems.trees import exact
from rulejudge.problems.trees.formats import Dataset
from rulejudge.problems.trees.plain import SOLUTION, Node, Solver

TIE = 1e-13
TILTS = 1, -1, 1e6, -1e6
"""The radians spanned by a sine that moves the merits: evenly up, evenly down, or as if at random."""

LAST_SUM = Claim(
    "Its last sum of squares always agrees with its own fitted values.",
    "Its last sum of squares is not that of its own fitted values, in {wrong} of {total} wrong outputs.",
)
MEAN = Claim(
    "",
    "Its fitted values do not add up to the targets' sum, in {wrong} of {total} wrong outputs. They do "
    "whatever the splits are, if each row gets the mean residual of its leaf.",
)
FALLING = Claim(
    "",
    "Its sum of squares grows from one tree to the next, in {wrong} of {total} wrong outputs. No tree of "
    "mean residuals can raise it.",
)
EQUAL_ROWS = Claim(
    "", "Rows with equal features get different fitted values, in {wrong} of {total} wrong outputs."
)
LEAVES = Claim(
    "Where there is one tree, each of its leaves is the mean of the rows that it puts there.",
    "Where there is one tree, a leaf is not the mean of the rows that it puts there, in {wrong} of {total} "
    "wrong outputs.",
)
DEPTH = Claim(
    "",
    "Where there is one tree, it has more leaves than the depth allows, in {wrong} of {total} wrong outputs.",
)


def variants(run: Run[Dataset], data: Dataset, output: Answer | None) -> Iterator[Answer]:
    """A mistake's outputs where it gives a tie to the first split, to the last, or to one between."""
    if isinstance(run, Solver):
        yield from (replace(run, merits=partial(_tilted, run, turns))(data) for turns in TILTS)


def _tilted(solver: Solver, turns: float, node: Node) -> Floats:
    merits = solver.merits(node)
    slope = TIE * np.sin(np.linspace(0, turns, merits.size)).reshape(merits.shape)
    return np.asarray(merits + slope * (abs(merits) + np.sum(node.residuals**2)))


def retrace(data: Dataset, answer: Answer, lines: Lines, tolerance: float) -> Iterator[Check]:
    numbers = [number for line in lines for number in line]
    values = np.array(numbers, dtype=float)
    if len(numbers) != data.t + data.m or abs(values).max() > 1e100:
        return
    sums, fitted = values[: data.t], values[data.t :]
    doubt, residuals = printing_error(numbers[data.t :], tolerance), data.floats - fitted
    own = np.sum(residuals**2)
    detail = Clue.of(
        "Its own fitted values give the sum of squares {own}, but it prints {found} after the last tree.",
        own=f"{own:.6f}",
        found=f"{sums[-1]:.6f}",
    )
    yield Check(
        LAST_SUM, abs(own - sums[-1]) <= tolerance + doubt * np.sum(2 * abs(residuals) + doubt), detail
    )
    yield Check(MEAN, abs(residuals.mean()) <= tolerance + doubt)
    yield Check(FALLING, bool((np.diff(sums) <= 2 * tolerance).all()))
    _, firsts, alike = np.unique(data.x, axis=0, return_index=True, return_inverse=True)
    yield Check(EQUAL_ROWS, abs(fitted - fitted[firsts][alike.ravel()]).max() <= 2 * tolerance)
    if data.t == 1:
        leaves = np.unique(fitted, return_inverse=True)[1]
        yield Check(
            LEAVES, abs(np.bincount(leaves, residuals) / np.bincount(leaves)).max() <= tolerance + doubt
        )
        yield Check(DEPTH, leaves.max() < 2**data.d)


DIAGNOSTICS = Diagnostics(
    Path(__file__).parent,
    variants,
    retrace,
    partial(exact.explain, rows=True),
    SOLUTION.mutants,
    SOLUTION.steps,
)
