"""`rulejudge export`."""

from typing import Any

import click

from rulejudge.cli.display import print_json
from rulejudge.cli.options import json_option, note, say
from rulejudge.cli.waiting import showing_time
from rulejudge.exporting.packaging import FORMATS, export
from rulejudge.exporting.settings import DEFAULT_MEMORY_LIMIT, DEFAULT_TIME_LIMIT, LANGUAGES


@click.command("export", context_settings={"show_default": True})
@click.argument("directory", metavar="DIR")
@click.argument("out")
@click.option("--format", type=click.Choice(list(FORMATS)), required=True, help="The judge system.")
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    help="The statement's language.  [default: both where the format holds several, else en]",
)
@click.option("--title", help="A title instead of the statement's own.")
@click.option("--author", help="The author, or the owner of the rights, where the format names one.")
@click.option("--time-limit", default=DEFAULT_TIME_LIMIT, metavar="SECONDS", help="For one test.")
@click.option("--memory-limit", default=DEFAULT_MEMORY_LIMIT, metavar="MB", help="For one test.")
@click.option("--files", is_flag=True, help="Use input.txt and output.txt, not the standard streams.")
@json_option
def command(as_json: bool, **arguments: Any) -> None:
    """Write the pack in DIR as a judge system's package.

    It is a zip where OUT ends in .zip, and otherwise a new folder.

    \b
    Examples:
      rulejudge export pack onerule.zip --format cats --language ru --files
      rulejudge export pack onerule --format kattis
    """
    with showing_time("exporting"):
        package = export(**arguments)
    for line in package.notes:
        note(f"note: {line}")
    if as_json:
        print_json(package)
    else:
        say(
            f"{package.path}: {package.format} package of {package.problem}, with {package.tests} tests, "
            f"{len(package.solutions)} solutions and the statement in {' and '.join(package.languages)}"
        )
