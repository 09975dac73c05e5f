"""Reading users' files, and writing ours without ever leaving half of one."""

import codecs
import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO, Union

from rulejudge.runtime.errors import InputError, ProblemFileError, RulejudgeError
from rulejudge.runtime.messages import Message, prefixed

StrPath = Union[str, os.PathLike[str]]

MAX_FILE_BYTES = 64 * 2**20
CHUNK_BYTES = 2**16


@dataclass(frozen=True)
class Reader:
    """One file, which is opened only when it is read."""

    name: str
    open: Callable[[], AbstractContextManager[tuple[IO[bytes], int]]]
    """Opens the file, and gives the stream and its length."""

    def __call__(self, limit: int = MAX_FILE_BYTES) -> bytes:
        return b"".join(self.chunks(limit, limit))

    def chunks(self, limit: int, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        with self.open() as (stream, left):
            if left > limit:
                raise too_large(self.name, limit)
            while left > 0 and (chunk := stream.read(min(size, left))):
                left -= len(chunk)
                yield chunk


Readers = Mapping[str, Reader]
"""Files by name, with forward slashes. A folder's name ends in one, and it reads as empty."""


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "rulejudge"


def write_to_cache(path: Path, data: bytes) -> bool:
    """Write a file in the cache folder, and say whether that worked. Without a cache, work is only redone."""
    try:
        # It holds answers and marks, so it is the user's alone.
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, data)
    except (OSError, RulejudgeError):
        return False
    return True


def too_large(name: StrPath, limit: int) -> InputError:
    """The error for a file of more than `limit` bytes."""
    return InputError(prefixed(name, Message("larger than the limit of {most} MB", most=limit // 2**20)))


def read_stream(stream: BinaryIO, name: str) -> bytes:
    # A read takes memory for all that it asks for, and most files are small.
    data = stream.read(CHUNK_BYTES)
    if len(data) == CHUNK_BYTES:
        data += stream.read(MAX_FILE_BYTES + 1 - CHUNK_BYTES)
    if len(data) > MAX_FILE_BYTES:
        raise too_large(name, MAX_FILE_BYTES)
    return data


def read_bytes(path: StrPath) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream, str(path))
    except OSError as error:
        raise InputError(prefixed(path, str(error.strerror))) from None


def decode(data: bytes) -> str:
    """The bytes as text: UTF-8, or whatever a byte order mark says."""
    return data.decode(encoding_of(data), "replace")


def encoding_of(start: bytes) -> str:
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path))


@contextmanager
def error_prefix(source: StrPath) -> Iterator[None]:
    """Put a file's name before the message of any failure inside."""
    try:
        yield
    except ProblemFileError:
        raise
    except RulejudgeError as error:
        raise type(error)(prefixed(source, error.message)) from None


def write_atomically(path: StrPath, data: bytes) -> None:
    """Create or replace a file in one step. Whether it may be replaced is for the caller to decide."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RulejudgeError(f"cannot write {path}: {error.strerror}") from None


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
