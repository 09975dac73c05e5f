"""Floats that err as another correct solution's might: by rounding, by epsilons and in close calls."""

import math
import operator
import random
import sys
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from enum import Enum, Flag, auto
from itertools import cycle
from typing import Any, TypeVar

from rulejudge.arithmetic import scalars
from rulejudge.arithmetic.numbers import (
    COMPUTED,
    CONSTANT,
    EXACT_RESULT,
    INPUT,
    NAN_COMPARED,
    Number,
    Operation,
    Rational,
    Wrapped,
    current_line,
    current_place,
)
from rulejudge.arithmetic.signals import Overflow
from rulejudge.arithmetic.tie_breaking import Selections

Item = TypeVar("Item")
Site = tuple[str, int, int]
"""The place of an epsilon: its kind, its line, and its instruction within that line."""

NOISE = 2.0**-49
"""The most relative error of one operation, which is 16 times that of float64."""
NOISE_PERIOD = 1021
GUARD = 1e-12
GUARDED_FUNCTIONS = ("log", "log2", "log10", "sqrt")
EXPONENTIALS = ("exp", "expm1", "sinh", "cosh")
WITHIN_ONE = ("sin", "cos", "tanh", "erf")
"""The functions that no library lets rounding take past 1 in size."""
GUARD_MATTERS_BELOW = 1e-4
"""The value below which an epsilon matters, and so is also tried alone: one can undo another's harm."""
MAX_GUARDED_CHANGE = 1e-3
"""The change to a quotient past which epsilons' effects no longer add up, and no few runs cover them."""
MARGIN = 2 * GUARD
RELATIVE_MARGIN = 1e-11
MAX_SIZE = 1e150
MAX_EXPONENT = 345
"""The logarithm of `MAX_SIZE`. The sign is of no help, as the other implementation has the other one."""
LEAST_MASK = 1e6
"""The least size of a literal that may be a mask."""
CANCELLATION = 1e-2
"""The fraction of its terms below which a sum cancels."""
DRIFT = 2.0**-55
"""The fraction by which each update moves a running mean. Times the safety factor, it is the worst case."""
MAX_THRESHOLD = 2e-6
"""The most that a positive threshold on a computed 0 may be in a test for 0, as in `abs(pivot) < 1e-9`."""
RESIDUE = 2.0**-53
MAX_COUNT = 2**26
"""The bound below which whole constants add and multiply exactly, as do counts and labels kept in floats."""
UNDERFLOW = 1e-300
"""The size below which libraries differ in the digits that they keep."""


class Hazard(Flag):
    """A way in which another correct solution may differ from `solve`."""

    NONE = 0
    ROUNDING = auto()
    """An error of up to `NOISE` in each operation."""
    EXPANSION = auto()
    """A product of differences errs as it would if it were multiplied out."""
    GUARDS = auto()
    """Epsilons are added to denominators and to the arguments of `log` and `sqrt`."""
    RANGE = auto()
    """A value overflows at `MAX_SIZE`, as it would if it were squared."""
    DRIFT = auto()
    """A computed value that is subtracted again and again drifts, as the running mean of Welford does."""
    BASIS = auto()
    """`eigh`, `svd` and `qr` return other signs, and another basis of a space that has several."""


class Lean(Enum):
    """How a close call is decided. Where that is fixed, the value is the sign that it gets."""

    EQUAL = 0
    LESS = -1
    GREATER = 1
    RANDOM = "random"
    FLOATS = "as the floats fall"


