"""What can become of a run."""

import re
import signal
from enum import StrEnum

from rulejudge import checker
from rulejudge.running.sandbox import MAX_THREADS, Outcome
from rulejudge.running.settings import Limits

OUT_OF_MEMORY = re.compile(
    rb"MemoryError|std::bad_alloc|out of memory|memory allocation of \d+ bytes failed|EOutOfMemory"
)
# The line of a stack trace that names the fault, in Python, Java, Node, Go, Rust, C++ and Pascal.
ERROR_LINE = re.compile(r"^[\w.]*(Error|Exception)\b|^panic:|panicked at|what\(\)|^Runtime error|^E[A-Z]\w+:")
MAX_LINE_CHARS = 200


class Verdict(StrEnum):
    ACCEPTED = checker.ACCEPTED
    WRONG_ANSWER = checker.WRONG_ANSWER
    BAD_FORMAT = checker.BAD_FORMAT
    TIME = "time limit"
    MEMORY = "memory limit"
    OUTPUT = "output limit"
    CRASH = "crash"
    COMPILE_ERROR = "compile error"
    JURY_FAILURE = checker.JURY_FAILURE
    SKIPPED = "skipped"
    """Only ever of a test, not of a submission."""


WRONG_OUTPUT = (Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT)


def fault_of(outcome: Outcome, limits: Limits) -> tuple[Verdict, str] | None:
    """Why a run's output does not count; None if the program ended well."""
    if outcome.exceeded:
        return {
            "output": (Verdict.OUTPUT, f"wrote more than {limits.output_mb} MB"),
            "threads": (Verdict.CRASH, f"had more than {MAX_THREADS} processes and threads at once"),
            "memory": (Verdict.MEMORY, f"used more than {limits.memory_mb} MB"),
            "cpu": (Verdict.TIME, f"used more than {limits.seconds:g} s of CPU time"),
            "idle": (Verdict.TIME, f"slept or waited for more than {limits.seconds:g} s"),
            "wall": (Verdict.JURY_FAILURE, "the machine is too busy to give the program its time"),
        }[outcome.exceeded]
    if outcome.status == 0:
        return None
    if outcome.status == -signal.SIGXFSZ:
        return Verdict.OUTPUT, f"wrote a file of more than {limits.output_mb} MB"
    # A runtime with a heap limit, or one huge request, fails before the memory is ever used.
    verdict = Verdict.MEMORY if OUT_OF_MEMORY.search(outcome.errors) else Verdict.CRASH
    return verdict, ": ".join(filter(None, [_ending(outcome.status), _error_line(outcome.errors)]))


def _ending(status: int) -> str:
    return f"exit status {status}" if status > 0 else f"signal {-status} ({signal.strsignal(-status)})"


def _error_line(errors: bytes) -> str:
    lines = [line.strip() for line in errors.decode(errors="replace").splitlines() if line.strip()]
    telling = [line for line in lines if ERROR_LINE.search(line)] or lines
    return telling[-1][:MAX_LINE_CHARS] if telling else ""
