"""Showing the elapsed time of work that cannot count its steps.

This module is light, because `solve --fast` loads it.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulejudge.cli.options import note

SECONDS_BETWEEN_NOTES = 10
CLEAR_LINE = "\r\x1b[2K"


@contextmanager
def ticking(seconds: float, show: Callable[[str], None]) -> Iterator[None]:
    """Call `show` with the time so far, every `seconds`, while the block lasts."""
    started, finished = time.monotonic(), threading.Event()

    def tick() -> None:
        while not finished.wait(seconds):
            show(_duration(time.monotonic() - started))

    thread = threading.Thread(target=tick, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def announce(expected_seconds: float, advice: str = "") -> bool:
    """Announce the expected wait if it is long, and return whether it is."""
    if is_long := expected_seconds >= SECONDS_BETWEEN_NOTES:
        note(f"the reference will need about {_duration(expected_seconds)}{advice}")
    return is_long


@contextmanager
def showing_time(activity: str, expected_seconds: float = 0, advice: str = "") -> Iterator[None]:
    """Show the elapsed time while the block lasts.

    A long wait is announced at once. A terminal then gets a clock, and a log gets a line now and then.
    """
    end = f"of about {_duration(expected_seconds)}" if announce(expected_seconds, advice) else "so far"
    on_terminal = sys.stderr and sys.stderr.isatty()

    def show(elapsed: str) -> None:
        line = f"{activity}: {elapsed} {end}"
        print(CLEAR_LINE + line if on_terminal else line + "\n", end="", file=sys.stderr, flush=True)

    try:
        with ticking(1 if on_terminal else SECONDS_BETWEEN_NOTES, show):
            yield
    finally:
        if on_terminal:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} minutes"
