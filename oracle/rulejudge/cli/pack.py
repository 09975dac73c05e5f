from typing import Any

import click

from rulejudge.cli.display import print_json, showing_progress
from rulejudge.cli.options import json_option, note, say, tolerance_option, workers_options
from rulejudge.packs.packing import pack
from rulejudge.packs.voiding import void_note
from rulejudge.problems import PROBLEMS

LOSSES = "mistakes that no test catches", "limits and orders that no test reaches", "cases with no fair draw"


@click.command("pack")
@click.argument("directory", metavar="DIR")
@click.option("--seed", type=int, metavar="N", help="Fixes the tests.  [default: a new secret one]")
@click.option(
    "--tests", type=int, metavar="N", help="Tests to generate; fewer keeps the strongest, and 0 none."
)
@click.option(
    "--add", multiple=True, metavar="PATH", help="An input of your own, or a set of them; may be repeated."
)
@click.option("--fill", is_flag=True, help="Draw only the tests for what the others miss.")
@tolerance_option
@click.option("--problem", type=click.Choice(list(PROBLEMS)), help="The problem.  [default: onerule]")
@workers_options
@json_option
def command(directory: str, as_json: bool, **options: Any) -> None:
    """Write fair tests with proven answers to DIR/tests, and DIR/manifest.json.

    A pack that is already there keeps its tests, unless you give another seed, size or tolerance.

    \b
    Examples:
      rulejudge pack course
      rulejudge pack course --add failing.in
      rulejudge pack exam --add last-year.zip --fill
    """
    with showing_progress("building") as progress:
        built = pack(directory, progress=progress, **options)
    made = built.pack
    groups = {group: len(members) for group, members in made.groups().items()}
    losses = {"uncaught": built.uncaught, "unreached": built.unreached, "dropped": built.dropped}
    for line in built.left_out:
        note(f"left out {line}")
    if built.replaced:
        note(f"replaced tests {', '.join(built.replaced)}, which were unfair or missing")
    if made.void:
        note(void_note(made.void))
    if as_json:
        summary = {"problem": made.problem.name, "seed": made.seed, "tolerance": f"{made.tolerance:f}"}
        print_json(
            {
                "directory": directory,
                **summary,
                "tests": len(made.scored),
                "groups": groups,
                "left_out": built.left_out,
                **losses,
            }
        )
        return
    say(f"{directory}: {len(made.scored)} fair tests of {made.problem.name}, tolerance {made.tolerance:f}")
    say("groups: " + ", ".join(f"{group} {count}" for group, count in groups.items()))
    say(f"seed: {made.seed} (it rebuilds these tests, so keep it and the manifest from students)")
    for heading, names in zip(LOSSES, losses.values(), strict=True):
        if names:
            note(f"{heading}: {', '.join(names)}")
