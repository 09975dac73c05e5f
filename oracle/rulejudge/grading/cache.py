"""The cache of finished results, so that no test is run twice on one program."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

from rulejudge.diagnosis.records import Diagnosis
from rulejudge.grading.gradebook import Result
from rulejudge.grading.practice import Practice
from rulejudge.running.results import JudgeConfig
from rulejudge.running.toolchains import JuryError, find_toolchain
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import notebook_runner_sources
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.files import cache_folder, write_to_cache
from rulejudge.runtime.functions.launch import driver_sources
from rulejudge.runtime.language import Language
from rulejudge.runtime.messages import Message
from rulejudge.runtime.observations import Observation

RECORD_FORMAT = 3
PACKAGE_FOLDERS = [
    "python*/*-packages",
    "lib*/python*/*-packages",
    "lib*/R/*library",
    "lib/node_modules",
    "include",
]
"""Patterns for the folders of installed packages, under the prefix of an installation."""
SYSTEM_PREFIXES = [Path("/usr"), Path("/usr/local")]
MESSAGE_KEY = "$message"

_Results = dict[str, Result]
_Observations = dict[str, tuple[Verdict, str, bool]]
"""Each test's verdict, its output as Latin-1, and whether that was cut."""
_Stored = tuple[_Results, _Observations, dict[str, Diagnosis], dict[str, Practice]]


def digest_of(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


class ResultCache:
    """One program's cached results, for any pack. Its name is a hash of all else that they depend on."""

    def __init__(self, config: JudgeConfig, source: Source) -> None:
        settings = config.settings
        conditions = (
            (_release(), RECORD_FORMAT),
            [(each.name, each.digest, each.tolerance) for each in config.questions],
            (source.language, source.suffix, source.path, list(source.others), source.links),
            (settings.calls, _driver_digest())
            if settings.calls
            else source.runs_in_ipython and notebook_runner_sources(),
            (settings.limits, settings.io, settings.sandbox),
            _tools(source.language),
        )
        self.name = digest_of(repr(conditions).encode(), source.content, *source.others.values())
        self._path = cache_folder() / "results" / f"{self.name}.json"
        self.results: _Results = {}
        self.observations: _Observations = {}
        """The results and observations, by the test's hash, since a test's name and group can change."""
        self.diagnoses: dict[str, Diagnosis] = {}
        self.practice: dict[str, Practice] = {}
        """The diagnoses and practice results, by the hash of a whole set of tests."""

    def load(self) -> None:
        """Read the stored entry. A damaged one is ignored, which only costs the work again."""
        with suppress(OSError, ValueError, msgspec.ValidationError):
            seal, _, record = self._path.read_bytes().partition(b"\n")
            if seal == self._seal(record):
                stored = json.loads(record, object_hook=_as_message)
                self.results, self.observations, self.diagnoses, self.practice = msgspec.convert(
                    stored, _Stored
                )

    def add_observation(self, key: str, seen: Observation) -> None:
        self.observations[key] = Verdict(seen.verdict), seen.output.decode("latin-1"), seen.is_cut

    def observation(self, key: str, test: Test) -> Observation:
        verdict, output, is_cut = self.observations[key]
        return Observation(test, verdict, output.encode("latin-1"), is_cut)

    def save(self) -> None:
        lasting = {
            key: each for key, each in self.results.items() if each.verdict is not Verdict.JURY_FAILURE
        }
        record = json.dumps(_with_ids([lasting, self.observations, self.diagnoses, self.practice])).encode()
        write_to_cache(self._path, self._seal(record) + b"\n" + record)

    def _seal(self, record: bytes) -> bytes:
        return b'"%s"' % hashlib.sha256(self.name.encode() + record).hexdigest().encode()


def _with_ids(value: object) -> object:
    """The value with an object for each message, of which JSON would keep only the English."""
    if isinstance(value, Message):
        return {MESSAGE_KEY: [value.id, _with_ids(value.arguments)]}
    if isinstance(value, dict):
        return {key: _with_ids(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_ids, value))
    return value


def _as_message(stored: dict[str, Any]) -> object:
    if MESSAGE_KEY not in stored:
        return stored
    id, arguments = stored[MESSAGE_KEY]
    return Message(id, **arguments)


@cache
def _release() -> str:
    return version("rulejudge")


@cache
def _driver_digest() -> str:
    return digest_of(*driver_sources().values())


def _tools(language: Language) -> list[tuple[str, int]]:
    """Return the paths of a language's tools and package folders, each with its modification time.

    The dates change when a compiler is upgraded, a user's wrapper is edited or a package is installed.
    """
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
