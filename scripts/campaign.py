"""Hold the fast path against the reference on many generated inputs, and print each disagreement."""

import math
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import click
from hypothesis import given, settings
from hypothesis.strategies import SearchStrategy

from absolute_error import absolute_error
from rulejudge.answers import FAST_ACCURACY
from rulejudge.arithmetic.stream import Stream
from rulejudge.cli.display import showing_progress
from rulejudge.cli.options import problem_option, workers_options
from rulejudge.define.questions import Question, Status
from rulejudge.generation.cases import FAMILIES
from rulejudge.generation.strategies import strategies
from rulejudge.problems import find_question
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.schema.input import Data
from rulejudge.workers import Progress, map_in_order, no_progress, workers_for

DIGITS = 12
BATCH = 50
EXAMPLE_BYTES = 20_000


class Crosscheck(NamedTuple):
    error: float | None
    """The fast path's error, or None where it refused."""
    refused: Status | None
    """The status of an input that it refused."""
    disagreement: str | None
    """The input, if the fast path was wrong on it, or refused it though it is fair."""


def crosscheck(question: Question[Data], data: Data) -> Crosscheck:
    try:
        fast = question.solve_fast(data, DIGITS, FAST_ACCURACY)
    except NoAnswerError:
        status = question.assess(data, DIGITS).status
        return Crosscheck(None, status, str(data) if status == Status.FAIR else None)
    try:
        error = absolute_error(question.jury().solve(data, DIGITS), fast)
    except NoAnswerError:
        error = math.inf
    return Crosscheck(error, None, str(data) if error > FAST_ACCURACY else None)


def campaign(
    problem: str,
    counts: Mapping[str, int],
    seed: int,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> list[Crosscheck]:
    """Crosscheck inputs from the problem's strategies, as many from each as `counts` says."""
    sizes = [
        (name, min(BATCH, count - done)) for name, count in counts.items() for done in range(0, count, BATCH)
    ]
    batches = [(name, size, seed * 10**9 + number) for number, (name, size) in enumerate(sizes)]
    with workers_for(executor, jobs) as workers:
        results = map_in_order(workers, partial(_batch, find_question(problem)), batches, progress)
    return [result for batch in results for result in batch]


def examples(strategy: SearchStrategy[Data], count: int, seed: int) -> list[Data]:
    """Examples that Hypothesis makes of seeded bytes.

    Its own seed would not fix them, since it also draws the constants of whichever modules are imported.
    """
    drawn: list[Data] = []

    @settings(database=None)
    @given(strategy)
    def keep(data: Data) -> None:
        drawn.append(data)

    stream, fuzzed = Stream("campaign", seed), getattr(keep, "hypothesis")  # noqa: B009
    while len(drawn) < count:
        fuzzed.fuzz_one_input(bytes(stream.integers(256, EXAMPLE_BYTES).tolist()))
    return drawn


def _batch(question: Question[Data], batch: tuple[str, int, int]) -> list[Crosscheck]:
    name, size, seed = batch
    return [crosscheck(question, data) for data in examples(strategies(question.input)[name], size, seed)]


@click.command(help=__doc__)
@click.option("--inputs", default=20_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@problem_option
@workers_options
def main(inputs: int, seed: int, problem: str, **workers: Any) -> None:
    # Larger inputs take far longer to prove, so each strategy gets a fifth of what the one before it gets.
    first, *larger = FAMILIES
    counts = {name: inputs * 3 // 2 // 5**rank for rank, name in enumerate(larger, start=1)}
    counts = {first: inputs - sum(counts.values()), **counts}
    with showing_progress("batches") as progress:
        results = campaign(problem, counts, seed, progress=progress, **workers)

    click.echo(", ".join(f"{name}: {count}" for name, count in counts.items()))
    errors = [result.error for result in results if result.error is not None]
    click.echo(f"fast answered {len(errors)}, with a worst error of {max(errors, default=0):.2g}")
    for status, count in Counter(result.refused for result in results if result.refused).items():
        click.echo(f"fast refused {count} {status}")
    disagreements = [result.disagreement for result in results if result.disagreement]
    click.echo("\n".join([f"{len(disagreements)} disagreements", *disagreements]))
    raise SystemExit(1 if disagreements else 0)


if __name__ == "__main__":
    main()
