"""A sandbox runs commands under limits, one after another, each in an empty folder."""

from __future__ import annotations

import marshal
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rulejudge.running import bubblewrap
from rulejudge.running.seccomp import seccomp_filter
from rulejudge.running.settings import MB, Limits, Settings
from rulejudge.running.toolchains import JuryError, installation
from rulejudge.runtime.errors import RulejudgeError

if TYPE_CHECKING:  # The autograder runs on Python 3.10.
    from typing import Self

SUPERVISOR = Path(__file__).with_name("supervisor.py")
MAX_THREADS = 256
MIN_IDLE_SECONDS = 1
WALL_FACTOR = 60
"""The wall-clock limit over the idle limit.

A program that gets less than 1 / WALL_FACTOR of a core cannot be judged.
"""
SPARE_FOLDER_BYTES = 512 * MB
"""A folder's extra room for the program, its input and its output."""
KILLS = (signal.SIGINT, signal.SIGTERM, 1, 9, 24)
"""The signals that count as a kill.

Windows has no names for the last three, which are SIGHUP, SIGKILL and SIGXCPU.
"""
EXPENDABLE = ["/bin/sh", "-c", '{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null; exec "$@"', "sh"]
"""A command prefix that raises the out-of-memory score.

If the machine runs out of memory, the kernel ends what this starts before anything else.
"""
STAND_IN = "import time; held = b'x' * {memory:.0f}\nwhile time.process_time() < {cpu}: pass"


class Request(NamedTuple):
    command: Sequence[str]
    environment: Mapping[str, str]
    files: Mapping[str, bytes]
    keep: str
    """The pattern of the files that are brought back afterwards."""
    input: bytes = b""
    start: Literal["fresh", "server", "fork", "loader", "call"] = "fresh"
    """How the process is started.

    A server is left running once it is ready. A fork is a fresh process if there is no server.
    A loader and a call are the same for functions, but a call without a server runs nothing.
    """
    address_space: int = 0
    """The most private memory, used or not, that the kernel gives a process. With 0 there is no limit."""
    limits: Limits | None = None
    """Limits that replace the sandbox's own."""


class Outcome(NamedTuple):
    status: int
    """The exit status, or minus the signal that ended the program."""
    exceeded: str | None
    """The key of `used` that names the limit that the program passed."""
    used: Mapping[str, float]
    forked: bool
    output: bytes
    errors: bytes
    files: Mapping[str, bytes]

    @property
    def killed(self) -> bool:
        """Whether a signal killed the program though it passed no limit.

        Shells and Java report a signal as an exit status above 128.
        """
        return not self.exceeded and (-self.status in KILLS or self.status - 128 in KILLS)


class Sandbox:
    """The caller's side of the supervisor, which starts on first use. Closing it ends all inside."""

    def __init__(self, visible: Sequence[Path], settings: Settings) -> None:
        self._visible = visible
        self._settings = settings
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._supervisor = None
        with suppress(BrokenPipeError):
            self._cleanup.close()

    def execute(self, request: Request) -> Outcome:
        """Run a request, and run it again if it is killed.

        A kill counts against a program only if it recurs, and spares one of ours that uses as much.
        """
        outcome = self.exchange(request)
        if outcome.killed and request.start != "server":
            outcome = self.exchange(request._replace(start="fresh"))
            if outcome.killed:
                # The interpreter itself takes some of the memory and the time.
                memory, cpu = outcome.used["memory"] - 16 * MB, outcome.used["cpu"] - 0.05
                stand_in = STAND_IN.format(memory=memory, cpu=cpu)
                command = [str(Path(sys.executable).resolve()), "-I", "-S", "-c", stand_in]
                if self.exchange(Request(command, {}, {}, request.keep)).killed:
                    raise JuryError("something on this machine kills programs, perhaps for lack of memory")
        return outcome

    def exchange(self, request: Request) -> Outcome:
        """Run a request once, however it ends."""
        supervisor = self._supervisor or self._start()
        bounds = _bounds(request.limits or self._settings.limits)
        assert supervisor.stdin and supervisor.stdout
        try:
            marshal.dump(request._asdict() | {"limits": bounds}, supervisor.stdin)
            supervisor.stdin.flush()
            reply: dict[str, Any] = marshal.load(supervisor.stdout)
        except (EOFError, BrokenPipeError):
            self.close()
            return Outcome(-signal.SIGKILL, None, dict.fromkeys(bounds, 0), False, b"", b"", {})
        if not reply.pop("clean"):
            self.close()
        if "failure" in reply:
            raise JuryError(reply["failure"])
        return Outcome(**reply)

    def _start(self) -> subprocess.Popen[bytes]:
        if os.name != "posix":
            raise RulejudgeError("running submissions needs Linux; on Windows, use WSL")
        python = Path(sys.executable).resolve()
        if self._settings.sandbox:
            visible = [*self._visible, *installation(python), Path(sysconfig.get_path("stdlib"))]
            size = self._settings.limits.memory_mb * MB + SPARE_FOLDER_BYTES
            prefix = bubblewrap.bwrap_arguments(visible, map(Path, self._settings.hidden), size)
            rules, writing = os.pipe()
            self._cleanup.callback(os.close, rules)
            with os.fdopen(writing, "wb") as stream:
                stream.write(seccomp_filter())
            prefix, scratch, passed = [*prefix, "--seccomp", str(rules)], bubblewrap.SCRATCH, [rules]
        else:
            folder = tempfile.TemporaryDirectory(prefix="rulejudge-", ignore_cleanup_errors=True)
            prefix, scratch, passed = [], self._cleanup.enter_context(folder), []
        # Leaving the Popen closes its input, which tells the supervisor to end everything, and waits.
        supervisor = self._cleanup.enter_context(
            subprocess.Popen(
                [*EXPENDABLE, *prefix, str(python), "-I", "-S", "-c", SUPERVISOR.read_text("utf-8"), scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=passed,
                cwd="/",
                env={},
                start_new_session=True,
            )
        )
        assert supervisor.stdout and supervisor.stderr
        try:
            marshal.load(supervisor.stdout)
        except EOFError:
            reason = supervisor.stderr.read().decode(errors="replace").strip()
            self.close()
            if not reason:
                raise JuryError("something on this machine killed the sandbox as it started") from None
            raise RulejudgeError(
                f"the sandbox does not start: {reason}. {bubblewrap.refusal_remedy()}"
            ) from None
        self._supervisor = supervisor
        return supervisor


def _bounds(limits: Limits) -> dict[str, float]:
    """The limits for the supervisor. Where several are passed at once, the first gives the verdict."""
    idle = max(limits.seconds, MIN_IDLE_SECONDS)
    return {
        "output": limits.output_mb * MB,
        "threads": MAX_THREADS,
        "memory": limits.memory_mb * MB,
        "cpu": limits.seconds,
        "idle": idle,
        "wall": idle * WALL_FACTOR,
    }
