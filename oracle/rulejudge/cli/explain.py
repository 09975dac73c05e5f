from collections.abc import Mapping, Sequence

import click

from rulejudge.answers import explain, reference_seconds
from rulejudge.cli.display import print_json
from rulejudge.cli.options import (
    json_option,
    note,
    problem_option,
    question_option,
    read_input,
    say,
    source_name,
)
from rulejudge.cli.waiting import showing_time
from rulejudge.runtime.files import error_prefix


@click.command("explain")
@click.argument("path", metavar="INPUT")
@click.option("--rows", is_flag=True, help="Also show each step's working on every row.")
@problem_option
@question_option
@json_option
def command(path: str, rows: bool, problem: str, question: str | None, as_json: bool) -> None:
    """Show each step on INPUT. For OneRule: every feature's error, the winner and its leaves.

    \b
    Examples:
      rulejudge explain pack/tests/001.in
      rulejudge explain --rows stress/failing.in
    """
    text = read_input(path)
    with (
        error_prefix(source_name(path)),
        showing_time("solving", reference_seconds(text, problem, question=question)),
    ):
        steps = explain(text, problem, rows, question=question)
    if rows and not any(step.rows for step in steps):
        note("there is no working by row to show")
    if as_json:
        print_json({"steps": steps})
        return
    for step in steps:
        say(f"{step.name}: {step.note}" if step.note else step.name)
        for name, value in step.variables.items():
            say(f"  {name} = {value}")
        width = max(map(len, step.errors), default=0)
        for candidate, error in step.errors.items():
            say(f"  {candidate:{width}}  error {error}" + ("  <- winner" if candidate == step.winner else ""))
        if step.values:
            say(f"  values: {' '.join(step.values)}")
        if step.rows:
            _show_rows(step.rows)


def _show_rows(rows: Sequence[Mapping[str, str]]) -> None:
    """Print rows in aligned columns.

    `print_table` would take minutes over the hundred thousand rows of a large input.
    """
    lines = [list(rows[0]), *([row.get(heading, "") for heading in rows[0]] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("    " + "  ".join(map(str.rjust, line, widths)))
