"""Keeping the current folder off the search paths of the processes that we start.

A teacher may well work inside the class's folder, where `random.py` or `bwrap` is a student's file.
"""

import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
VARIABLES = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")

_changing = threading.RLock()


@contextmanager
def safe_search_paths() -> Iterator[None]:
    """Keep processes started in this block from finding a program, library or module in the current folder.

    It changes `os.environ` and `sys.path` meanwhile, because libraries start processes that take only these.
    """
    with _changing:
        environment = {name: os.environ.get(name) for name in (*VARIABLES, "PYTHONSAFEPATH")}
        modules, unsafe = sys.path, _unsafe_folders()
        os.environ["PYTHONSAFEPATH"] = "1"
        for name in os.environ.keys() & VARIABLES:
            entries = os.environ[name].split(os.pathsep)
            kept = [entry for entry in entries if Path(entry).is_absolute() and _real(entry) not in unsafe]
            # An empty list would stand for the current folder again.
            os.environ[name] = os.pathsep.join(kept) or os.devnull
        sys.path = [entry for entry in modules if _real(entry) not in unsafe]
        try:
            yield
        finally:
            sys.path = modules
            for name, value in environment.items():
                if value is not None:
                    os.environ[name] = value
            if environment["PYTHONSAFEPATH"] is None:
                del os.environ["PYTHONSAFEPATH"]


def _unsafe_folders() -> set[str]:
    """The current folder and that of the caller's script, unless the system or rulejudge lives there."""
    folders = {_real(".")}
    if script := getattr(sys.modules.get("__main__"), "__file__", None):
        folders.add(str(Path(script).resolve().parent))
    ours = Path(__file__).parents[1], Path(sys.executable).parent
    return folders - {*map(_real, SYSTEM_PATH), *map(_real, ours)}


def _real(path: str | Path) -> str:
    return os.path.realpath(path)


class CallersModules:
    """Finds the modules that the caller has already imported from an unsafe folder, and no others there.

    A worker needs them where a task is made of the caller's own functions.
    """

    def __init__(self) -> None:
        unsafe = _unsafe_folders()
        self._folders: Mapping[str, str] = {
            name: folder
            for name, module in list(sys.modules.items())
            for folder in _import_folders(name, module)
            if folder in unsafe
        }

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._folders[name]]) if name in self._folders else None


def _import_folders(name: str, module: ModuleType) -> list[str]:
    """The entries of `sys.path` through which a top-level module was found."""
    spec = getattr(module, "__spec__", None) if "." not in name else None
    if spec is None or spec.name != name:
        return []
    places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
    return [_real(Path(place).parent) for place in places]