class Noisy(Wrapped):
    notes_losses = False
    """Whether `apply` and `evaluate` must see each element of an array that cancels or underflows."""

    def __init__(
        self,
        seed: str,
        *,
        number: int = 0,
        hazards: Hazard = Hazard.NONE,
        only_guard: Site | None = None,
        lean: Lean = Lean.EQUAL,
        lines: Container[int] | None = None,
        has_rule: bool = False,
        ruled_lines: Container[int] = (),
        sign_tests: Container[int] = (),
        margin_lines: Container[int] | None = None,
        thresholds: Container[int] = (),
        noise: float = NOISE,
        strictness: int = 1,
        rows: int = 1,
    ) -> None:
        """Set up one noisy run.

        With a rule, exact ties are left as they fall, as are those that `ruled_lines` compare.

        On the lines of `sign_tests`, a result that is exactly at its threshold is a tie too. Given `lines`,
        close calls lean only there. Given `margin_lines`, only there are any two tiny values close. On the
        lines of `thresholds`, the residue of a cancellation is not taken for 0.
        """
        super().__init__()
        self.close_calls: dict[int, float] = {}
        """The widest gap of a close call on each line that had one."""
        self.ties: set[int] = set()
        """The lines on which a close call was between integers or input values."""
        self.has_computed_call = False
        """Whether any other close call was met."""
        self.gaps: list[tuple[float, float] | None] = []
        """For each line of output, the gap and the margin of its closest clear comparison."""
        self.guards_that_matter: dict[Site, None] = {}
        """The places of the epsilons that matter, in the order of their first use."""
        self.tiny_denominator: tuple[int, float] | None = None
        """The line and the value of the first denominator that an epsilon swamps."""
        self.number, self.changes_basis = number, Hazard.BASIS in hazards
        """The run's number, and whether it changes bases.

        The runs on one input are numbered, so that between them they can try every way of a choice.
        """
        self.free_vectors = Counter[int]()
        """For each line, the number of its vectors whose signs are a library's choice."""
        self._closest: tuple[float, float] | None = None
        self.chance = chance = random.Random(seed).random
        self.noise = noise if Hazard.ROUNDING in hazards else 0.0
        # A short run draws only as much noise as it uses.
        period = (noise * (2 * chance() - 1) for _ in range(NOISE_PERIOD))
        self._noise = cycle(period if Hazard.ROUNDING in hazards else [0.0])
        self.expands, self.drifts = Hazard.EXPANSION in hazards, Hazard.DRIFT in hazards
        self.is_guarded, self._only_guard, self._rows = Hazard.GUARDS in hazards, only_guard, rows
        self.usual_guard = 0.0 if only_guard else GUARD
        """The epsilon that is added to a value which is not small."""
        self.limits_range = Hazard.RANGE in hazards
        self.has_safe_hypot = not self.limits_range
        self.max_size = MAX_SIZE if self.limits_range else sys.float_info.max
        self.max_exponent = MAX_EXPONENT if self.limits_range else math.inf
        self.has_narrow_margins = margin_lines is not None
        self._lean, self._lines, self._has_rule, self._strictness = lean, lines, has_rule, strictness
        self._margin_lines, self.thresholds = margin_lines, thresholds
        self._ruled_lines, self._sign_tests = ruled_lines, sign_tests
        self._subtractions = Counter[float]()
        self.masked = -math.inf
        """The bound below which a value is a mask, as -1e9 is among scores, and stands for minus infinity."""

    def replacements(self) -> dict[str, Any]:
        return {} if self._has_rule else Selections(self.reordered).replacements()

    def end_line(self) -> None:
        self.gaps.append(self._closest)
        self._closest = None

    def value_of(self, rational: Rational) -> float:
        return float(rational)

    def literal_of(self, text: str) -> Any:
        if self.limits_range and LEAST_MASK <= float(text) < MAX_SIZE:
            self.masked = max(self.masked, -float(text) / 2)
        return super().literal_of(text)

    def apply(self, operation: Operation, a: Number, b: Number) -> Number:
        x, y = a.value, b.value
        if a.origin and b.origin and operation is not operator.truediv and _is_count(a) and _is_count(b):
            span = 0.0 if operation is operator.mul else abs(x) + abs(y)
            return Number(self, operation(x, y), EXACT_RESULT, span)
        if operation is operator.mul:
            value, span = x * y, 0.0
            reach = (a.span or abs(x)) * (b.span or abs(y)) if self.expands else abs(value)
            if not reach:
                is_exact = (a.origin and not x) or (b.origin and not y)
                return Number(self, value, EXACT_RESULT if is_exact else COMPUTED)
            if (a is b or (a.serial and a.serial == b.serial)) and reach < self.max_size:
                return Number(self, abs(value + reach * next(self._noise)))
        elif operation is operator.truediv:
            return self._quotient(a, b)
        else:
            if operation is operator.sub and -math.inf < max(x, y) < self.masked:
                raise Overflow("one mask is subtracted from another")
            value = operation(x, y)
            reach = span = abs(x) + abs(y)
            if not value and a.origin and b.origin:
                return Number(self, value, EXACT_RESULT, span)
            if not self.expands and ((a.origin == CONSTANT and not x) or (b.origin == CONSTANT and not y)):
                # Starting from 0 rounds nothing, which the first step of Welford's method relies on.
                origin = EXACT_RESULT if a.origin and b.origin else COMPUTED
                return Number(self, value, origin, a.span + b.span)
            if self.drifts and not value and x:
                # Two noisy values are equal only if they are one value, as that first step's are.
                return Number(self, value, COMPUTED, span)
            if self.drifts and abs(value) < CANCELLATION * reach and not (a.origin and b.origin):
                self._subtractions[centre := x if b.origin else y] += 1
                value += DRIFT * centre * self._subtractions[centre]
        if not reach < self.max_size:
            return self._beyond_range(value, a, b)
        return Number(self, value + reach * next(self._noise), COMPUTED, span)

    def total(self, terms: Iterable[Any], start: Any) -> Any:
        """The sum that `apply` would give. Sums are most of the work, so one number is updated in place."""
        result = start
        own: Number | None = None
        noise, max_size = self._noise, self.max_size
        for term in terms:
            if own is not None and result is own and type(term) is Number:
                x, y = result.value, term.value
                value, span = x + y, abs(x) + abs(y)
                if y and CANCELLATION * span <= abs(value) and span < max_size:
                    result.value, result.span = value + span * next(noise), span
                    continue
            result = result + term
            if type(result) is type(term) is Number and not result.origin:
                own = result
        return result

    def _quotient(self, a: Number, b: Number) -> Number:
        denominator = b.value or self._residue(b)
        value = a.value / denominator
        if a.origin:
            is_halving = b.origin in (CONSTANT, EXACT_RESULT) and abs(math.frexp(denominator)[0]) == 0.5
            if is_halving or not a.value:
                return Number(self, value, EXACT_RESULT)
        if self.drifts and b.origin == CONSTANT and denominator == 1:
            return a
        if not abs(value) < self.max_size:
            return self._beyond_range(value, a, b)
        if self.is_guarded:
            true, value = value, a.value / (denominator + self._guard("denominator", denominator))
            if abs(value - true) > MAX_GUARDED_CHANGE * max(abs(true), 1) and not self.tiny_denominator:
                self.tiny_denominator = current_line(), denominator
            # Such a quotient may be a probability, and epsilons keep those off 0 and 1. A computed real over
            # a constant is a mean or a term of a series, which nobody clips.
            if 0 < value <= 1 and (a.origin or b.origin != CONSTANT):
                value += 2 * self._guard("probability", min(value, 1 - value)) * (1 - 2 * value)
        return Number(self, value + value * next(self._noise))

    def _residue(self, zero: Number) -> float:
        """The denominator that a computed 0 stands for, once a close call has leant away from equality.

        A program that finds a pivot to differ from 0 does not then divide by 0.
        """
        has_leant = self.has_computed_call and self._lean not in (Lean.EQUAL, Lean.FLOATS)
        return RESIDUE * (zero.span or 1) if has_leant and not zero.origin else 0.0

    def _guard(self, kind: str, guarded: float) -> float:
        if abs(guarded) >= GUARD_MATTERS_BELOW:
            return self.usual_guard
        self.guards_that_matter[site := (kind, *current_place())] = None
        # Where this code has a sum, or a product of two, another solution guards the mean.
        scale = {"denominator": self._rows, "sqrt": self._rows**2}.get(kind, 1)
        return GUARD * scale if self._only_guard in (None, site) else 0.0

    def _beyond_range(self, value: float, a: Number, b: Number) -> Number:
        if not (math.isfinite(a.value) and math.isfinite(b.value)):
            return Number(self, value, CONSTANT)
        raise Overflow(f"a value passes {self.max_size:.2g} in size")

    def evaluate(self, name: str, x: Number) -> Number:
        is_masked = name == "exp" and x.value < self.masked
        if name in EXPONENTIALS and not is_masked and self.max_exponent < abs(x.value) < math.inf:
            raise Overflow(f"the argument of {name} is {x.value:.3g}")
        guard = self._guard(name, x.value) if self.is_guarded and name in GUARDED_FUNCTIONS else 0.0
        try:
            value = scalars.function(name)(x.value + guard)
        except OverflowError:
            raise Overflow(f"the argument of {name} is {x.value:.3g}") from None
        if math.isinf(value):
            return Number(self, value, CONSTANT)
        if x.origin and not value and (name != "exp" or x.is_infinite):
            return Number(self, value, EXACT_RESULT)
        value += value * next(self._noise)
        return Number(self, min(max(value, -1.0), 1.0) if name in WITHIN_ONE else value)

    def compare(self, a: Number, b: Number, is_order: bool) -> int:
        x, y = a.value, b.value
        sign: int = (x > y) - (x < y)
        if not sign and x != y:
            raise ValueError(NAN_COMPARED)
        if not sign and a.serial and a.serial == b.serial:
            return 0
        if a.origin and b.origin:
            # A statement says on which side of a threshold equality falls, but not which of two rivals wins.
            are_rivals = a.origin == b.origin != CONSTANT
            if not sign and EXACT_RESULT in (a.origin, b.origin) and current_line() in self._sign_tests:
                are_rivals = True
            if sign or self._has_rule or not (is_order and are_rivals):
                return sign
            return 0 if current_line() in self._ruled_lines else self._close_call(None)
        gap, size = abs(x - y), max(abs(x), abs(y))
        if self.thresholds and size < MAX_THRESHOLD and current_line() in self.thresholds:
            residue = a if abs(x) < abs(y) else b
            return -sign if residue.value and not residue.origin else sign
        margin = self.margin(size)
        if self._margin_lines is not None and (gap > margin or current_line() not in self._margin_lines):
            if not size and CONSTANT in (a.origin, b.origin):
                return 0  # Underflow to 0 is harmless.
            margin = self.narrow_margin(size, a.span + b.span)
        if gap <= margin < math.inf:
            return self._close_call(gap, sign)
        if margin < math.inf:
            self.note_gap(gap, margin)
        return sign

    def margin(self, size: Any) -> Any:
        """The gap up to which values of this size are close."""
        return self._strictness * (MARGIN + RELATIVE_MARGIN * size)

    def narrow_margin(self, size: Any, spans: Any) -> Any:
        """The gap up to which values are close, where no solution may compare with an epsilon."""
        return self._strictness * (UNDERFLOW + RELATIVE_MARGIN * size + NOISE * spans)

    def note_gap(self, gap: float, margin: float) -> None:
        """Record a clear comparison, if it is the closest since the last line of output."""
        if not self._closest or gap * self._closest[1] < self._closest[0] * margin:
            self._closest = gap, margin

    def _close_call(self, gap: float | None, sign: int = 0) -> int:
        line = current_line()
        if gap is None:
            self.ties.add(line)
        else:
            self.has_computed_call = True
        self.close_calls[line] = max(gap or 0.0, self.close_calls.get(line, 0.0))
        if self._lines is not None and line not in self._lines:
            return 0
        if self._lean is Lean.RANDOM:
            return int(3 * self.chance()) - 1
        return sign if self._lean is Lean.FLOATS else int(self._lean.value)

    def reordered(self, tied: Sequence[Item]) -> Sequence[Item]:
        """The tied items in this run's order. They come in the order that the teacher's code gives them."""
        side = self._close_call(None)
        if self._lean is Lean.RANDOM:
            return sorted(tied, key=lambda item: self.chance())
        return tied[::-1] if side < 0 else [*tied[side:], *tied[:side]]


def _is_count(exact: Number) -> bool:
    return bool(exact.origin != INPUT and abs(exact.value) < MAX_COUNT and exact.value.is_integer())
