"""What every format packs, before it is laid out."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rulejudge.define.questions import SAMPLE_GROUP
from rulejudge.exporting.settings import ExportSettings
from rulejudge.exporting.solutions import ExampleSolution
from rulejudge.exporting.statements import Statement, load_statement
from rulejudge.packs.manifest import Pack, PackTest
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.shipped_questions import ShippedQuestion

Files = dict[str, str | Path]
"""A package: at each path, a text or a file to copy."""


class Group(NamedTuple):
    name: str
    tests: list[PackTest]
    points: float
    all_or_nothing: bool

    @property
    def is_sample(self) -> bool:
        return self.name == SAMPLE_GROUP

    def whole_share(self, judge: str) -> float:
        """The points of one test, for a judge that knows no fractions. Rounding would change the marks."""
        share, rest = divmod(self.points, len(self.tests))
        if rest:
            raise RulejudgeError(
                f"{judge} gives a test only whole points, and {self.name} divides {self.points} among "
                f"{len(self.tests)} tests; give it a multiple of {len(self.tests)} with `rulejudge pack DIR "
                f"--points`, or use `--all-or-nothing {self.name}`"
            )
        return share


@dataclass(frozen=True)
class Contents:
    pack: Pack
    settings: ExportSettings
    languages: list[str]
    solutions: list[ExampleSolution]

    @property
    def language(self) -> str:
        return self.languages[0]

    @cached_property
    def statements(self) -> list[Statement]:
        """A program's statement in each language. A format with room for only one takes the first."""
        return [load_statement(self.pack, each, self.settings) for each in self.languages]

    @property
    def questions(self) -> list[ShippedQuestion]:
        return [ShippedQuestion(each.comparator, each.call) for each in self.pack.questions]

    @property
    def groups(self) -> list[Group]:
        tests, scoring = self.pack.groups(), self.pack.scoring()
        return [Group(name, tests[name], each.points, each.all_or_nothing) for name, each in scoring.items()]

    @property
    def samples(self) -> list[tuple[str, str]]:
        """Each sample's input and answer."""
        tests = map(self.pack.read_test, self.pack.groups().get(SAMPLE_GROUP, []))
        return [(test.input.decode(), test.answer.decode()) for test in tests]

    def test_files(self, test: PackTest, stem: str) -> Files:
        return {f"{stem}.in": self.pack.input_path(test), f"{stem}.ans": self.pack.answer_path(test)}

    def all_test_files(self) -> Files:
        """The tests under the names that they have in the pack."""
        tests = (self.test_files(test, f"tests/{test.name}") for test in self.pack.scored)
        return {name: path for files in tests for name, path in files.items()}

    def solution_files(self, folder: str) -> Files:
        return {f"{folder}/{solution.path}": solution.source for solution in self.solutions}
