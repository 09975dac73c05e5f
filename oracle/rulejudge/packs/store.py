"""Putting a pack in its folder without losing anything that was there."""

import os
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from rulejudge.archives import is_litter
from rulejudge.packs.manifest import MANIFEST, Pack, file_fault
from rulejudge.packs.opening import read_manifest
from rulejudge.problems import ProblemLike
from rulejudge.runtime.errors import InputError, RulejudgeError
from rulejudge.runtime.files import write_atomically

DRAFT = ".rulejudge-draft"
LOCK = ".rulejudge-lock"


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Lock the folder, waiting until no other command is changing it.

    A folder that gets no pack is left as it was.
    """
    is_new = not os.path.lexists(root)
    with ExitStack() as stack:
        try:
            root.mkdir(parents=True, exist_ok=True)
            stack.callback(_tidy, root, is_new)
            stack.enter_context(FileLock(root / LOCK))
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise RulejudgeError(f"cannot use {root} as a pack's folder: {cause}") from None
        yield


def _tidy(root: Path, is_new: bool) -> None:
    """Remove the lock file from a folder that got no pack, and the folder too if it is new.

    A pack keeps its lock file, since a command that waits on a removed one would not exclude the next.
    """
    if not (root / "tests").exists() or not (root / MANIFEST).exists():
        with suppress(OSError), FileLock(root / LOCK, timeout=0):
            (root / LOCK).unlink()
            if is_new:
                root.rmdir()


def earlier_pack(root: Path, problem: ProblemLike | None, executor: Executor | None = None) -> Pack | None:
    """The pack that a new one would replace. This needs the lock, and refuses a folder that holds more."""
    try:
        _settle_draft(root)
        found = {path for path in (*root.iterdir(), *root.glob("tests/*")) if not is_litter(path.name)} - {
            root / LOCK
        }
    except OSError as error:
        raise RulejudgeError(f"cannot use {root} as a pack's folder: {error.strerror}") from None
    if not found:
        return None

    refusal = f"{root} is left as it is, because"
    try:
        pack = read_manifest(root, problem, executor)
    except InputError as error:
        cause = (
            error if (root / MANIFEST).exists() else f"it holds {min(found).relative_to(root)} and no pack"
        )
        raise RulejudgeError(f"{refusal} {cause}; choose a new or empty folder") from None
    hashes = pack.hashes()
    for path in sorted(found - {root / MANIFEST, *pack.copies()}):
        if path == root / "tests" and path.is_dir() and not path.is_symlink():
            continue
        if fault := file_fault(pack, path, hashes[path]) if path in hashes else "is not part of the pack":
            raise RulejudgeError(f"{refusal} {path.relative_to(root)} {fault}; move that away first")
    return pack


def store(pack: Pack, files: Mapping[Path, bytes]) -> None:
    """Write the whole pack beside the earlier one, then swap them."""
    earlier_pack(pack.root, pack.problem)
    draft = pack.root / DRAFT
    try:
        try:
            (draft / "tests").mkdir(parents=True)
            for path, content in {**files, **pack.copies()}.items():
                (draft / path.relative_to(pack.root)).write_bytes(content)
            for path in (each for each in pack.root.glob("tests/*") if is_litter(each.name)):
                (shutil.copytree if path.is_dir() else shutil.copy2)(path, draft / "tests" / path.name)
            write_atomically(draft / MANIFEST, pack.manifest())
            _settle_draft(pack.root)
        finally:
            # Again, in case an interrupt came in the middle of the swap.
            _settle_draft(pack.root)
    except OSError as error:
        raise RulejudgeError(f"cannot write {pack.root}: {error.strerror}") from None


def _settle_draft(root: Path) -> None:
    """Put a draft in place if it is complete, and drop it if not. This can resume from any point."""
    draft = root / DRAFT
    if not draft.is_dir():
        return
    if (draft / MANIFEST).exists():
        if (draft / "tests").exists():
            if (root / "tests").exists():
                (root / "tests").rename(draft / "replaced")
            (draft / "tests").rename(root / "tests")
        for copy in draft.glob("*.py"):
            copy.replace(root / copy.name)
        (draft / MANIFEST).replace(root / MANIFEST)
    shutil.rmtree(draft)
