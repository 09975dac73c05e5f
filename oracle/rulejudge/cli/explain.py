import click

from rulejudge.answers import explain, reference_seconds
from rulejudge.cli.display import print_json
from rulejudge.cli.options import json_option, problem_option, read_input, say, source_name
from rulejudge.cli.waiting import showing_time
from rulejudge.files import error_prefix


@click.command("explain")
@click.argument("path", metavar="INPUT")
@problem_option
@json_option
def command(path: str, problem: str, as_json: bool) -> None:
    """Show each step on INPUT. For OneRule: every feature's error, the winner and its leaves.

    \b
    Example:
      rulejudge explain pack/tests/001.in
    """
    text = read_input(path)
    with error_prefix(source_name(path)), showing_time("solving", reference_seconds(text, problem)):
        steps = explain(text, problem)
    if as_json:
        print_json({"steps": steps})
        return
    for step in steps:
        say(f"{step.name}: {step.note}" if step.note else step.name)
        width = max(map(len, step.errors), default=0)
        for candidate, error in step.errors.items():
            say(f"  {candidate:{width}}  error {error}" + ("  <- winner" if candidate == step.winner else ""))
        if step.values:
            say(f"  values: {' '.join(step.values)}")
