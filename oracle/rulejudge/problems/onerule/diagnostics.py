"""Following a wrong output round by round, and the forms that one mistake takes in different programs."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from rulejudge.arithmetic.floats import Floats, U
from rulejudge.define import Answer
from rulejudge.define.diagnostics import Check, Claim, Clue, Diagnostics, Lines
from rulejudge.diagnosis.consistency import printing_error
from rulejudge.diagnosis.mistakes import Run
from rulejudge.problems.onerule import exact
from rulejudge.problems.onerule.formats import Dataset, Output
from rulejudge.problems.onerule.plain import SOLUTION, Round, Solver, sigmoid

GUARD = 1e-12
"""The size of an epsilon that a right solution may use."""
TIE = 1e-13
TIE_IN_FLOAT32 = 1e-6
FAINT = 0.001
"""The size of an error in each F that would move a faint leaf by 1."""
OVERFLOW = 709
"""The argument past which Python's exp raises an error."""
MAX_DOUBT = 0.05
"""The uncertainty in a score or a leaf at which an output is followed no further."""

LAYOUT = Claim("", "Some lines do not hold a feature and one leaf for each of its values.")
CHOICE = Claim(
    "Given its own earlier output, it chooses the right feature in every round checked ({total}).",
    "Given its own earlier output, it chooses a wrong feature in {wrong} of the {total} rounds checked.",
)
CHOICE_AGAIN = "Given its own earlier output, its only wrong choices are features that it has already used."
CHOICE_LATER = (
    "It always chooses rightly in round 1. Later, given its own earlier output, it chooses wrongly in "
    "{wrong} of {total} rounds."
)
LEAVES = Claim(
    "Given its own earlier output and its choice, the leaves are right in every round checked ({total}), "
    "as far as the printed digits can tell.",
    "Given its own earlier output and its choice, the leaves are wrong in {wrong} of the {total} "
    "rounds checked.",
)
LEAVES_LATER = (
    "The leaves of the feature that it chooses are always right in round 1. Later, given its own earlier "
    "output, they are wrong in {wrong} of {total} rounds. Look at the update of the scores, at sums left "
    "from an earlier round, and at any formula that holds only while all rows have the same F."
)
LEAVES_FAINT = (
    "Given its own earlier output, its leaves are wrong only where F is close to 0 or 1 across a group, "
    "in {wrong} of the {total} rounds with such a group. Look for 32-bit floats, an epsilon or a clip."
)


def variants(run: Run[Dataset], data: Dataset, output: Answer | None) -> Iterator[Answer]:
    if not isinstance(run, Solver):
        return
    if output is None:
        yield (output := run.printed(data)[0])
    yield Output(output.rounded("g"))
    yield _tilted(run, 1).printed(data)[0]
    guarded = replace(run, weight=lambda f, scores: run.weight(f, scores) + GUARD)
    yield _tilted(guarded, -1).printed(data)[0]


def _tilted(solver: Solver, side: int) -> Solver:
    """The solver, changed to round F otherwise and to give a tie to the first feature or to the last."""

    def chances(scores: Floats) -> Floats:
        f = solver.sigmoid(scores) * (1 - 2 * U * (side * np.arange(len(scores)) % 3))
        return np.where(abs(scores) > OVERFLOW, np.nan, f)

    def errors(now: Round) -> Any:
        found = solver.errors(now)
        tie = TIE if now.residuals.dtype == np.float64 else TIE_IN_FLOAT32
        return found + side * tie * (abs(found) + np.mean(now.residuals**2)) * np.linspace(0, 1, len(found))

    return replace(solver, sigmoid=chances, errors=errors)


