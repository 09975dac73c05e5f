"""Writing a pack as a judge system's package, an autograder, tests for pytest or the students' handout."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rulejudge.define import Problem
from rulejudge.define.questions import SAMPLE_GROUP
from rulejudge.exporting import (
    cats,
    dmoj,
    domjudge,
    gradescope,
    handout,
    icpc,
    kattis,
    polygon,
    pytest_suite,
    write,
)
from rulejudge.exporting.contents import Contents, Files
from rulejudge.exporting.settings import (
    DEFAULT_MEMORY_LIMIT,
    DEFAULT_TIME_LIMIT,
    DEFAULT_TIMEOUT,
    DEFAULT_TOOLCHAINS,
    ExportSettings,
    short_name,
)
from rulejudge.exporting.solutions import shipped_solutions
from rulejudge.exporting.starter import starter_files
from rulejudge.packs.audit import check_request
from rulejudge.packs.manifest import Pack
from rulejudge.packs.opening import open_pack
from rulejudge.packs.voids import void_note
from rulejudge.packs.weakness import cached_weaknesses, weakness_note
from rulejudge.problems import ProblemLike
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import StrPath


class Format(NamedTuple):
    lay_out: Callable[[Contents], Files]
    multilingual: bool = False
    allows_files: bool = False
    named_by_folder: bool = False
    """Whether the package is a folder, in a zip too, whose name is the problem's short name."""
    has_solutions: bool = True
    is_public: bool = False
    """Whether students get the package itself, which then has no secret test."""
    runs_comparator: bool = True
    """Whether it runs our comparator. Otherwise its checker is in C++, and knows only unique answers."""
    takes_functions: bool = False
    """Whether it can judge functions. Otherwise it runs only whole programs."""


FORMATS = {
    "cats": Format(cats.lay_out, allows_files=True),
    "kattis": Format(kattis.lay_out, multilingual=True, named_by_folder=True),
    "icpc": Format(icpc.lay_out, multilingual=True, named_by_folder=True),
    "domjudge": Format(domjudge.lay_out),
    "polygon": Format(polygon.lay_out, multilingual=True, allows_files=True, runs_comparator=False),
    "dmoj": Format(dmoj.lay_out),
}
ALL_FORMATS = {
    **FORMATS,
    "gradescope": Format(gradescope.lay_out, allows_files=True, has_solutions=False, takes_functions=True),
    "pytest": Format(pytest_suite.lay_out, allows_files=True, has_solutions=False, takes_functions=True),
    "student": Format(
        handout.lay_out, allows_files=True, has_solutions=False, is_public=True, takes_functions=True
    ),
}


@dataclass(frozen=True)
class Package:
    """What was written."""

    path: Path
    format: str
    problem: str
    tests: int
    languages: list[str]
    solutions: list[str]
    notes: list[str]
    starters: list[str]
    """The files of a handout of which students fill in one."""


def export(
    directory: StrPath,
    out: StrPath,
    format: str,
    *,
    problem: ProblemLike | None = None,
    language: str | None = None,
    title: str | None = None,
    author: str | None = None,
    time_limit: int = DEFAULT_TIME_LIMIT,
    memory_limit: int = DEFAULT_MEMORY_LIMIT,
    files: bool = False,
    timeout: int = DEFAULT_TIMEOUT,
    toolchains: Sequence[str] = DEFAULT_TOOLCHAINS,
) -> Package:
    """Write the pack in a directory for a judge: as a zip where `out` ends in ".zip", else as a folder.

    The limits are in seconds and megabytes. With `files`, solutions read input.txt and write output.txt.
    Without a language, a format that holds several statements gets them all, and any other gets the first.
    The `timeout`, in minutes, and the `toolchains` are for Gradescope.
    """
    path = Path(out)
    settings = ExportSettings(
        language, _one_line(title), _one_line(author), time_limit, memory_limit, files, timeout, toolchains
    )
    judge = _find_format(format, path, settings)
    pack = open_pack(directory, problem)
    check_request(pack, problem, None)
    if not judge.is_public and set(pack.groups()) == {SAMPLE_GROUP}:
        raise RulejudgeError(f"{directory} holds only the sample; a judge needs secret tests too")
    _check_functions(pack.problem, format, judge, settings)
    _check_answers(pack, format, judge)
    write.check_place(path)
    languages = _languages(pack.problem, language, judge)

    # Running the right solutions also shows that the limits can be kept.
    solutions, notes = ([], []) if judge.is_public else shipped_solutions(pack, settings, judge.has_solutions)
    members = judge.lay_out(Contents(pack, settings, languages, solutions))

    name = short_name(pack.problem.name)
    notes += [void_note(pack.void)] if pack.void and not judge.is_public else []
    if weaknesses := cached_weaknesses(pack):
        notes.append(weakness_note(weaknesses))
    if format == "gradescope":
        notes += gradescope.notes_on(pack, settings)
    if write.is_zip(path):
        if judge.named_by_folder:
            members = {f"{name}/{member}": content for member, content in members.items()}
            if path.stem != name:
                notes.append(f"the zip holds the folder {name}; upload it as {name}.zip")
        write.write_zip(path, members)
    else:
        write.write_folder(path, members)
    tests = sum(member.endswith(".in") for member in members) if judge.is_public else len(pack.scored)
    shipped = [each.path for each in solutions if judge.has_solutions]
    starters = list(starter_files(pack.problem)) if judge.is_public and pack.problem.calls else []
    return Package(path, format, pack.problem.name, tests, languages, shipped, notes, starters)


