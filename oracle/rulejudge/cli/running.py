"""The options and output that `judge` and `stress` share."""

import functools
from collections.abc import Callable
from itertools import groupby
from typing import Any

import click

from rulejudge.cli.display import say_wrapped
from rulejudge.cli.options import say
from rulejudge.diagnosis.records import Diagnosis
from rulejudge.running.settings import DEFAULT_LIMITS, Channel, Limits

OPTIONS = [
    click.option(
        "--time-limit",
        default=DEFAULT_LIMITS.seconds,
        metavar="S",
        show_default=True,
        help="CPU seconds a test.",
    ),
    click.option(
        "--memory-limit",
        default=DEFAULT_LIMITS.memory_mb,
        metavar="MB",
        show_default=True,
        help="Memory a test.",
    ),
    click.option(
        "--output-limit",
        default=DEFAULT_LIMITS.output_mb,
        metavar="MB",
        show_default=True,
        help="Output a test.",
    ),
    click.option(
        "--io",
        type=click.Choice([channel.value for channel in Channel]),
        default=Channel.EITHER.value,
        show_default=True,
        help="Standard streams, or input.txt and output.txt.",
    ),
    click.option("--command", metavar="TEXT", help='Run any file with this, as in "ruby {source}".'),
    click.option("--languages", metavar="FILE", help="A TOML table of more languages."),
    click.option(
        "--no-sandbox",
        is_flag=True,
        help="Run without isolation; only for your own trusted code.",
    ),
]


def running_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options for running a submission.

    The command gets the keywords that `rulejudge.judge` and `rulejudge.stress` share.
    """

    @functools.wraps(command)
    def with_limits(
        time_limit: float, memory_limit: int, output_limit: int, no_sandbox: bool, **others: Any
    ) -> None:
        command(limits=Limits(time_limit, memory_limit, output_limit), sandbox=not no_sandbox, **others)

    for option in reversed(OPTIONS):
        with_limits = option(with_limits)
    return with_limits


def say_traceback(traceback: str, indent: str) -> None:
    """Print a traceback of several lines. A single line already stands in the message."""
    for line in traceback.splitlines() if "\n" in traceback else []:
        say(indent + line)


def say_diagnosis(diagnosis: Diagnosis, indent: str = "") -> None:
    for advice, family in groupby(diagnosis.mistakes, key=lambda match: match.advice):
        for match in family:
            say_wrapped(f"matches a solution that {match.description}", indent)
        say_wrapped(advice, f"{indent}  ")
    for clue in diagnosis.clues:
        say_wrapped(str(clue), indent)
