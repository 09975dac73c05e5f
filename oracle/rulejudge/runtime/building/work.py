"""A student's work as plain files: notebooks are opened, and what tools left there is dropped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from rulejudge.runtime.building.sources import MAX_SOURCE_BYTES, unmarked
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import Reader, Readers
from rulejudge.runtime.ipython_code import with_magics_restored
from rulejudge.runtime.language import Language, language_of
from rulejudge.runtime.messages import Message
from rulejudge.runtime.notebooks import is_notebook, notebook_files

MAX_NOTEBOOK_BYTES = 1024 * 2**20
"""The limit on one student's notebooks together. Their outputs take time, but no memory."""
HANDOUT_FOLDER = "rulejudge-check"
"""The folder of the handout's copy of the runtime, which students hand in with their work."""
TOOLING = re.compile(
    r"\..*|__pycache__|(site|dist)-packages|node_modules|CMakeFiles|cmake-build-.*|.*\.egg-info"
    rf"|.*Assembly(Info|Attributes)\.cs|.*\.g\.cs|module-info\.java|{HANDOUT_FOLDER}",
    re.DOTALL,
)
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
ENVIRONMENT_FOLDERS = ("bin", "scripts", "lib", "lib64", "include", "share", "etc", "library", "conda-meta")
COPY_NUMBER = re.compile(r"(?<=\w) ?\([0-9]{1,2}\)(?=\.(?:py|js|R|h|hpp)$)")
"""The number in a second download's name, as in "tree (1).py", under which no import finds it."""
HANDOUT_MARK = b"Run your solution on the practice tests."
DOCUMENT = re.compile(r"(?i)\.(pdf|docx?|odt|rtf|tex|md|txt|html?|csv|xlsx?|png|jpe?g|in|out|ans|rar|7z|gz)")
"""The suffixes of files that are never a student's program, though a user's command takes any file."""


def language_in_work(name: str, languages: Sequence[Language]) -> Language | None:
    path = PurePosixPath(name)
    language = language_of(path, languages)
    return language if language and (language.suffixes or not DOCUMENT.fullmatch(path.suffix)) else None


def is_wrapped(name: str, languages: Sequence[Language]) -> bool:
    """Whether a file is a zip, a notebook or a source with ".txt" added.

    Course systems and mail refuse some suffixes, so a source may come as "main.py.txt".
    """
    path = PurePosixPath(name)
    inner = language_of(PurePosixPath(path.stem), languages) if path.suffix.lower() == ".txt" else None
    return path.suffix.lower() == ".zip" or is_notebook(name) or bool(inner and inner.suffixes)


class Work:
    """A student's files, each read only when it is asked for."""

    def __init__(self, readers: Readers, languages: Sequence[Language]) -> None:
        self._languages = languages
        self._readers: dict[str, Reader] = {}
        self._contents: dict[str, bytes] = {}
        self._streamed = self._read = 0
        self.shown: dict[str, str] = {}
        """The name under which each file was handed in."""
        self.faults: list[str] = []
        """A message for each zip or notebook that could not be opened."""
        self.written: set[str] = set()
        """The files that the cells of a notebook write."""
        self._add(readers, "")
        found = {name: language_in_work(name, languages) for name in sorted(self.shown)}
        self.code = {name: each for name, each in found.items() if each and not self._is_handouts(name)}

    def _is_handouts(self, name: str) -> bool:
        return PurePosixPath(name).name == "check.py" and HANDOUT_MARK in self.read(name)

    def read(self, name: str) -> bytes:
        if name not in self._contents:
            self._keep(name, self._readers[name](MAX_SOURCE_BYTES))
        return self._contents[name]

    def _keep(self, name: str, content: bytes) -> None:
        self._read += len(content)
        if self._read > MAX_SOURCE_BYTES:
            raise InputError(
                Message("its sources pass the limit of {most} MB", most=MAX_SOURCE_BYTES // 2**20)
            )
        language = language_of(PurePosixPath(name), self._languages)
        content = content if language and not language.suffixes else unmarked(content)
        self._contents[name] = with_magics_restored(content) if name.endswith(".py") else content

    def _add(self, readers: Readers, prefix: str) -> None:
        for name in _own_files(readers):
            self._add_file(name, readers, prefix)

    def _add_file(self, name: str, readers: Readers, prefix: str) -> None:
        if is_notebook(name):
            self._add_notebook(prefix + name, readers[name])
            return
        is_text = name.lower().endswith(".txt") and is_wrapped(name, self._languages)
        bare = COPY_NUMBER.sub("", name[: -len(".txt")] if is_text else name)
        place = prefix + (name if bare in readers or prefix + bare in self.shown else bare)
        self._readers[place], self.shown[place] = readers[name], prefix + name

    def _add_notebook(self, path: str, reader: Reader) -> None:
        try:
            files = notebook_files(path, self._stream(reader))
        except InputError as error:
            self.faults.append(error.message)
            return
        *written, code = files
        if not language_in_work(code, self._languages):
            self.faults.append(
                Message(
                    "{name} has a kernel for {suffix} files, which is not a known language",
                    name=path,
                    suffix=PurePosixPath(code).suffix,
                )
            )
        for name, content in files.items():
            # A file that was handed in beside the notebook is what its cell wrote.
            if name not in self.shown:
                self._keep(name, content)
                self.shown[name] = path if name == code else name
        self.written.update(written)

    def _stream(self, reader: Reader) -> Iterator[bytes]:
        for chunk in reader.chunks(MAX_NOTEBOOK_BYTES):
            self._streamed += len(chunk)
            if self._streamed > MAX_NOTEBOOK_BYTES:
                raise InputError(
                    Message("its notebooks pass the limit of {most} MB", most=MAX_NOTEBOOK_BYTES // 2**20)
                )
            yield chunk


def _own_files(readers: Readers) -> list[str]:
    """The names of the files outside any virtual environment, with notebooks last.

    An environment may share its folder with the work, so only its subfolders go.
    """
    names = {name: name.lower().split("/") for name in readers}
    marked = {
        tuple(parts[: parts.index(mark)])
        for parts in names.values()
        for mark in ENVIRONMENT_MARKS
        if mark in parts
    }
    dropped = {(*root, folder) for root in marked for folder in ENVIRONMENT_FOLDERS}
    depths = set(map(len, dropped))
    own = [
        name
        for name, parts in names.items()
        if parts[-1] and not any(tuple(parts[:depth]) in dropped for depth in depths)
    ]
    return sorted(own, key=lambda name: (is_notebook(name), name))
