"""Why a call gave no result. The driver reports facts as JSON, and they are put in words outside it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from rulejudge.runtime.messages import Message, prefixed
from rulejudge.runtime.printable import printable

FAULT_STATUS = 70
"""The exit status with which the driver's output is a `Fault` in place of a result."""
MISSING, CRASH, MEMORY = "not defined", "crash", "memory limit"
JOURNAL_MARK = "at "
CELL_NAME = re.compile(r"Code cell ([0-9]+)(?: of (.+))?")
MAX_ERROR_CHARS = 300
MAX_TRACEBACK_CHARS = 4000


class Place(NamedTuple):
    file: str
    """The file's name. It is empty in the notebook that was handed in."""
    cell: int
    """The cell's number, or 0 in a script."""
    line: int

    @property
    def code_name(self) -> str:
        """The name under which the code is compiled, and so stands in a traceback."""
        if not self.cell:
            return self.file
        return f"Code cell {self.cell} of {self.file}" if self.file else f"Code cell {self.cell}"

    @classmethod
    def in_code(cls, code_name: str, line: int) -> Place:
        cell = CELL_NAME.fullmatch(code_name)
        return cls(cell[2] or "", int(cell[1]), line) if cell else cls(code_name, 0, line)

    def text(self, has_several_files: bool) -> Message:
        file, cell, line = self
        if cell and file:
            return Message("code cell {cell} of {file}, line {line}", cell=cell, file=file, line=line)
        if cell:
            return Message("code cell {cell}, line {line}", cell=cell, line=line)
        if has_several_files:
            return Message("line {line} of {file}", line=line, file=file)
        return Message("line {line}", line=line)


class FailedStatement(NamedTuple):
    place: Place
    error: str
    """The statement's error. It is empty if the statement was passed over, after it had broken a limit."""
    binds: Sequence[str]
    """The names that it would have defined."""


class Fault(NamedTuple):
    missing: str
    """The name that is not defined, if any. Otherwise the call raised `error`."""
    error: str
    place: Place | None
    traceback: str
    cause: FailedStatement | None
    has_several_files: bool

    def encode(self) -> bytes:
        return json.dumps(self).encode()


def fault_in(output: bytes) -> tuple[str, str, str] | None:
    """The verdict, the message and the traceback in a driver's report, unless it is none."""
    message: str
    try:
        missing, error, place, traceback, cause, several = json.loads(output)
        if missing:
            verdict, message = MISSING, Message("`{name}` is not defined", name=_line(missing))
        else:
            verdict, message = MEMORY if "MemoryError" in error.partition(":")[0] else CRASH, _line(error)
        if place:
            message = Message("{fault} ({place})", fault=message, place=_place_text(place, several))
        if cause:
            where = _place_text(cause[0], several)
            unfinished = Message("it did not finish within the limits, and was passed over")
            why = prefixed(where, _line(cause[1]) or unfinished)
            message = Message("{fault}; the likely cause is at {cause}", fault=message, cause=why)
        return verdict, message, "\n".join(map(_line, traceback[-MAX_TRACEBACK_CHARS:].splitlines()))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        return None


def _place_text(fields: Sequence[str], has_several_files: bool) -> Message:
    file, cell, line = fields
    return Place(_line(file), int(cell), int(line)).text(has_several_files)


def _line(text: str) -> str:
    return printable(" ".join(text[:MAX_ERROR_CHARS].splitlines()))


def journal_entry(place: Place | None) -> str:
    """The line with which the driver tells that it starts a statement, or has finished them all."""
    return JOURNAL_MARK + (json.dumps(place) if place else "")


def unfinished_statement(errors: bytes) -> str | None:
    """The journal's entry for the statement at which a driver stopped, if it was still loading the work."""
    lines = errors.decode(errors="replace").split("\n")
    entries = [line.rstrip("\r") for line in lines if line.startswith(JOURNAL_MARK)]
    return entries[-1] if entries and entries[-1] != JOURNAL_MARK else None
