"""A pack as it is stored: `manifest.json`, and `NNN.in`, `NNN.ans` and `NNN.json` in `tests/`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec

from rulejudge.define.problem import Problem
from rulejudge.define.questions import ADDED_GROUP, Question, question_of
from rulejudge.define.source import PROGRAM_ENTRY
from rulejudge.packs.points import GroupPoints, allotted
from rulejudge.runtime.answer import Test
from rulejudge.runtime.equivalence import WRAPPERS, Freedom
from rulejudge.runtime.files import read_bytes, sha256
from rulejudge.runtime.scoring import Scoring
from rulejudge.runtime.tolerance import Tolerance, figure_of

FORMAT = "rulejudge-pack"
FORMAT_VERSION = 3
PROGRAM, FUNCTION = "program", "function"
MANIFEST = "manifest.json"
MAX_TESTS = 999

Digest = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
Scalar = bool | int | float | str | None


@dataclass(frozen=True)
class PackTest:
    name: str
    """The test's number, as "001"."""
    case: str
    group: str
    why: str
    recipe: dict[str, Scalar | list[Scalar | list[Scalar]]]
    input_sha256: str
    answer_sha256: str
    margins: dict[str, float | None]
    void: str | None = None
    """The reason why the test is void, if it is. A void test stays in the pack but out of the score."""
    void_by_hand: bool = False
    """Whether it was voided by hand. Such a test is never drawn anew, as an unfair one is."""
    types_sha256: str | None = None
    """The hash of a third file, which holds the labels, types and freedoms of a problem file's answer."""
    question: str = PROGRAM_ENTRY

    @property
    def is_added(self) -> bool:
        """Whether it is one of the setter's own. A function question has no group for those."""
        return self.group == ADDED_GROUP or (
            self.group == self.question and self.recipe.get("kind") == "added"
        )


def file_hashes(test: Test) -> dict[str, Any]:
    """The fields of a `PackTest` that follow from its files."""
    types = sha256(test.types) if test.types else None
    return {"input_sha256": sha256(test.input), "answer_sha256": sha256(test.answer), "types_sha256": types}


class StoredTolerance(msgspec.Struct):
    abs: str
    rel: str


class StoredQuestion(msgspec.Struct):
    name: str
    call: str
    """How a submission is called. A program reads and prints, and a function takes and returns."""
    tolerance: StoredTolerance

    @classmethod
    def of_program(cls, absolute: str, relative: str) -> Self:
        return cls(PROGRAM_ENTRY, PROGRAM, StoredTolerance(absolute, relative))

    @classmethod
    def of(cls, question: Question[Any]) -> Self:
        parts = figure_of(question.tolerance.abs), figure_of(question.tolerance.rel)
        return (
            cls(question.name, FUNCTION, StoredTolerance(*parts)) if question.call else cls.of_program(*parts)
        )


class Heading(msgspec.Struct):
    """The part of a manifest that every version has."""

    format: str
    format_version: int


class Manifest(Heading, omit_defaults=True):
    problem: str
    seed: int
    questions: tuple[StoredQuestion, ...]
    tests: tuple[PackTest, ...]
    size: Annotated[int, msgspec.Meta(ge=0, le=MAX_TESTS)] | None = None
    groups: dict[str, GroupPoints] | None = None
    problem_sha256: Digest | None = None


