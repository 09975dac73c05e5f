"""The fork server imports a Python submission's libraries once, and forks for each test.

This is a script, with the standard library alone. The submission's own interpreter loads it as
`sitecustomize`, before it runs the submission. Only the forks return from here, and the interpreter then goes
on in them as it would anywhere. The server itself runs no line of the student's and reads no test.
"""

import _thread
import ast
import atexit
import ctypes
import gc
import os
import socket
import sys
import time
from contextlib import suppress
from types import ModuleType
from typing import Any

PR_SET_DUMPABLE = 4
NOTEBOOK_START = "./.notebook/start.py"


def leave_no_trace() -> None:
    """Forget this file and its imports, and load the customisation that it stands in front of."""
    sys.path.remove(__file__.rpartition("/")[0])
    if others := os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]:
        os.environ["PYTHONPATH"] = others
    loaded = list(sys.modules)
    this, *_ = [sys.modules.pop(name) for name in loaded[loaded.index(__name__) :]]
    with suppress(ImportError):
        __import__(__name__)
    sys.modules.setdefault(__name__, this)


def statements_of(path: str) -> list[ast.stmt]:
    """The submission's statements. For a notebook, the file is ours, and running it starts IPython."""
    with open(path, "rb") as file:  # noqa: PTH123
        source = file.read()
    if path != NOTEBOOK_START:
        return ast.parse(source).body
    names: dict[str, Any] = {"__name__": "server", "__file__": path}
    exec(source, names)
    return list(names["notebook"].statements())


def preload(path: str) -> None:
    """Run the imports that come before any other statement, up to one that a student's file shadows."""
    own = {name.partition(".")[0] for _, folders, files in os.walk(".") for name in folders + files}
    for statement in statements_of(path):
        if isinstance(statement, ast.Import):
            names = [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            names = [statement.module]
        elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            continue
        else:
            return
        if any(name.partition(".")[0] in own for name in names):
            return
        exec(compile(ast.Module([statement], []), path, "exec"), {})


def traces() -> object:
    """The size of the output, the number of threads and the open files.

    An import that changes these does something that a fork would lose, or share with the next.
    """
    sys.stdout.flush()
    return os.fstat(1).st_size, _thread._count(), os.listdir("/proc/self/fd")  # noqa: PTH208


def serve(channel: socket.socket) -> list[int]:
    """Fork for each request, and return the standard streams in the fork.

    Only a fork returns. The supervisor adopts it, and so sees how it ends.
    """
    channel.send(b"ready")
    while streams := socket.recv_fds(channel, 1, 3)[1]:
        if (middle := os.fork()) == 0:
            middle = os.getpid()
            if os.fork():
                os._exit(0)
            while os.getppid() == middle:
                time.sleep(0.0002)
            channel.send(b"%d" % os.getpid())
            return streams
        for stream in streams:
            os.close(stream)
        if os.waitpid(middle, 0)[1]:
            break
    os._exit(0)


class EarlyExit:
    """An object that flushes the output and exits the process when it is deleted.

    The interpreter clears `sys` after all the program's objects, and from there on only frees memory.
    """

    def __init__(self) -> None:
        self.flush, self.exit = sys.stdout.flush, os._exit

    def __del__(self) -> None:
        self.flush()
        self.exit(0)


def spare_libraries(libraries: dict[str, ModuleType]) -> None:
    """Keep the preloaded libraries from being torn down at exit.

    Tearing them down would copy all their pages, and take longer than most tests.
    """
    for name in libraries.keys() & sys.modules.keys():
        del sys.modules[name]
    # The first is gone unless SystemExit was raised, and the second is there after any other exception.
    if not hasattr(sys.modules["__main__"], "__file__") and not hasattr(sys, "last_value"):
        vars(sys)["early_exit"] = EarlyExit()


def main() -> None:
    prctl = ctypes.CDLL(None).prctl
    leave_no_trace()
    libraries: dict[str, ModuleType] = {}
    atexit.register(spare_libraries, libraries)  # The first to be registered is the last to run.
    with socket.socket(fileno=int(os.environ.pop("FORK_CHANNEL"))) as channel:
        before, built_in = traces(), set(sys.modules)
        preload(sys.argv[0])
        if traces() != before:
            os._exit(1)
        libraries |= {name: module for name, module in sys.modules.items() if name not in built_in}
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(libraries))
        # A fork's collector now leaves the libraries' pages alone. It must still reach the program's globals.
        gc.freeze()
        old, new = sys.modules["__main__"], ModuleType("__main__")
        vars(new).update(vars(old))
        sys.modules.update({name: new for name, module in sys.modules.items() if module is old})
        # No fork can trace the server, or open its memory or its descriptors.
        prctl(PR_SET_DUMPABLE, ctypes.c_ulong(0))
        streams = serve(channel)
    prctl(PR_SET_DUMPABLE, ctypes.c_ulong(1))
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    # The standard library's generator reseeds itself after a fork.
    if generator := sys.modules.get("numpy.random"):
        generator.seed()


if __name__ == "sitecustomize":
    try:
        main()
    except BaseException:  # The interpreter would report it and go on to run the submission.
        os._exit(1)
