"""The few mutants of a teacher's `solve` that pass every test and are worth a look.

Most survivors are right solutions, so one counts only if a fair, legal input shows it to be wrong. Budgets
are in steps, so the same pack always gives the same list.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import accumulate, count
from typing import Any, NamedTuple

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Input, Mistake
from rulejudge.define.questions import Question
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation.climb import climb
from rulejudge.generation.draw import why_unfair
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.schema.edit import mutate_input
from rulejudge.workers import Progress, begin_stage, map_in_order

MOST_LISTED = 5
BATCHES = 4
"""Fixed, so that the list does not depend on `--jobs`."""
TEST_STEPS = 150_000
"""Every mutant runs on the cheapest tests, up to so many steps in all. Only a listed one runs on the rest."""
DRAWING_STEPS = 1_000_000
CLIMBING_STEPS = 400_000
MOST_CLIMBS = 6
STEPS_PER_INPUT = 5000
"""Making an input costs about as much as these."""
RUNS_PER_ASSESSMENT = 20
POWERS = (0, 0.3, 0, 0.3, 0.5)
MOST_UNFAIR = 8
"""A mutant that errs only on unfair inputs, as by another rule for ties, is given up after so many."""
CLEARLY = 2
"""An input should show a mutant by so many times the tolerance, so that it fails however it is printed."""
NEAR_MISS = 0.5
"""Rounding for printing may use this fraction of the tolerance, so a smaller error is no fault."""


class SurvivingMutant(NamedTuple):
    name: str
    change: str
    """A diff of `solve`, or a sentence where the change is to its arithmetic."""
    is_gap: bool
    """Whether `input` catches it. If not, it only comes near the tolerance there."""
    error: float
    """Its error on `input`, as a multiple of what is allowed. A wrong choice or a crash is infinite."""
    input: str
    """A fair, legal input that the tests lack."""


class _Evidence(NamedTuple):
    """A mutant's error on an input. From `NEAR_MISS` up, the input is known to be fair and legal."""

    mutant: str
    error: float
    input: str

    @property
    def is_catch(self) -> bool:
        return bool(caught({self.mutant: self.error}))


def surviving_mutants(
    question: Question[Any], tests: Sequence[Test], seed: int, workers: Executor, progress: Progress
) -> list[SurvivingMutant]:
    """At most five mutants that pass all these tests: first those that most inputs catch, then near misses.

    Mutants that one input exposes alike are listed once.
    """
    if question.jury().mutants is None or not tests:
        return []
    begin_stage(progress, "trying mutants of solve")
    costs = map_in_order(workers, partial(_cost_of_test, question), tests, progress)
    by_cost = [test for _, test in sorted(zip(costs, tests, strict=True))]
    affordable = max(sum(total <= TEST_STEPS for total in accumulate(sorted(costs))), 1)
    batches = map_in_order(
        workers, partial(_try_tests, question, by_cost[:affordable]), range(BATCHES), progress
    )
    evidence = [each for batch in batches for each in batch]
    if not (alive := {each.mutant for each in evidence}):
        return []

    batches = map_in_order(workers, partial(_try_draws, question, alive, seed), range(BATCHES), progress)
    evidence += [each for batch in batches for each in batch]
    starts = [each for each in _ranked(evidence) if 0 < each.error < CLEARLY][:MOST_CLIMBS]
    evidence += map_in_order(workers, partial(_climb, question, seed), starts, progress)
    suspects = [each for each in _ranked(evidence) if each.error >= NEAR_MISS]
    return workers.submit(_shortlist, question, suspects, by_cost[affordable:]).result()


def _ranked(evidence: Sequence[_Evidence]) -> list[_Evidence]:
    """Each mutant's shortest clear catch, or else its largest error. The oftenest caught come first."""
    catches = Counter(each.mutant for each in evidence if each.is_catch)

    def rank(each: _Evidence) -> tuple[int, float, int]:
        return -catches[each.mutant], -min(each.error, CLEARLY), len(each.input)

    best: dict[str, _Evidence] = {}
    for each in sorted(evidence, key=rank):
        best.setdefault(each.mutant, each)
    return list(best.values())


def _named(question: Question[Any], names: Collection[str]) -> list[Mistake[Any]]:
    return [each for each in question.jury().all_mutants() if each.name in names]


def _cost_of_test(question: Question[Any], test: Test) -> int:
    return len(test.input) + question.jury().steps(question.load(test.input.decode()))


def _survivors(
    question: Question[Any], mutants: Sequence[Mistake[Any]], tests: Iterable[Test]
) -> list[_Evidence]:
    """The mutants that pass these tests, each with its largest error."""
    worst = {each.name: _Evidence(each.name, 0, "") for each in mutants}
    for test in tests:
        if not (left := [each for each in mutants if each.name in worst]):
            break
        text = test.input.decode()
        for name, error in errors_of(question, left, question.load(text), question.read_answer(test)).items():
            if error > worst[name].error:
                worst[name] = _Evidence(name, error, text)
        worst = {name: each for name, each in worst.items() if not each.is_catch}
    return list(worst.values())


