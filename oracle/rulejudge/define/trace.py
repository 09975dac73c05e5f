"""A run of a teacher's `solve` that records how its branches go and how far its values range."""

import math
import operator
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from rulejudge.arithmetic.arrays.array import NdArray, Scalar, is_array
from rulejudge.arithmetic.arrays.ufuncs import Ufunc
from rulejudge.arithmetic.numbers import Arithmetic, unboxed

INT32_BOUND = 2**31
NUMBERS = int, float
RELATIVE = " relatively"
"""The suffix of the place under which a comparison has its gaps as fractions of its two sides."""


class Trace(Arithmetic):
    """Plain floats, for code that is compiled as traced. A place names one expression of the code."""

    def __init__(self) -> None:
        super().__init__()
        self.outcomes: Counter[tuple[str, bool]] = Counter()
        """How often each condition was true, and how often false."""
        self.equalities: Counter[str] = Counter()
        """How often each comparison was of equal values."""
        self.neighbours: set[tuple[str, bool]] = set()
        """The comparisons that met values which differ by 1, with whether the left one was less."""
        self.ranges: dict[str, list[Any]] = {}
        """The least and the most size of each place's values but 0, or of a comparison's gaps."""
        self.zeros: set[str] = set()
        self.reals = 0
        """The number of values that were reals, which cost far more to prove than integers."""

    def replacements(self) -> dict[str, Any]:
        return {
            "_branch": self._branch,
            "_compare": self._compare,
            "_pick": self._pick,
            "_clipping": self._clipping,
            "_watch": self.watch,
        }

    def _branch(self, outcome: Any, place: str) -> Any:
        if type(outcome) is NdArray:
            self._count_outcomes(outcome.data, place)
        else:
            self.outcomes[place, bool(outcome)] += 1
        return outcome

    def _count_outcomes(self, outcomes: Any, place: str) -> None:
        true = int(np.count_nonzero(outcomes))
        for outcome, count in [(True, true), (False, outcomes.size - true)]:
            if count:
                self.outcomes[place, outcome] += count

    def _compare(self, holds: Callable[[Any, Any], Any], left: Any, right: Any, place: str) -> Any:
        outcome = holds(left, right)
        if type(outcome) is NdArray:
            self._record_gaps(np.asarray(left), np.asarray(right), place)
        else:
            self._record_gap(unboxed(left), unboxed(right), place)
        return self._branch(outcome, place)

    def _record_gap(self, left: Any, right: Any, place: str) -> None:
        if left == right:
            self.equalities[place] += 1
        elif type(left) in NUMBERS and type(right) in NUMBERS:
            with suppress(OverflowError):  # No float holds the gap to a huge integer.
                if (gap := abs(left - right)) < math.inf:
                    self._record(gap, place)
                    if gap == 1:
                        self.neighbours.add((place, left < right))
                    self._record(gap / (abs(left) + abs(right)), place + RELATIVE)

    @np.errstate(all="ignore")
    def _record_gaps(self, left: Any, right: Any, place: str) -> None:
        if equalities := int(np.count_nonzero(left == right)):
            self.equalities[place] += equalities
        if left.dtype.kind in "if" and right.dtype.kind in "if":
            differences = np.atleast_1d(left - right)
            gaps, are_unequal = abs(differences), differences != 0
            self._record_sizes(gaps[are_unequal], place)
            self._record_sizes((gaps / (abs(left) + abs(right)))[are_unequal], place + RELATIVE)
            self.neighbours.update((place, gap < 0) for gap in (-1, 1) if (differences == gap).any())

    def _clipping(self, function: Callable[..., Any], place: str) -> Callable[..., Any]:
        """NumPy's clipping function, traced. A teacher's own function of that name is left alone."""
        return partial(self._clip, function, place) if isinstance(function, Ufunc | partial) else function

    def _clip(self, function: Callable[..., Any], place: str, /, *arguments: Any, **options: Any) -> Any:
        """Call `maximum`, `minimum` or `clip`, and record how its first operand compares with each bound."""
        # A method is a partial function that holds its array.
        operands = [*filter(is_array, getattr(function, "args", ())), *arguments]
        bounds = [*operands[1:3], *(bound for name, bound in options.items() if name != "out")]
        result = function(*arguments, **options)
        if is_array(result) and operands:
            values = np.asarray(operands[0])
            for number, bound in enumerate(np.asarray(each) for each in bounds if each is not None):
                self._record_gaps(values, bound, f"{place}.{number}")
                self._count_outcomes(values < bound, f"{place}.{number}")
        return result

    def _pick(self, pick: Callable[[Any, Any], Any], left: Any, right: Any, place: str) -> Any:
        if not isinstance(pick, partial):  # NumPy's takes an array and an axis.
            self._compare(operator.lt, left, right, place)
        return pick(left, right)

    def watch(self, value: Any, place: str) -> Any:
        if type(value) is Scalar:
            self.watch(value.value, place)
        elif type(value) is NdArray and value.kind in "if":
            self.reals += value.size if value.kind == "f" else 0
            self._record_sizes(abs(value.data.ravel()), place)
        if type(value) not in NUMBERS or not (size := abs(value)) < math.inf:
            return value
        self.reals += type(value) is float
        self._record(size, place)
        return value

    def _record_sizes(self, sizes: Any, place: str) -> None:
        if not sizes.all():
            self.zeros.add(place)
        if (sizes := sizes[(sizes > 0) & (sizes < math.inf)]).size:
            self._record(sizes.min().item(), place)
            self._record(sizes.max().item(), place)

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
    """An arithmetic whose sums and products of integers wrap around, as an `int` does in C or Java."""

    def watch(self, value: Any, place: str) -> Any:
        if type(value) is Scalar:
            return Scalar(value.np, self.watch(value.value, place))
        if type(value) is NdArray and value.kind == "i":
            wrapped = value.data.astype(np.int32).astype(np.int64)
            return value if (wrapped == value.data).all() else NdArray(value.np, wrapped)
        if type(value) is not int:
            return value
        return (value + INT32_BOUND) % (2 * INT32_BOUND) - INT32_BOUND
