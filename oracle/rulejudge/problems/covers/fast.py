"""Answers from the fast path."""

from rulejudge.problems.budget import Budget
from rulejudge.problems.covers.formats import Matrix, Output
from rulejudge_fast.covers import irreducible_covers
from rulejudge_fast.covers.bitsets import Cover


def search(data: Matrix) -> list[Cover]:
    budget = Budget(not data.violations, "rulejudge.irreducible_covers yields any number, one at a time")
    return budget.collect(irreducible_covers(data.cells, tick=budget.tick))


def solve(data: Matrix, digits: int, accuracy: float) -> Output:
    return Output.of(sorted(search(data)))
