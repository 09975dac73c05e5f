"""Checking the sets in a wrong output, one by one."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from rulejudge.define import Answer
from rulejudge.define.diagnostics import Check, Claim, Clue, Diagnostics, Lines
from rulejudge.problems.covers import exact
from rulejudge.problems.covers.formats import Matrix
from rulejudge.problems.covers.mistakes import SOLUTION
from rulejudge_fast.covers.bitsets import Cover

LAYOUT = Claim("", "Some lines do not hold a size and then that number of columns, each from 0 to n - 1.")
COUNT = Claim("", "Line 1 is not the number of sets that it prints, in {wrong} of {total} wrong outputs.")
SOUND = Claim(
    "Every set that it prints is an irreducible cover.",
    "It prints a set that is not an irreducible cover, in {wrong} of {total} wrong outputs.",
)
COMPLETE = Claim(
    "It misses no irreducible cover.", "It misses an irreducible cover, in {wrong} of {total} wrong outputs."
)
DISTINCT = Claim("", "It prints a set twice, in {wrong} of {total} wrong outputs.")


def retrace(data: Matrix, answer: Answer, lines: Lines, tolerance: float) -> Iterator[Check]:
    if not lines or len(lines[0]) != 1:
        return
    (count,), *rest = lines
    known = set(range(data.n))
    if any(size != len(columns) or not known.issuperset(columns) for size, *columns in rest):
        yield Check(LAYOUT, False)
        return
    yield Check(COUNT, count == len(rest))
    printed = [tuple(sorted(map(int, columns))) for _, *columns in rest]
    found, due = set(printed), {tuple(map(int, columns)) for _, *columns in answer.rows[1:]}
    extra, missed = min(found - due, default=None), min(due - found, default=None)
    yield Check(SOUND, extra is None, None if extra is None else _why_wrong(data, extra))
    # An output that ends early may have been cut short for its length.
    if count <= len(rest):
        yield Check(COMPLETE, not missed, Clue.of("It misses the cover {cover}.", cover=_named(missed or ())))
    yield Check(DISTINCT, len(found) == len(printed))


def _why_wrong(data: Matrix, columns: Cover) -> Clue:
    cells = data.x[:, list(columns)]
    if not (hits := cells.sum(axis=1)).all():
        return Clue.of(
            "Its set {cover} does not cover row {row}.", cover=_named(columns), row=hits.argmin() + 1
        )
    spare = columns[cells[hits == 1].any(axis=0).argmin()]
    return Clue.of(
        "Its set {cover} is still a cover without column {column}.", cover=_named(columns), column=spare
    )


def _named(columns: Sequence[int]) -> str:
    return exact.name_sets([columns])


DIAGNOSTICS = Diagnostics(
    Path(__file__).parent,
    retrace=retrace,
    explain_rows=partial(exact.explain, rows=True),
    mutants=SOLUTION.mutants,
    steps=SOLUTION.steps,
)
