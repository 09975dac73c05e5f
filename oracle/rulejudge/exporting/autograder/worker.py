"""The unprivileged half: it builds one submission, and runs it on each input that it is sent.

It never gets an answer. It is the same user as the submission, so nothing that it says is trusted further
than an output is. For that reason it translates its own messages: root gets text, and never a template.
"""

import ctypes
import errno
import json
import os
import pickle
import resource
import shutil
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

from rulejudge.running import seccomp
from rulejudge.running.programs import Runner, build
from rulejudge.running.sandbox import MAX_THREADS
from rulejudge.running.toolchains import JuryError
from rulejudge.runtime.errors import CompileError

PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 4, 22, 38, 2
SOCKET_CALLS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
"""Each machine's AUDIT_ARCH value and number of socket(2)."""
FIRST_ARGUMENT_OFFSET = 16
SHARED_FOLDERS = [Path("/tmp"), Path("/var/tmp"), Path("/dev/shm")]


def serve() -> None:
    _confine()
    source, settings, say = pickle.load(sys.stdin.buffer)
    older = _shared_files()
    try:
        with Runner(build(source, settings), settings, forking=True) as runner, suppress(EOFError):
            _send()
            run = None
            while True:
                given, is_repeat = pickle.load(sys.stdin.buffer)
                if not (run and is_repeat):
                    run = runner.run(given)
                elif run.import_seconds is not None:
                    run = runner.confirm(given, run)
                _remove_own(_shared_files() - older)
                _send(
                    run=[run.output.decode("latin-1"), run.fault, say.translate(run.message), run.traceback]
                )
    except CompileError as error:
        _send(message=say.translate(error.message), log=error.log)
    except JuryError as error:
        _send(jury=say.translate(error.message))


def _send(**reply: object) -> None:
    print(json.dumps(reply), flush=True)


def _confine() -> None:
    """Limit this process's threads, privileges and system calls.

    All that it starts inherits these bounds, and cannot trace it.
    """
    resource.setrlimit(resource.RLIMIT_NPROC, (2 * MAX_THREADS, 2 * MAX_THREADS))
    _prctl(PR_SET_DUMPABLE, 0)
    _prctl(PR_SET_NO_NEW_PRIVS, 1)
    for rules in (seccomp.seccomp_filter(), _network_filter()):
        steps = ctypes.create_string_buffer(rules)
        program = ctypes.create_string_buffer(struct.pack("HP", len(rules) // 8, ctypes.addressof(steps)))
        _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))


def _prctl(option: int, first: int, second: int = 0) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(*map(ctypes.c_ulong, (option, first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), f"the kernel refuses prctl option {option}")


def _network_filter() -> bytes:
    """A seccomp filter that refuses all sockets but Unix ones.

    The service has a network, over which a program could send the secret inputs to its author.
    """
    architecture, call = SOCKET_CALLS[os.uname().machine]
    steps = [
        (seccomp.LOAD, 0, 0, seccomp.ARCHITECTURE_OFFSET),
        (seccomp.JUMP_IF_EQUAL, 0, 6, architecture),
        (seccomp.LOAD, 0, 0, seccomp.NUMBER_OFFSET),
        (seccomp.AND, 0, 0, seccomp.X32_BIT - 1),
        (seccomp.JUMP_IF_EQUAL, 0, 2, call),
        (seccomp.LOAD, 0, 0, FIRST_ARGUMENT_OFFSET),
        (seccomp.JUMP_IF_EQUAL, 0, 1, socket.AF_UNIX),
        (seccomp.RETURN, 0, 0, seccomp.ALLOW),
        (seccomp.RETURN, 0, 0, seccomp.FAIL | errno.EACCES),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in steps)


def _shared_files() -> set[Path]:
    return {path for folder in SHARED_FOLDERS for path in folder.glob("*")}


def _remove_own(paths: set[Path]) -> None:
    """Remove those of the paths that this user owns.

    As in the judge's sandbox, a test does not meet the last one's temporary files.
    """
    for path in paths:
        with suppress(OSError):
            if path.lstat().st_uid == os.getuid():
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