def _try_tests(question: Question[Any], tests: Sequence[Test], batch: int) -> list[_Evidence]:
    return _survivors(question, question.jury().all_mutants()[batch::BATCHES], tests)


class _Trials:
    """Runs of mutants on new inputs, within a budget of steps."""

    def __init__(self, question: Question[Any], mutants: Sequence[Mistake[Any]], steps: int) -> None:
        self._question, self._mutants, self._steps_left = question, mutants, steps
        self._unfair: Counter[str] = Counter()

    @property
    def is_over(self) -> bool:
        return self._steps_left <= 0 or not self._mutants

    def errors(self, data: Input) -> Mapping[str, float]:
        """Each mutant's error. The result is empty for an input that is illegal, unfair or too costly."""
        question, jury = self._question, self._question.jury()
        self._steps_left -= STEPS_PER_INPUT + len(str(data))
        if data.broken_limits:
            return {}
        steps = jury.steps(data)
        self._steps_left -= steps
        answer = jury.solve_plain(data) if jury.solve_plain else question.screened_answer(data)
        if answer is None or steps > TEST_STEPS:
            return {}
        self._steps_left -= steps * len(self._mutants)
        errors = errors_of(question, self._mutants, data, answer)
        if not (erring := [name for name, error in errors.items() if error >= NEAR_MISS]):
            return errors

        # Fairness is costly, so it is measured only on an input that could be listed.
        self._steps_left -= steps * RUNS_PER_ASSESSMENT
        if proven := self._errors_if_fair(data):
            return proven
        self._unfair.update(erring)
        self._mutants = [each for each in self._mutants if self._unfair[each.name] < MOST_UNFAIR]
        return {}

    def _errors_if_fair(self, data: Input) -> Mapping[str, float]:
        question = self._question
        try:
            if data.violations:
                return {}
            found = question.assess_quickly(data)
            if found.answer is None or why_unfair(question, found) or not question.jury().confirm(data):
                return {}
        except RulejudgeError:  # An input on which `solve` fails is no test, and no fault of the pack.
            return {}
        return errors_of(question, self._mutants, data, found.answer)


def _try_draws(question: Question[Any], names: Collection[str], seed: int, batch: int) -> list[_Evidence]:
    trials, evidence = _Trials(question, _named(question, names), DRAWING_STEPS), []
    for number in count():
        if trials.is_over:
            break
        stream = Stream(question.name, seed, "surviving mutants", batch, number)
        data = draw_input(question.input, stream, POWERS[number % len(POWERS)], mixed=True)
        errors, text = trials.errors(data), str(data)
        evidence += [_Evidence(name, error, text) for name, error in errors.items() if error]
    return evidence


def _climb(question: Question[Any], seed: int, start: _Evidence) -> _Evidence:
    """The largest error near an input on which a mutant already errs a little."""
    trials = _Trials(question, _named(question, {start.mutant}), CLIMBING_STEPS)
    stream, best = Stream(question.name, seed, "surviving mutants", start.mutant), start
    for data, error in climb(
        question.load(start.input),
        start.error,
        lambda data: mutate_input(data, stream),
        lambda data: trials.errors(data).get(start.mutant, 0),
    ):
        if error > best.error:
            best = _Evidence(start.mutant, error, str(data))
        if best.error >= CLEARLY or trials.is_over:
            break
    return best


def _shortlist(
    question: Question[Any], suspects: Sequence[_Evidence], untried: Sequence[Test]
) -> list[SurvivingMutant]:
    """The first suspects that pass the costly tests too, less those that behave as an earlier one."""
    mutants = {each.name: each for each in _named(question, {each.mutant for each in suspects})}
    listed: list[SurvivingMutant] = []
    for suspect in suspects:
        mutant = mutants[suspect.mutant]
        if any(_behaves_as(question, mutant, each) for each in listed):
            continue
        if _survivors(question, [mutant], untried):
            listed.append(
                SurvivingMutant(
                    mutant.name, mutant.description, suspect.is_catch, suspect.error, suspect.input
                )
            )
        if len(listed) == MOST_LISTED:
            break
    return listed


def _behaves_as(question: Question[Any], mutant: Mistake[Any], listed: SurvivingMutant) -> bool:
    """Whether the listed mutant's input catches this one too, or shows the same near miss."""
    data = question.load(listed.input)
    answer = question.assess_quickly(data).answer
    assert answer is not None
    errors = errors_of(question, [mutant], data, answer)
    return bool(caught(errors)) or math.isclose(errors[mutant.name], listed.error, rel_tol=0.01)
