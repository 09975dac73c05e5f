"""Finding the rule whose mutant goes wrong as a submission does.

A student's code is not the teacher's with one change, so the two may diverge after the first wrong value,
or at a tie. That value, if it is a real that comes out alike on test after test, is evidence enough.
"""

import math
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, NamedTuple

from rulejudge.define import Answer
from rulejudge.define.questions import Mutant, Question
from rulejudge.diagnosis.behaviours import CACHED_OUTPUTS, parsed
from rulejudge.diagnosis.faults import Fault, fault_of
from rulejudge.diagnosis.records import Match
from rulejudge.diagnosis.rules.conditions import MISSING_CASE
from rulejudge.runtime.comparator import BAD_FORMAT, match
from rulejudge.runtime.messages import Message
from rulejudge.runtime.observations import Observation
from rulejudge.runtime.tokens import is_not_finite, is_real

MAX_INPUT_CHARS = 20_000
SCREENING_TESTS, SCREENING_STEPS = 3, 5_000_000
"""The number of smallest failures on which all the mutants run, and the most steps for that."""
SMALLER = 3
CONFIRMING_TESTS, CONFIRMING_STEPS = 20, 400_000
"""The most failed tests on which a mutant that passed screening runs, and the most steps for them.

It runs on as many passed tests too, within as many steps.
"""
MAX_CONFLICTS = 0.45
"""The most tests on which a mutant may differ, as a fraction of the number of failed tests.

Only a mutant that often gives a telling value may differ at all.
"""
CLEAR_ERROR = 10
"""The error, in tolerances, above which a value is telling. Many mutants would give one with less."""
PASSING_ERROR = 1.5
"""The error, in tolerances, up to which a mutant counts as passing a test.

A submission's rounding for print may take a mutant's output back within the tolerance.
"""
MIN_EVIDENCE = 5
"""The number of wrong outputs, or of different wrong reals, that a mutant must reproduce."""
MAX_RULES = 5
"""The most rules that may match equally well, if one is to be named.

What more rules give alike, such as an output of zeros, says nothing of its cause.
"""


class Agreement(Enum):
    CONFLICT = auto()
    SILENT = auto()
    """Both pass, or both break down."""
    SAME_START = auto()
    """They are the same up to and including a telling wrong value."""
    SAME = auto()


class Support(NamedTuple):
    """The evidence for a mutant. The greater is the better."""

    agreements: int
    same_outputs: int


class Trial:
    """One of a submission's tests, on which mutants are tried."""

    def __init__(self, question: Question[Any], observation: Observation) -> None:
        self._question, self.observation = question, observation
        self._data = parsed(question, observation.test.input)

    @cached_property
    def steps(self) -> int:
        return self._question.jury().diagnostics.steps(self._data)

    @cached_property
    def fault(self) -> Fault:
        return fault_of(self._question, self.observation)

    @cached_property
    def _answer(self) -> Answer:
        return self._question.read_answer(self.observation.test)

    @cached_property
    def _output(self) -> Answer:
        return self._question.comparator.read_output(self.observation.output)

    @cached_property
    def breaks_down(self) -> bool:
        """Whether the submission crashes, stops short or prints a real that is not finite.

        Where one language raises an error, another prints `nan` or stops short.
        """
        observation = self.observation
        is_cut = observation.verdict == BAD_FORMAT and len(self._output.values) < len(self._answer.values)
        return observation.crashed or is_cut or any(map(is_not_finite, self._output.reals))

    @cached_property
    def is_telling(self) -> bool:
        """Whether the first wrong value is one that different mistakes would not share."""
        if not self.observation.is_wrong:
            return False
        found, error = self.fault.found, self.fault.comparison.error
        return isinstance(found, float) and not found.is_integer() and error > CLEAR_ERROR

    @cached_property
    def weight(self) -> int:
        """The evidence in giving this very output: 1, or more if it has several telling values."""
        parts = self.fault.parts if self.is_telling else []
        wrong = {value for part in parts for value in compress(part.found, part.wrong) if is_real(value)}
        return max(len(wrong), 1)

    def crashes(self, mutant: Mutant[Any]) -> bool:
        return _output_of(mutant, self._data) is None

    def catches(self, mutant: Mutant[Any]) -> bool:
        output = _output_of(mutant, self._data)
        return self._question.comparator.error(output, self._answer, self._data) > PASSING_ERROR

    def agreement(self, mutant: Mutant[Any]) -> Agreement:
        if self.observation.passed:
            return Agreement.CONFLICT if self.catches(mutant) else Agreement.SILENT
        if (output := _output_of(mutant, self._data)) is None:
            return Agreement.SILENT if self.breaks_down else Agreement.CONFLICT
        found = None if self.observation.crashed else output.shaped(self._output)
        if found is None or not found.values:
            return Agreement.CONFLICT
        errors = match(found, output, self._question.tolerance.errors).errors
        first = next((index for index, error in enumerate(errors) if error > 1), math.inf)
        if first == math.inf and len(found.values) == len(output.values):
            return Agreement.SAME
        place = self.fault.comparison.token
        is_alike = self.is_telling and place is not None and place < min(first, len(errors))
        return Agreement.SAME_START if is_alike else Agreement.CONFLICT


