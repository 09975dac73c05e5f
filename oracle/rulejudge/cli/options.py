"""The options and plain output that the commands share. It is light, because every start loads it."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from rulejudge.problems import PROBLEMS
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import decode, read_bytes, read_stream
from rulejudge.runtime.printable import printable

PROBLEM_HELP = f"A problem's .py file, or one of {', '.join(PROBLEMS)}"
set_problem_option = click.option(
    "--problem", metavar="FILE|NAME", help=f"{PROBLEM_HELP}. A pack knows its own."
)
question_option = click.option(
    "--question", metavar="NAME", help="One function question.  [default: the input's own, or all]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Processes to use.  [default: one a core]"
)


def tolerance_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add --tolerance and --relative-tolerance."""
    absolute = "The absolute error allowed in a real number.  [default: the problem's, or 0.001]"
    relative = "An error up to this fraction of the value is allowed too.  [default: the problem's]"
    command = click.option("--relative-tolerance", metavar="X", help=relative)(command)
    return click.option("--tolerance", metavar="X", help=absolute)(command)


def problem_option(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--problem", metavar="FILE|NAME", help=f"{PROBLEM_HELP}.  [default: onerule]")
    @wraps(command)
    def with_problem(problem: str | None, **options: Any) -> None:
        try:
            command(problem="onerule" if problem is None else problem, **options)
        except InputError as error:
            if problem is None and "line 1: expected" in str(error):
                raise InputError(f"{error}; that is for onerule, so name any other with --problem") from None
            raise

    return with_problem


def workers_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --jobs and --scheduler, and give the command `jobs` and `executor`."""

    @jobs_option
    @click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster instead of here.")
    @wraps(command)
    def with_workers(scheduler: str | None, jobs: int | None, **options: Any) -> None:
        if scheduler is None:
            return command(jobs=jobs, executor=None, **options)
        from rulejudge.cluster import dask_cluster

        with dask_cluster(scheduler) as cluster:
            return command(jobs=jobs or cluster.jobs, executor=cluster.executor, **options)

    return with_workers


def read_data(path: str) -> bytes:
    """The bytes of a file, or of standard input for the path "-"."""
    if path != "-":
        return read_bytes(path)
    if sys.stdin is None:
        raise InputError("standard input is closed")
    try:
        return read_stream(sys.stdin.buffer, source_name(path))
    except OSError as error:
        raise InputError(f"standard input: {error.strerror}") from None


def read_input(path: str) -> str:
    return decode(read_data(path))


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def say(line: str) -> None:
    """Print one line of a result."""
    click.echo(printable(line))


def note(line: str) -> None:
    """Print one line about the work, apart from its result."""
    # A progress bar replaces `sys.stderr` to print above itself, and click would write past that.
    if sys.stderr:
        print(printable(line), file=sys.stderr, flush=True)
