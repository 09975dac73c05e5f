"""Answers from the reference."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from rulejudge.define.problem import Assessment, Status, Step
from rulejudge.problems.budget import Budget
from rulejudge.problems.covers import fast
from rulejudge.problems.covers.data import Matrix
from rulejudge.problems.covers.limits import violations
from rulejudge.problems.covers.output import layout
from rulejudge_reference.covers import Cover, irreducible_covers

COVERS_NAMED = 8


def search(data: Matrix) -> list[Cover]:
    legal = not violations(data)
    if not legal:
        fast.search(data)  # It refuses too many covers long before the reference would fill the memory.
    return irreducible_covers(data.cells.tolist(), Budget(legal, "the fast path can solve it").tick)


def solve(data: Matrix, digits: int) -> str:
    return layout(search(data))


def assess(data: Matrix, tolerance: Decimal, digits: int, tokens: Sequence[str] = ()) -> Assessment:
    return Assessment(Status.FAIR, "the answer is unique, and nothing is rounded", solve(data, digits))


def explain(data: Matrix) -> list[Step]:
    covers = search(data)
    if covers:
        named = ["{" + ", ".join(map(str, cover)) + "}" for cover in covers[:COVERS_NAMED]]
        note = "they are " + " ".join(named) + " ..." * (len(covers) > COVERS_NAMED)
    else:
        note = f"row {data.cells.any(axis=1).argmin() + 1} holds no 1"
    steps = [Step("the number of covers", 0, {}, None, [str(len(covers))], note)]
    for number, cover in enumerate(covers, start=1):
        steps.append(Step(f"cover {number}", number, {}, None, list(map(str, cover)), _needs(data, cover)))
    return steps


def _needs(data: Matrix, cover: Cover) -> str:
    """For each column, the first row that it alone covers."""
    cells = data.cells[:, cover]
    rows = np.argmax(cells & (cells.sum(axis=1, keepdims=True) == 1), axis=0).tolist()
    return ", ".join(f"row {row + 1} needs column {column}" for row, column in zip(rows, cover, strict=True))
