"""The programs in a package: checker, validator and example solutions, each one self-contained file."""

import inspect
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from rulejudge import checker, define
from rulejudge.define.formats import Hook
from rulejudge.define.solutions import example_solutions
from rulejudge.exporting.settings import INPUT_FILE, OUTPUT_FILE
from rulejudge.packs.manifest import Pack
from rulejudge.search_paths import safe_search_paths

SHIPPED = Path(__file__).parent / "shipped"
CHECKER = Path(checker.__file__)
VALIDATOR = [Path(define.__file__).with_name(f"{name}.py") for name in ("formats", "limits", "validator")]
PYTHON_3 = "#!/usr/bin/env python3\n"  # Kattis tells Python 2 from 3 by this line.
JOINED_IMPORT = re.compile(r"^from (?:__future__|rulejudge\S*) import .*\n+", re.MULTILINE)
TOP_LEVEL_IMPORT = re.compile(r"^(?:import|from \S+ import) .*\n", re.MULTILINE)

PYTHON_FILES = f"""
import sys

sys.stdin, sys.stdout = open("{INPUT_FILE}"), open("{OUTPUT_FILE}", "w")
"""
CPP_FILES = f"""
#include <cstdio>
static const bool filesOpened =
    std::freopen("{INPUT_FILE}", "r", stdin) && std::freopen("{OUTPUT_FILE}", "w", stdout);
"""


class Solution(NamedTuple):
    verdict: str
    """The verdict is also its folder: "accepted" or "wrong_answer"."""
    name: str
    source: str

    @property
    def path(self) -> str:
        return f"{self.verdict}/{self.name}"

    @property
    def label(self) -> str:
        """Unlike its stem, this differs from every other solution's."""
        return re.sub(r"\W", "_", self.path)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix


def python_checker(pack: Pack, protocol: Literal["kattis", "testlib"]) -> str:
    return _program(
        map(_source, [CHECKER, SHIPPED / f"{protocol}_protocol.py"]), f'main("{pack.tolerance:f}")'
    )


def dmoj_checker() -> str:
    return _joined(map(_source, [CHECKER, SHIPPED / "dmoj_protocol.py"]))


def cpp_checker(pack: Pack) -> str:
    return _source(SHIPPED / "check.cpp").replace("@TOLERANCE@", f"{pack.tolerance:f}")


def validator(pack: Pack, valid: int = 0, invalid: int = 1) -> str:
    """The input validator, with these two exit statuses."""
    format = pack.problem.input.FORMAT
    hooks = [inspect.getsource(part.function) for part in format if isinstance(part, Hook)]
    declaration = "INPUT = [\n" + "".join(f"    {part!r},\n" for part in format) + "]\n"
    return _program([*map(_source, VALIDATOR), *hooks, declaration], f"main(INPUT, {valid=}, {invalid=})")


def _program(modules: Iterable[str], call: str) -> str:
    return f'{PYTHON_3}{_joined(modules)}\n\nif __name__ == "__main__":\n    sys.exit({call})\n'


def _joined(modules: Iterable[str]) -> str:
    """The modules stand end to end, without the imports by which each reaches those before it."""
    first, *rest = modules
    return "\n\n".join([first, *(JOINED_IMPORT.sub("", source) for source in rest)])


def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def shipped_solutions(pack: Pack, files: bool) -> list[Solution]:
    """The plain solutions, and those wrong ones in Python that this very pack fails."""
    shipped = []
    for path, source in example_solutions(pack.problem.folder).items():
        verdict, name = path.split("/")
        if verdict == "accepted" or (name.endswith(".py") and _answers_wrongly(source, pack)):
            shipped.append(Solution(verdict, name, _submission(name, source, files)))
    return shipped


@safe_search_paths()
def _answers_wrongly(source: str, pack: Pack) -> bool:
    """Small tests go first: they are quick, and among them are those aimed at a mistake."""
    for test in sorted(pack.scored, key=lambda test: pack.input_path(test).stat().st_size):
        # It is our own code, so it needs no sandbox.
        command = [sys.executable, "-I", "-S", "-c", source]
        run = subprocess.run(command, input=pack.input_path(test).read_bytes(), capture_output=True)
        if run.returncode != 0:
            return False
        finding = checker.compare(run.stdout, pack.answer_path(test).read_bytes(), pack.tolerance)
        if finding.verdict != checker.ACCEPTED:
            return True
    return False


def _submission(name: str, source: str, files: bool) -> str:
    if name.endswith(".cpp"):
        return source + CPP_FILES if files else source
    if files:
        end_of_imports = list(TOP_LEVEL_IMPORT.finditer(source))[-1].end()
        source = source[:end_of_imports] + PYTHON_FILES + source[end_of_imports:]
    return PYTHON_3 + source
