"""Finished results, kept in the user's cache so that an interrupted run can go on."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from rulejudge.errors import RulejudgeError
from rulejudge.files import cache_folder, write_atomically
from rulejudge.grading.gradebook import Result
from rulejudge.running.languages import Language
from rulejudge.running.programs import Source
from rulejudge.running.results import Match
from rulejudge.running.settings import Settings
from rulejudge.running.toolchains import JuryError, find_toolchain
from rulejudge.running.verdicts import Verdict

_Stored = tuple[list[Result], list[Match] | None]


class ResultCache:
    """One submission's results. Its name is a hash of everything that they depend on."""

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
        name = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
        self._path = cache_folder() / "results" / f"{name}.json"
        self.results: dict[str, Result] = {}
        self.mistakes: list[Match] | None = None
        """None until the diagnosis is made."""

    def load(self) -> None:
        with suppress(
            OSError, UnicodeError, msgspec.DecodeError
        ):  # A damaged entry only costs the work again.
            results, self.mistakes = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
            self.results = {result.test: result for result in results}

    def add_results(self, results: Iterable[Result]) -> None:
        self.results |= {result.test: result for result in results}
        self._save()

    def add_mistakes(self, mistakes: list[Match]) -> None:
        self.mistakes = mistakes
        self._save()

    def _save(self) -> None:
        lasting = [result for result in self.results.values() if result.verdict is not Verdict.JURY_FAILURE]
        record = [lasting, self.mistakes if len(lasting) == len(self.results) else None]
        with suppress(OSError, RulejudgeError):  # Judging matters more than being able to resume.
            # Messages quote the answers, so the folder is the user's alone.
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps(record).encode())


@cache
def _release() -> str:
    return version("rulejudge")


def _tools(language: Language) -> list[tuple[str, int]]:
    """Changes when a compiler is upgraded, a user's wrapper is edited or a Python package is installed."""
    try:
        toolchain = find_toolchain(language)
    except JuryError:
        return []
    paths = [Path(word) for word in (*toolchain.compile, *toolchain.run) if word.startswith("/")]
    paths += [packages for folder in toolchain.visible for packages in folder.glob("python*/site-packages")]
    return [(str(path), path.stat().st_mtime_ns) for path in paths if path.exists()]