@lru_cache(CACHED_OUTPUTS)
def _output_of(mutant: Mutant[Any], data: Any) -> Answer | None:
    return mutant.run(data)


def affordable(
    question: Question[Any], observations: Sequence[Observation], count: int, steps: float
) -> list[Trial]:
    """Return up to `count` smaller tests, evenly spread, on which a run takes at most `steps` in all."""
    small = [each for each in observations if len(each.test.input) <= MAX_INPUT_CHARS and not each.is_cut]
    small.sort(key=lambda each: len(each.test.input))
    trials = []
    for observation in small[:: len(small) // (2 * count) + 1][:count]:
        trial = Trial(question, observation)
        if (steps := steps - trial.steps) < 0:
            break
        trials.append(trial)
    return trials


def rule_behind(question: Question[Any], observations: Sequence[Observation]) -> Match | None:
    """The rule of the mutant that accounts for most of the failures, if any accounts for nearly all."""
    failures = [each for each in observations if each.is_wrong or each.crashed]
    failed = affordable(question, failures, CONFIRMING_TESTS, CONFIRMING_STEPS)
    if len(failed) < MIN_EVIDENCE and sum(each.weight for each in failed) < MIN_EVIDENCE:
        return None  # No mutant could be named, and compiling them takes seconds.
    mutants = question.jury().diagnostics.mutants()
    passes = [each for each in observations if each.passed]
    passed = affordable(question, passes, CONFIRMING_TESTS, CONFIRMING_STEPS)
    trials = [*failed, *passed]
    supported = [
        (mutant, support)
        for mutant in _screened(mutants, failed, passed)
        if (support := _support(mutant, trials, len(failed)))
    ]
    most = max((support for _, support in supported), default=None)
    best = [mutant for mutant, support in supported if support == most]
    if all(each.breaks_down for each in failed):
        # Without a wrong output to go by, many causes look alike, and a missing guard is the likeliest.
        best = [mutant for mutant in best if mutant.rule == MISSING_CASE.name] or best
        most_rules = 1
    else:
        most_rules = MAX_RULES
    if not 0 < len({mutant.rule for mutant in best}) <= most_rules:
        return None
    return Match(best[0].rule, best[0].description, _advice(question, best[0], trials))


def _screened(
    mutants: Sequence[Mutant[Any]], failed: Sequence[Trial], passed: Sequence[Trial]
) -> list[Mutant[Any]]:
    """The mutants that fail alike on one of the smallest failures, those with a whole output first."""
    screens = sorted(failed[: 2 * SCREENING_TESTS], key=lambda each: each.breaks_down)[:SCREENING_TESTS]
    # Where only large tests fail, smaller ones rule out most mutants at less cost.
    if smaller := [each for each in passed if screens and SMALLER * each.steps < screens[0].steps]:
        own = smaller[-SCREENING_TESTS:]
        mutants = [mutant for mutant in mutants if not all(each.catches(mutant) for each in own)]
    screens = [each for each in screens if each.steps * len(mutants) * len(screens) <= SCREENING_STEPS]
    return [
        mutant
        for mutant in mutants
        if any(each.agreement(mutant) is not Agreement.CONFLICT for each in screens)
    ]


def _support(mutant: Mutant[Any], trials: Sequence[Trial], failures: int) -> Support | None:
    conflicts = same = telling = evidence = 0
    for trial in trials:
        agreement = trial.agreement(mutant)
        conflicts += agreement is Agreement.CONFLICT
        same += agreement is Agreement.SAME
        evidence += trial.weight if agreement is Agreement.SAME else 0
        telling += trial.is_telling and agreement in (Agreement.SAME, Agreement.SAME_START)
        if conflicts > MAX_CONFLICTS * failures:
            return None
    # A program that never works has nothing in common with a mutant that merely crashes as often.
    has_same_pattern = MIN_EVIDENCE <= failures <= len(trials) - MIN_EVIDENCE
    if telling >= MIN_EVIDENCE or (not conflicts and (evidence >= MIN_EVIDENCE or has_same_pattern)):
        return Support(len(trials) - conflicts, same)
    return None


def _advice(question: Question[Any], mutant: Mutant[Any], trials: Sequence[Trial]) -> str:
    """The rule's advice, after the part of the output in which the mistake first shows."""
    labels = Counter(each.fault.part_label for each in trials if each.observation.is_wrong)
    label, count = max(labels.items(), key=lambda each: each[1], default=("", 0))
    # Students read this, and a label that few tests have may be made of a secret one's words.
    if count < max(MIN_EVIDENCE, labels.total() / 2):
        label = ""
    place = {"question": question.name, "label": label, "advice": mutant.advice}
    if not question.call:
        return Message("It first shows in “{label}”. {advice}", **place) if label else mutant.advice
    if label:
        return Message("It first shows in `{label}` of `{question}`. {advice}", **place)
    return Message("It shows in `{question}`. {advice}", **place)
