"""Showing tables, prose, JSON and progress."""

import json
import math
import shutil
import sys
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from typing import Any

import click
from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulejudge.cli.options import note, say
from rulejudge.cli.waiting import SECONDS_BETWEEN_NOTES, ticking
from rulejudge.runtime.printable import printable
from rulejudge.workers import Progress

UNWRAPPED_WIDTH = 10_000


def output_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else UNWRAPPED_WIDTH


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], optional: Collection[int] = ()
) -> bool:
    """Print a table, and return whether the `optional` columns fitted.

    Cells are never markup, and never cut short.
    """
    lines = [[Text(printable(str(cell))) for cell in line] for line in (headings, *rows)]
    columns = list(zip(*lines, strict=True))
    fits = sum(max(cell.cell_len for cell in column) + 3 for column in columns) - 3 <= output_width()
    columns = [column for place, column in enumerate(columns) if fits or place not in optional]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=not fits)
    for heading, *_ in columns:
        table.add_column(heading, overflow="fold")
    for row in zip(*(column[1:] for column in columns), strict=True):
        table.add_row(*row)
    console = Console(width=output_width())
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in capture.get().splitlines()))
    return fits


def say_wrapped(text: str, indent: str = "", write: Callable[[str], None] = say) -> None:
    """Print prose wrapped at spaces, since a terminal would break it in the middle of a word."""
    for line in textwrap.wrap(
        printable(text),
        output_width(),
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
    ):
        write(line)


def print_json(report: object) -> None:
    """Print a report as JSON. Records become objects, and numbers that JSON lacks become null."""
    click.echo(json.dumps(_plain(report), indent=2, default=str))


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


@contextmanager
def showing_progress(activity: str) -> Iterator[Progress]:
    """Show the progress of an activity while the block lasts.

    A terminal gets a bar, and a log gets a line now and then. Both name the stage of the work.
    """
    console = Console(stderr=True, soft_wrap=True)
    if not console.is_terminal:
        log = _ProgressLog(activity)
        with ticking(SECONDS_BETWEEN_NOTES, log.note_time):
            yield log
        return
    label = bars.TextColumn("{task.description}", markup=False)
    columns = label, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        yield _ProgressBar(activity, display)


class _ProgressBar:
    def __init__(self, activity: str, display: bars.Progress) -> None:
        self._activity, self._display = activity, display
        self._task = display.add_task(activity, total=None)

    def __call__(self, done: int, total: int) -> None:
        self._display.update(self._task, completed=done, total=total)

    def begin_stage(self, stage: str) -> None:
        # A finished task's clock has stopped, and a task cannot go back to an unknown total.
        self._display.remove_task(self._task)
        self._task = self._display.add_task(printable(f"{self._activity}: {stage}"), total=None)


class _ProgressLog:
    """Progress as lines of a log.

    A stage gets a line the first time it begins. The clock prompts the others, so no step is silent.
    """

    def __init__(self, activity: str) -> None:
        self._activity, self._stage, self._counts = activity, "", ""
        self._begun: set[str] = set()

    def __call__(self, done: int, total: int) -> None:
        if total:
            self._counts = f"{done} of {total}"
            if not self._begun:
                self._announce(self._counts)

    def begin_stage(self, stage: str) -> None:
        self._stage, self._counts = stage, ""
        if stage not in self._begun:
            self._announce(stage)

    def note_time(self, elapsed: str) -> None:
        state = ", ".join(filter(None, [self._stage, self._counts])) or "starting"
        note(f"{self._activity}: {state}, after {elapsed}")

    def _announce(self, text: str) -> None:
        self._begun.add(self._stage)
        note(f"{self._activity}: {text}")
