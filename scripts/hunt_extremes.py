"""Climb towards a fair input at an extreme, and print it.

The GOAL is "most" or "least" and a quantity that `verify` lists, or "exposing" and names of mistakes. The
climb starts from the planned case or the file START, and keeps each small change that loses nothing.
"""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from rulejudge.answers import FAST_ACCURACY
from rulejudge.arithmetic.stream import Stream
from rulejudge.cli.options import note, problem_option
from rulejudge.define import Case
from rulejudge.define.questions import Question
from rulejudge.diagnosis.mistakes import errors_of
from rulejudge.generation.climb import climb
from rulejudge.generation.draw import expand, why_unfair
from rulejudge.problems import find_question
from rulejudge.runtime.answer import DEFAULT_DIGITS
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.files import read_text
from rulejudge.schema.edit import mutate_cell
from rulejudge.schema.input import Data

PROOF_EVERY = 100
"""The number of tries between proofs, which are slow. Where one fails, the climb goes back."""
CLEAR = 20
"""The error at which a mistake counts as exposed. It gets no credit for more."""


def extreme(question: Question[Data], quantity: str, sign: int, data: Data) -> float:
    return max(
        (sign * value for value in question.jury().quantities(data).get(quantity, [])), default=-math.inf
    )


def exposure(question: Question[Data], names: str, data: Data) -> float:
    try:
        answer = question.solve_fast(data, DEFAULT_DIGITS, FAST_ACCURACY)
    except NoAnswerError:
        return -math.inf
    errors = errors_of(question, Case("", "", "", {}, names).targets(question.jury().mistakes), data, answer)
    return sum(math.log10(min(error + 1e-6, CLEAR) / CLEAR) for error in errors.values())


def highest_fair(
    question: Question[Data], start: Data, merit: Callable[[Data], float], stream: Stream, seconds: float
) -> Data:
    def height(data: Data) -> float:
        return -math.inf if data.violations else merit(data)

    def neighbour(data: Data) -> Data:
        for _ in range(stream.between(1, 3)):
            data = mutate_cell(data, stream)
        return data.repaired()

    deadline = time.process_time() + seconds
    proven = start, height(start)
    while time.process_time() < deadline:
        for tries, best in enumerate(climb(*proven, neighbour, height), start=1):  # noqa: B007
            if tries == PROOF_EVERY or time.process_time() > deadline:
                break
        if best[0] is not proven[0] and not why_unfair(question, question.assess(best[0])):
            proven = best
    note(f"the climb reached {proven[1]:.6g}")
    return proven[0]


@click.command(help=__doc__)
@click.argument("goal", type=click.Choice(["most", "least", "exposing"]))
@click.argument("subject")
@click.argument("start")
@problem_option
@click.option("--seed", default=0, show_default=True)
@click.option("--seconds", type=float, default=60, show_default=True, help="Of processor time.")
def main(goal: str, subject: str, start: str, problem: str, seed: int, seconds: float) -> None:
    found: Question[Any] = find_question(problem)
    recipes, stream = {case.name: case.recipe for case in found.jury().plan}, Stream("extremes", seed)
    data = found.load(read_text(start)) if Path(start).is_file() else expand(found, recipes[start], stream)
    merit = partial(exposure, found, subject)
    if goal != "exposing":
        if subject not in (known := found.jury().quantities(data)):
            raise click.UsageError(f"choose a quantity from {', '.join(known)}")
        merit = partial(extreme, found, subject, 1 if goal == "most" else -1)
    click.echo(str(highest_fair(found, data, merit, stream, seconds)), nl=False)


if __name__ == "__main__":
    main()
