"""Finished results are kept in the user's cache so that an interrupted run can go on."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import product
from pathlib import Path

import msgspec

from rulejudge.define.diagnosis.records import Diagnosis
from rulejudge.errors import RulejudgeError
from rulejudge.files import cache_folder, write_atomically
from rulejudge.grading.gradebook import Result
from rulejudge.running.languages import Language
from rulejudge.running.settings import Settings
from rulejudge.running.sources import Source
from rulejudge.running.toolchains import JuryError, find_toolchain
from rulejudge.running.verdicts import Verdict

PACKAGE_FOLDERS = [
    "python*/*-packages",
    "lib*/python*/*-packages",
    "lib*/R/*library",
    "lib/node_modules",
    "include",
]
"""These lie under the prefix of an installation."""
SYSTEM_PREFIXES = [Path("/usr"), Path("/usr/local")]

_Stored = tuple[list[Result], Diagnosis | None]


class ResultCache:
    """It holds one submission's results. Its name is a hash of everything that they depend on."""

    def __init__(self, manifest: bytes, source: Source, settings: Settings) -> None:
        conditions = (
            _release(),
            source.language,
            source.suffix,
            settings.limits,
            settings.io,
            settings.sandbox,
        )
        parts = [manifest, source.content, repr((conditions, _tools(source.language))).encode()]
        self.name = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
        self._path = cache_folder() / "results" / f"{self.name}.json"
        self.results: dict[str, Result] = {}
        self.diagnosis: Diagnosis | None = None
        """It is None until the diagnosis is made."""

    def load(self) -> None:
        """A damaged entry only costs the work again."""
        with suppress(OSError, msgspec.DecodeError):
            seal, _, record = self._path.read_bytes().partition(b"\n")
            if seal == self._seal(record):
                results, self.diagnosis = msgspec.json.decode(record, type=_Stored)
                self.results = {result.test: result for result in results}

    def add_results(self, results: Iterable[Result]) -> None:
        self.results |= {result.test: result for result in results}
        self._save()

    def add_diagnosis(self, diagnosis: Diagnosis | None) -> None:
        self.diagnosis = diagnosis
        self._save()

    def _save(self) -> None:
        lasting = [result for result in self.results.values() if result.verdict is not Verdict.JURY_FAILURE]
        record = json.dumps([lasting, self.diagnosis if len(lasting) == len(self.results) else None]).encode()
        with suppress(OSError, RulejudgeError):  # Judging matters more than being able to resume.
            # Messages quote the answers, so the folder is the user's alone.
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, self._seal(record) + b"\n" + record)

    def _seal(self, record: bytes) -> bytes:
        return b'"%s"' % hashlib.sha256(self.name.encode() + record).hexdigest().encode()


@cache
def _release() -> str:
    return version("rulejudge")


def _tools(language: Language) -> list[tuple[str, int]]:
    """The dates change when a compiler is upgraded, a user's wrapper is edited or a package is installed."""
    try:
        toolchain = find_toolchain(language)
    except JuryError:
        return []
    commands = (*toolchain.builds, toolchain.run)
    paths = [Path(word) for command in commands for word in command if word.startswith("/")]
    paths += [folder for folder in toolchain.visible if folder.is_dir()]
    for prefix, pattern in product([*toolchain.visible, *SYSTEM_PREFIXES], PACKAGE_FOLDERS):
        paths += sorted(prefix.glob(pattern))
    return [(str(path), path.stat().st_mtime_ns) for path in paths if path.exists()]
