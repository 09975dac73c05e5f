"""The `rulejudge` command."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import click

from rulejudge.cli.options import note
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.garbage import collect_less_often

# Each is `command` in the module of its name. The summaries stand here so that `--help` imports none of them.
COMMANDS = {
    "new": "Write a problem file to start from.",
    "solve": "Print the answer to an input.",
    "validate": "Name each limit that an input breaks.",
    "check": "Judge one output.",
    "explain": "Show each step of the algorithm on an input.",
    "pack": "Build a pack of fair tests.",
    "verify": "Say whether a pack is fit to grade with.",
    "judge": "Grade submissions on a pack.",
    "stress": "Find the smallest input that breaks a submission.",
    "tolerance": "Measure the tolerance that an input or a pack needs.",
    "export": "Write a handout, an autograder or a judge system's package.",
}
INTERRUPTED = 130
PIPE_CLOSED = 141
WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


@contextmanager
def reporting_failures() -> Iterator[None]:
    """Report any failure inside the block, and exit with a status of its own.

    Python and click would exit with status 1, which means a wrong answer.
    """
    details: list[str] = []
    try:
        if sys.stdout is None:
            raise RulejudgeError("standard output is closed")
        yield
        return
    except RulejudgeError as error:
        line, status = f"error: {error}", error.exit_status
        details = "\n".join(getattr(error, "__notes__", [])).splitlines()
    except KeyboardInterrupt:
        line, status = "interrupted", INTERRUPTED
    except BrokenPipeError:
        line, status = "", PIPE_CLOSED
    except OSError as error:
        writing = error.errno in WRITE_ERRORS and not error.filename
        line = f"error: cannot write the output: {error.strerror}" if writing else f"error: {error}"
        status = RulejudgeError.exit_status
    with suppress(OSError):
        for each in [line, *details] if line else []:
            note(each)
    for stream in filter(None, [sys.stdout, sys.stderr]):
        try:
            stream.flush()
        except OSError:  # Python's own last flush would fail too, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise click.exceptions.Exit(status)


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

    @reporting_failures()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)

    @reporting_failures()
    def invoke(self, ctx: click.Context) -> Any:
        # Work is spread by processes, so a pool of BLAS threads would only slow the start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        collect_less_often()
        return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulejudge")
def main() -> None:
    """Build fair tests for numerical assignments, and grade solutions against proven answers.

    \b
    Exit status:
      0  success, or accepted
      1  a wrong answer, a broken limit or a failing input
      2  a wrong call, an unreadable input or a failure of this machine
      3  no answer or no fair verdict exists for this input
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the whole report.
        sys.stdout.reconfigure(errors="backslashreplace")
