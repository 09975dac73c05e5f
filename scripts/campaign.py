"""Hold the fast path against the reference on many generated inputs, and print each disagreement."""

from collections import Counter
from typing import Any

import click

from rulejudge.analysing.crosschecking import campaign
from rulejudge.cli.display import showing_progress
from rulejudge.cli.options import problem_option, workers_options
from rulejudge.problems import find_problem


@click.command(help=__doc__)
@click.option("--inputs", default=20_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@problem_option
@workers_options
def main(inputs: int, seed: int, problem: str, **workers: Any) -> None:
    # Larger inputs take far longer to prove, so each strategy gets a fifth of what the one before it gets.
    first, *larger = find_problem(problem).strategies()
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
