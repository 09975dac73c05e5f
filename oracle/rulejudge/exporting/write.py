"""Putting a package on disk: whole or not at all, and never over somebody's work."""

import io
import os
import shutil
import stat
import zipfile
from pathlib import Path

from rulejudge.exporting.contents import Files
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import read_bytes, sha256, write_atomically

UNIX = 3


class Script(str):
    """The text of a file that is made executable."""


def check_place(out: Path) -> None:
    """Refuse to replace anything but an empty folder, or a zip that is still as we wrote it."""
    try:
        if not os.path.lexists(out) or (_is_our_zip(out) if is_zip(out) else _is_empty_folder(out)):
            return
    except OSError as error:
        raise RulejudgeError(f"cannot write {out}: {error.strerror}") from None
    raise RulejudgeError(f"{out} already exists; remove it, or choose another name")


def is_zip(out: Path) -> bool:
    return out.suffix.lower() == ".zip"


def write_zip(out: Path, files: Files) -> None:
    write_atomically(out, zipped(files))


def zipped(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # It is dated 1980, whatever the clock says.
            member.create_system = UNIX
            member.external_attr = (
                stat.S_IFREG | (0o755 if isinstance(files[name], Script) else 0o644)
            ) << 16
            archive.writestr(member, _bytes(files[name]), compression)
        archive.comment = _seal(archive)
    return buffer.getvalue()


def write_folder(out: Path, files: Files) -> None:
    target = out.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).touch(0o777 if isinstance(content, Script) else 0o666)
            (draft / name).write_bytes(_bytes(content))
        if target.exists():
            target.rmdir()  # Windows cannot rename onto an empty folder.
        draft.rename(target)
    except OSError as error:
        raise RulejudgeError(f"cannot write {out}: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _bytes(content: str | Path) -> bytes:
    return content.encode() if isinstance(content, str) else read_bytes(content)


def _seal(archive: zipfile.ZipFile) -> bytes:
    listing = "".join(f"{member.filename} {member.CRC}\n" for member in archive.infolist())
    return f"rulejudge {sha256(listing.encode())[:16]}".encode()


def _is_our_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _seal(archive)
    except zipfile.BadZipFile:
        return False


def _is_empty_folder(path: Path) -> bool:
    # Replacing the working folder would strand the caller's shell in a deleted one.
    return path.is_dir() and not any(path.iterdir()) and not path.samefile(".")
