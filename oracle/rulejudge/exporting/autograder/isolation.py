"""Root's side of the worker, which runs a submission as a user who owns nothing."""

from __future__ import annotations

import ctypes
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rulejudge.running.settings import MB, Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.errors import CompileError
from rulejudge.runtime.failures import Ending
from rulejudge.runtime.messages import Message
from rulejudge.runtime.wording import Wording

LIBRARY = Path(__file__).parents[2]
SPARE_USERS = range(60578, 61184)
"""User ids that neither distributions nor systemd give to anyone."""
PR_SET_CHILD_SUBREAPER = 36
START = """
import sys
sys.path.insert(0, sys.argv[1])
from rulejudge.exporting.autograder.worker import serve
serve()
"""


class Isolated:
    """A submission in its worker. One that has been stopped is built again when it is next run."""

    def __init__(self, source: Source, settings: Settings, wording: Wording, folder: Path, user: int) -> None:
        self._source, self._settings, self._wording = source, settings, wording
        self._folder, self._user = folder, user
        self._worker: subprocess.Popen[bytes] | None = None
        self._is_confirmed = False

    def build(self) -> None:
        """Start the worker and build the submission.

        CompileError is the submission's fault, and JuryError is this machine's.
        """
        try:
            self._worker = subprocess.Popen(
                [sys.executable, "-I", "-c", START, self._folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd="/",
                env={
                    "PATH": os.environ["PATH"],
                    **dict.fromkeys(["HOME", "TMPDIR"], str(self._folder / "home")),
                },
                user=self._user,
                group=self._user,
                extra_groups=[],
                start_new_session=True,
            )
        except OSError as error:
            raise JuryError(f"an unprivileged user cannot start {sys.executable}: {error.strerror}") from None
        reply = self._exchange((self._source, self._settings, self._wording))
        if reply is None:
            raise JuryError("the process that runs submissions did not start")
        if "log" in reply:
            refusal = CompileError(reply["message"])
            refusal.log = reply["log"]
            raise refusal

    def run(self, given: bytes, is_right: Callable[[bytes], bool]) -> Ending:
        """Run the submission on one input.

        As in `judge`, the first wrong output of a fork is checked in a fresh process.
        """
        ending = self._run(given, is_repeat=False)
        if self._is_confirmed or ending.fault or is_right(ending.output):
            return ending
        self._is_confirmed = True
        return self._run(given, is_repeat=True)

    def _run(self, given: bytes, is_repeat: bool) -> Ending:
        if not self._worker:
            self.build()
        reply = self._exchange((given, is_repeat))
        if reply is None:
            self.stop()
            return Ending(b"", Verdict.CRASH, Message("the process that watches the program was killed"))
        _end_children(spared=self._worker.pid if self._worker else 0)
        output, fault, message, traceback = reply["run"]
        return Ending(output.encode("latin-1"), fault and Verdict(fault), message, traceback)

    def stop(self) -> None:
        _end_children()
        if worker := self._worker:
            self._worker = None
            with suppress(BrokenPipeError), worker:
                pass

    def _exchange(self, request: object) -> dict[str, Any] | None:
        """Send the worker a request, and return its reply, or None if it gives none.

        Replies come as JSON, because unpickling would run the sender's code as root.
        """
        worker = self._worker
        assert worker and worker.stdin and worker.stdout
        try:
            pickle.dump(request, worker.stdin)
            worker.stdin.flush()
            # JSON writes a byte in at most six.
            reply: dict[str, Any] = json.loads(
                worker.stdout.readline(7 * self._settings.limits.output_mb * MB)
            )
        except (BrokenPipeError, ValueError):
            return None
        if "jury" in reply:
            raise JuryError(reply["jury"])
        return reply


@contextmanager
def isolated(source: Source, settings: Settings, wording: Wording) -> Iterator[Isolated]:
    """A submission under a spare user, while the block lasts.

    The worker gets its own copy of the library, because the autograder's folder is closed to it.
    """
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    user = SPARE_USERS[os.getpid() % len(SPARE_USERS)]
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        shutil.copytree(LIBRARY, folder / LIBRARY.name)
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o755)
        (folder / "home").mkdir(0o700)
        os.chown(folder / "home", user, user)
        submission = Isolated(source, settings, wording, folder, user)
        try:
            yield submission
        finally:
            submission.stop()


def _end_children(spared: int = 0) -> None:
    """Kill and reap all children but `spared`.

    This process inherits every orphan, so in the end these are all that a submission has left running.
    """
    while children := [pid for pid in _children() if pid != spared]:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
        for pid in children:
            os.waitpid(pid, 0)


def _children() -> Iterator[int]:
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError, IndexError):
            if int(Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                yield int(name)
