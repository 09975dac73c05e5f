"""A run of a teacher's `solve` that records how its branches go and how far its values range."""

import math
import operator
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rulejudge.arithmetic.numbers import Arithmetic

INT32_BOUND = 2**31
NUMBERS = int, float
RELATIVE = " relatively"
"""Under its place with this ending, a comparison has its gaps as fractions of its two sides."""


class Trace(Arithmetic):
    """Plain floats, for code that is compiled as traced. A place names one expression of the code."""

    def __init__(self) -> None:
        super().__init__()
        self.outcomes: Counter[tuple[str, bool]] = Counter()
        """How often each condition was true, and how often false."""
        self.equalities: Counter[str] = Counter()
        """How often each comparison was of equal values."""
        self.neighbours: set[tuple[str, bool]] = set()
        """These comparisons met values that differ by 1, with whether the left one was less."""
        self.ranges: dict[str, list[Any]] = {}
        """Each place has the least and the most size of its values but 0. A comparison has its gaps."""
        self.zeros: set[str] = set()
        self.reals = 0
        """So many of the values were reals, which cost far more to prove than integers."""

    def replacements(self) -> dict[str, Any]:
        return {"_branch": self._branch, "_compare": self._compare, "_pick": self._pick, "_watch": self.watch}

    def _branch(self, outcome: Any, place: str) -> Any:
        self.outcomes[place, bool(outcome)] += 1
        return outcome

    def _compare(self, holds: Callable[[Any, Any], Any], left: Any, right: Any, place: str) -> Any:
        if left == right:
            self.equalities[place] += 1
        elif type(left) in NUMBERS and type(right) in NUMBERS:
            with suppress(OverflowError):  # No float holds the gap to a huge integer.
                if (gap := abs(left - right)) < math.inf:
                    self._record(gap, place)
                    if gap == 1:
                        self.neighbours.add((place, left < right))
                    self._record(gap / (abs(left) + abs(right)), place + RELATIVE)
        return self._branch(holds(left, right), place)

    def _pick(self, pick: Callable[[Any, Any], Any], left: Any, right: Any, place: str) -> Any:
        self._compare(operator.lt, left, right, place)
        return pick(left, right)

    def watch(self, value: Any, place: str) -> Any:
        if type(value) not in NUMBERS or not (size := abs(value)) < math.inf:
            return value
        self.reals += type(value) is float
        self._record(size, place)
        return value

    def _record(self, size: Any, place: str) -> None:
        if not size:
            self.zeros.add(place)
        elif (ends := self.ranges.get(place)) is None:
            self.ranges[place] = [size, size]
        elif size > ends[1]:
            ends[1] = size
        elif size < ends[0]:
            ends[0] = size

    def balance(self) -> int:
        """How evenly the conditions went. Each counts by the order of magnitude of its rarer outcome."""
        return sum(count.bit_length() for count in self.rarer_outcomes().values())

    def rarer_outcomes(self) -> dict[str, int]:
        """How often each condition went the way that it went less often."""
        return {
            place: min(count, self.outcomes[place, False])
            for (place, outcome), count in self.outcomes.items()
            if outcome
        }


class Int32(Trace):
    """Sums and products of integers wrap around, as an `int` does in C or Java."""

    def watch(self, value: Any, place: str) -> Any:
        if type(value) is not int:
            return value
        return (value + INT32_BOUND) % (2 * INT32_BOUND) - INT32_BOUND
