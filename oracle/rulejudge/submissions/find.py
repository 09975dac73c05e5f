"""Finding the submissions among the files, folders and downloads that a user names."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rulejudge.archives import file_reader, is_litter, open_members
from rulejudge.running.sources import read_source
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.building.work import is_wrapped
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import Reader, Readers, StrPath, error_prefix
from rulejudge.runtime.language import Language, language_of
from rulejudge.runtime.notebooks import is_notebook
from rulejudge.submissions.assemble import read_work
from rulejudge.submissions.downloads import MOODLE, Entries, Owner, course_entries
from rulejudge.submissions.roster import Roster
from rulejudge.submissions.students import Gathering, Tops
from rulejudge.submissions.unpack import is_tooling
from rulejudge.submissions.worksheet_parser import System, Worksheet

MAX_FILES = 100_000
MAX_DOWNLOAD_MEMBERS = 1_000_000
"""The most members of a download. A class's virtual environments count too, where it is a zip."""
MAX_WRAPPERS = 3
IGNORED_NAMES = ("__MACOSX", "__pycache__")


class Submission(NamedTuple):
    """A lone source file, or all that one student handed in."""

    path: str
    read: Callable[[], Source]
    owner: Owner | None = None
    """Whose work it is, or None for a lone source file."""


@dataclass
class Found:
    submissions: list[Submission] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    """A line for each file that is not taken, with the reason."""
    notes: list[str] = field(default_factory=list)
    """What became of work that lies beside a download, under a name from it."""


@contextmanager
def find_submissions(
    paths: Iterable[StrPath],
    languages: Sequence[Language],
    per_folder: bool = False,
    entry: Sequence[str] = (),
    as_one: bool = False,
    sheet: Worksheet | None = None,
    asks_for: Sequence[str] = (),
) -> Iterator[Found]:
    """Find the submissions at these paths.

    They can be read until the context ends, since a zip is never unpacked.
    With `as_one`, a folder that is no download is one student's work. A `sheet` tells whose a file is.
    Function questions give the names that they ask for.
    """
    with ExitStack() as stack:
        patterns = [entry] if isinstance(entry, str) else entry
        finder = _Finder(
            languages, per_folder, patterns, asks_for, as_one, Roster(sheet) if sheet else None, stack
        )
        for path in map(Path, paths):
            if not os.path.lexists(path):
                raise InputError(f"{path}: no such file or folder")
            with error_prefix(path):
                finder.add(path)
        finder.add_named_students()
        found = finder.found
        if not found.submissions:
            raise InputError("no submissions were found" + (f"; {found.ignored[0]}" if found.ignored else ""))
        yield found


@dataclass
class _Finder:
    languages: Sequence[Language]
    per_folder: bool
    entry: Sequence[str]
    asks_for: Sequence[str]
    as_one: bool
    roster: Roster | None
    stack: ExitStack
    found: Found = field(default_factory=Found)
    seen: set[str] = field(default_factory=set)
    named: dict[Path, dict[str, dict[str, Reader]]] = field(default_factory=dict)
    """The entries of Moodle's downloads that were named one by one, as for an appeal or by a shell's `*`."""

    def add(self, path: Path) -> None:
        if not self._is_new(path):
            return
        if MOODLE.fullmatch(path.name):
            tops = self.named.setdefault(path.parent, {})
            if path.is_dir():
                tops[f"{path.name}/"] = dict(self._open(path))
            else:
                tops[path.name] = {"": file_reader(path)}
            return
        is_archive = path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())
        if is_archive and self._add_class(path, self._open(path)):
            return
        if path.is_dir() and not self.as_one:
            self._add_files(path)
        else:
            self._add_one(path)

    def _add_one(self, path: Path) -> None:
        if path.is_dir() or (is_wrapped(path.name, self.languages) and not language_of(path, self.languages)):
            read = partial(read_work, path, self.languages, self.entry, self.asks_for)
            self.found.submissions.append(Submission(str(path), read, Owner("")))
        else:
            self.found.submissions.append(Submission(str(path), partial(read_source, path, self.languages)))

    def add_named_students(self) -> None:
        for root, tops in self.named.items():
            self._add_students(root, tops, course_entries(tops))

    def _open(self, path: Path) -> Readers:
        return self.stack.enter_context(open_members(path, MAX_DOWNLOAD_MEMBERS, _is_skipped))

    def _is_new(self, path: Path) -> bool:
        known = len(self.seen)
        self.seen.add(os.path.abspath(path))  # noqa: PTH100
        return len(self.seen) > known

    def _add_files(self, folder: Path) -> None:
        for count, (file, reason) in enumerate(_walk(folder, self.languages)):
            if count >= MAX_FILES:
                raise InputError(f"holds more than {MAX_FILES:,} files")
            if reason:
                self.found.ignored.append(f"{file}: {reason}")
            elif self._is_new(file):
                self._add_one(file)

    def _add_class(self, path: Path, members: Readers) -> bool:
        """Add each student's work, and return whether these are the files of students."""
        levels = [(path, _by_top(members))]
        # Unpacking or zipping a folder often puts another around it.
        while len(tops := levels[-1][1]) == 1 and len(levels) <= MAX_WRAPPERS and min(tops).endswith("/"):
            levels.append((levels[-1][0] / min(tops), _by_top(tops[min(tops)])))
        is_canvas = self.roster is not None and self.roster.sheet.system is System.CANVAS
        for root, tops in levels:
            if entries := course_entries(tops, is_canvas):
                self._add_students(root, tops, entries)
                return True
        if self.per_folder:
            # One folder on disk is a class of one, but one folder in a zip is the class.
            self._add_students(*levels[0 if path.is_dir() else min(1, len(levels) - 1)], {})
        return self.per_folder

    def _add_students(self, root: Path, tops: Tops, entries: Entries) -> None:
        gathering = Gathering(self.languages, self.roster, self.found.ignored, self.found.notes)
        for student in gathering.students(root, tops, entries):
            read = partial(student.read, self.languages, self.entry, self.asks_for)
            self.found.submissions.append(Submission(str(student.path), read, student.owner))


def _is_skipped(name: str) -> bool:
    """Whether a name is one that a tool left.

    A student's name may begin with a dot. Unlike a tool's, it has a space or stands in Moodle's form.
    """
    is_name = (" " in name or MOODLE.fullmatch(name)) and not is_litter(name)
    return is_tooling(name.lstrip(".") if is_name else name)


def _by_top(members: Readers) -> dict[str, dict[str, Reader]]:
    tops: dict[str, dict[str, Reader]] = {}
    for name, reader in members.items():
        top, slash, rest = name.partition("/")
        if top:
            tops.setdefault(top + slash, {})[rest] = reader
    return tops


def _walk(folder: Path, languages: Sequence[Language]) -> Iterator[tuple[Path, str | None]]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        yield folder, str(error.strerror)
        return
    for path in entries:
        if (path.name.startswith(".") and _is_skipped(path.name)) or path.name in IGNORED_NAMES:
            continue
        if path.is_symlink():
            # An archive can carry a link to the answers, or to a classmate's work.
            yield path, "a link; name it on the command line to judge it"
        elif path.is_dir():
            yield from _walk(path, languages)
        elif language_of(path, languages) or is_notebook(path.name):
            yield path, None
        elif is_wrapped(path.name, languages):
            yield path, "name it on the command line, or use --per-folder, to judge it"
        else:
            yield path, "no language has this suffix"
