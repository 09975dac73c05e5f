"""A user's folder or zip as files by name. Nothing is unpacked, so nothing is written."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from rulejudge.errors import InputError
from rulejudge.files import read_bytes, read_stream

MAX_MEMBERS = 20_000
MAX_TOTAL_BYTES = 512 * 2**20
LITTER = (".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini", ".git", ".gitattributes", ".gitignore")
"""File managers and git leave these in any folder."""
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

Readers = Mapping[str, Callable[[], bytes]]


def is_litter(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in LITTER)


class Archive:
    """The names have forward slashes, and start below the folders that all of them share."""

    def __init__(self, readers: Readers) -> None:
        parts = {name: PurePosixPath(name.replace("\\", "/")).parts for name in readers}
        kept = {name: each for name, each in parts.items() if each and not any(map(is_litter, each))}
        levels = zip(*(each[:-1] for each in kept.values()), strict=False)
        shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
        self._readers = {"/".join(each[shared:]): readers[name] for name, each in kept.items()}
        self.names = sorted(self._readers)
        # A list of tests may name them in full.
        self._readers |= {"/".join(each): readers[name] for name, each in kept.items() if shared}
        self._total = 0

    def read(self, name: str) -> bytes | None:
        if not (reader := self._readers.get(PurePosixPath(name).as_posix())):
            return None
        content = reader()
        self._total += len(content)
        if self._total > MAX_TOTAL_BYTES:
            raise InputError(f"its files pass the limit of {MAX_TOTAL_BYTES // 2**20} MB in all")
        return content


@contextmanager
def open_archive(source: Path | bytes) -> Iterator[Archive]:
    """A folder, a zip's file or a zip's bytes."""
    if isinstance(source, Path) and source.is_dir():
        yield Archive(_files_in(source))
        return
    with _reading("it is not a zip that can be read"):
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    with archive:
        _check_count(len(members := archive.infolist()))
        files = (member for member in members if not member.filename.endswith("/"))
        yield Archive({member.filename: partial(_unzipped, archive, member) for member in files})


def _files_in(root: Path) -> Readers:
    found, count = {}, 0
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not is_litter(name)]
        _check_count(count := count + 1 + len(names))
        for path in (Path(folder, name) for name in names):
            found[path.relative_to(root).as_posix()] = partial(_read_inside, root, path)
    return found


def _read_inside(root: Path, path: Path) -> bytes:
    """A stranger's link could otherwise bring one of our user's files into a report or a pack."""
    if not path.is_file() or not path.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{path.relative_to(root)} is not a plain file, or is a link out of the folder")
    return read_bytes(path)


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # The other methods expand a whole block at once, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{member.filename} has an unusual compression; unpack the zip, and give the folder")
    with _reading(f"{member.filename} cannot be unzipped"), archive.open(member) as stream:
        return read_stream(cast(BinaryIO, stream), member.filename)


@contextmanager
def _reading(failure: str) -> Iterator[None]:
    try:
        yield
    except ZIP_ERRORS as error:
        raise InputError(f"{failure}: {error}") from None


def _check_count(count: int) -> None:
    if count > MAX_MEMBERS:
        raise InputError(f"it holds over {MAX_MEMBERS:,} files")
