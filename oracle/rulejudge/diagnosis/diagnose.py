"""The diagnosis of a submission, from all that it did."""

from collections.abc import Sequence
from typing import Any

from rulejudge.define.diagnostics import Clue
from rulejudge.define.questions import Question
from rulejudge.diagnosis.behaviours import mistakes_behind
from rulejudge.diagnosis.consistency import retrace
from rulejudge.diagnosis.failing_inputs import shared_by_tests
from rulejudge.diagnosis.first_fault import first_fault, is_decorated, is_reordered, locate, shared_by_faults
from rulejudge.diagnosis.records import Diagnosis, Match
from rulejudge.runtime.observations import Observation

UNREPEATABLE = Clue.of(
    "A second run ended otherwise, so it is random, reads unset memory or is close to a limit."
)
TOO_FEW_DIGITS = Clue.of(
    "The values printed are right, but have too few digits. Print more, with an exponent if they are tiny."
)
DECORATED = Clue.of("The numbers printed are right. Print them alone, with no words, brackets or commas.")


def diagnose(
    question: Question[Any], observations: Sequence[Observation], with_names: bool = True
) -> Diagnosis:
    """A clue about one test is about the first with a wrong output, which should therefore be small."""
    if with_names and (mistakes := mistakes_behind(question, observations)):
        return Diagnosis([Match(each.name, each.description, each.advice) for each in mistakes], [])
    return Diagnosis([], _clues(question, observations))


def _clues(question: Question[Any], observations: Sequence[Observation]) -> list[Clue]:
    clues = shared_by_tests(question, observations)
    if not question.call and (
        faults := [first_fault(question, each) for each in observations if each.is_wrong]
    ):
        if all(fault.comparison.has_too_few_digits for fault in faults):
            return [TOO_FEW_DIGITS]
        if all(is_decorated(question, fault) for fault in faults):
            return [*clues, DECORATED]
        if question.comparator.check:
            return clues  # The stored answer is only one of many, so no place in it is at fault.
        if all(is_reordered(fault, question.tolerance) for fault in faults):
            clues.append(Clue.of("The values printed are the right ones, in another order."))
            detail = None
        else:
            summaries, detail = retrace(question, faults)
            clues += [*shared_by_faults(faults, question.tolerance), *summaries]
        if detail := detail or locate(question, faults[0]):
            clues.append(detail._replace(test=faults[0].observation.test.name or None))
    return clues
