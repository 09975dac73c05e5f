"""The results of one submission, as a grade, and those of a class, as a gradebook."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from rulejudge.define.diagnostics import Clue
from rulejudge.diagnosis.records import Diagnosis, Match
from rulejudge.packs.audit import AuditFinding
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import UNSCORED, Verdict
from rulejudge.runtime.printable import printable
from rulejudge.runtime.scoring import TOTAL_POINTS, Scoring, mark
from rulejudge.runtime.tolerance import Tolerance

if TYPE_CHECKING:
    from rulejudge.generation.strength import Weakness
    from rulejudge.grading.practice import Practice

FORMULA_STARTS = ("=", "+", "-", "@")
LATE = {None: "", False: "no", True: "yes"}


class Result(NamedTuple):
    """The result of one submission on one test."""

    test: str
    group: str
    verdict: Verdict
    message: str
    cpu_seconds: float = 0.0
    memory_mb: float = 0.0
    traceback: str = ""


@dataclass(frozen=True)
class Grade:
    submission: str
    language: str
    verdict: Verdict
    """The verdict of the first failing test, if the submission ran and no jury failure occurred."""
    message: str
    failing_test: str | None = None
    passed: int = 0
    groups: Mapping[str, int] = field(default_factory=dict)
    """The number of tests passed in each group. It is empty if the submission never ran."""
    cpu_seconds: float = 0.0
    memory_mb: float = 0.0
    """The most memory used on any one test. The CPU time is such a maximum too."""
    mistakes: Sequence[Match] = ()
    compiler_log: str = ""
    results: Sequence[Result] = ()
    traceback: str = ""
    """The last lines of the error output, after a crash on the failing test."""
    clues: Sequence[Clue] = ()
    points: float | None = None
    """The points earned, or None unless the grade is `scored`."""
    student: str = ""
    id: str = ""
    """The number that the course system's download gives the student."""
    late: bool | None = None
    """Whether the work was late. Only a download from Canvas tells."""
    entry: str = ""
    """The file of a student's work that was started."""
    identical: int | None = None
    """A number that submissions with the same code share."""
    practice: Practice | None = None
    group_points: Mapping[str, float] = field(default_factory=dict)
    """The points earned in each group, and so in each function question."""

    @property
    def name(self) -> str:
        return f"{self.student} ({self.id})" if self.id else self.student or self.submission

    @property
    def scored(self) -> bool:
        return self.verdict not in UNSCORED

    def marked(self, scoring: Mapping[str, Scoring]) -> Grade:
        if not self.scored:
            return self
        earned = {group: mark({group: each}, self.groups) for group, each in scoring.items()}
        return replace(self, points=mark(scoring, self.groups), group_points=earned)

    def first_failures(self) -> list[Result]:
        """The first failure in each group that has one."""
        firsts: dict[str, Result] = {}
        for result in sorted(self.results, key=lambda result: result.verdict is Verdict.SKIPPED):
            if result.verdict is not Verdict.ACCEPTED:
                firsts.setdefault(result.group, result)
        return [firsts[group] for group in self.groups if group in firsts]

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.mistakes, self.clues)

    @classmethod
    def of(cls, submission: str, language: str, results: Sequence[Result], diagnosis: Diagnosis) -> Grade:
        failures = [result for result in results if result.verdict not in (Verdict.ACCEPTED, Verdict.SKIPPED)]
        first = min(failures, key=lambda result: result.verdict is not Verdict.JURY_FAILURE, default=None)
        groups = dict.fromkeys((result.group for result in results), 0)
        for result in results:
            groups[result.group] += result.verdict is Verdict.ACCEPTED
        return cls(
            submission,
            language,
            first.verdict if first else Verdict.ACCEPTED,
            first.message if first else "",
            first.test if first else None,
            sum(groups.values()),
            groups,
            max(result.cpu_seconds for result in results),
            max(result.memory_mb for result in results),
            diagnosis.mistakes,
            results=results,
            traceback=first.traceback if first else "",
            clues=diagnosis.clues,
        )


