"""The files that make a program of a student's functions: the driver, and what it is to call."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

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
RUNTIME = Path(__file__).parents[1]
OWN_IMPORT = re.compile(rb"(?m)^ *from rulejudge\.runtime\.([\w.]+) import")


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
    package = f"{DRIVER_FOLDER}/rulejudge"
    files = {f"{package}{folder}/__init__.py": b"" for folder in ("", "/runtime", "/runtime/functions")}
    modules = ["functions.driver"]
    for module in modules:
        path = module.replace(".", "/") + ".py"
        source = files[f"{package}/runtime/{path}"] = (RUNTIME / path).read_bytes()
        modules += sorted({each.decode() for each in OWN_IMPORT.findall(source)}.difference(modules))
    return files
