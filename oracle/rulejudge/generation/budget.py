"""The cost of work on an input. It is counted in steps and not in seconds, so a seed fixes what is found."""

from functools import lru_cache
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Input
from rulejudge.define.questions import Question
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.answer import DEFAULT_DIGITS

STEPS_PER_SECOND = 2_000_000
DRAW_STEPS = 2500
"""The cost of drawing or changing a small input and checking its limits, in steps of `solve`."""
RUN_STEPS = 300
"""The cost of starting a run and comparing its output, in steps of `solve`."""
NOISY_RUNS = 6
"""The cost of one run with noise, in plain runs."""
PROOF_RUNS = 40
"""The cost of proving an input and measuring its fairness, in plain runs."""
INTEGER_WEIGHT, WEIGHING_POWER = 0.25, 0.55
OPERATIONS_PER_REAL = 4
"""About the number of operations on reals for each one that a trace sees."""


def run_cost(question: Question[Any], data: Input, chars: int) -> int:
    """The cost of one plain run on an input of `chars` characters, which must keep the limits."""
    jury = question.jury()
    steps = jury.steps(data) or int(jury.seconds(data, DEFAULT_DIGITS) * STEPS_PER_SECOND / PROOF_RUNS)
    return RUN_STEPS + steps + chars // 8


@lru_cache(32)
def weight_of_reals(question: Question[Any]) -> float:
    """The cost of a proof as a fraction of what it would be if `solve` worked in reals throughout."""
    jury, data = question.jury(), draw_input(question.input, Stream("weight"), WEIGHING_POWER)
    if jury.trace is None or data.broken_limits:
        return 1
    return min(INTEGER_WEIGHT + OPERATIONS_PER_REAL * jury.trace(data).reals / max(jury.steps(data), 1), 1)
