"""Answers from the reference."""

from collections.abc import Sequence

import numpy as np

from rulejudge.define import Step
from rulejudge.problems.budget import Budget
from rulejudge.problems.covers import fast
from rulejudge.problems.covers.formats import Matrix, Output
from rulejudge_reference.covers import Cover, irreducible_covers

COVERS_NAMED = 8
COVERS_WORKED = 100


def search(data: Matrix) -> list[Cover]:
    if data.violations:
        fast.search(data)  # It refuses too many covers long before the reference would fill the memory.
    return irreducible_covers(data.x.tolist(), Budget(not data.violations, "the fast path can solve it").tick)


def solve(data: Matrix, digits: int) -> Output:
    return Output.of(search(data))


def name_sets(sets: Sequence[Sequence[object]]) -> str:
    named = ("{" + ", ".join(map(str, members)) + "}" for members in sets[:COVERS_NAMED])
    return " ".join(named) + " ..." * (len(sets) > COVERS_NAMED)


def explain(data: Matrix, rows: bool = False) -> list[Step]:
    covers = search(data)
    note = f"they are {name_sets(covers)}" if covers else f"row {data.x.any(axis=1).argmin() + 1} holds no 1"
    steps = [Step("the number of covers", 0, [str(len(covers))], note)]
    for line, cover in enumerate(covers, start=1):
        # Each column is shown with the first row that it alone covers.
        own = np.argmax((cells := data.x[:, cover]) * (cells.sum(axis=1, keepdims=True) == 1), axis=0)
        needs = (f"row {row + 1} needs column {column}" for row, column in zip(own, cover, strict=True))
        working = _working(data, cover) if rows and line <= COVERS_WORKED else ()
        steps.append(Step(f"cover {line}", line, list(map(str, cover)), ", ".join(needs), rows=working))
    return steps


def _working(data: Matrix, cover: Cover) -> list[dict[str, str]]:
    return [
        {"row": str(row), "covered by": " ".join(str(column) for column in cover if cells[column])}
        for row, cells in enumerate(data.x.tolist(), start=1)
    ]