def retrace(data: Dataset, answer: Answer, lines: Lines, tolerance: float) -> Iterator[Check]:
    """The checks of each round, worked from the scores that the output's own h0 and leaves give."""
    if not lines or len(lines[0]) != 1:
        return
    scores, doubt = np.full(data.m, float(lines[0][0])), printing_error(lines[0], tolerance)
    sizes = np.array([np.bincount(column, minlength=max(data.value_counts)) for column in data.columns])
    unused = list(range(data.n))
    for number, (chosen, *printed) in enumerate(lines[1 : data.k + 1], start=1):
        if fault := _layout_fault(data, number, chosen, len(printed)):
            yield Check(LAYOUT, False, fault)
            return
        if chosen not in unused:
            again = Clue.of(
                "Round {number} chooses feature {feature} again.", number=number, feature=int(chosen)
            )
            yield Check(CHOICE, False, again, [CHOICE_AGAIN, CHOICE_LATER])
            return
        if doubt > MAX_DOUBT or abs(scores).max() > OVERFLOW:
            return
        feature, leaves, f = int(chosen), np.array(printed, dtype=float), sigmoid(scores)
        now = Round(data, list(unused), scores, data.y - f, f * (1 - f), sizes[unused])
        if len(unused) > 1:
            yield _check_choice(now, number, feature, doubt)
        yield from _check_leaves(now, number, feature, leaves, doubt, tolerance)
        unused.remove(feature)
        scores = scores + leaves[data.columns[feature]]
        doubt += printing_error(printed, tolerance) + GUARD


def _layout_fault(data: Dataset, number: int, chosen: Decimal, leaves: int) -> Clue | None:
    if chosen not in range(data.n):
        return Clue.of(
            "Round {number} does not start with the number of a feature, from 0 to {last}.",
            number=number,
            last=data.n - 1,
        )
    if leaves != (due := data.value_counts[int(chosen)]):
        return Clue.of(
            "Round {number} chooses feature {feature}, which has {due} values. Leaves printed: {leaves}.",
            due=due,
            leaves=leaves,
            number=number,
            feature=int(chosen),
        )
    return None


@np.errstate(all="ignore")
def _check_choice(now: Round, number: int, feature: int, doubt: float) -> Check:
    """The check that a round chooses the feature with the least error.

    A change in the residuals moves the root of an error by no more than its own root mean square.
    """
    errors = now.errors.clip(0)
    error, best = errors[now.candidates.index(feature)], errors.argmin()
    slack = 2 * doubt * np.sqrt(np.mean(now.weights**2))
    detail = Clue.of(
        "In round {number}, given the lines before it, feature {best} has the least error, {least}. "
        "The output chooses feature {feature}, whose error is {error}.",
        number=number,
        best=now.candidates[best],
        least=errors[best],
        feature=feature,
        error=error,
    )
    holds = error <= (np.sqrt(errors[best]) + 2 * slack) ** 2 + 2 * GUARD
    return Check(CHOICE, holds, detail, [CHOICE_LATER] * (number > 1))


def _check_leaves(
    now: Round, number: int, feature: int, leaves: Floats, doubt: float, tolerance: float
) -> Iterator[Check]:
    """The checks of a round's leaves.

    Where scores move by d, a leaf w moves by about d(1 + |w|) at most. An uncertain leaf is not judged.
    """
    sums, weights = now.by_value(feature, now.residuals), now.by_value(feature, now.weights)
    sizes = np.bincount(now.data.columns[feature])
    guards = GUARD * (sizes + 1)
    if (guards > MAX_DOUBT * weights).any():
        return
    due = sums / weights
    slack = 2 * (doubt + guards / weights) * (1 + abs(due)) + 1e-5 * abs(due) * (abs(due) >= 1000)
    value = int((excess := abs(leaves - due) - slack).argmax())
    detail = Clue.of(
        "In round {number}, given the lines before it, the leaf of feature {feature} for the value {value} "
        "is {sum} / {weight} = {due}. The output has {found}.",
        number=number,
        feature=feature,
        value=value,
        sum=sums[value],
        weight=weights[value],
        due=due[value],
        found=leaves[value],
    )
    is_faint, is_wrong = weights < FAINT * sizes * (1 + abs(due)), excess > tolerance
    only_faint = bool(is_faint.any() and is_faint[is_wrong].all())
    yield Check(
        LEAVES, not is_wrong.any(), detail, [LEAVES_FAINT] * only_faint + [LEAVES_LATER] * (number > 1)
    )


DIAGNOSTICS = Diagnostics(
    Path(__file__).parent, variants, retrace, exact.explain_rows, SOLUTION.mutants, SOLUTION.steps
)
