"""The problem files that this user has named. Only those may run when a pack brings a copy."""

import hashlib
import os
from pathlib import Path

from rulejudge.runtime.files import cache_folder, write_to_cache


def digest_of(content: bytes) -> str:
    """Return the SHA-256 of a file's content, with CRLF read as LF.

    Version control may change a file's line ends, and Python reads it alike either way.
    """
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def named_as(digest: str) -> list[Path]:
    """The paths under which this user has named a file of this content."""
    marks = sorted((cache_folder() / "problems" / digest).glob("[!.]*"))
    return [Path(mark.read_bytes().decode(errors="surrogateescape")) for mark in marks]


def remember(digest: str, path: Path) -> None:
    text = str(path.resolve()).encode(errors="surrogateescape")
    mark = cache_folder() / "problems" / digest / hashlib.sha256(text).hexdigest()[:16]
    # If this fails, the user will have to name the file each time.
    if not os.path.lexists(mark):
        write_to_cache(mark, text)
