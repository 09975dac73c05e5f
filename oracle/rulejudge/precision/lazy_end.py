"""The tolerance from which a lazy solution earns points."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from rulejudge.define.questions import Question
from rulejudge.generation.lazy import LazySolution, lazy_solutions
from rulejudge.generation.strength import Weakness, guessable_constants
from rulejudge.runtime.answer import Test


class LazyPass(NamedTuple):
    error: float
    """The solution's worst error, as a multiple of what is allowed."""
    test: str
    name: str
    group: str | None = None
    """The group that it passes at that error. With None, it passes every test."""


def first_lazy_pass(
    question: Question[Any],
    tests: Sequence[Test],
    paid_groups: Collection[str],
    weaknesses: Sequence[Weakness],
) -> LazyPass | None:
    """The lazy solution that is the first to earn points as the tolerance grows, if any does."""
    solved = [(test, question.load(test.input.decode()), question.read_answer(test)) for test in tests]

    def worst(lazy: LazySolution, group: str | None, bound: float) -> LazyPass:
        """A lazy solution's worst error on a group, or on all tests.

        It stops at the bound, since an error that large is of no interest.
        """
        found = LazyPass(0, tests[0].name, lazy.name, group)
        for test, data, answer in solved:
            if group in (None, test.group) and found.error < bound:
                error = lazy.error(question, data, answer)
                found = found._replace(error=error, test=test.name) if error > found.error else found
        return found

    candidates: list[tuple[LazySolution, str | None]] = [(each, None) for each in lazy_solutions(question)]
    candidates += [(each, group) for each in guessable_constants(question, tests) for group in paid_groups]
    known_wrong, first = {each.name for each in weaknesses}, None
    for lazy, group in candidates:
        found = worst(lazy, group, bound := first.error if first else math.inf)
        # One that passes already, and is no weakness, is a right solution to this problem.
        is_wrong = found.error > 1 or lazy.name in known_wrong or bool(weaknesses and not lazy.may_be_right)
        if is_wrong and found.error < bound:
            first = found
    return first
