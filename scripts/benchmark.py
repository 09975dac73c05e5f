"""Measure the speed targets as ratios, side by side. Run it on a quiet machine."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module

import click

import benchmarks
from benchmarks import Timing

TOPICS = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]


@click.command(help=__doc__)
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(topics: tuple[str, ...]) -> None:
    click.echo("| Subject | Ours | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    all_met, timings = True, []
    for topic in topics or TOPICS:
        for found in import_module(f"benchmarks.{topic}").measure():
            if isinstance(found, Timing):
                click.echo(f"{found.kind}, {found.size}: {found.job}, {found.command:.2f} s", err=True)
                timings.append(found)
                continue
            ratio = found.ours / found.baseline
            met = found.at_most is None or ratio <= found.at_most
            all_met &= met
            target = "none |" if found.at_most is None else f"{found.at_most:.3g} | {'yes' if met else 'NO'}"
            click.echo(
                f"| {found.subject} | {found.ours:.3g} {found.unit} "
                f"| {found.baseline:.3g} {found.unit}, {found.baseline_name} | {ratio:.2g} | {target} |"
            )
    if timings:
        print_timings(timings)
    raise SystemExit(0 if all_met else 1)


def print_timings(timings: Sequence[Timing]) -> None:
    """Print a row for each job. A cell has the command's seconds and, in brackets, the function's."""
    cells = {
        (each.job, f"{each.kind}, {each.size}"): f"{each.command:.2f}"
        + ("" if each.function is None else f" ({each.function:.2f})")
        for each in timings
    }
    jobs, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    click.echo(f"\n| Seconds | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")
    for job in jobs:
        click.echo(f"| {job} | {' | '.join(cells.get((job, column), '') for column in columns)} |")


if __name__ == "__main__":
    main()
