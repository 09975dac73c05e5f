"""What sets the tests that a submission fails apart from the others."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.diagnostics import Clue
from rulejudge.define.questions import Question
from rulejudge.define.trace import Trace
from rulejudge.diagnosis.behaviours import CACHED_INPUTS, parsed
from rulejudge.diagnosis.field_traits import (
    MIN_FRACTION_EXPLAINED_BY_PARAMETER,
    Trait,
    extremes,
    traits_of_field,
    traits_of_pairs,
)
from rulejudge.diagnosis.mutant_matching import affordable
from rulejudge.diagnosis.rules.conditions import BOUNDARY
from rulejudge.runtime.answer import Test
from rulejudge.runtime.comparator import ACCEPTED
from rulejudge.runtime.observations import TIME_LIMIT, Observation
from rulejudge.schema.shapes import orders, shape_of

MAX_CHANCE = 0.01
"""The highest accepted probability that random failures would fit one of the traits so well."""
KINDS_OF_FAILURE = 3
MIN_FRACTION_FAILED = 1 / 2
"""The fraction of the tests with a trait that must fail."""
MIN_FRACTION_OTHERS = 1 / 8
"""The fraction of all tests that must lack the trait, since a few small ones are often passed by luck."""
MAX_CLUES = 2
MUTANTS_SAMPLED, TESTS_SAMPLED, SAMPLING_STEPS = 40, 6, 50_000
MAX_FRACTION_PASSING = 0.4
"""The largest fraction of the mutants failing on a split's one side that may pass on its other.

