"""Finding a problem: a built-in one by its name, or a teacher's by its file."""

import os
import re
import unicodedata
import zlib
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from rulejudge.runtime.errors import InputError, RulejudgeError
from rulejudge.runtime.files import StrPath, read_bytes

if TYPE_CHECKING:
    from rulejudge.arithmetic.digits import ToleranceLike
    from rulejudge.define.problem import Problem
    from rulejudge.define.questions import Question

ProblemLike: TypeAlias = Union[StrPath, "Problem"]

PROBLEMS = {
    "onerule": "rulejudge.problems.onerule",
    "trees": "rulejudge.problems.trees",
    "covers": "rulejudge.problems.covers",
    "corrector": "rulejudge.problems.corrector",
}
MAX_FILE_BYTES = 200_000
MAX_NAME_CHARS = 40


def find_problem(problem: ProblemLike) -> "Problem":
    """Return the problem for a built-in name or a file's path. A `Problem` is returned as it is.

    A file is run, and from then on so may a pack's copy of it be.
    """
    if not isinstance(problem, str | os.PathLike):
        return problem
    if problem in PROBLEMS:
        return built_in(str(problem))
    if (path := Path(problem)).suffix != ".py" and not path.is_file():
        choices = f"choose from {', '.join(PROBLEMS)}, or give a problem's .py file"
        raise RulejudgeError(f"there is no problem {os.fspath(problem)!r}; {choices}")
    from rulejudge.define import trust

    content = _read(path)
    trust.remember(trust.digest_of(content), path)
    return _derived(name_of_file(path), path, content)


def find_question(
    problem: ProblemLike, tolerance: "ToleranceLike" = None, relative_tolerance: "ToleranceLike" = None
) -> "Question[Any]":
    """A program's question, with the parts of its tolerance that a user gives."""
    return find_problem(problem).question(tolerance, relative_tolerance)


def name_of_file(path: Path) -> str:
    """A problem's name in Latin letters. Where that loses part of the file's name, a hash keeps it apart."""
    from anyascii import anyascii

    stem = unicodedata.normalize("NFC", path.stem).lower()
    name = re.sub(r"[^a-z0-9]+", "-", anyascii(stem).lower()).strip("-")
    if stem.isascii() and 0 < len(name) <= MAX_NAME_CHARS:
        return name
    suffix = f"-{zlib.crc32(os.fsencode(stem)):08x}"
    return (name[: MAX_NAME_CHARS - len(suffix)].rstrip("-") or "problem") + suffix


def built_in(name: str) -> "Problem":
    if name not in PROBLEMS:
        raise RulejudgeError(f"there is no problem {name!r}; choose from {', '.join(PROBLEMS)}")
    found: Problem = import_module(PROBLEMS[name]).PROBLEM
    return found


def copied_problem(path: Path, digest: str, named: "Problem | None") -> "Problem":
    """The problem in a pack's copy of a file. Opening a pack must never run a stranger's code."""
    from rulejudge.define import trust

    if not (named and named.digest == digest) and not trust.named_as(digest):
        raise RulejudgeError(
            f"the pack's problem is Python code that you have never named, so it was not run; "
            f"read {path}, and if you trust it, repeat this with --problem {path}"
        )
    if trust.digest_of(content := _read(path)) != digest:
        raise InputError(
            f"{path} differs from its recorded hash; edit your own file, and not the pack's copy"
        )
    return _derived(path.stem, path, content)


def _read(path: Path) -> bytes:
    if len(content := read_bytes(path)) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes for a problem file")
    return content


def _derived(name: str, path: Path, content: bytes) -> "Problem":
    from rulejudge.define import trust
    from rulejudge.problems import from_file

    secrets = {path.resolve(), *trust.named_as(trust.digest_of(content))}
    return from_file.derive(name, str(path), content, tuple(sorted(secrets)))
