"""Naming the mistake behind a submission's results."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from rulejudge import checker
from rulejudge.define.diagnosis.records import Diagnosis, Match
from rulejudge.define.problem import Problem


class Observation(NamedTuple):
    """What a submission did on one test."""

    test: str | None
    input: bytes
    answer: bytes
    verdict: str
    output: bytes | None = None
    """Only a wrong output is given."""


def diagnose(problem: Problem[Any], tolerance: Decimal, observations: Iterable[Observation]) -> Diagnosis:
    """Small wrong outputs should come first, because they rule out most of the catalogue cheaply."""
    left, is_wrong = problem.jury().mistakes, False
    for each in observations:
        if each.output is not None or each.verdict == checker.ACCEPTED:
            is_wrong |= each.output is not None
            data, output = (
                problem.input.parse(each.input.decode()),
                each.answer if each.output is None else each.output,
            )
            left = [
                mistake
                for mistake in left
                if (theirs := mistake.run(data)) is not None
                and checker.compare(output, theirs.encode(), tolerance).verdict == checker.ACCEPTED
            ]
        if not left:
            break
    return Diagnosis([Match(each.name, each.description, each.advice) for each in left if is_wrong], [])
