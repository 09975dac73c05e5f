"""Opening a stored pack of any format, and refusing one that is damaged or not what was asked for."""

import re
from concurrent.futures import Executor
from pathlib import Path
from typing import TypeVar

import msgspec

from rulejudge.arithmetic.digits import checked_tolerance
from rulejudge.packs import migrate
from rulejudge.packs.manifest import (
    FORMAT,
    FORMAT_VERSION,
    FUNCTION,
    MANIFEST,
    MAX_TESTS,
    PROGRAM,
    Heading,
    Manifest,
    Pack,
    StoredQuestion,
    file_fault,
)
from rulejudge.problems import ProblemLike, built_in, copied_problem, find_problem
from rulejudge.runtime.errors import InputError, RejectedError
from rulejudge.runtime.files import StrPath, error_prefix, read_text, sha256
from rulejudge.runtime.scoring import TOTAL_POINTS

Record = TypeVar("Record")


def open_pack(
    directory: StrPath, problem: ProblemLike | None = None, executor: Executor | None = None
) -> Pack:
    """Open a pack whose files are all as they were built."""
    pack = read_manifest(directory, problem, executor)
    for path, digest in pack.hashes().items():
        if fault := file_fault(pack, path, digest):
            raise RejectedError(f"the pack is damaged: {path} {fault}")
    return pack


def read_manifest(
    directory: StrPath, problem: ProblemLike | None = None, executor: Executor | None = None
) -> Pack:
    """The pack that a manifest describes, in today's format. Its files may be damaged.

    A copy of a problem file is run only if the user has named that very file, now or before.
    """
    root, named = Path(directory), find_problem(problem) if problem else None
    path = root / MANIFEST
    if not path.is_file():
        raise InputError(f"{root} is not a pack: it has no {MANIFEST}")
    text = read_text(path).replace("\r\n", "\n")
    with error_prefix(path):
        heading = _decoded(text, Heading)
        if heading.format != FORMAT:
            raise InputError("not the manifest of a rulejudge pack")
        version = heading.format_version
        if not 1 <= version <= FORMAT_VERSION:
            raise InputError(f"format version {version} is unknown to this release; upgrade rulejudge")
        if version == FORMAT_VERSION:
            stored = _decoded(text, Manifest)
        else:
            stored = migrate.migrate_manifest(_decoded(text, migrate.OlderManifest))
        _check(stored)
        own = (
            copied_problem(root / f"{stored.problem}.py", stored.problem_sha256, named)
            if stored.problem_sha256
            else built_in(stored.problem)
        )
        expected = [(each.name, each.call) for each in map(StoredQuestion.of, own.questions)]
        if [(each.name, each.call) for each in stored.questions] != expected:
            raise InputError("its questions are not those of its problem")
        questions = tuple(
            question.at(checked_tolerance(each.tolerance.abs, each.tolerance.rel))
            for question, each in zip(own.questions, stored.questions, strict=True)
        )
    contents = stored.tests, stored.size, stored.groups or {}, sha256(text.encode())
    pack = Pack(root, own, stored.seed, questions, *contents)
    return pack if version == FORMAT_VERSION else migrate.migrate_tests(pack, version, executor)


def _check(stored: Manifest) -> None:
    for question in stored.questions:
        if question.call not in (PROGRAM, FUNCTION):
            raise InputError(
                f"this release has no questions of the kind {question.call!r}; upgrade rulejudge"
            )
    is_program = not stored.questions or any(each.call == PROGRAM for each in stored.questions)
    if is_program and len(stored.questions) != 1:
        raise InputError(f"a program has one question, not {len(stored.questions)}")
    most = MAX_TESTS * len(stored.questions)
    if not 1 <= len(stored.tests) <= most:
        raise InputError(f"a pack holds 1 to {most} tests, not {len(stored.tests)}")
    # Names and groups become paths, here and in exports.
    for number, test in enumerate(stored.tests, start=1):
        if test.name != f"{number:03}":
            raise InputError(f"test {number:03}: its name is not its number")
        if not is_program and test.group != test.question:
            raise InputError(f"test {number:03}: its group is not its question")
        if is_program and not re.fullmatch(r"[a-z][a-z0-9-]{0,29}", test.group):
            raise InputError(f"test {number:03}: its group is not a word in lower case")
        if all(test.question != each.name for each in stored.questions):
            raise InputError(f"test {number:03}: its question is not one of the pack's")
    points = [each.points for each in (stored.groups or {}).values()]
    if is_program and not all(isinstance(each, int) for each in points):
        raise InputError("the groups' points must be whole numbers")
    if is_program and points and (total := sum(points)) != TOTAL_POINTS:
        raise InputError(f"the groups' points add up to {total}, not {TOTAL_POINTS}")
    if not re.fullmatch("[a-z0-9][a-z0-9-]{0,39}", stored.problem):
        raise InputError("its problem's name is not a word in lower case")


def _decoded(text: str, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(str(error)) from None
