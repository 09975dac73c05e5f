"""Stress each correct example on many inputs. A failure is a false report, or a bug in the example."""

from concurrent.futures import Executor

import click

import rulejudge
from rulejudge.cli.options import problem_option, workers_options
from rulejudge.problems import find_problem


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--inputs", default=2000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@problem_option
@workers_options
def main(
    names: tuple[str, ...], inputs: int, seed: int, problem: str, jobs: int | None, executor: Executor | None
) -> None:
    folder = find_problem(problem).folder / "solutions" / "accepted"
    failed = False
    for path in [folder / name for name in names] or sorted(folder.glob("*.*")):
        report = rulejudge.stress(path, problem, tests=inputs, seed=seed, jobs=jobs, executor=executor)
        families = ", ".join(f"{family} {count}" for family, count in report.tested.items())
        outcome = (
            f"FAILED, {report.failure.message}\n{report.failure.input}" if report.failure else "no failure"
        )
        click.echo(f"{path.name}: {families}; {report.unfair} unfair; {report.seconds:.0f} s; {outcome}")
        failed |= report.failure is not None
    raise SystemExit(1 if failed else 0)


if __name__ == "__main__":
    main()
