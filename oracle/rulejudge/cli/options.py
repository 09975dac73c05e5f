"""Options and plain output that the commands share. Light, because every start loads it."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from rulejudge.files import decode, read_stream, read_text
from rulejudge.printable import printable
from rulejudge.problems import PROBLEMS

problem_option = click.option(
    "--problem", type=click.Choice(list(PROBLEMS)), default="onerule", show_default=True, help="The problem."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Processes to use.  [default: one a core]"
)
tolerance_option = click.option(
    "--tolerance", metavar="X", help="The error allowed in a real number.  [default: 0.001]"
)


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


def read_input(path: str) -> str:
    """A file's text, or standard input's for "-"."""
    return decode(read_stream(sys.stdin.buffer, source_name(path))) if path == "-" else read_text(path)


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def say(line: str) -> None:
    """Print one line of a result."""
    click.echo(printable(line))


def note(line: str) -> None:
    """Print one line about the work, apart from its result."""
    click.echo(printable(line), err=True)
