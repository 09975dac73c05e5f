"""Gathering the entries of a download, and the work that was put beside them, by student."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.building.work import is_wrapped, language_in_work
from rulejudge.runtime.files import Reader, Readers
from rulejudge.runtime.language import Language
from rulejudge.submissions.assemble import assemble
from rulejudge.submissions.downloads import TYPED_FILES, Entries, Owner, run_together
from rulejudge.submissions.resubmissions import with_own_names
from rulejudge.submissions.roster import Roster

Tops = Mapping[str, Readers]
"""The members of each file or folder at the top, by the rest of their names."""


@dataclass
class Student:
    owner: Owner
    path: Path
    """The entry that stands for all of the student's."""
    files: dict[str, Reader] = field(default_factory=dict)

    def add(self, prefix: str, members: Readers) -> None:
        self.files |= {prefix + name: reader for name, reader in members.items() if prefix + name}

    def read(self, languages: Sequence[Language], entry: Sequence[str], asks_for: Sequence[str]) -> Source:
        is_from_canvas = self.owner.late is not None
        files = with_own_names(self.files, languages, entry) if is_from_canvas else self.files
        return assemble(files, languages, entry, asks_for)


@dataclass
class Gathering:
    languages: Sequence[Language]
    roster: Roster | None
    ignored: list[str]
    notes: list[str]
    """Lines for the user. All that is not simply a student's file gets one, here or in `ignored`."""

    def students(self, root: Path, tops: Tops, entries: Entries) -> list[Student]:
        downloaded = self._downloaded(root, tops, entries)
        others = {top: tops[top] for top in sorted(tops) if top not in entries}
        return sorted([*downloaded, *self._mailed(root, others, downloaded)], key=lambda each: each.path)

    def _downloaded(self, root: Path, tops: Tops, entries: Entries) -> list[Student]:
        students: dict[tuple[str, str], Student] = {}
        for top, (owner, inner) in sorted(entries.items()):
            student = students.setdefault((owner.student, owner.id), Student(owner, root / top))
            if owner.late:
                student.owner = owner
            # Two uploads may have one name, and neither may hide the other.
            student.add(f"{top}/{inner}" if inner in student.files else inner, tops[top])
            if any(inner + name in TYPED_FILES for name in tops[top]):
                self.ignored.append(
                    f"{root / top}: it was typed into the course's page, and only files are run"
                )
        return list(students.values())

    def _mailed(self, root: Path, tops: Tops, downloaded: Sequence[Student]) -> list[Student]:
        """The work that no course system has named. It never replaces a program in the download."""
        by_key: dict[object, list[Student]] = {}
        for student in downloaded:
            key = self.roster.student(student.owner) if self.roster else run_together(student.owner.student)
            by_key.setdefault(key, []).append(student)
        students: dict[str, Student] = {}
        for top, members in tops.items():
            if not (top.endswith("/") or self._may_hold_code(top)):
                self.ignored.append(f"{root / top}: it is in no student's work")
                continue
            name = top[:-1] if top.endswith("/") else Path(top.removesuffix(".txt")).stem
            # Only the sheet knows of a namesake who has no entry.
            key = self.roster.known_as(name) if self.roster else run_together(name)
            namesakes = by_key.get(key, []) if key else []
            listed = " and ".join(str(each.path) for each in namesakes)
            if len(namesakes) == 1 and not any(map(self._may_hold_code, namesakes[0].files)):
                namesakes[0].add(top, members)
                self.notes.append(f"{root / top} is judged in place of {listed}, which holds no program")
                continue
            if namesakes:
                self.notes.append(
                    f"{root / top} is judged apart from {listed}; if one replaces the other, keep only that"
                )
            students.setdefault(name, Student(Owner(name), root / top)).add(
                "" if top.endswith("/") else top, members
            )
        return list(students.values())

    def _may_hold_code(self, name: str) -> bool:
        return is_wrapped(name, self.languages) or bool(language_in_work(name, self.languages))