def _check_functions(problem: Problem, name: str, judge: Format, settings: ExportSettings) -> None:
    questions = ", ".join(f"`{call.name}`" for call in problem.calls)
    if questions and not judge.takes_functions:
        others = ", ".join(each for each, other in ALL_FORMATS.items() if other.takes_functions)
        raise RulejudgeError(
            f"the {name} format runs whole programs, and {problem.name} has function questions "
            f"({questions}); choose from {others}"
        )
    if questions and (settings.files or tuple(settings.toolchains) not in (DEFAULT_TOOLCHAINS, ("python",))):
        raise RulejudgeError(
            f"--files and --toolchain are for programs, and {problem.name} has function questions"
        )


def _check_answers(pack: Pack, name: str, judge: Format) -> None:
    """Refuse a format that cannot judge the pack's answers, or would give away its solution."""
    if not judge.runs_comparator and (ways := pack.ways_to_vary()):
        others = ", ".join(each for each, other in ALL_FORMATS.items() if other.runs_comparator)
        raise RulejudgeError(
            f"the {name} format cannot judge answers with `{'`, `'.join(ways)}`; choose from {others}"
        )
    if judge.is_public and (shared := pack.problem.functions_in_check()):
        solution = "a solution" if pack.problem.calls else "`solve`"
        raise RulejudgeError(
            f"the handout holds the check, which calls `{'`, `'.join(shared)}` as {solution} does, and so "
            "would give that part of the solution away; write the check with functions of its own"
        )


def _languages(problem: Problem, asked: str | None, judge: Format) -> list[str]:
    if asked is None:
        return list(problem.languages if judge.multilingual else problem.languages[:1])
    if asked not in problem.languages:
        raise RulejudgeError(
            f"{problem.name} has no statement in {asked}, only in {' and '.join(problem.languages)}"
        )
    return [asked]


def _one_line(text: str | None) -> str | None:
    return text and " ".join(text.split())


def _find_format(name: str, out: Path, settings: ExportSettings) -> Format:
    """The format of this name, if it can do what is asked."""
    if name not in ALL_FORMATS:
        raise RulejudgeError(f"there is no format {name!r}; choose from {', '.join(ALL_FORMATS)}")
    judge = ALL_FORMATS[name]
    if settings.files and not judge.allows_files:
        raise RulejudgeError(f"{name} judges give solutions only the standard streams, not files")
    if judge.named_by_folder and not write.is_zip(out) and not re.fullmatch("[a-z0-9]+", out.name):
        raise RulejudgeError(f"{out}: {name} judges take only a-z and 0-9 in the folder's name")
    if name != "gradescope" and (settings.timeout, tuple(settings.toolchains)) != (
        DEFAULT_TIMEOUT,
        DEFAULT_TOOLCHAINS,
    ):
        raise RulejudgeError(f"--timeout and --toolchain are for gradescope, not {name}")
    if name == "dmoj":
        dmoj.check_form(settings, None if write.is_zip(out) else out.name)
    return judge
