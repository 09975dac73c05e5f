"""A verdict and what to do, fitted to one screen."""

import re
import textwrap
from collections.abc import Sequence
from itertools import takewhile

from rulejudge.precision.figures import counted
from rulejudge.reports.verification import Action
from rulejudge.runtime.printable import printable

ROWS, COLUMNS = 24, 100
VERDICT_ROWS, FAULT_ROWS, NOTE_ROWS, CURE_ROWS = 2, 4, 2, 6
CONTEXT = 30
"""The number of characters that a long line of a diff keeps before its change."""
INDENT = "  "
ELLIPSIS = "..."
JOINER = "\0"
"""A stand-in for a space that must not end a line. Printable text holds none of its own."""


def screen(verdict: str, actions: Sequence[Action], columns: int) -> list[str]:
    """The lines of the verdict and of the first actions. The last line counts any that had no room."""
    lines = [*_cut(_wrapped(verdict, columns), VERDICT_ROWS, columns), ""]
    for place, action in enumerate(actions):
        block = _block(action, columns)
        if len(lines) + len(block) >= ROWS:
            return [*lines, f"And {counted(len(actions) - place, 'more finding')}, which --verbose shows."]
        lines += block
    return [*lines, "--verbose shows the details."]


def in_full(verdict: str, actions: Sequence[Action]) -> list[str]:
    lines = [verdict]
    for action in actions:
        details = [*action.diff, *f"To do: {action.cure}".splitlines()]
        lines += ["", _heading(action), *(INDENT + line for line in details)]
    return lines


def _heading(action: Action) -> str:
    return f"{'Fault' if action.is_failure else 'Note'}: {action.finding}"


def _block(action: Action, columns: int) -> list[str]:
    cure = [row for line in f"To do: {action.cure}".splitlines() for row in _wrapped(line, columns, INDENT)]
    return [
        *_cut(_wrapped(_heading(action), columns), FAULT_ROWS if action.is_failure else NOTE_ROWS, columns),
        *(INDENT + line for line in _excerpt(action.diff, columns - len(INDENT))),
        *_cut(cure, CURE_ROWS, columns),
    ]


def _wrapped(text: str, columns: int, indent: str = "") -> list[str]:
    """The text as wrapped lines.

    A command in backticks, or a limit such as "m = 4", stays on one line if it can.
    """
    joined = re.sub("`[^`]*`| [=<>] ", lambda code: code[0].replace(" ", JOINER), printable(text))
    rows = textwrap.wrap(
        joined, columns, initial_indent=indent, subsequent_indent=INDENT, break_on_hyphens=False
    )
    return [row.replace(JOINER, " ") for row in rows]


def _cut(rows: list[str], most: int, columns: int) -> list[str]:
    if len(rows) <= most:
        return rows
    return [*rows[: most - 1], _shortened(f"{rows[most - 1]} {ELLIPSIS}", columns)]


def _shortened(line: str, columns: int) -> str:
    return line if len(line) <= columns else line[: columns - len(ELLIPSIS)] + ELLIPSIS


def _excerpt(diff: Sequence[str], columns: int) -> list[str]:
    """The code before and after, a line each, from a little ahead of the change."""
    sides = {
        sign: printable(" ".join(line[1:].strip() for line in diff if line.startswith(sign))) for sign in "-+"
    }
    if not all(sides.values()):
        return [_shortened(printable(" ".join(diff)), columns)] if diff else []
    same = takewhile(lambda pair: pair[0] == pair[1], zip(*sides.values(), strict=False))
    start = len(list(same)) - CONTEXT
    if start > len(ELLIPSIS) and max(map(len, sides.values())) + 2 > columns:
        sides = {sign: ELLIPSIS + code[start:] for sign, code in sides.items()}
    return [_shortened(f"{sign} {code}", columns) for sign, code in sides.items()]
