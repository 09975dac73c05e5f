"""Verdicts, which say what became of a run, and their messages, which say why."""

import re
import signal
from collections.abc import Sequence
from enum import Enum

from rulejudge.running.sandbox import MAX_THREADS, Outcome
from rulejudge.running.settings import Limits
from rulejudge.runtime import comparator
from rulejudge.runtime.failures import exit_message
from rulejudge.runtime.functions import faults
from rulejudge.runtime.messages import Message, prefixed

OUT_OF_MEMORY = re.compile(
    rb"MemoryError|std::bad_alloc|out of memory|memory allocation of \d+ bytes failed|EOutOfMemory"
    rb"|OutOfMemoryException|cannot allocate vector"
)
# This line of a stack trace names the fault, in Python, Java, Node, Go, Rust, C++, Pascal, C# and R.
ERROR_LINE = re.compile(r"^[\w.]*(Error|Exception)\b|^panic:|panicked at|what\(\)|^Runtime error|^E[A-Z]\w+:")
END_OF_INPUT = re.compile(r"\bEOFError|NoSuchElementException: No line found")
WORKING_FOLDER = re.compile(r'File "[^"\n]*/\./')
MAX_LINE_CHARS = 200
TRACEBACK_LINES = 8


class Verdict(str, Enum):  # noqa: UP042
    __str__ = str.__str__  # The autograder runs on Python 3.10, which has no StrEnum.

    ACCEPTED = comparator.ACCEPTED
    WRONG_ANSWER = comparator.WRONG_ANSWER
    BAD_FORMAT = comparator.BAD_FORMAT
    TIME = "time limit"
    MEMORY = "memory limit"
    OUTPUT = "output limit"
    CRASH = "crash"
    MISSING = faults.MISSING
    """The work lacks a function or a class that the question asks for."""
    COMPILE_ERROR = "compile error"
    JURY_FAILURE = comparator.JURY_FAILURE
    NOT_RUN = "not run"
    """A student's work holds no program, or several of which any could be meant."""
    SKIPPED = "skipped"
    """The test was not run. Only a test is ever skipped, not a submission."""


WRONG_OUTPUT = (Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT)
UNSCORED = (Verdict.JURY_FAILURE, Verdict.NOT_RUN)


def fault_of(outcome: Outcome, limits: Limits, sources: Sequence[str]) -> tuple[Verdict, str] | None:
    """Why a run's output does not count, or None. `sources` are the names of the student's files."""
    if outcome.exceeded:
        return _broken_limit(outcome.exceeded, limits)
    if outcome.status == 0:
        return None
    if outcome.status == -signal.SIGXFSZ:
        return Verdict.OUTPUT, Message("wrote a file of more than {most} MB", most=limits.output_mb)
    # A runtime with a heap limit, or one huge request, fails before the memory is ever used.
    verdict = Verdict.MEMORY if OUT_OF_MEMORY.search(outcome.errors) else Verdict.CRASH
    lines = _lines(outcome.errors)
    telling = ([line for line in lines if ERROR_LINE.search(line)] or lines or [""])[-1].strip()
    message = exit_message(outcome.status)
    if telling:
        message = prefixed(message, telling)
    if own := _own_frame(lines, sources):
        place = faults.Place.in_code(own[2], int(own[1])).text(has_several_files=len(sources) > 1)
        message = Message("{fault} ({place})", fault=message, place=place)
    if END_OF_INPUT.search(telling):
        message = Message("{fault}; it reads past the end of the input", fault=message)
        if outcome.output or outcome.files:
            message = Message(
                "{fault}, as a last input() that waits for Enter does; remove any such pause", fault=message
            )
    return verdict, message


def _broken_limit(exceeded: str, limits: Limits) -> tuple[Verdict, str]:
    seconds = limits.seconds
    return {
        "output": (Verdict.OUTPUT, Message("wrote more than {most} MB", most=limits.output_mb)),
        "threads": (
            Verdict.CRASH,
            Message("had more than {most} processes and threads at once", most=MAX_THREADS),
        ),
        "memory": (Verdict.MEMORY, Message("used more than {most} MB", most=limits.memory_mb)),
        "cpu": (Verdict.TIME, Message("used more than {seconds:g} s of CPU time", seconds=seconds)),
        "idle": (Verdict.TIME, Message("slept or waited for more than {seconds:g} s", seconds=seconds)),
        "wall": (Verdict.JURY_FAILURE, "the machine is too busy to give the program its time"),
    }[exceeded]


def traceback_of(errors: bytes, sources: Sequence[str]) -> str:
    """The last lines of the error output, led by the student's own frame if that stands earlier."""
    lines = _lines(errors)
    first = max(0, len(lines) - TRACEBACK_LINES)
    own = _own_frame(lines, sources)
    if own and own[0] < first - 3:
        shown = [*lines[own[0] : own[0] + 2], "...", *lines[first:]]
    else:
        shown = lines[min(first, own[0]) if own else first :]
    return WORKING_FOLDER.sub('File "', "\n".join(shown))


def _lines(errors: bytes) -> list[str]:
    lines = errors.decode(errors="replace").expandtabs(4).splitlines()
    return [line.rstrip()[:MAX_LINE_CHARS] for line in lines if line.strip()]


def _own_frame(lines: list[str], sources: Sequence[str]) -> tuple[int, str, str] | None:
    """The innermost frame in the sources: its place among the lines, line number, and file or cell."""
    name = "|".join(map(re.escape, sources))
    # Python prints the innermost frame last, and all the others print it first.
    for pattern, innermost in [
        (rf'(?P<file>(?<=/)(?:{name})|Code cell \d+(?: of [^,]+)?)"?, line (?P<line>\d+)', -1),
        (rf"\b(?P<file>{name}):(?P<line>\d+)", 0),
        (rf"line (?P<line>\d+) of \S*?(?P<file>{name})", 0),
    ]:
        found = [
            (place, m["line"], m["file"])
            for place, line in enumerate(lines)
            if (m := re.search(pattern, line))
        ]
        if found:
            return found[innermost]
    return None
