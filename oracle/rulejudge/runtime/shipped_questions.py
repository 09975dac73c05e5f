"""What a handout or an autograder knows of a question: how to call the work, and how to compare."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulejudge.runtime.answer import Test
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.failures import Ending, Failure, failure_of
from rulejudge.runtime.functions.calls import Call, question_name
from rulejudge.runtime.functions.comparator import ResultComparator
from rulejudge.runtime.tolerance import Tolerance


class ShippedQuestion(NamedTuple):
    comparator: Comparator
    call: Call | None = None
    """How to call the student's work, or None for a program."""

    def failure(self, test: Test, ending: Ending) -> Failure | None:
        return failure_of(test, ending, self.comparator, self.call)

    def as_record(self) -> dict[str, Any]:
        tolerance, check = self.comparator
        call = self.call and self.call.encode()
        return {"abs": str(tolerance.abs), "rel": str(tolerance.rel), "check": check, "call": call}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> ShippedQuestion:
        tolerance = Tolerance(abs=record["abs"], rel=record["rel"])
        if record["call"]:
            return cls(ResultComparator(tolerance, record["check"]), Call.decode(record["call"]))
        return cls(Comparator(tolerance, record["check"]))


def calls_of(questions: Sequence[ShippedQuestion]) -> tuple[Call, ...]:
    return tuple(each.call for each in questions if each.call)


def question_for(questions: Sequence[ShippedQuestion], test: Test) -> ShippedQuestion:
    return next(each for each in questions if not each.call or each.call.name == question_name(test.input))
