"""The example solutions of a package. Each is run on the whole pack before it is shipped."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rulejudge.arithmetic.digits import solution_digits
from rulejudge.exporting.programs import PYTHON_3
from rulejudge.exporting.settings import INPUT_FILE, OUTPUT_FILE, ExportSettings
from rulejudge.grading.gradebook import Grade
from rulejudge.grading.judge import judge
from rulejudge.packs.manifest import Pack
from rulejudge.running.settings import LEAST_MEMORY_MB, Channel, Limits
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict
from rulejudge.runtime.errors import RejectedError

DECIMALS = re.compile(r"(?<=:\.)\d+(?=f})|(?<=setprecision\()\d+")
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


class ExampleSolution(NamedTuple):
    verdict: str
    """The expected verdict, which is also its folder: "accepted" or "wrong_answer"."""
    name: str
    source: str

    @property
    def path(self) -> str:
        return f"{self.verdict}/{self.name}"

    @property
    def label(self) -> str:
        """The path as one word. Unlike its stem, this differs from every other solution's."""
        return re.sub(r"\W", "_", self.path)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix


def shipped_solutions(
    pack: Pack, settings: ExportSettings, with_wrong: bool
) -> tuple[list[ExampleSolution], list[str]]:
    """The solutions that get their folder's verdict within the limits, and notes on the accepted ones.

    Wrong ones are all in Python, so that a package does not depend on which compilers are installed.
    """
    candidates = [
        ExampleSolution(Path(path).parent.name, Path(path).name, _adapted(path, source, pack, settings))
        for path, source in pack.problem.solutions().items()
        if path.startswith("accepted/") or (with_wrong and path.endswith(".py"))
    ]
    if os.name != "posix":
        untried = [each for each in candidates if each.verdict == "accepted"]
        return untried, [f"{each.path} was not run: that needs Linux" for each in untried]
    shipped, notes = [], []
    for solution, grade in zip(candidates, _grades(candidates, pack, settings), strict=True):
        failure = f"{solution.path}: {grade.verdict} on test {grade.failing_test}: {grade.message}"
        if solution.verdict != "accepted":
            # BAPCtools allows such a solution no crash or time-out on any test.
            faults = {result.verdict for result in grade.results} - {Verdict.ACCEPTED}
            shipped += [solution] if faults and faults <= set(WRONG_OUTPUT) else []
        elif grade.verdict is Verdict.ACCEPTED:
            shipped.append(solution)
        elif grade.verdict is Verdict.JURY_FAILURE:
            shipped.append(solution)
            notes.append(f"{solution.path} was not run: {grade.message}")
        elif grade.verdict in (Verdict.TIME, Verdict.MEMORY):
            notes.append(f"left out {failure}")
        else:
            raise RejectedError(f"a right solution fails this pack, so run `rulejudge verify`: {failure}")
    if not any(solution.verdict == "accepted" for solution in shipped):
        raise RejectedError(f"no right solution keeps these limits, so raise them: {'; '.join(notes)}")
    return shipped, notes


def _grades(solutions: list[ExampleSolution], pack: Pack, settings: ExportSettings) -> list[Grade]:
    limits = Limits(settings.time_limit, max(settings.memory_limit, LEAST_MEMORY_MB))
    with TemporaryDirectory() as folder:
        paths = [Path(folder, solution.label + solution.suffix) for solution in solutions]
        for path, solution in zip(paths, solutions, strict=True):
            path.write_text(solution.source, encoding="utf-8")
        io = Channel.FILES if settings.files else Channel.STREAMS
        # They are our own code, or a problem file that has already run here, so they need no sandbox.
        gradebook = judge(pack, paths, problem=pack.problem, limits=limits, io=io, sandbox=False)
        grades = {each.submission: each for each in gradebook.grades}
        return [grades[str(path)] for path in paths]


def _adapted(path: str, source: str, pack: Pack, settings: ExportSettings) -> str:
    """The source, changed to print as many decimals as the statement asks and use the package's files."""
    source = DECIMALS.sub(lambda found: str(max(int(found[0]), solution_digits(pack.tolerance))), source)
    if path.endswith(".cpp"):
        return source + CPP_FILES if settings.files else source
    if settings.files:
        end_of_imports = list(TOP_LEVEL_IMPORT.finditer(source))[-1].end()
        source = source[:end_of_imports] + PYTHON_FILES + source[end_of_imports:]
    return PYTHON_3 + source
