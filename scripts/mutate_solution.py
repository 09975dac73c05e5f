"""Change a right Python SOLUTION in every small way, and print the mutants that pass the pack in DIR."""

from typing import Any

import click

from rulejudge.cli.display import print_table, showing_progress
from rulejudge.cli.options import workers_options
from rulejudge.running.mutating import survivors


@click.command(help=__doc__)
@click.argument("directory", metavar="DIR")
@click.argument("solution", type=click.Path(exists=True, dir_okay=False))
@workers_options
def main(directory: str, solution: str, **workers: Any) -> None:
    with showing_progress("mutants") as progress:
        alive, count = survivors(solution, directory, progress=progress, **workers)
    print_table(["line", "was", "became"], [(mutant.line, mutant.before, mutant.after) for mutant in alive])
    click.echo(f"{len(alive)} of {count} mutants pass every test")


if __name__ == "__main__":
    main()
