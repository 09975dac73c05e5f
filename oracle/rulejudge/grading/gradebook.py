"""A grade holds the results of one submission, and a gradebook those of a class."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from rulejudge.define.diagnosis.records import Clue, Diagnosis, Match
from rulejudge.packs.auditing import Finding
from rulejudge.printable import printable
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import Verdict

FORMULA_STARTS = ("=", "+", "-", "@")


class Result(NamedTuple):
    """A result is that of one submission on one test."""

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
    """It is that of the first failing test, if the submission ran and no jury failure occurred."""
    message: str
    failing_test: str | None = None
    passed: int = 0
    groups: Mapping[str, int] = field(default_factory=dict)
    """This counts the tests passed in each group, and is empty if the submission never ran."""
    cpu_seconds: float = 0.0
    memory_mb: float = 0.0
    """Like the CPU time, it is the most on any one test."""
    mistakes: Sequence[Match] = ()
    compiler_log: str = ""
    results: Sequence[Result] = ()
    traceback: str = ""
    """These are the last lines of the error output, after a crash on the failing test."""
    clues: Sequence[Clue] = ()

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.mistakes, self.clues)

    @classmethod
    def of(cls, submission: str, language: str, results: Sequence[Result], diagnosis: Diagnosis) -> "Grade":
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


@dataclass(frozen=True)
class Gradebook:
    pack: str
    problem: str
    tolerance: Decimal
    limits: Limits
    tests: int
    groups: Mapping[str, int]
    """This counts the tests in each group."""
    grades: Sequence[Grade]
    mistakes: Mapping[str, int]
    """This counts the submissions that match each mistake, the commonest first."""
    ignored: Sequence[str] = ()
    """These files in the folders were not taken as submissions. Each comes with the reason."""
    reused: int = 0
    """So many results were taken from an earlier run."""
    void: Mapping[str, str] = field(default_factory=dict)
    """These tests of the pack were neither run nor counted. Each comes with the reason."""
    findings: Sequence[Finding] = ()
    """These are the faults in the tests of a setter's own set."""

    @property
    def all_accepted(self) -> bool:
        return all(grade.verdict is Verdict.ACCEPTED for grade in self.grades)

    def csv(self) -> str:
        """Each submission has a row. A jury failure leaves the scores empty, so that nobody enters a zero."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        scores = ["passed", "tests", *self.groups, "cpu_seconds", "memory_mb"]
        writer.writerow(
            ["submission", "language", "verdict", *scores, "failing_test", "message", "mistakes", "clues"]
        )
        for grade in self.grades:
            figures: list[object] = [grade.passed, self.tests]
            figures += [
                *(grade.groups.get(group, 0) for group in self.groups),
                grade.cpu_seconds,
                grade.memory_mb,
            ]
            if grade.verdict is Verdict.JURY_FAILURE:
                figures = [""] * len(scores)
            names = " ".join(match.name for match in grade.mistakes)
            clues = " ".join(map(str, grade.clues))
            cells = [grade.submission, grade.language, grade.verdict, *figures]
            writer.writerow(map(_inert, [*cells, grade.failing_test or "", grade.message, names, clues]))
        return text.getvalue()


def count_mistakes(grades: Iterable[Grade]) -> dict[str, int]:
    return dict(Counter(match.name for grade in grades for match in grade.mistakes).most_common())


def _inert(cell: object) -> str:
    """Spreadsheets run a cell that starts like a formula, and in many locales a semicolon starts a cell."""
    pieces = printable(str(cell)).split(";")
    return ";".join(
        f"'{piece}" if piece.lstrip(' "').startswith(FORMULA_STARTS) else piece for piece in pieces
    )
