"""A user's folder or zip as files by name. Nothing is unpacked, so nothing is written."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from fnmatch import fnmatchcase
from functools import partial
from itertools import filterfalse, takewhile
from pathlib import Path, PurePosixPath
from typing import IO

from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import MAX_FILE_BYTES, Reader, Readers
from rulejudge.runtime.messages import Message, prefixed

MAX_MEMBERS = 20_000
MAX_TOTAL_BYTES = 512 * 2**20
LITTER = (".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini", ".git", ".gitattributes", ".gitignore")
"""Names that file managers and git leave in any folder."""
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
UTF8_NAME_FLAG = 0x800
CYRILLIC_WORD = re.compile(rb"[\x80-\xaf\xe0-\xf1]{3}")
"""Three bytes in a row that are letters in cp866. No Western word has such a run."""
MEMBER_SIGNATURE = b"PK\x01\x02"


NOTHING = Reader("", lambda: nullcontext((io.BytesIO(), 0)))


def is_litter(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in LITTER)


class Archive:
    """The files of a folder or zip, by name.

    The names have forward slashes, and start below the folders that all of them share.
    """

    def __init__(self, readers: Readers) -> None:
        kept = {name: PurePosixPath(name).parts for name in readers if not name.endswith("/")}
        levels = zip(*(each[:-1] for each in kept.values()), strict=False)
        shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
        self.folder = "".join(f"{part}/" for part in next(iter(kept.values()), ())[:shared])
        """The folder below which the names start."""
        self._readers = {"/".join(each[shared:]): readers[name] for name, each in kept.items()}
        self.names = sorted(self._readers)
        self.unread = set(self.names)
        self._total = 0

    def read(self, name: str) -> bytes | None:
        name = PurePosixPath(name).as_posix()
        if name not in self._readers:
            name = name.removeprefix(self.folder)  # A list of tests may name them in full.
        if not (reader := self._readers.get(name)):
            return None
        self.unread.discard(name)
        content = reader()
        self._total += len(content)
        if self._total > MAX_TOTAL_BYTES:
            raise InputError(f"its files pass the limit of {MAX_TOTAL_BYTES // 2**20} MB in all")
        return content

    def head(self, name: str) -> bytes:
        """The start of a file, which does not count as reading it."""
        return next(self._readers[name].chunks(MAX_FILE_BYTES), b"")


@contextmanager
def open_archive(source: Path | bytes) -> Iterator[Archive]:
    """Open a folder, a zip's file or a zip's bytes as an archive."""
    with open_members(source, MAX_MEMBERS, is_litter, links=True) as readers:
        yield Archive(readers)


@contextmanager
def open_members(
    source: Path | bytes, most: int, is_skipped: Callable[[str], bool], links: bool = False
) -> Iterator[Readers]:
    """Open a folder or zip of at most `most` members, leaving out skipped names and all below them.

    With `links`, one may lead anywhere in the folder. Otherwise none is followed: it may reach a classmate.
    """
    if isinstance(source, Path) and source.is_dir():
        yield _files_in(source, most, is_skipped, links)
        return
    if isinstance(source, bytes):  # Counting is far quicker than reading the list.
        _check_count(source.count(MEMBER_SIGNATURE), most)
    with _reading(Message("it is not a zip that can be read")):
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    with archive:
        _check_count(len(members := archive.infolist()), most)
        found: dict[str, Reader] = {}
        for member, name in zip(members, _names_of(members), strict=True):
            # No name can lead out of the archive, wherever its files are put.
            parts = [part for part in name.split("/") if part not in ("", ".", "..")]
            kept = list(takewhile(lambda part: not is_skipped(part), parts))
            if kept and (kept != parts or name.endswith("/")):
                found["/".join(kept) + "/"] = NOTHING
            elif kept:
                found["/".join(kept)] = Reader(member.filename, partial(_open_member, archive, member))
        yield found


def file_reader(path: Path) -> Reader:
    """A reader of one file. Our user named this file, so it may be a link."""
    return Reader(path.name, partial(_open_inside, None, path.resolve()))


def _names_of(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """The members' decoded names, with forward slashes.

    A name without the flag is UTF-8 from macOS, or in some code page from Windows.
    """
    names = [member.filename for member in members]
    legacy = {}
    for place, member in enumerate(members):
        if not member.flag_bits & UTF8_NAME_FLAG:
            with suppress(UnicodeEncodeError):
                try:
                    names[place] = (raw := member.filename.encode("cp437")).decode()
                except UnicodeDecodeError:
                    legacy[place] = raw
    if any(map(CYRILLIC_WORD.search, legacy.values())):
        for place, raw in legacy.items():
            names[place] = raw.decode("cp866")
    return [_composed(name.replace("\\", "/")) for name in names]


def _composed(name: str) -> str:
    """The name in Unicode's composed form, NFC.

    macOS stores an accent apart from its letter, and then no import finds the file.
    """
    return unicodedata.normalize("NFC", name)


def _files_in(root: Path, most: int, is_skipped: Callable[[str], bool], links: bool) -> Readers:
    found: dict[str, Reader] = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not is_skipped(name)]
        _check_count(len(found) + len(folders) + len(names), most)
        here = Path(folder).relative_to(root)
        found |= {_composed(f"{(here / name).as_posix()}/"): NOTHING for name in folders}
        for name in filterfalse(is_skipped, names):
            found[_composed((here / name).as_posix())] = Reader(
                name, partial(_open_inside, root if links else None, Path(folder, name))
            )
    return found


@contextmanager
def _open_inside(root: Path | None, path: Path) -> Iterator[tuple[IO[bytes], int]]:
    """Open a plain file, refusing a link out of `root` or, without a root, any link.

    A stranger's link could otherwise bring one of our user's files into a report or a pack.
    """
    with _reading(Message("{name} cannot be read", name=path.name)):
        is_inside = path.resolve().is_relative_to(root.resolve()) if root else not path.is_symlink()
        if not (is_inside and path.is_file()):
            fault = Message("{name} is not a plain file, or is a link", name=path.name)
            raise InputError(f"{fault} out of the folder" if root else fault)
        with path.open("rb") as stream:
            yield stream, path.stat().st_size


@contextmanager
def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[tuple[IO[bytes], int]]:
    name = member.filename
    # The other methods expand a whole block at once, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            Message("{name} has an unusual compression; unpack the zip, and give the folder", name=name)
        )
    with _reading(Message("{name} cannot be unzipped", name=name)), archive.open(member) as stream:
        yield stream, member.file_size


@contextmanager
def _reading(failure: str) -> Iterator[None]:
    try:
        yield
    except ZIP_ERRORS as error:
        raise InputError(prefixed(failure, str(error))) from None


def _check_count(count: int, most: int) -> None:
    if count > most:
        raise InputError(Message("it holds over {most:,} files", most=most))
