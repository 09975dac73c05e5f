"""Search for a fair OneRule input that meets GOAL, and print it."""

import click

from hunting.climbing import hunt
from hunting.goals import GOALS
from rulejudge.cli.options import note


@click.command(help=__doc__)
@click.argument("goal", type=click.Choice(list(GOALS)))
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--seconds", type=float, default=60, show_default=True, help="Of processor time, at most.")
def main(goal: str, seed: int, seconds: float) -> None:
    found = hunt(GOALS[goal], seed, seconds)
    if found:
        click.echo(str(found.data), nl=False)
        note(", ".join(f"{aim}: {size:.3g}" for aim, size in found.reached.items()))
    if not (found and found.complete):
        note("the goal was not met; try another seed or more time")
        raise SystemExit(1)


if __name__ == "__main__":
    main()
