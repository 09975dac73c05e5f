"""Measure the speed targets as ratios, side by side. Run it on a quiet machine."""

import pkgutil
from importlib import import_module

import click

import benchmarks

TOPICS = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]


@click.command(help=__doc__)
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(topics: tuple[str, ...]) -> None:
    click.echo("| Subject | Ours | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    all_met = True
    for topic in topics or TOPICS:
        for found in import_module(f"benchmarks.{topic}").measure():
            ratio = found.ours / found.baseline
            met = found.at_most is None or ratio <= found.at_most
            all_met &= met
            target = "none |" if found.at_most is None else f"{found.at_most:.3g} | {'yes' if met else 'NO'}"
            click.echo(
                f"| {found.subject} | {found.ours:.3g} {found.unit} "
                f"| {found.baseline:.3g} {found.unit}, {found.baseline_name} | {ratio:.2g} | {target} |"
            )
    raise SystemExit(0 if all_met else 1)


if __name__ == "__main__":
    main()
