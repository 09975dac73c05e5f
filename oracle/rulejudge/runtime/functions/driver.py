"""The process that answers function tests. It loads a student's work, and then calls it.

It is started as any program is, with a test on standard input. It takes the three streams for itself before
any of the student's code runs, so nothing that is printed reaches them. Given a channel to the sandbox's
supervisor, it loads the work once and forks for each test.
"""

from __future__ import annotations

import gc
import json
import os
import signal
import socket
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from rulejudge.runtime.functions.calls import (
    QUESTION_KEY,
    Call,
    MissingName,
    Parameter,
    question_name,
    run_call,
)
from rulejudge.runtime.functions.faults import FAULT_STATUS, Fault, Place, journal_entry
from rulejudge.runtime.functions.loading import LoadedWork, error_line
from rulejudge.runtime.functions.results import encode_result

SETUP_FILE = "setup.json"
SKIP_FILE = "skipped.txt"
BATCH_SEPARATOR = b"\0"
"""The byte that leads each test of a batch, and each of their results. JSON never holds it."""
FRAMES_SHOWN = 6
WARM_UP_CALLS = 20


def answer(calls: Mapping[str, Call], work: LoadedWork, test_input: bytes) -> tuple[int, bytes]:
    """The exit status and the output for one test: its encoded result, or a `Fault`."""
    call = calls[question_name(test_input)]
    try:
        return 0, encode_result(run_call(call, work.names, test_input))
    except MissingName as error:
        fault = Fault(error.name, "", None, "", work.cause_of("", [error.name]), len(work.files) > 1)
    except BaseException as error:
        fault = _crash(error, call, work)
    return FAULT_STATUS, fault.encode()


def _crash(error: BaseException, call: Call, work: LoadedWork) -> Fault:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in work.code_names]
    lines = ["Traceback (most recent call last):"]
    place = None
    for frame in frames[-FRAMES_SHOWN:]:
        place = Place.in_code(frame.filename, frame.lineno or 0)
        file = place.code_name if place.cell else f'File "{place.file}"'
        lines += [f"  {file}, line {place.line}, in {frame.name}", f"    {frame.line}"]
    summary = error_line(error)
    cause = work.cause_of(summary, call.asks_for)
    return Fault("", summary, place, "\n".join([*lines, summary]), cause, len(work.files) > 1)


def main(folder: Path) -> NoReturn:
    """Answer the test on standard input, or serve the supervisor. The folder is the driver's own."""
    given, output, journal = streams = [os.dup(number) for number in range(3)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in range(3):
        os.dup2(nowhere, number)
    channel = os.environ.pop("FORK_CHANNEL", None)
    setup = json.loads((folder / SETUP_FILE).read_bytes())
    calls = {call.name: call for call in map(Call.decode, setup["calls"])}
    skipped = (folder / SKIP_FILE).read_text("utf-8").splitlines()
    files = [folder.parent / name for name in setup["files"]]
    _warm_up(list(calls.values()))
    work = LoadedWork(folder.parent, files, setup["names"], skipped, partial(_write_line, journal))
    _write_line(journal, journal_entry(None))
    if channel:
        for stream in streams:
            os.close(stream)
        given, output, _ = _serve(int(channel))
    with os.fdopen(given, "rb") as source:
        status, result = _answer_all(calls, work, source.read())
    with os.fdopen(output, "wb") as sink:
        sink.write(result)
    os._exit(status)  # The student's threads and exit handlers are no part of the result.


def _answer_all(calls: Mapping[str, Call], work: LoadedWork, given: bytes) -> tuple[int, bytes]:
    """Answer a test or a batch. In a batch, a call that fails has an empty result."""
    if not given.startswith(BATCH_SEPARATOR):
        return answer(calls, work, given)
    answers = (answer(calls, work, test) for test in given.split(BATCH_SEPARATOR)[1:])
    return 0, b"".join(BATCH_SEPARATOR + (b"" if status else result) for status, result in answers)


def _write_line(stream: int, line: str) -> None:
    os.write(stream, f"{line}\n".encode())


def _warm_up(calls: Sequence[Call]) -> None:
    """Do once what each fork would do on its way to the student's code and back.

    Python rewrites code that has run a few times, and a fork would have to copy the pages that hold it.
    """
    for call in calls:
        with suppress(Exception):  # The scenario is compiled and makes its imports, but gets no arguments.
            run_call(call, dict.fromkeys(call.asks_for, repr), b"{}")
    dtype = next((each.dtype for call in calls for each in call.parameters if each.dtype), "")
    echo = Call("echo", ("echo",), (Parameter("x", dtype, ("n", "n")),))
    given = json.dumps({QUESTION_KEY: echo.name, "n": 1, "x": [[1]]}).encode()
    with suppress(ImportError):
        for _ in range(WARM_UP_CALLS):
            encode_result(run_call(echo, {question_name(given): lambda x: (0.5, {"x": x})}, given))


def _serve(descriptor: int) -> list[int]:
    """Return the streams of one test, in a process that has left a copy of itself to take the next.

    The parent of each fork runs the test, since the supervisor sees only how its own children end.
    The copy becomes its child in turn, once that test is over.
    """
    channel = socket.socket(fileno=descriptor)
    folder = Path.cwd()
    made = [path for path in folder.glob("[!.]*/**") if path.is_dir()]
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.freeze()  # A fork's collector now leaves these pages alone.

    def is_parent_after_fork() -> bool:
        if copy := os.fork():
            os.setpgid(copy, copy)
            channel.send(b"%d" % copy)
        return bool(copy)

    # The process that loaded the work takes no test, and ends with any threads that it has started.
    if is_parent_after_fork():
        while True:
            signal.pause()
    while streams := socket.recv_fds(channel, 1, 3)[1]:
        if is_parent_after_fork():
            channel.close()
            with suppress(OSError):  # The folder has been emptied and filled again.
                os.chdir(folder)
                for path in made:
                    path.mkdir(parents=True, exist_ok=True)
            return streams
        for stream in streams:
            os.close(stream)
    os._exit(0)
