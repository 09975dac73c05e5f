"""Submissions are found among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rulejudge.errors import InputError
from rulejudge.files import StrPath
from rulejudge.running.languages import Language, language_of

MAX_FILES = 100_000
IGNORED_NAMES = ("__MACOSX", "__pycache__")


def find_submissions(paths: Iterable[StrPath], languages: Sequence[Language]) -> tuple[list[Path], list[str]]:
    """The result is the source files, and a line for each file in a folder that is not taken as one."""
    found: dict[str, Path] = {}
    ignored = []
    for path in map(Path, paths):
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file or folder")
        if not path.is_dir():
            found.setdefault(os.path.abspath(path), path)  # noqa: PTH100
            continue
        for count, (file, reason) in enumerate(_walk(path, languages)):
            if count >= MAX_FILES:
                raise InputError(f"{path}: holds more than {MAX_FILES:,} files")
            if reason:
                ignored.append(f"{file}: {reason}")
            else:
                found.setdefault(os.path.abspath(file), file)  # noqa: PTH100
    if not found:
        raise InputError("no submissions were found" + (f"; {ignored[0]}" if ignored else ""))
    return list(found.values()), ignored


def _walk(folder: Path, languages: Sequence[Language]) -> Iterator[tuple[Path, str | None]]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        yield folder, str(error.strerror)
        return
    for path in entries:
        if path.name.startswith(".") or path.name in IGNORED_NAMES:
            continue
        if path.is_symlink():
            # An archive can carry a link to the answers, or to a classmate's work.
            yield path, "a link; name it on the command line to judge it"
        elif path.is_dir():
            yield from _walk(path, languages)
        else:
            yield path, None if language_of(path, languages) else "no language has this suffix"
