"""`rulejudge export`."""

from typing import Any

import click

from rulejudge.cli.display import print_json
from rulejudge.cli.options import json_option, note, say, set_problem_option
from rulejudge.cli.waiting import showing_time
from rulejudge.exporting.export import ALL_FORMATS, Package, export
from rulejudge.exporting.settings import (
    DEFAULT_MEMORY_LIMIT,
    DEFAULT_TIME_LIMIT,
    DEFAULT_TIMEOUT,
    DEFAULT_TOOLCHAINS,
    TOOLCHAINS,
)
from rulejudge.precision.figures import counted
from rulejudge.reports.translations import LANGUAGES


@click.command("export", context_settings={"show_default": True})
@click.argument("directory", metavar="DIR")
@click.argument("out")
@click.option(
    "--format",
    type=click.Choice(list(ALL_FORMATS)),
    required=True,
    help="The judge system, pytest for plain tests, or student for the handout.",
)
@set_problem_option
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    help="The statement's language.  [default: all where the format holds several, else the first]",
)
@click.option("--title", help="A title instead of the statement's own.")
@click.option("--author", help="The author, or the owner of the rights, where the format names one.")
@click.option("--time-limit", default=DEFAULT_TIME_LIMIT, metavar="SECONDS", help="For one test.")
@click.option("--memory-limit", default=DEFAULT_MEMORY_LIMIT, metavar="MB", help="For one test.")
@click.option("--files", is_flag=True, help="Use input.txt and output.txt, not the standard streams.")
@click.option(
    "--timeout", default=DEFAULT_TIMEOUT, metavar="MINUTES", help="Gradescope's, for one submission."
)
@click.option(
    "--toolchain",
    "toolchains",
    type=click.Choice(list(TOOLCHAINS)),
    multiple=True,
    default=DEFAULT_TOOLCHAINS,
    metavar="NAME",
    help=f"A language that Gradescope installs; repeat it for each of {', '.join(TOOLCHAINS)}.",
)
@json_option
def command(as_json: bool, **arguments: Any) -> None:
    """Write the pack in DIR as a judge system's package, as tests for pytest, or as the students' handout.

    It is a zip where OUT ends in .zip, and otherwise a new folder.

    \b
    Examples:
      rulejudge export pack onerule.zip --format cats --language ru --files
      rulejudge export pack onerule --format kattis
      rulejudge export pack handout.zip --format student
    """
    with showing_time("exporting"):
        package = export(**arguments)
    for line in package.notes:
        note(f"note: {line}")
    if as_json:
        print_json(package)
    else:
        say(f"{package.path}: {package.format} package of {package.problem}, with {_parts(package)}")


def _parts(package: Package) -> str:
    languages = " and ".join(package.languages)
    tests = counted(package.tests, "test")
    if package.format == "student":
        files = ", ".join([*package.starters, "check.py"])
        return f"{counted(package.tests, 'practice test')}, {files} and the statement in {languages}"
    if package.format in ("gradescope", "pytest"):
        return f"{tests} and feedback in {languages}"
    return f"{tests}, {counted(len(package.solutions), 'solution')} and the statement in {languages}"
