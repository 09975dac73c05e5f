"""The files that make a program of a student's functions: the driver, and what it is to call."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from rulejudge.runtime.bundling import module_with_imports
from rulejudge.runtime.functions.calls import Call
from rulejudge.runtime.functions.driver import SETUP_FILE, SKIP_FILE

DRIVER_FOLDER = ".functions"
DRIVER_START = f"{DRIVER_FOLDER}/start.py"
START = """\
import pathlib, sys
sys.dont_write_bytecode = True
from rulejudge.runtime.functions.driver import main
main(pathlib.Path(__file__).resolve().parent)
"""
MAX_SKIPPED = 10
"""The most statements that are passed over for stopping the loading."""


def asked_names(calls: Iterable[Call]) -> list[str]:
    """All that a student must define."""
    return list(dict.fromkeys(name for call in calls for name in call.asks_for))


def driver_files(calls: Sequence[Call], code: Sequence[str]) -> dict[str, bytes]:
    """The files with which `DRIVER_START` answers a test. `code` has the student's files, the entry first."""
    setup = {"calls": [call.encode() for call in calls], "names": asked_names(calls), "files": code}
    own = {DRIVER_START: START.encode(), f"{DRIVER_FOLDER}/{SETUP_FILE}": json.dumps(setup).encode()}
    return {**driver_sources(), **own, **skip_file(())}


def skip_file(entries: Iterable[str]) -> dict[str, bytes]:
    """The file with which the driver passes over the statements that these entries of its journal name."""
    return {f"{DRIVER_FOLDER}/{SKIP_FILE}": "\n".join(entries).encode()}


@cache
def driver_sources() -> Mapping[str, bytes]:
    """The driver's module and all of ours that it imports, as a package."""
    files = module_with_imports("rulejudge.runtime.functions.driver")
    return {f"{DRIVER_FOLDER}/{path}": source for path, source in files.items()}
