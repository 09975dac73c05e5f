"""Check that, for each of many seeds, three tests of the default pack catch every catalogued mistake."""

from concurrent.futures import Executor
from functools import partial

import click

from rulejudge.building.surveying import seldom_caught
from rulejudge.cli.display import showing_progress
from rulejudge.cli.options import problem_option, workers_options
from rulejudge.problems import find_problem
from rulejudge.workers import map_in_order, workers_for


@click.command(help=__doc__)
@click.option("--seeds", type=click.IntRange(1), default=20, show_default=True, help="Counted from 1.")
@problem_option
@workers_options
def main(seeds: int, problem: str, jobs: int | None, executor: Executor | None) -> None:
    check = partial(seldom_caught, find_problem(problem))
    with workers_for(executor, jobs) as workers, showing_progress("seeds") as progress:
        results = map_in_order(workers, check, range(1, seeds + 1), progress)
    for seed, weak in enumerate(results, start=1):
        for name, count in weak.items():
            click.echo(f"seed {seed}: {name} is caught by {count} of the tests")
    click.echo(f"{results.count({})} of {seeds} seeds catch every mistake three times")
    raise SystemExit(1 if any(results) else 0)


if __name__ == "__main__":
    main()