A split with more is no clue.
"""


class _Split(NamedTuple):
    """A condition that all the failed tests meet, and whether each test does."""

    is_met: NDArray[np.bool_]
    condition: Clue
    otherwise: Clue

    @property
    def count_met(self) -> int:
        return int(self.is_met.sum())


def shared_by_tests(question: Question[Any], observations: Sequence[Observation]) -> list[Clue]:
    kinds: list[tuple[Clue, Callable[[Observation], bool]]] = [
        (Clue.of("Its output is wrong"), lambda each: each.is_wrong),
        (Clue.of("It crashes"), lambda each: each.crashed),
        (Clue.of("It runs out of time"), lambda each: each.verdict == TIME_LIMIT),
    ]
    clues = []
    for failure, has_failed in kinds:
        # A test that failed in another way may hide this failure.
        tests = [each for each in observations if each.passed or has_failed(each)]
        failed = list(map(has_failed, tests))
        if any(failed) and not all(failed):
            clues += _best_splits(question, failure, tests, failed)
    return clues


def _best_splits(
    question: Question[Any], failure: Clue, tests: Sequence[Observation], failed: Sequence[bool]
) -> list[Clue]:
    """Clues from the traits that best split the failed tests from the passed ones.

    Where several traits fit equally well, nothing says which is the cause, so each is given.
    """
    traits = [_traits(question, each.test) for each in tests]
    known = {name: trait for each in traits for name, trait in each.items()}
    columns: dict[tuple[float, ...], Trait] = {}
    for name, trait in known.items():
        columns.setdefault(tuple(each[name].value if name in each else math.nan for each in traits), trait)
    total, failures = len(failed), sum(failed)
    splits = [
        split
        for values, trait in columns.items()
        for split in _splits(trait, values, failed)
        if total - split.count_met
        >= max(trait.least_explained * (total - failures), MIN_FRACTION_OTHERS * total)
        and failures <= trait.most_failed * total
    ]
    met = min((split.count_met for split in splits), default=total)
    chance = KINDS_OF_FAILURE * 2 * len(columns) * math.comb(met, failures) / math.comb(total, failures)
    if chance > MAX_CHANCE or failures < MIN_FRACTION_FAILED * met:
        return []
    return [
        Clue.of(
            "{failure} on {failures} tests, and only where {condition}. "
            "It passes {others} tests where {otherwise}.",
            failure=failure,
            condition=split.condition,
            failures=failures,
            others=total - met,
            otherwise=split.otherwise,
        )
        for split in splits
        if split.count_met == met and not _fits_most_mistakes(question, tests, split)
    ][:MAX_CLUES]


def _fits_most_mistakes(question: Question[Any], tests: Sequence[Observation], split: _Split) -> bool:
    """Whether the other tests are so easy that a wrong solution passes them whatever its mistake.

    With a learning rate of 0, any update is right.
    """
    mutants = question.jury().diagnostics.mutants()
    mutants = mutants[:: len(mutants) // MUTANTS_SAMPLED + 1]
    failed = [each for each in tests if not each.passed]
    others = [each for each, is_met in zip(tests, split.is_met, strict=True) if not is_met]
    if not mutants:
        return False
    hard, easy = (affordable(question, each, TESTS_SAMPLED, SAMPLING_STEPS) for each in (failed, others))
    running = [mutant for mutant in mutants if not any(trial.crashes(mutant) for trial in hard)]
    wrong = [mutant for mutant in running if any(trial.catches(mutant) for trial in hard)]
    passing = [mutant for mutant in wrong if not any(trial.catches(mutant) for trial in easy)]
    return bool(easy) and len(passing) > MAX_FRACTION_PASSING * len(wrong)


def _splits(trait: Trait, values: Sequence[float], failed: Sequence[bool]) -> Iterator[_Split]:
    """The conditions on a trait that all the failed tests meet. A test that lacks the trait has NaN."""
    table, is_failed = np.array(values, dtype=float), np.array(failed)
    if isinstance(trait.value, bool):
        if (table[is_failed] == 1).all():
            yield _Split(table == 1, trait.phrase, Clue.of("that is not so"))
    elif not np.isnan(table[is_failed]).any():
        least, most = table[is_failed].min(), table[is_failed].max()
        if (below := table[table < least]).size:
            yield _Split(~(table < least), _at_least(trait, least), _at_most(trait, below.max()))
        if (above := table[table > most]).size:
            yield _Split(~(table > most), _at_most(trait, most), _at_least(trait, above.min()))


def _at_least(trait: Trait, bound: float) -> Clue:
    return Clue.of("{trait} is at least {bound}", trait=trait.phrase, bound=bound)


def _at_most(trait: Trait, bound: float) -> Clue:
    return Clue.of("{trait} is at most {bound}", trait=trait.phrase, bound=bound)


@lru_cache(CACHED_INPUTS)
def _traits(question: Question[Any], test: Test) -> dict[str, Trait]:
    """A test's traits by name: first the input's own, and then what a solution meets on it."""
    data, jury = parsed(question, test.input), question.jury()
    traits = [
        trait for block, name, field in data.declared() for trait in traits_of_field(data, block, name, field)
    ]
    orderings = sorted(orders(shape_of(data)))
    traits += [Trait(Clue.of("{order}", order=order), True, most_failed=1) for order in orderings]
    traits += traits_of_pairs(data)
    if jury.trace:
        traits += [_tie(question, test), *_branches(jury.trace(data))]
    else:  # The quantities of a problem file are its outputs, which are effects and not causes.
        for name, values in jury.quantities(data).items():
            quantity = Clue.of("the quantity “{name}”", name=name)
            traits += extremes(quantity, np.array(values, dtype=float)) if len(values) else ()
    return {trait.key or trait.phrase.text: trait for trait in traits}


def _tie(question: Question[Any], test: Test) -> Trait:
    mutants = [each for each in question.jury().diagnostics.mutants() if each.rule == BOUNDARY.name]
    trials = affordable(question, [Observation(test, ACCEPTED)], 1, SAMPLING_STEPS)
    matters = any(trial.catches(mutant) for trial in trials for mutant in mutants)
    phrase = Clue.of("a tie, or a value exactly on a boundary, decides the answer")
    return Trait(phrase, matters, MIN_FRACTION_EXPLAINED_BY_PARAMETER, most_failed=1)


def _branches(trace: Trace) -> Iterator[Trait]:
    """What the solution's conditions met. A phrase gives the line, and nothing of the code."""
    for place in trace.equalities:
        line = place.partition(".")[0]
        phrase = Clue.of(
            "two values that the algorithm compares are equal (line {line} of the problem file)", line=line
        )
        yield Trait(phrase, True, key=place)
    for place, outcome in trace.outcomes:
        line = place.partition(".")[0]
        phrase = Clue.of(
            "the algorithm takes one particular branch (line {line} of the problem file)", line=line
        )
        yield Trait(phrase, True, most_failed=1, key=f"{place} {outcome}")
