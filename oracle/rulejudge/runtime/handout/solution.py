"""Reading the solution that a student names, as the judge would read it from the same folder."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from rulejudge.runtime.building.imports import References
from rulejudge.runtime.building.layout import source_from
from rulejudge.runtime.building.sources import MAX_SOURCE_BYTES, Source
from rulejudge.runtime.building.work import TOOLING, Work
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import Reader, decode
from rulejudge.runtime.language import Language
from rulejudge.runtime.messages import Message
from rulejudge.runtime.notebooks import is_notebook

MAX_LISTED = 5_000
"""The number of names after which no more folders are opened.

A solution may lie among all of a student's downloads.
"""


def read_solution(paths: Sequence[Path], languages: Sequence[Language]) -> Source:
    """The program that the first file starts. The paths are absolute."""
    main = paths[0]
    # A student who calls it from a folder above the main file's may import from there too.
    top = main.parent.parent if Path.cwd().resolve() in main.parent.parents else main.parent

    def name_of(path: Path) -> str:
        inside = path if path.is_relative_to(top) else main.with_name(path.name)
        return Path(top.name, inside.relative_to(top)).as_posix()

    files = {name_of(path): path for path in [*_neighbours(main, top), *paths]}
    work = Work({name: Reader(path.name, partial(_opened, path)) for name, path in files.items()}, languages)
    listed = {name_of(path) for path in paths[1:]}
    others = [name for name, shown in work.shown.items() if shown in listed]
    return source_from(References(work), _entry(work, name_of(main)), others)


def _entry(work: Work, shown: str) -> str:
    """The name that the main file's code has in the work."""
    own = [name for name in work.code if work.shown[name] == shown]
    if not own:
        name = Path(shown).name
        unknown = Message("The language of {name} is unknown; run it with --command.", name=name)
        raise InputError(work.faults[0] if work.faults and is_notebook(shown) else unknown)
    # A notebook may do nothing but write the program to a file.
    written = [name for name in work.shown if name in work.written and name in work.code]
    return written[-1] if written and not work.read(own[0]).strip() else own[0]


def _neighbours(main: Path, top: Path) -> Iterator[Path]:
    """The files under `top`, the nearest first. Opening a notebook takes time, so it must be one in use."""
    text = decode(main.read_bytes())
    folders, count = deque(dict.fromkeys([main.parent, top])), 0
    while folders and count < MAX_LISTED:
        for path in _listing(folders.popleft()):
            count += 1
            with suppress(OSError):
                if path.is_dir() and not path.is_symlink() and path != main.parent:
                    folders.append(path)
                elif is_notebook(path.name) and path.is_file():
                    if path.name in text or json.dumps(path.name).strip('"') in text:
                        yield path
                elif path.is_file() and path.stat().st_size <= MAX_SOURCE_BYTES:
                    yield path


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not TOOLING.fullmatch(path.name))
    except OSError:
        return []


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], int]]:
    with path.open("rb") as stream:
        yield stream, path.stat().st_size
