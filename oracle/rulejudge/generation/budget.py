"""The cost of work on an input. It is counted in steps and not in seconds, so a seed fixes what is found."""

from typing import Any

from rulejudge.define import Input
from rulejudge.define.questions import Question
from rulejudge.runtime.answer import DEFAULT_DIGITS

STEPS_PER_SECOND = 2_000_000
DRAW_STEPS = 2500
"""Drawing or changing a small input and checking its limits costs as much as so many steps of `solve`."""
RUN_STEPS = 300
"""So does starting a run and comparing its output."""
NOISY_RUNS = 6
"""One run with noise costs as much as so many plain ones."""
PROOF_RUNS = 40
"""Proving an input and measuring its fairness costs as much as so many plain runs."""


def run_cost(question: Question[Any], data: Input, chars: int) -> int:
    """The cost of one plain run on an input of so many characters, which must keep the limits."""
    jury = question.jury()
    steps = jury.steps(data) or int(jury.seconds(data, DEFAULT_DIGITS) * STEPS_PER_SECOND / PROOF_RUNS)
    return RUN_STEPS + steps + chars // 8
