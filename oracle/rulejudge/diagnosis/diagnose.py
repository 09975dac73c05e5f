"""The diagnosis of a submission, from all that it did."""

from collections.abc import Sequence
from typing import Any

from rulejudge.define.diagnostics import Clue
from rulejudge.define.questions import Question
from rulejudge.diagnosis.behaviours import mistakes_behind
from rulejudge.diagnosis.consistency import retrace
from rulejudge.diagnosis.failing_inputs import shared_by_tests
from rulejudge.diagnosis.fault_clues import (
    is_decorated,
    is_reordered,
    locate,
    shared_kind,
    shared_line,
    wrong_end,
    wrong_parts,
)
from rulejudge.diagnosis.faults import Fault, fault_of
from rulejudge.diagnosis.field_traits import MAX_FRACTION_FAILED
from rulejudge.diagnosis.mutant_matching import rule_behind
from rulejudge.diagnosis.records import Diagnosis, Match
from rulejudge.diagnosis.relations import MIN_FAULTS, rearrangement, relation, small_error
from rulejudge.runtime.observations import Observation

UNREPEATABLE = Clue.of(
    "A second run had another outcome, so it is random, reads unset memory or is close to a limit."
)
TOO_FEW_DIGITS = Clue.of(
    "The values printed are right, but have too few digits. Print more, with an exponent if they are tiny."
)
EVERYWHERE = Clue.of("It is wrong on most tests, so look at the main formulas, and not for a special case.")
REORDERED = Clue.of("The values printed are the right ones, in another order.")
DECORATED = Clue.of("The numbers printed are right. Print them alone, with no words, brackets or commas.")


def diagnose(
    question: Question[Any], observations: Sequence[Observation], with_names: bool = True
) -> Diagnosis:
    """The catalogued mistakes that match, or else the rule that does, or else clues.

    A clue about one test is about the first with a wrong output, which should therefore be small.
    """
    if with_names and (mistakes := mistakes_behind(question, observations)):
        return Diagnosis([Match(each.name, each.description, each.advice) for each in mistakes], [])
    faults = [fault_of(question, each) for each in observations if each.is_wrong]
    if faults and all(fault.comparison.has_too_few_digits for fault in faults):
        return Diagnosis([], [TOO_FEW_DIGITS])
    if with_names and (rule := rule_behind(question, observations)):
        return Diagnosis([rule], [])
    explanation = _explanation(question, faults) if faults else None
    # What holds of nearly every output explains which tests fail, and a trait of those would only mislead.
    is_explained = explanation and len(faults) > MAX_FRACTION_FAILED * len(observations)
    clues = shared_by_tests(question, [each for each in observations if not (is_explained and each.is_wrong)])
    clues += [explanation] if explanation else []
    # With a check, the stored answer is only one of many, so no place in it is at fault.
    if faults and explanation != DECORATED and not question.comparator.check:
        clues += _places(question, faults, explanation)
    if not clues and len(faults) >= max(MIN_FAULTS, MAX_FRACTION_FAILED * len(observations)):
        clues.append(EVERYWHERE)
    return Diagnosis([], clues)


def _explanation(question: Question[Any], faults: Sequence[Fault]) -> Clue | None:
    """The one clue on how the wrong values follow from the right ones."""
    if not question.call and all(is_decorated(question, fault) for fault in faults):
        return DECORATED
    if question.comparator.check:
        return None
    if clue := rearrangement(faults, question.tolerance):
        return clue
    if not question.call and all(is_reordered(fault, question.tolerance) for fault in faults):
        return REORDERED
    return relation(question, faults)


def _places(question: Question[Any], faults: Sequence[Fault], explanation: Clue | None) -> list[Clue]:
    """The clues on where the outputs go wrong."""
    is_reordering = all(is_reordered(fault, question.tolerance) for fault in faults)
    summaries, detail = ([], None) if is_reordering else retrace(question, faults)
    parts = None if summaries else wrong_parts(faults)
    end = None if summaries else wrong_end(faults)
    clues = [parts, end]
    if not question.call:
        # Where the parts say it all, a line would only say it again.
        is_repeated = len({fault.label for fault in faults}) > 1 and all(
            fault.token and fault.token.line for fault in faults
        )
        line = shared_line(faults) if is_repeated or not (parts or end) else None
        clues.append(line)
        if not (line or parts or end or explanation):
            clues.append(shared_kind(faults))
        detail = detail or locate(question, faults[0])
    clues += [None if explanation else small_error(faults, question.tolerance), *summaries]
    if detail:
        clues.append(detail._replace(test=faults[0].observation.test.name or None))
    return [clue for clue in clues if clue]
