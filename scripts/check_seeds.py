"""Check that, for each of many seeds, three tests of the default pack catch every catalogued mistake."""

from collections import Counter
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import click

from rulejudge.arithmetic.stream import Stream
from rulejudge.cli.display import showing_progress
from rulejudge.cli.options import problem_option, workers_options
from rulejudge.define.questions import SCREENING_MARGIN, Assessment, Question, Status
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation import draw
from rulejudge.generation.draw import expand
from rulejudge.problems import find_question
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.input import Data
from rulejudge.workers import map_in_order, workers_for

TIMES_CAUGHT = 3
MAX_CHARS_PROVEN = 10_000
"""The longest input that is proven. Longer ones are costly to prove and seldom unfair."""


def seldom_caught(question: Question[Data], seed: int) -> dict[str, int]:
    """The mistakes that too few tests catch, each with its count.

    It draws tests as `pack` does, but trusts the fast path on long ones, and stops running a mistake once
    that is caught often enough.
    """
    catalogue, plan = question.jury().mistakes, question.jury().plan
    counts = Counter(dict.fromkeys((mistake.name for mistake in catalogue), 0))
    lengths = {case.name: len(str(expand(question, case.recipe, Stream()))) for case in plan}
    for case in sorted(plan, key=lambda case: (not case.catches, lengths[case.name])):
        if min(counts.values(), default=TIMES_CAUGHT) >= TIMES_CAUGHT:
            break
        targets = case.targets(catalogue)
        needed = [m for m in catalogue if counts[m.name] < TIMES_CAUGHT or m in targets]
        assess = (
            partial(_trust, question) if lengths[case.name] > MAX_CHARS_PROVEN else question.jury().assess
        )
        lighter = replace(question, jury=partial(replace, question.jury(), mistakes=needed, assess=assess))
        if draft := draw.draw(lighter, seed, case):
            data, answer = question.load(draft.test.input.decode()), question.read_answer(draft.test)
            counts.update(caught(errors_of(question, needed, data, answer)))
    return {name: count for name, count in counts.items() if count < TIMES_CAUGHT}


def _trust(
    question: Question[Data], data: Data, tolerance: Tolerance, digits: int, following: object
) -> Assessment:
    try:
        answer = question.solve_fast(data, digits, float(tolerance.abs) / SCREENING_MARGIN)
    except NoAnswerError as error:
        return Assessment(Status.FRAGILE, str(error), None)
    return Assessment(Status.FAIR, "the fast path answers it", answer)


@click.command(help=__doc__)
@click.option("--seeds", type=click.IntRange(1), default=20, show_default=True, help="Counted from 1.")
@problem_option
@workers_options
def main(seeds: int, problem: str, jobs: int | None, executor: Executor | None) -> None:
    check = partial(seldom_caught, find_question(problem))
    with workers_for(executor, jobs) as workers, showing_progress("seeds") as progress:
        results = map_in_order(workers, check, range(1, seeds + 1), progress)
    for seed, weak in enumerate(results, start=1):
        for name, count in weak.items():
            click.echo(f"seed {seed}: {name} is caught by {count} of the tests")
    click.echo(f"{results.count({})} of {seeds} seeds catch every mistake three times")
    raise SystemExit(1 if any(results) else 0)


if __name__ == "__main__":
    main()
