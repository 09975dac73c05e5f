"""Finding the catalogued mistakes that behave as a submission does, on every test that it ran.

A mistake may overshoot, or meet a tie, on a test that is fair to right solutions. From there on, two programs
with that mistake print different things. So only the part of its output before that place must match.

The judge runs a mistake when its output is asked for. The autograder reads what the export has stored.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeVar

from rulejudge.runtime.answer import LabelledAnswer, Test
from rulejudge.runtime.comparator import ACCEPTED, BAD_FORMAT, Comparator, read_output
from rulejudge.runtime.equivalence import Freedom
from rulejudge.runtime.observations import Observation
from rulejudge.runtime.tokens import is_not_finite
from rulejudge.runtime.tolerance import Tolerance

SCREENING_TESTS = 3
"""The number of smallest failures on which mistakes are screened.

A mistake is tried further only if it gives the first fault on one of them.
"""
SMALLER = 10
"""How many times shorter a passed test must be to screen before those."""
MIN_PARTIAL_MATCHES = 3
CONVINCING_MATCHES = 5
PASSING_SLACK = Decimal("1.5")
"""The multiple of the tolerance within which a mistake may still pass a test.

A submission's rounding for print may take a mistake's output back within the tolerance.
"""

Mistake = TypeVar("Mistake")
Place = tuple[float, float]
"""A line of a mistake's output, and a position in it."""
END: Place = (math.inf, 0)
NOWHERE: Place = (math.inf, math.inf)


class Fit(Enum):
    CONFLICT = auto()
    POSSIBLE = auto()
    """The test speaks neither for the mistake nor against it."""
    PARTIAL = auto()
    """The two go wrong alike for as long as the mistake's output is settled, or they both crash."""
    WHOLE = auto()


class Printout(NamedTuple):
    """What a mistake prints on one test. It is text, since that is all that a submission would show."""

    text: str
    freedoms: Sequence[Freedom]
    breaks_down: bool
    """Whether the mistake then crashes, or goes on with what is not a number."""


def matching_mistakes(
    mistakes: Iterable[Mistake],
    observations: Sequence[Observation],
    behaviour_of: Callable[[Mistake, Test], Behaviour],
) -> list[Mistake]:
    """The mistakes that no test refutes, and that account for half of the failures, or for several in full.

    Of several such mistakes, only those that account for the most are given.
    """
    # A run that broke a limit shows nothing of what the submission works out.
    tests = [each for each in observations if each.passed or each.is_wrong or each.crashed]
    tests.sort(key=lambda each: len(each.test.input))
    if not (failures := [each for each in tests if not each.passed]):
        return []
    any_passed = len(failures) < len(tests)
    early = [each for each in tests if len(each.test.input) * SMALLER < len(failures[0].test.input)]

    def expected(mistake: Mistake, test: Observation) -> Behaviour:
        return behaviour_of(mistake, test.test)

    def support(mistake: Mistake) -> tuple[int, int] | None:
        if any(expected(mistake, test).fit(test) is Fit.CONFLICT for test in early):
            return None
        if not any(expected(mistake, test).fails_alike(test) for test in failures[:SCREENING_TESTS]):
            return None
        fits: Counter[Fit] = Counter()
        for test in tests:
            fits[expected(mistake, test).fit(test)] += 1
            if fits[Fit.CONFLICT]:
                return None
        explained = fits[Fit.WHOLE] + fits[Fit.PARTIAL]
        # A program that never works has nothing in common with a mistake that merely crashes as often.
        has_shown = any_passed or any(expected(mistake, test).errs_alike(test) for test in failures)
        is_clear = fits[Fit.WHOLE] or (explained >= MIN_PARTIAL_MATCHES and has_shown)
        is_enough = (is_clear and 2 * explained >= len(failures)) or fits[Fit.WHOLE] >= CONVINCING_MATCHES
        return (explained, fits[Fit.WHOLE]) if is_enough else None

    supported = [(mistake, found) for mistake in mistakes if (found := support(mistake))]
    most = max((found for _, found in supported), default=None)
    return [mistake for mistake, found in supported if found == most]


class Behaviour:
    """What one mistake does on one input."""

    def __init__(
        self, printout: Printout, settled_until: Callable[[], Place], comparator: Comparator
    ) -> None:
        self.printout, self.breaks_down = printout, printout.breaks_down
        self._settled_until, self._comparator = settled_until, comparator

    @cached_property
    def output(self) -> LabelledAnswer:
        output = self._comparator.read_answer(self.printout.text.encode())
        output.freedoms = list(self.printout.freedoms)
        return output

    @cached_property
    def settled_until(self) -> Place:
        """The first place at which two programs with the mistake may print different things."""
        return min(END if self.breaks_down else NOWHERE, self._settled_until())

    def _plain(self, slack: Decimal | int) -> Comparator:
        """A comparator of values alone, with a multiple of the tolerance."""
        tolerance = self._comparator.tolerance
        widened = Tolerance(abs=slack * tolerance.abs, rel=slack * tolerance.rel)
        return self._comparator._replace(tolerance=widened, check="")

    def difference(self, other: bytes, slack: Decimal | int = 1) -> Place:
        """The first place at which another output differs."""
        comparison = self._plain(slack).compare(other, self.output)
        if comparison.expected:
            return comparison.expected.line, comparison.expected.position
        return NOWHERE if comparison.verdict == ACCEPTED else END

    def first_fault(self, test: Test, slack: Decimal | int = 1) -> Place:
        """The first place at which the mistake is wrong. Where answers are not unique, that is its end."""
        if not (self._comparator.check or self.output.freedoms):
            return self.difference(test.answer, slack)
        comparator = self._plain(slack)._replace(check=self._comparator.check)
        answer = comparator.read_answer(test.answer, test.types)
        return NOWHERE if comparator.error(self.output, answer, test.input.decode()) <= 1 else END

    def errs_alike(self, test: Observation) -> bool:
        """Whether the submission prints the mistake's first wrong value."""
        return self.difference(test.output) > (fault := self.first_fault(test.test)) and not (
            self.breaks_down and fault == END
        )

    def fails_alike(self, test: Observation) -> bool:
        return self.errs_alike(test) or self.breaks_alike(test)

    def breaks_alike(self, test: Observation) -> bool:
        """Whether the mistake and the submission both break down on a test.

        Where one language raises an error, another prints `nan` or stops short.
        """
        return self.breaks_down and (
            test.crashed
            or test.verdict == BAD_FORMAT
            or any(map(is_not_finite, self._comparator.read_output(test.output).values))
        )

    def fit(self, test: Observation) -> Fit:
        if test.passed:
            difference = self.first_fault(test.test, PASSING_SLACK)
            if self.breaks_down and difference >= END:
                return Fit.POSSIBLE if self.settled_until < END else Fit.CONFLICT
            return Fit.POSSIBLE if difference == NOWHERE or difference >= self.settled_until else Fit.CONFLICT
        difference = self.difference(test.output)
        if test.crashed:
            # A crash may lose what was printed before it.
            is_cut = (
                self._plain(1).compare(self.printout.text.encode(), read_output(test.output)).expected is None
            )
            difference = END if is_cut else difference
        elif difference == NOWHERE and not self.breaks_down:
            return Fit.WHOLE if self.errs_alike(test) else Fit.POSSIBLE
        if difference < self.settled_until:
            return Fit.CONFLICT
        is_alike = self.errs_alike(test) and self.first_fault(test.test) < self.settled_until
        return Fit.PARTIAL if is_alike or self.breaks_alike(test) else Fit.POSSIBLE
