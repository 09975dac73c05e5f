import re
from collections.abc import Sequence
from typing import Any

import click

from rulejudge.cli.display import print_json, print_table, showing_progress
from rulejudge.cli.options import (
    json_option,
    note,
    say,
    set_problem_option,
    tolerance_option,
    workers_options,
)
from rulejudge.cli.running import running_options
from rulejudge.generation.fair_tolerance import advice
from rulejudge.packs.build import pack
from rulejudge.packs.voids import void_note
from rulejudge.packs.weakness import weakness_note
from rulejudge.precision.figures import counted
from rulejudge.runtime.tolerance import Tolerance

LOSSES = "mistakes that no test catches", "limits and orders that no test reaches", "cases with no fair draw"


def _parse_points(
    _context: click.Context, _option: click.Parameter, values: Sequence[str]
) -> dict[str, float]:
    points: dict[str, float] = {}
    for item in _items(values):
        found = re.fullmatch(r"(\S+) *= *([0-9]{1,9}(\.[0-9]{1,2})?)", item)
        if not found:
            raise click.BadParameter(f"{item!r} is not a group and a number, as in small=20")
        if found[1] in points:
            raise click.BadParameter(f"{found[1]!r} is named twice")
        points[found[1]] = float(found[2]) if found[3] else int(found[2])
    return points


def _tolerance_parts(tolerance: Tolerance) -> dict[str, str]:
    return {"tolerance": f"{tolerance.abs:f}", "relative_tolerance": f"{tolerance.rel:f}"}


def _items(values: Sequence[str]) -> list[str]:
    return [item.strip() for value in values for item in value.split(",")]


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
@click.option(
    "--points",
    multiple=True,
    metavar="GROUP=N,...",
    callback=_parse_points,
    help="Points for these questions or groups; a program's others divide the rest of 100.",
)
@click.option("--by-share", multiple=True, metavar="GROUP,...", help="Pay these groups' points test by test.")
@click.option(
    "--all-or-nothing", multiple=True, metavar="GROUP,...", help="Pay for the whole group only.  [default]"
)
@click.option(
    "--void", multiple=True, nargs=2, metavar="TEST REASON", help="Leave a stored test out of the score."
)
@click.option("--restore", multiple=True, metavar="TEST,...", help="Count a voided test again.")
@tolerance_option
@set_problem_option
@click.option(
    "--accepted", multiple=True, metavar="PATH", help="A right solution, or a folder; it must pass."
)
@click.option("--wrong", multiple=True, metavar="PATH", help="A wrong one; a test is searched that it fails.")
@running_options
@workers_options
@json_option
def command(
    directory: str,
    by_share: Sequence[str],
    all_or_nothing: Sequence[str],
    void: Sequence[tuple[str, str]],
    restore: Sequence[str],
    as_json: bool,
    **options: Any,
) -> None:
    """Write fair tests with proven answers to DIR/tests, and DIR/manifest.json.

    A pack that is already there keeps its tests, unless you give another seed, size or tolerance.

    \b
    Examples:
      rulejudge pack course
      rulejudge pack week3 --problem kmeans.py --accepted mine.cpp
      rulejudge pack course --add failing.in
      rulejudge pack exam --add last-year.zip --fill
      rulejudge pack course --points small=40 --by-share random
      rulejudge pack course --void 17 "The lecture did not cover this case."
    """
    if both := set(_items(by_share)) & set(_items(all_or_nothing)):
        raise click.UsageError(f"choose one of --by-share and --all-or-nothing for {min(both)!r}")
    rules = dict.fromkeys(_items(by_share), False) | dict.fromkeys(_items(all_or_nothing), True)
    options |= {"all_or_nothing": rules, "void": dict(void), "restore": _items(restore)}
    with showing_progress("building") as progress:
        built = pack(directory, progress=progress, **options)
    made = built.pack
    scoring = made.scoring()
    losses = {"uncaught": built.uncaught, "unreached": built.unreached, "dropped": built.dropped}
    for line in built.left_out:
        note(f"left out {line}")
    if built.replaced:
        note(f"replaced tests {', '.join(built.replaced)}, which were unfair or missing")
    for test in built.lost_voids:
        note(f"the void test {test} no longer exists; check that no new test needs voiding in its place")
    if built.fair_tolerance:
        note(advice(built.fair_tolerance))
    if built.weaknesses:
        note(weakness_note(built.weaknesses))
    if made.void:
        note(void_note(made.void))
    if as_json:
        summary = {"problem": made.problem.name, "seed": made.seed}
        if made.problem.calls:
            summary["questions"] = {each.name: _tolerance_parts(each.tolerance) for each in made.questions}
        else:
            summary |= _tolerance_parts(made.tolerance)
        print_json(
            {
                "directory": directory,
                **summary,
                "tests": len(made.scored),
                "groups": {group: each.tests for group, each in scoring.items()},
                "scoring": scoring,
                "void": made.void,
                "lost_voids": built.lost_voids,
                "left_out": built.left_out,
                **losses,
                "reasons": built.reasons,
                "surviving": built.surviving,
                "weaknesses": built.weaknesses,
                "measured": made.questions[0].is_measured,
            }
        )
        return
    worth = f"worth {counted(round(made.total_points, 2), 'point')}"
    terms = worth if made.problem.calls else f"tolerance {made.tolerance}"
    say(f"{directory}: {counted(len(made.scored), 'fair test')} of {made.problem.name}, {terms}")
    if made.questions[0].is_measured:
        say("answers are proven; fairness is measured, not proven")
    rows = [
        (group, each.tests, each.points, "all or nothing" if each.all_or_nothing else "by the test")
        for group, each in scoring.items()
    ]
    if made.problem.calls:
        tolerances = {each.name: str(each.tolerance) for each in made.questions}
        print_table(
            ["question", "tests", "points", "paid", "tolerance"], [(*row, tolerances[row[0]]) for row in rows]
        )
    else:
        print_table(["group", "tests", "points", "paid"], rows)
    say(f"seed: {made.seed} (it rebuilds these tests, so keep it and the manifest from students)")
    losses["unreached"] = [bound for bound in built.unreached if bound not in built.reasons]
    for heading, names in zip(LOSSES, losses.values(), strict=True):
        if names:
            note(f"{heading}: {', '.join(names)}")
    for bound, reason in built.reasons.items():
        note(f"{bound} is not reached: {reason}")
    for path in built.surviving:
        note(f"the wrong solution {path} survives: no fair test was found that it fails")
