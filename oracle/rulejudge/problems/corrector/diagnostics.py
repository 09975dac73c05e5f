"""Checking each part of a wrong output, where the parts that it rests on are right."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rulejudge.define import Answer
from rulejudge.define.diagnostics import Check, Claim, Clue, Diagnostics, Lines
from rulejudge.problems.corrector import exact, fast
from rulejudge.problems.corrector.formats import Dataset
from rulejudge.problems.corrector.mistakes import SOLUTION
from rulejudge_fast.correctors import REFUSAL

SIZE = Claim(
    "The size of the minimum covers is always right.",
    "The size of the minimum covers is wrong for {wrong} of {total} classes.",
)
SIZE_LATER = (
    "The size of the minimum covers is always right for class 0, and wrong for {wrong} of {total} later "
    "classes. Look at what one class leaves to the next."
)
NUMBER = Claim(
    "Where the size is right, so is the number of covers.",
    "Where the size is right, the number of covers is wrong for {wrong} of {total} classes.",
)
DECISION = Claim(
    "Where the sizes and numbers of covers are right, so are the decisions.",
    "Where the sizes and numbers of covers are right, {wrong} of {total} decisions are still wrong.",
)
DECISION_TIED = (
    "Its decisions are wrong only where the top score is shared, on {wrong} of {total} such queries."
)
DECISION_REFUSED = "Its decisions are wrong only where it refuses: {wrong} of its {total} refusals are."


def retrace(data: Dataset, answer: Answer, lines: Lines, tolerance: float) -> Iterator[Check]:
    numbers = [number for line in lines for number in line]
    if len(numbers) != len(answer.values):
        return
    *classes, decisions = answer.rows
    for label, (size, count) in enumerate(classes):
        yield Check(SIZE, numbers[2 * label] == size, circumstances=[SIZE_LATER] * (label > 0))
        if numbers[2 * label] == size:
            yield Check(NUMBER, numbers[2 * label + 1] == count)
    if numbers[: -data.t] != answer.values[: -data.t]:
        return
    queries = zip(numbers[-data.t :], decisions, fast.search(data).scores, strict=True)
    for number, (found, due, scores) in enumerate(queries, start=1):
        detail = Clue.of(
            "On query {number} the classes score {scores}, so the decision is {due}. The output has {found}.",
            number=number,
            scores=", ".join(map(str, scores)),
            due=due,
            found=float(found),
        )
        circumstances = [DECISION_TIED] * (due == REFUSAL) + [DECISION_REFUSED] * (found == REFUSAL)
        yield Check(DECISION, found == due, detail, circumstances)


DIAGNOSTICS = Diagnostics(
    Path(__file__).parent,
    retrace=retrace,
    explain_rows=partial(exact.explain, rows=True),
    mutants=SOLUTION.mutants,
    steps=SOLUTION.steps,
)
