"""What every format packs, before it is laid out."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rulejudge.exporting.settings import Settings
from rulejudge.exporting.solutions import Solution
from rulejudge.exporting.statements import Statement
from rulejudge.packs.manifest import SAMPLE_GROUP, Pack, PackTest

TOTAL_POINTS = 100

Files = dict[str, str | Path]
"""A package: at each path, a text or a file to copy."""


class Group(NamedTuple):
    name: str
    tests: list[PackTest]
    points: int
    """A solution gets these for passing all of the group's tests."""

    @property
    def is_sample(self) -> bool:
        return self.name == SAMPLE_GROUP


@dataclass(frozen=True)
class Contents:
    pack: Pack
    settings: Settings
    statements: list[Statement]
    """A format with room for only one takes the first."""
    solutions: list[Solution]

    @property
    def groups(self) -> list[Group]:
        """They share the points evenly, so that adding random tests does not shift the weight."""
        tests = self.pack.groups()
        scored = [name for name in tests if name != SAMPLE_GROUP]
        points = {name: (TOTAL_POINTS + place) // len(scored) for place, name in enumerate(scored)}
        return [Group(name, members, points.get(name, 0)) for name, members in tests.items()]

    @property
    def samples(self) -> list[tuple[str, str]]:
        """Each sample's input and answer."""
        pack = self.pack
        tests = pack.groups().get(SAMPLE_GROUP, [])
        return [(pack.input_path(test).read_text(), pack.answer_path(test).read_text()) for test in tests]

    def test_files(self, test: PackTest, stem: str) -> Files:
        return {f"{stem}.in": self.pack.input_path(test), f"{stem}.ans": self.pack.answer_path(test)}

    def all_test_files(self) -> Files:
        """The tests under the names that they have in the pack."""
        tests = (self.test_files(test, f"tests/{test.name}") for test in self.pack.scored)
        return {name: path for files in tests for name, path in files.items()}

    def solution_files(self, folder: str) -> Files:
        return {f"{folder}/{solution.path}": solution.source for solution in self.solutions}
