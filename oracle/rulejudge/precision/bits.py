"""How many bits of precision the plain formula needs on an input."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulejudge.arithmetic.emulation import FAITHFUL_BITS, MAX_BITS
from rulejudge.define.questions import StepNumerics
from rulejudge.runtime.tolerance import Tolerance

MIN_BITS = 4
FLOAT64_BITS = 53
ALWAYS_TRIED = (24, FLOAT64_BITS, 64, FAITHFUL_BITS)
"""The precisions that are always tried: float32's, float64's, x86's long double's, and then plenty."""
TRIED_IF_NEEDED = (200, 400, MAX_BITS)
STREAK = 4
"""The number of precisions in a row that must be right, since one run can be right by luck."""


class Rerun(NamedTuple):
    """The worst error at one precision, by the way of rounding."""

    bits: int
    nearest: float
    random: float


class Precision(NamedTuple):
    bits_needed: int | None
    """The fewest bits from which on no rerun is wrong, or None if even the most are too few."""
    reruns: Sequence[Rerun]


def find_precision(
    error_at: Callable[[int, int | None], float],
    tolerance: Tolerance,
    steps: Sequence[StepNumerics],
) -> Precision:
    """Find the fewest bits from which on the plain formula stays within the tolerance.

    `error_at` takes the bits and, for random rounding, a seed. It gives a multiple of what is allowed.
    """
    scale = float(tolerance.scale)
    reruns: dict[int, Rerun] = {}

    def right(bits: int) -> bool:
        if bits not in reruns:
            reruns[bits] = Rerun(bits, *(scale * error_at(bits, seed) for seed in (None, bits)))
        return max(reruns[bits].nearest, reruns[bits].random) <= scale

    def above_all_failures() -> int:
        return max((bits + 1 for bits in reruns if not right(bits)), default=MIN_BITS)

    for bits in ALWAYS_TRIED:
        right(bits)
    if not any(map(right, [FAITHFUL_BITS, *TRIED_IF_NEEDED])):
        return Precision(None, sorted(reruns.values()))
    least = above_all_failures()
    # The search is run for the reruns that it makes.
    bisect_left(range(least, min(bits for bits in reruns if bits >= least)), True, key=right)
    safe = _bits_for_choices(steps)
    while not all(map(right, _confirmations(above_all_failures(), safe))):
        pass
    return Precision(above_all_failures(), sorted(reruns.values()))


def _bits_for_choices(steps: Sequence[StepNumerics]) -> int:
    """The bits at which every gap clears its noise, going by float64's. With fewer, luck can decide."""
    spare = [math.log2(s.gap) - math.log2(s.noise) for s in steps if s.gap and s.noise and s.margin]
    return min(math.ceil(FLOAT64_BITS - min(spare, default=FLOAT64_BITS)), MAX_BITS - 1)


def _confirmations(least: int, safe: int) -> list[int]:
    """Return the precisions that must be right for `least` to stand.

    The highest come first, as a failure there tells most.
    """
    stride = max(math.ceil((safe - least) / STREAK), 1)
    return sorted({*range(safe, least, -stride), *range(least, min(least + STREAK, MAX_BITS))}, reverse=True)