@dataclass(frozen=True)
class Pack:
    root: Path
    problem: Problem
    seed: int
    questions: tuple[Question[Any], ...]
    """The problem's questions, at the pack's tolerances."""
    tests: tuple[PackTest, ...]
    size: int | None = None
    """The number of generated tests asked for each question, where that was not the whole plan."""
    points: Mapping[str, GroupPoints] = field(default_factory=dict)
    """Each group's points as stored.

    A group that is wholly void keeps its entry, so marks follow `scoring`.
    """
    manifest_sha256: str | None = None
    """The hash of the manifest that the pack was opened from. Exports are named after it."""
    migrated_types: Mapping[str, bytes] = field(default_factory=dict)
    """Each test's types, as the migration gives them where an older format stored none."""

    @property
    def question(self) -> Question[Any]:
        """The only question. Whatever works on one takes each of the `parts` in turn."""
        return replace(self.problem, questions=self.questions).question()

    @property
    def tolerance(self) -> Tolerance:
        return self.question.tolerance

    def parts(self) -> list["Pack"]:
        """A view for each question, with only its tests."""
        if len(self.questions) == 1:
            return [self]
        return [
            replace(
                self,
                problem=self.problem.only(question.name),
                questions=(question,),
                tests=tuple(test for test in self.tests if test.question == question.name),
            )
            for question in self.questions
        ]

    @property
    def total_points(self) -> float:
        total = sum(Decimal(str(each.points)) for each in self.scoring().values())
        return int(total) if total == int(total) else float(total)

    @property
    def scored(self) -> list[PackTest]:
        return [test for test in self.tests if not test.void]

    @property
    def void(self) -> dict[str, str]:
        return {test.name: test.void for test in self.tests if test.void}

    def input_path(self, test: PackTest) -> Path:
        return self.root / "tests" / f"{test.name}.in"

    def answer_path(self, test: PackTest) -> Path:
        return self.root / "tests" / f"{test.name}.ans"

    def types_path(self, test: PackTest) -> Path:
        return self.root / "tests" / f"{test.name}.json"

    def read_test(self, test: PackTest) -> Test:
        types = (
            read_bytes(self.types_path(test))
            if test.types_sha256
            else self.migrated_types.get(test.name, b"")
        )
        given, answer = read_bytes(self.input_path(test)), read_bytes(self.answer_path(test))
        return Test(test.name, test.group, given, answer, types)

    def freedoms(self) -> dict[bytes, list[Freedom]]:
        """The freedoms of each scored answer that has stored types, under its test's input."""
        typed = (test for test in self.scored if test.types_sha256 or test.name in self.migrated_types)
        return {
            test.input: question_of(self.questions, test.input).read_answer(test).freedoms
            for test in map(self.read_test, typed)
        }

    def ways_to_vary(self) -> list[str]:
        """The words of the problem file by which some test has several right outputs."""
        if any(each.comparator.check for each in self.questions):
            return ["check="]
        return sorted({WRAPPERS[each.kind] for own in self.freedoms().values() for each in own})

    def copies(self) -> dict[Path, bytes]:
        """Return the path and content of the pack's copy of a teacher's problem file, if it has one."""
        return {self.root / f"{self.problem.name}.py": self.problem.file} if self.problem.file else {}

    def hashes_of(self, test: PackTest) -> dict[Path, str]:
        """Each file of a test, with the hash that it should have."""
        hashes = {self.input_path(test): test.input_sha256, self.answer_path(test): test.answer_sha256}
        return hashes | {self.types_path(test): test.types_sha256} if test.types_sha256 else hashes

    def hashes(self) -> dict[Path, str]:
        return {path: digest for test in self.tests for path, digest in self.hashes_of(test).items()}

    def is_whole(self, test: PackTest) -> bool:
        """Whether a test's files are all as they were built."""
        return not any(file_fault(self, path, digest) for path, digest in self.hashes_of(test).items())

    def files_of(self, record: PackTest, test: Test) -> dict[Path, bytes]:
        return dict(zip(self.hashes_of(record), [test.input, test.answer, test.types], strict=False))

    def groups(self) -> dict[str, list[PackTest]]:
        groups: dict[str, list[PackTest]] = {}
        for test in self.scored:
            groups.setdefault(test.group, []).append(test)
        return groups

    def scoring(self) -> dict[str, Scoring]:
        """Each group that has a test which counts. A program's points add up to 100."""
        groups = self.groups()
        points = self.points_of_questions() if self.problem.calls else allotted(groups, self.points)
        return {
            group: Scoring(len(groups[group]), each.points, each.all_or_nothing)
            for group, each in points.items()
            if group in groups
        }

    def points_of_questions(self) -> dict[str, GroupPoints]:
        """Return each function question's points: what its file says, unless the pack says otherwise."""
        return {each.name: self.points.get(each.name, GroupPoints(each.points)) for each in self.questions}

    def manifest(self) -> bytes:
        questions = tuple(map(StoredQuestion.of, self.questions))
        heading = FORMAT, FORMAT_VERSION, self.problem.name, self.seed, questions, self.tests
        stored = Manifest(*heading, self.size, dict(self.points) or None, self.problem.digest or None)
        record = msgspec.to_builtins(stored)
        for test in record["tests"]:
            for optional in ("void", "void_by_hand", "types_sha256"):
                if not test.get(optional):
                    test.pop(optional, None)
        return (json.dumps(record, indent=2, allow_nan=False) + "\n").encode()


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