class FilledWorksheet(NamedTuple):
    path: str
    column: str
    maximum: str
    filled: int
    notes: Sequence[str]
    """Notes on the grades that were changed or left alone, and on the students who have no row."""
    advice: str
    """How to upload the sheet so that the course system takes every grade."""


@dataclass(frozen=True)
class Gradebook:
    pack: str
    problem: str
    tolerance: Decimal
    relative_tolerance: Decimal
    limits: Limits
    tests: int
    groups: Mapping[str, int]
    """The number of tests in each group."""
    grades: Sequence[Grade]
    mistakes: Mapping[str, int]
    """The number of submissions that match each mistake, the commonest first."""
    ignored: Sequence[str] = ()
    """The files in the folders that were not taken as submissions, each with the reason."""
    reused: int = 0
    """The number of results that were taken from an earlier run."""
    void: Mapping[str, str] = field(default_factory=dict)
    """The tests of the pack that were neither run nor counted, each with the reason."""
    findings: Sequence[AuditFinding] = ()
    """The faults in the tests of a setter's own set."""
    scoring: Mapping[str, Scoring] = field(default_factory=dict)
    worksheet: FilledWorksheet | None = None
    notes: Sequence[str] = ()
    """Notes on what became of work that lies beside a download, under a name from it."""
    weaknesses: Sequence[Weakness] = ()
    """The lazy solutions that earn points, so that the marks may be too high. For the teacher alone."""
    questions: Mapping[str, Tolerance] = field(default_factory=dict)
    """The tolerance of each function question, which is also a group. `tolerance` is the first one's."""
    total_points: float = TOTAL_POINTS

    def score_in(self, grade: Grade, group: str) -> str:
        """A question's points out of its most, as "1.5/2", or else the tests passed out of the group's."""
        if self.questions:
            return f"{grade.group_points[group]:g}/{self.scoring[group].points:g}"
        return f"{grade.groups.get(group, 0)}/{self.groups[group]}"

    @property
    def identical(self) -> list[list[Grade]]:
        sets: dict[int, list[Grade]] = {}
        for grade in self.grades:
            if grade.identical:
                sets.setdefault(grade.identical, []).append(grade)
        return list(sets.values())

    @property
    def all_accepted(self) -> bool:
        return all(grade.verdict is Verdict.ACCEPTED for grade in self.grades)

    def csv(self) -> str:
        """Return the gradebook as CSV, with a row for each submission.

        Without a score its figures are empty, so that nobody enters a zero.
        """
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        scores = ["passed", "tests", *self.groups, "cpu_seconds", "memory_mb"]
        details = ["failing_test", "message", "mistakes", "clues"]
        student = ["student", "id", "late", "points", "entry", "identical"]
        writer.writerow(["submission", "language", "verdict", *scores, *details, *student])
        for grade in self.grades:
            by_group = grade.group_points if self.questions else grade.groups
            figures: list[object] = [grade.passed, self.tests]
            figures += [
                *(f"{by_group.get(group, 0):g}" for group in self.groups),
                grade.cpu_seconds,
                grade.memory_mb,
            ]
            if not grade.scored:
                figures = [""] * len(scores)
            names = " ".join(match.name for match in grade.mistakes)
            clues = " ".join(map(str, grade.clues))
            cells = [grade.submission, grade.language, grade.verdict, *figures]
            cells += [grade.failing_test or "", grade.message, names, clues, grade.student, grade.id]
            cells += [LATE[grade.late], "" if grade.points is None else f"{grade.points:g}", grade.entry]
            writer.writerow(map(_inert, [*cells, grade.identical or ""]))
        return text.getvalue()


def count_mistakes(grades: Iterable[Grade]) -> dict[str, int]:
    return dict(Counter(match.name for grade in grades for match in grade.mistakes).most_common())


def _inert(cell: object) -> str:
    """Escape a cell so that no spreadsheet takes it for a formula.

    Spreadsheets run a cell that starts like a formula, and in many locales a semicolon starts a cell.
    """
    pieces = printable(str(cell)).split(";")
    return ";".join(
        f"'{piece}" if piece.lstrip(' "').startswith(FORMULA_STARTS) else piece for piece in pieces
    )
