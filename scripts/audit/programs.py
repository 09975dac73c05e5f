"""Running our own example programs, without isolation, on many inputs."""

import io
import platform
import re
import subprocess
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from rulejudge.running.programs import build
from rulejudge.running.settings import Settings
from rulejudge.running.sources import read_source
from rulejudge.runtime.building.sources import Source

Solver = Callable[[Sequence[str]], list[bytes]]
"""A function that gives each input's output, which is empty after a crash."""

DECIMALS = re.compile(rb"(?<=[%:]\.)\d+(?=[f}])|(?<=setprecision\()\d+|(?<=toFixed\()\d+|(?<=:0:)\d+")
HERE = Path(__file__).parent
# Other processors fuse without being asked.
FUSING = ("-mfma",) if platform.machine() == "x86_64" else ()
SLOW_TO_START = ("c#", "r")
"""The languages that the audit skips.

A process for each of the audit's inputs would take hours, so `stress_examples.py` alone tries these.
"""
CPP_FLAGS = [
    ("-O3", "-ffast-math"),
    (*FUSING, "-ffp-contract=fast"),
    ("-O3", "-ffast-math", "-march=native"),
]


def printing_in_full(source: Source) -> Source:
    """Return the program changed to print 17 decimals, so that its own rounding hides no error."""
    content, count = DECIMALS.subn(b"17", source.content)
    if not count:
        raise ValueError("the program's number of decimals was not found")
    return replace(source, content=content)


def solvers(paths: Iterable[Path], folder: Path) -> dict[str, Solver]:
    """Each program as the judge builds it, and C++ in more ways. The builds go into the folder."""
    found: dict[str, Solver] = {}
    for path in paths:
        source = read_source(path)
        if source.language.name in SLOW_TO_START:
            continue
        source = printing_in_full(source)
        for flags in [(), *CPP_FLAGS] if source.language.name == "c++" else [()]:
            language = replace(source.language, compile=source.language.compile + flags)
            home = folder / str(len(found))
            found[" ".join([path.name, *flags])] = _built(replace(source, language=language), home)
    return found


def _built(source: Source, home: Path) -> Solver:
    home.mkdir()
    for name, content in build(source, Settings(sandbox=False)).files.items():
        (home / name).write_bytes(content)
        (home / name).chmod(0o700)
    match source.language.name:
        case "python":
            return partial(_in_this_process, source.content)
        case "java":
            return partial(_in_one_process, ["java", "-XX:TieredStopAtLevel=1", HERE / "Repeat.java", home])
        case "javascript":
            return partial(_in_one_process, ["node", HERE / "repeat.js", home / "main.js"])
    return partial(_a_process_each, home / "main")


def _a_process_each(program: Path, inputs: Sequence[str]) -> list[bytes]:
    runs = (subprocess.run([program], input=text.encode(), capture_output=True) for text in inputs)
    return [b"" if run.returncode else run.stdout for run in runs]


def _in_one_process(command: Sequence[str | Path], inputs: Sequence[str]) -> list[bytes]:
    given = "".join(f"{text}\0" for text in inputs).encode()
    return subprocess.check_output(command, input=given).split(b"\0")[:-1]


@np.errstate(all="ignore")
def _in_this_process(source: bytes, inputs: Sequence[str]) -> list[bytes]:
    code, outputs = compile(source, "main.py", "exec"), []
    for text in inputs:
        with patch("sys.stdin", io.StringIO(text)), redirect_stdout(io.StringIO()) as printed:
            try:
                exec(code, {"__name__": "__main__"})
                outputs.append(printed.getvalue().encode())
            except ArithmeticError:
                outputs.append(b"")
    return outputs
