"""Stress each correct example on many inputs. A failure is a false report, or a bug in the example."""

from concurrent.futures import Executor

import click

import rulejudge
from example_programs import example_folder
from rulejudge.cli.options import problem_option, workers_options
from rulejudge.fuzzing.search import PLANNED
from rulejudge.generation.cases import FAMILIES
from rulejudge.problems import find_problem
from rulejudge.workers import workers_for


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--inputs", default=2000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@problem_option
@workers_options
def main(
    names: tuple[str, ...], inputs: int, seed: int, problem: str, jobs: int | None, executor: Executor | None
) -> None:
    found = find_problem(problem)
    # Larger inputs take far longer to run, so each family gets a quarter of what the one before it gets.
    first, *larger = FAMILIES
    counts = {name: max(1, inputs * 2 // 3 // 4**rank) for rank, name in enumerate(larger, start=1)}
    counts[PLANNED] = max(1, inputs * 3 // 20)
    counts = {first: inputs - sum(counts.values()), **counts}
    click.echo(", ".join(f"{name}: {count}" for name, count in counts.items()))

    folder = example_folder(problem) / "accepted"
    failed = False
    with workers_for(executor, jobs) as workers:
        for path in [folder / name for name in names] or sorted(folder.glob("*.*")):
            reports = [
                rulejudge.stress(
                    path, found, only=[name], tests=count, seed=seed, jobs=jobs, executor=workers
                )
                for name, count in counts.items()
            ]
            judged = sum(sum(report.tested.values()) for report in reports)
            unfair = sum(report.unfair for report in reports)
            failures = [report.failure for report in reports if report.failure]
            click.echo(f"{path.name}: {len(failures)} failures on {judged} inputs; {unfair} more set aside")
            for failure in failures:
                click.echo(f"{failure.verdict}: {failure.message}\n{failure.input}")
                failed = True
    raise SystemExit(1 if failed else 0)


if __name__ == "__main__":
    main()
