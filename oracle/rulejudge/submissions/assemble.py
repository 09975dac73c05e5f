"""From all that one student handed in to a source that can be built."""

import posixpath
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from rulejudge.archives import file_reader, open_members
from rulejudge.running.sources import read_source
from rulejudge.runtime.building.imports import (
    References,
    nearest,
)
from rulejudge.runtime.building.layout import linkable, source_from
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.building.work import is_wrapped
from rulejudge.runtime.files import Readers, error_prefix
from rulejudge.runtime.language import Language, language_of
from rulejudge.submissions.entry_points import definitions, find_entry, is_side_file
from rulejudge.submissions.unpack import MAX_ZIP_MEMBERS, UnpackedWork, is_tooling


def read_program(path: Path, languages: Sequence[Language], asks_for: Sequence[str] = ()) -> Source:
    """A source file, or the program in a notebook or a zip."""
    if is_wrapped(path.name, languages) and not language_of(path, languages):
        with error_prefix(path):
            return read_work(path, languages, asks_for=asks_for)
    return read_source(path, languages)


def read_work(
    path: Path, languages: Sequence[Language], entry: Sequence[str] = (), asks_for: Sequence[str] = ()
) -> Source:
    """One student's folder, or the one file that they handed in."""
    if not path.is_dir():
        return assemble({path.name: file_reader(path)}, languages, entry, asks_for)
    with open_members(path, MAX_ZIP_MEMBERS, is_tooling) as readers:
        return assemble(readers, languages, entry, asks_for)


def assemble(
    readers: Readers, languages: Sequence[Language], entry: Sequence[str] = (), asks_for: Sequence[str] = ()
) -> Source:
    """The source that a student's files make.

    Among several programs, the first pattern in `entry` that matches chooses.
    `asks_for` has the names that function questions need. InputError says why nothing can run.
    """
    with ExitStack() as stack:
        references = References(UnpackedWork(readers, languages, stack))
        main = find_entry(references, entry, asks_for)
        unnamed = [*_unnamed_sources(references, main), *_other_definers(references, main, asks_for)]
        return source_from(references, main, unnamed)


def _other_definers(references: References, main: str, asks_for: Sequence[str]) -> list[str]:
    """The files that define what the entry does not, as where each question has a file of its own."""
    found = definitions(references, asks_for)
    return [name for name in found if found[name] - found.get(main, set()) and not is_side_file(name)]


def _unnamed_sources(references: References, main: str) -> list[str]:
    """The files that a compiler gets though none names them, such as the one behind a header."""
    return [
        name
        for name in nearest(linkable(references.work, main), main, references.text(main))
        if not (references.has_main(name) or is_side_file(posixpath.relpath(f"/{name}", f"/{main}/..")))
    ]
