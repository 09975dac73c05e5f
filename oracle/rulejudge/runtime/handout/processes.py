"""Building and running a solution in plain processes, on Windows, macOS or Linux. Nothing is isolated."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from rulejudge.runtime.building.commands import build_attempts, compile_error, filled, program_of
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.failures import Ending, exit_message
from rulejudge.runtime.functions.calls import Call
from rulejudge.runtime.functions.faults import FAULT_STATUS, fault_in, unfinished_statement
from rulejudge.runtime.functions.launch import MAX_SKIPPED, skip_file
from rulejudge.runtime.messages import Message

MAX_OUTPUT_MB = 16
ERROR_LINES = 12
LOADING_SECONDS = 3
"""Extra time for a process to import its libraries, since the time limit is for a call."""
OUTPUT_FILE = "output.txt"
EXECUTABLE = "main.exe" if os.name == "nt" else "main"
PYTHON_ENVIRONMENT = {"PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}


@dataclass(frozen=True)
class Launch:
    """How a solution is started on each test."""

    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    folder: Path | None = None
    """The folder in a copy of which each test runs."""
    doubt: str = ""
    """Why the work looks like no program at all."""
    skipped: list[str] = field(default_factory=list)
    """The statements that the driver of function tests passes over."""


def build(source: Source, scratch: Path, memory_mb: int, calls: Sequence[Call] = ()) -> Launch:
    """Build a source with the judge's commands and the tools that are on PATH. Functions need no build."""
    if source.runs_in_ipython and not calls and not find_spec("IPython"):
        raise InputError(
            Message("A notebook or its script needs IPython. Install it with: pip install ipython")
        )
    language, program, folder = source.language, program_of(source, calls), scratch / "build"
    fill = partial(filled, names={**program.names, "python": sys.executable}, memory_mb=memory_mb)
    environment = {key: fill(value) for key, value in language.environment}
    if calls:
        _write(folder, program.files)
        return Launch(list(map(fill, language.run)), environment, folder)
    logs = []
    for command, files in build_attempts(
        source, program, [language.compile, *language.fallbacks], language.run
    ):
        _write(folder, files)
        done = subprocess.run(
            list(map(fill, command)), cwd=folder, env=_environment(environment), capture_output=True
        )
        if done.returncode == 0:
            tool, *arguments = map(fill, language.run)
            return Launch(
                [_executable(folder) if tool == "./main" else tool, *arguments],
                environment,
                folder,
                program.doubt,
            )
        logs.append((done.stderr + done.stdout).decode(errors="replace"))
    raise compile_error(logs)


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _executable(folder: Path) -> str:
    """The built program's full path. Windows starts only an .exe, and not every compiler names it so."""
    if (folder / "main").is_file():
        (folder / "main").replace(folder / EXECUTABLE)
    return str(folder / EXECUTABLE)


def _environment(own: Mapping[str, str]) -> dict[str, str]:
    return {**os.environ, **PYTHON_ENVIRONMENT, **own}


def own_command(text: str) -> list[str]:
    """A user's command as words. It will run in another folder, so its files get their full paths."""
    words = [word.strip('"') for word in shlex.split(text, posix=os.name != "nt")]
    return [os.path.abspath(word) if os.path.isfile(word) else word for word in words]  # noqa: PTH100, PTH113


class Finished(NamedTuple):
    """A process that has ended, or was stopped at a limit."""

    status: int
    output: bytes
    errors: bytes
    broken_limit: Ending | None


def run(launch: Launch, given: bytes, scratch: Path, seconds: float, uses_files: bool) -> Ending:
    """Run a program on one input.

    As at the judge, the input is both the standard one and input.txt, and output.txt counts if written.
    """
    work = _new_folder(launch, scratch)
    written = work / OUTPUT_FILE
    _write(work, {"input.txt": given, OUTPUT_FILE: b""})
    done = _execute(launch, work, b"" if uses_files else given, seconds)
    if done.broken_limit:
        return done.broken_limit
    printed = written.read_bytes() if written.exists() else b""
    printed = printed or (b"" if uses_files else done.output)
    if done.status == 0:
        return Ending(printed, message=launch.doubt)
    traceback = done.errors.decode(errors="replace").replace(f"{work}{os.sep}", "")
    last = "\n".join(traceback.splitlines()[-ERROR_LINES:])
    return Ending(printed, "crash", exit_message(done.status), last)


def run_driver(launch: Launch, given: bytes, scratch: Path, seconds: float) -> Ending:
    """Run a function test. A statement that stops the loading is left out of this and all later runs."""
    assert launch.folder
    while True:
        done = _execute(launch, _new_folder(launch, scratch), given, seconds + LOADING_SECONDS)
        entry = unfinished_statement(done.errors)
        if not entry or len(launch.skipped) >= MAX_SKIPPED:
            break
        launch.skipped.append(entry)
        _write(launch.folder, skip_file(launch.skipped))
    if done.broken_limit:
        return done.broken_limit
    if done.status == FAULT_STATUS and (fault := fault_in(done.output)):
        return Ending(b"", *fault)
    if done.status:
        return Ending(b"", "crash", exit_message(done.status))
    if not done.output:
        return Ending(b"", "crash", Message("the process ended before the call returned"))
    return Ending(done.output)


def _new_folder(launch: Launch, scratch: Path) -> Path:
    work = Path(tempfile.mkdtemp(dir=scratch))
    if launch.folder:
        shutil.copytree(launch.folder, work, dirs_exist_ok=True)
    return work


def _execute(launch: Launch, work: Path, given: bytes, seconds: float) -> Finished:
    stdin, stdout, stderr = (work / name for name in (".in", ".out", ".err"))
    stdin.write_bytes(given)
    with stdin.open("rb") as source, stdout.open("wb") as output, stderr.open("wb") as errors:
        process = subprocess.Popen(
            launch.command,
            stdin=source,
            stdout=output,
            stderr=errors,
            cwd=work,
            env=_environment(launch.environment),
        )
        try:
            broken_limit = _watch(process, seconds, [stdout, stderr, work / OUTPUT_FILE])
        finally:
            process.kill()
            process.wait()
    return Finished(process.returncode, stdout.read_bytes(), stderr.read_bytes(), broken_limit)


def _watch(process: subprocess.Popen[bytes], seconds: float, outputs: Sequence[Path]) -> Ending | None:
    """Wait for the end, or for a limit to be passed."""
    deadline = time.monotonic() + seconds
    while True:
        has_ended = process.poll() is not None
        if any(path.exists() and path.stat().st_size > MAX_OUTPUT_MB * 2**20 for path in outputs):
            return Ending(b"", "output limit", Message("wrote more than {most} MB", most=MAX_OUTPUT_MB))
        if has_ended:
            return None
        if time.monotonic() > deadline:
            return Ending(b"", "time limit", Message("ran for more than {seconds:g} s", seconds=seconds))
        time.sleep(0.01)
