"""Running commands under limits, one after another, each in an empty folder."""

import marshal
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from rulejudge.errors import RulejudgeError
from rulejudge.running import bubblewrap
from rulejudge.running.settings import MB, Limits, Settings
from rulejudge.running.toolchains import JuryError, installation

SUPERVISOR = Path(__file__).with_name("supervisor.py")
MAX_THREADS = 256
MIN_IDLE_SECONDS = 1
WALL_FACTOR = 60
"""A program that gets less than this fraction of a core cannot be judged."""


class Outcome(NamedTuple):
    status: int
    """The exit status, or minus the signal that ended the program."""
    exceeded: str | None
    """The limit that it passed: a key of `used`."""
    used: Mapping[str, float]
    output: bytes
    errors: bytes
    files: Mapping[str, bytes]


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

    def execute(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        files: Mapping[str, bytes],
        given: bytes,
        keep: str,
        limits: Limits,
    ) -> Outcome:
        """Run a command among the files, and bring back those that then match the pattern `keep`."""
        supervisor = self._supervisor or self._start()
        assert supervisor.stdin and supervisor.stdout
        request = {"command": list(command), "environment": dict(environment), "files": dict(files)}
        try:
            marshal.dump(
                request | {"input": given, "keep": keep, "limits": _bounds(limits)}, supervisor.stdin
            )
            supervisor.stdin.flush()
            reply: dict[str, Any] = marshal.load(supervisor.stdout)
        except (EOFError, BrokenPipeError):
            self.close()
            raise JuryError("the sandbox ended in the middle of a run") from None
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
            prefix, scratch = (
                bubblewrap.bwrap_arguments(visible, map(Path, self._settings.hidden)),
                bubblewrap.SCRATCH,
            )
        else:
            folder = tempfile.TemporaryDirectory(prefix="rulejudge-", ignore_cleanup_errors=True)
            prefix, scratch = [], self._cleanup.enter_context(folder)
        # Leaving the Popen closes its input, which tells the supervisor to end everything, and waits.
        supervisor = self._cleanup.enter_context(
            subprocess.Popen(
                [*prefix, str(python), "-I", "-S", "-c", SUPERVISOR.read_text(encoding="utf-8"), scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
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
            raise RulejudgeError(
                f"the sandbox does not start: {reason}. It needs `sudo apt-get install bubblewrap` and a "
                f"system that allows user namespaces. {bubblewrap.NO_SANDBOX_HINT}"
            ) from None
        self._supervisor = supervisor
        return supervisor


def _bounds(limits: Limits) -> dict[str, float]:
    """Where several are passed at once, the first gives the verdict."""
    idle = max(limits.seconds, MIN_IDLE_SECONDS)
    return {
        "output": limits.output_mb * MB,
        "threads": MAX_THREADS,
        "memory": limits.memory_mb * MB,
        "cpu": limits.seconds,
        "idle": idle,
        "wall": idle * WALL_FACTOR,
    }
