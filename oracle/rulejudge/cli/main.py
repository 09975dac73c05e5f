"""The `rulejudge` command."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from rulejudge.cli.options import note
from rulejudge.errors import RulejudgeError

# Each is `command` in the module of its name. The summaries stand here so that `--help` imports none of them.
COMMANDS = {
    "solve": "Print the answer to an input.",
    "validate": "Name each limit that an input breaks.",
    "check": "Judge one output.",
    "explain": "Show each step of the algorithm on an input.",
    "pack": "Build a pack of fair tests.",
    "verify": "Check a pack again from scratch.",
    "judge": "Run submissions on a pack.",
    "stress": "Find the smallest input that breaks a submission.",
    "tolerance": "Measure the numerical headroom of an input or a pack.",
    "export": "Write a pack as a judge system's package.",
}
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"rulejudge.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # Work is spread by processes, so a pool of BLAS threads would only slow the start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            return super().invoke(ctx)
        except RulejudgeError as error:
            note(f"error: {error}")
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            note("interrupted")
            ctx.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulejudge")
def main() -> None:
    """Build fair judge test packs, and test solutions against an exact reference.

    \b
    Exit status:
      0  success, or accepted
      1  a wrong answer, a broken limit or a failing input
      2  a wrong call or an unreadable input
      3  no answer or no fair verdict exists for this input
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the whole report.
        sys.stdout.reconfigure(errors="backslashreplace")
