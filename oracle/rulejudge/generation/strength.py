"""Whether some tests test anything: the lazy solutions that pass them, and the limits that they reach."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from rulejudge.define import Answer, Input
from rulejudge.define.questions import SAMPLE_GROUP, Question
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR
from rulejudge.generation.candidates import Candidates
from rulejudge.generation.draw import Draft, bounds_counted, bounds_credited
from rulejudge.generation.lazy import (
    Constant,
    LazySolution,
    common_items,
    is_constant,
    is_telling,
    lazy_catches,
    lazy_named,
    lazy_solutions,
    solution_that,
)
from rulejudge.generation.obstacles import Obstacle, obstacle_to, obstacle_to_draws
from rulejudge.generation.search import Search, Target
from rulejudge.runtime.answer import Test

VERDICT_STEPS = 3_000_000
FILL = "add the tests that it lacks with `rulejudge pack DIR --fill`"


class Weakness(NamedTuple):
    name: str
    """The lazy solution's name, which completes "a solution that ..."."""
    fault: str
    cure: str


def lazy_target(question: Question[Any], lazy: LazySolution, wanted: int) -> Target:
    """A lazy solution as a search's target. Its errors are never rounding, so any is climbed on."""
    return Target(
        lazy.name, partial(lazy.error, question), wanted, lazy.aims, lazy.gives_up_on, least_error=0
    )


@lru_cache(64)
def catch_or_obstacle(question: Question[Any], name: str) -> Draft | Obstacle | None:
    """A fair test that catches a lazy solution, or the reason why none does, or None if it is right.

    The search depends on no seed, so `pack` and `verify` come to one verdict.
    """
    if obstacle := obstacle_to_draws(question, name):
        return obstacle
    lazy = lazy_named(question, name)
    search = Search(Candidates(question, VERDICT_STEPS, "verdict", name), [lazy_target(question, lazy, 1)])
    sample = question.sample()
    found = search.by_errors([] if sample.broken_limits else [sample])
    return found[0] if found else obstacle_to(question, lazy, search.misses[name])


def weaknesses(
    question: Question[Any], tests: Sequence[Test], paid_groups: Collection[str]
) -> list[Weakness]:
    """The wrong lazy solutions that pass all these tests, and the constants that pass a whole paid group.

    It takes a search only where a lazy solution passes, to tell whether that is wrong and what cures it.
    """
    found: list[Weakness] = []
    # A written plan is known to catch them all.
    catchable = set() if question.is_measured else {each.name for each in lazy_solutions(question)}
    for lazy in passing_lazy_solutions(question, tests):
        fault = f"{solution_that(question, lazy.name)} passes every test"
        match None if lazy.name in catchable else catch_or_obstacle(question, lazy.name):
            case Obstacle(cause, cure):
                # The same obstacle would stop the rest, each after a search of its own.
                return [
                    Weakness(lazy.name, f"{fault}: {cause}", f"{cure}; then build the pack again"),
                    *found,
                ]
            case Draft() as catch:
                catchable |= catch.lazy_catches
        if lazy.name in catchable:
            found.append(Weakness(lazy.name, fault, FILL))
    names = {each.name for each in found}
    for group, lazy in free_groups(question, tests, paid_groups):
        if lazy.name not in names:
            fault = f"{solution_that(question, lazy.name)} earns the points of the group {group}"
            found.append(Weakness(lazy.name, fault, FILL))
    return found


def passing_lazy_solutions(question: Question[Any], tests: Sequence[Test]) -> list[LazySolution]:
    """The lazy solutions that pass all these tests but the sample, with any that are right."""
    left = lazy_solutions(question)
    for test in sorted(tests, key=lambda test: len(test.input)):
        if left and test.group != SAMPLE_GROUP:
            names = lazy_catches(question, *_solved(question, test), left)
            left = [each for each in left if each.name not in names]
    return left


def guessable_constants(question: Question[Any], tests: Sequence[Test]) -> list[LazySolution]:
    """The constants among the lazy solutions, and the answers that many of these tests have."""
    by_answer = {test.answer: test for test in tests}
    common = common_items(Counter(test.answer for test in tests))
    constants = [Constant.of(question.read_answer(by_answer[text])) for text in common]
    return list(
        {each.name: each for each in [*constants, *filter(is_constant, lazy_solutions(question))]}.values()
    )


def passes(question: Question[Any], constant: LazySolution, test: Test) -> bool:
    answer = question.read_answer(test)
    return question.comparator.error(constant.output(answer), answer, test.input.decode()) <= CAUGHT_ERROR


def free_groups(
    question: Question[Any], tests: Sequence[Test], groups: Collection[str]
) -> Iterator[tuple[str, LazySolution]]:
    """Each of these groups that a guessable constant passes whole, with that constant."""
    constants = guessable_constants(question, tests)
    for group in groups:
        own = [test for test in tests if test.group == group]
        for constant in constants if own else ():
            if all(passes(question, constant, test) for test in own):
                yield group, constant
                break


def limits_reached(question: Question[Any], tests: Sequence[Test]) -> dict[str, list[str]]:
    """Each bound of a limit and each order of sizes, with the tests that count for it."""
    reached: dict[str, list[str]] = {}
    for test in tests:
        data, answer = _solved(question, test)
        counted = bounds_counted(data, test.group, is_telling(question, data, answer))
        for bound in bounds_credited(data, test.group):
            reached.setdefault(bound, []).extend([test.name] if bound in counted else [])
    return reached


def _solved(question: Question[Any], test: Test) -> tuple[Input, Answer]:
    return question.load(test.input.decode()), question.read_answer(test)
