"""A pack as it is stored: `manifest.json`, `tests/NNN.in` and `tests/NNN.ans`."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, fields
from decimal import Decimal
from pathlib import Path
from typing import Any

from rulejudge.define.problem import Problem
from rulejudge.errors import InputError, RejectedError
from rulejudge.files import StrPath, error_prefix, read_bytes, read_text
from rulejudge.numerics.digits import as_tolerance
from rulejudge.problems import find_problem

FORMAT = "rulejudge-pack"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_TESTS = 999
SAMPLE_GROUP = "sample"
ADDED_GROUP = "added"


@dataclass(frozen=True)
class PackTest:
    name: str
    """Its number, as "001"."""
    case: str
    group: str
    why: str
    recipe: dict[str, Any]
    input_sha256: str
    answer_sha256: str
    margins: dict[str, float | None]


@dataclass(frozen=True)
class Pack:
    root: Path
    problem: Problem[Any]
    seed: int
    tolerance: Decimal
    tests: tuple[PackTest, ...]

    def input_path(self, test: PackTest) -> Path:
        return self.root / "tests" / f"{test.name}.in"

    def answer_path(self, test: PackTest) -> Path:
        return self.root / "tests" / f"{test.name}.ans"

    def hashes(self) -> dict[Path, str]:
        """Each test file, with the hash that it should have."""
        inputs = {self.input_path(test): test.input_sha256 for test in self.tests}
        return inputs | {self.answer_path(test): test.answer_sha256 for test in self.tests}

    def groups(self) -> dict[str, list[PackTest]]:
        groups: dict[str, list[PackTest]] = {}
        for test in self.tests:
            groups.setdefault(test.group, []).append(test)
        return groups

    def manifest(self) -> bytes:
        record = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "problem": self.problem.name,
            "seed": self.seed,
            "tolerance": f"{self.tolerance:f}",
            "tests": [asdict(test) for test in self.tests],
        }
        return (json.dumps(record, indent=2, allow_nan=False) + "\n").encode()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def open_pack(directory: StrPath) -> Pack:
    """Open a pack whose files are all as they were built."""
    pack = read_manifest(directory)
    for path, digest in pack.hashes().items():
        if fault := file_fault(pack, path, digest):
            raise RejectedError(f"the pack is damaged: {path} {fault}")
    return pack


def file_fault(pack: Pack, path: Path, digest: str) -> str | None:
    if not path.is_file():
        return "is missing"
    if not path.resolve().is_relative_to(pack.root.resolve()):
        return "is a link out of the pack"
    data = read_bytes(path)
    if sha256(data) == digest:
        return None
    if sha256(data.replace(b"\r\n", b"\n")) == digest:
        return "has had its line ends changed to CRLF"
    return "differs from its recorded hash"


def read_manifest(directory: StrPath) -> Pack:
    root = Path(directory)
    path = root / MANIFEST
    if not path.is_file():
        raise InputError(f"{root} is not a pack: it has no {MANIFEST}")
    text = read_text(path)
    with error_prefix(path):
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not JSON: {error}") from None
        if _field(record, "format", str) != FORMAT:
            raise InputError("not the manifest of a rulejudge pack")
        if (version := _field(record, "format_version", int)) != FORMAT_VERSION:
            raise InputError(f"format version {version} is unknown to this release; upgrade rulejudge")
        entries = _field(record, "tests", list)
        if not 1 <= len(entries) <= MAX_TESTS:
            raise InputError(f"a pack holds 1 to {MAX_TESTS} tests, not {len(entries)}")
        pack = Pack(
            root,
            find_problem(_field(record, "problem", str)),
            _field(record, "seed", int),
            as_tolerance(_field(record, "tolerance", str)),
            tuple(_test(entry, f"{number:03}") for number, entry in enumerate(entries, start=1)),
        )
        try:
            pack.manifest()  # Saved results and exports are named after it.
        except (ValueError, RecursionError):
            raise InputError("it holds a number that is not finite, or is nested too deeply") from None
        return pack


def _test(entry: object, name: str) -> PackTest:
    with error_prefix(f"test {name}"):
        kinds = {field.name: str for field in fields(PackTest)} | {"recipe": dict, "margins": dict}
        test = PackTest(**{key: _field(entry, key, kind) for key, kind in kinds.items()})
        # Names and groups become paths, here and in exports.
        if test.name != name:
            raise InputError("its name is not its number")
        if not re.fullmatch(r"[a-z]{1,30}", test.group):
            raise InputError("its group is not a word in lower case")
        return test


def _field(record: object, key: str, kind: type) -> Any:
    if not isinstance(record, dict) or type(record.get(key)) is not kind:
        raise InputError(f"{key!r} is missing or of the wrong type")
    return record[key]
