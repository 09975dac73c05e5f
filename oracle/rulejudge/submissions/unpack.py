"""All that one student handed in, with its zips opened, within limits."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import PurePosixPath

from rulejudge.archives import is_litter, open_members
from rulejudge.running.settings import MB
from rulejudge.runtime.building.work import TOOLING, Work
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import Reader, Readers, error_prefix
from rulejudge.runtime.language import Language
from rulejudge.runtime.messages import Message, prefixed

MAX_ZIP_DEPTH = 3
MAX_ZIP_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 256 * MB
"""The limit on one student's zips together."""
MAX_FILES = 5_000
MAX_CODE_FILES = 300


def is_tooling(name: str) -> bool:
    return bool(TOOLING.fullmatch(name)) or is_litter(name)


class UnpackedWork(Work):
    """The work with the files of its zips, which stay open as long as `stack` does."""

    def __init__(self, readers: Readers, languages: Sequence[Language], stack: ExitStack) -> None:
        self._stack = stack
        self._unpacked = self._members = self._depth = 0
        super().__init__(readers, languages)
        if len(self.code) > MAX_CODE_FILES:
            raise InputError(Message("it holds over {most} source files", most=MAX_CODE_FILES))

    def _add_file(self, name: str, readers: Readers, prefix: str) -> None:
        if PurePosixPath(name).suffix.lower() == ".zip":
            self._add_zip(prefix + name, readers[name])
        else:
            super()._add_file(name, readers, prefix)
        if len(self.shown) > MAX_FILES:
            raise InputError(Message("it holds over {most:,} files", most=MAX_FILES))

    def _add_zip(self, path: str, reader: Reader) -> None:
        if self._depth >= MAX_ZIP_DEPTH:
            fault = Message("zips lie more than {most} deep in one another", most=MAX_ZIP_DEPTH)
            raise InputError(prefixed(path, fault))
        data = self._unpack(reader)
        try:
            with error_prefix(path):
                members = self._stack.enter_context(open_members(data, MAX_ZIP_MEMBERS, is_tooling))
        except InputError as error:
            self.faults.append(error.message)
            return
        self._members += len(members) + 1
        if self._members > MAX_ZIP_MEMBERS:
            raise InputError(Message("its zips hold over {most:,} files", most=MAX_ZIP_MEMBERS))
        self._depth += 1
        self._add(members, f"{path}/")
        self._depth -= 1

    def _unpack(self, reader: Reader) -> bytes:
        data = reader(MAX_UNPACKED_BYTES)
        self._unpacked += len(data)
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise InputError(Message("its zips pass the limit of {most} MB", most=MAX_UNPACKED_BYTES // MB))
        return data
