"""Tables, JSON and progress."""

import json
import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from typing import Any

import click
from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulejudge.cli.options import note
from rulejudge.printable import printable
from rulejudge.workers import Progress

UNWRAPPED_WIDTH = 10_000
SECONDS_BETWEEN_NOTES = 10


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are shown as they are, never as markup, and never cut short."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(Text(printable(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if console.is_terminal:
        console.print(table)
        return
    console.width = UNWRAPPED_WIDTH
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in capture.get().splitlines()))


def print_json(report: object) -> None:
    """Records become objects, and numbers that JSON lacks become null."""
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
    """A bar on a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _progress_notes(activity)
        return
    columns = bars.TextColumn(activity), bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(activity, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_notes(activity: str) -> Progress:
    due = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal due
        if done == total or time.monotonic() >= due:
            note(f"{activity}: {done} of {total}")
            due = time.monotonic() + SECONDS_BETWEEN_NOTES

    return report
