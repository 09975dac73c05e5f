"""A page for each student, which is safe to send.

A page is made from a `Feedback` alone, and `feedback_of` decides what gets into one. Of the secret tests
that is the verdicts, and the catalogue's own words for a mistake.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulejudge.define import Problem
from rulejudge.define.diagnostics import Clue
from rulejudge.define.pasting import pasteable
from rulejudge.grading.gradebook import Grade, Gradebook
from rulejudge.grading.practice import Practice
from rulejudge.reports.pages import claim_page, write_page
from rulejudge.reports.translations import wording_for
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.failures import Failure
from rulejudge.runtime.files import StrPath
from rulejudge.runtime.functions.calls import Call
from rulejudge.runtime.printable import printable
from rulejudge.runtime.scoring import Scoring
from rulejudge.runtime.wording import Wording, advice_paragraphs, first_failure, split_at

MAX_NAME_BYTES = 150
UNSAFE_IN_NAMES = re.compile(
    r"[^\w .,+'-]|^[ .-]+|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))", re.IGNORECASE
)
"""What a file's name must not hold. The last alternatives are the names of devices on Windows."""


class GroupMark(NamedTuple):
    name: str
    scoring: Scoring
    passed: int
    earned: float
    verdict: str
    """The verdict of the first failure, or empty."""


class QuestionFeedback(NamedTuple):
    """What the practice tests show of a function question that has a failure, on them or in secret."""

    name: str
    failure: Failure | None
    """The failure to show, with its input ready to paste."""
    clues: Sequence[Clue]
    searched: int
    """How many inputs a search tried after the practice tests."""


class Feedback(NamedTuple):
    student: str
    entry: str
    verdict: Verdict
    points: float | None
    reason: str
    """Why nothing ran."""
    groups: Sequence[GroupMark]
    advice: Sequence[str]
    practice_tests: int
    """The number of practice tests, or 0 where they were not run."""
    searched: int
    failure: Failure | None
    place: str
    """What the first wrong value means."""
    clues: Sequence[Clue]
    questions: Sequence[QuestionFeedback] | None
    """Each function question's feedback, in place of `failure` and `clues`. It is None for a program."""


def claim_folder(directory: StrPath) -> None:
    """Refuse a path that exists and is not a folder. Call it before the work."""
    if os.path.lexists(directory) and not Path(directory).is_dir():
        raise RulejudgeError(f"{directory} is not a folder, so it cannot hold the feedback")


def write_feedback(
    gradebook: Gradebook, problem: Problem, directory: StrPath, language: str | None = None
) -> list[Path]:
    """Write a page for each grade of a `judge` with `practice`. Only earlier pages are ever replaced."""
    language = language or problem.languages[0]
    say = wording_for(language, problem.questions[0])
    claim_folder(directory)
    paths = [Path(directory, name) for name in _file_names(gradebook.grades)]
    for path in paths:
        claim_page(path)
    for grade, path in zip(gradebook.grades, paths, strict=True):
        feedback = feedback_of(grade, gradebook, say, problem.calls)
        write_page(
            "feedback.html",
            path,
            language,
            page=feedback,
            total=gradebook.total_points,
            problem=problem.name,
            say=say,
            marked=_marked,
        )
    return paths


def feedback_of(grade: Grade, gradebook: Gradebook, say: Wording, calls: Sequence[Call] = ()) -> Feedback:
    groups = []
    for name, scoring in gradebook.scoring.items() if grade.scored and grade.results else ():
        verdicts = [result.verdict for result in grade.results if result.group == name]
        earned = grade.group_points[name]
        groups.append(GroupMark(name, scoring, grade.groups[name], earned, first_failure(verdicts)))
    practice = grade.practice if grade.scored else None
    whole = None if gradebook.questions else practice
    # The grade's own clues quote the secret tests.
    clues = whole.clues if whole and not grade.mistakes else ()
    # Any other message may come from a secret test, even that of a jury failure.
    is_before_tests = grade.verdict in (Verdict.COMPILE_ERROR, Verdict.NOT_RUN)
    return Feedback(
        grade.student or Path(grade.submission).name,
        grade.entry if grade.student else "",
        grade.verdict,
        grade.points,
        (grade.compiler_log or say.translate(grade.message)) if is_before_tests else "",
        groups,
        advice_paragraphs([(each.description, each.advice) for each in grade.mistakes], say),
        practice.tests if practice else 0,
        whole.searched if whole else 0,
        whole.failure if whole else None,
        say.translate(whole.label) if whole else "",
        _translated(clues, say),
        _failed_questions(practice, groups, calls, say) if gradebook.questions else None,
    )


def _failed_questions(
    practice: Practice | None, marks: Sequence[GroupMark], calls: Sequence[Call], say: Wording
) -> list[QuestionFeedback]:
    failed = {each.name for each in marks if each.verdict}
    found = []
    for call in calls:
        own = practice.questions.get(call.name) if practice else None
        if own and own.failure:
            failure = own.failure._replace(input=pasteable(call, own.failure.input))
            found.append(QuestionFeedback(call.name, failure, _translated(own.clues, say), own.searched))
        elif own and call.name in failed:
            found.append(QuestionFeedback(call.name, None, [], own.searched))
    return found


def _translated(clues: Iterable[Clue], say: Wording) -> list[Clue]:
    return [clue._replace(text=say.translate(clue.text)) for clue in clues]


def _marked(text: str, token: int | None = None) -> list[list[str]]:
    """The lines of the text before the token, of the token and of the rest."""
    parts = split_at(text.rstrip().expandtabs(4), token)
    return [[printable(line) for line in re.split(r"\r*\n", part)] for part in parts]


def _replacement(unsafe: re.Match[str]) -> str:
    """What replaces an unsafe match in a file's name.

    A combining mark, as in Hindi or Thai, is part of its letter, and stays.
    """
    is_mark = len(unsafe[0]) == 1 and unicodedata.category(unsafe[0]).startswith("M")
    return unsafe[0] if is_mark else "+"


def _file_names(grades: Iterable[Grade]) -> Iterator[str]:
    """A safe and distinct file name for each grade's page.

    Moodle gives a file back to its student if the name starts as in its download.
    """
    taken: set[str] = set()
    for grade in grades:
        name = UNSAFE_IN_NAMES.sub(_replacement, grade.student or Path(grade.submission).name)
        name = name.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
        stem = f"{name}_{grade.id}" if grade.id else name
        if grade.id and f"_{grade.id}_assignsubmission_" in grade.submission:
            stem += "_assignsubmission_file_feedback"
        numbered = (stem if number == 1 else f"{stem} ({number})" for number in range(1, len(taken) + 2))
        free = next(each for each in numbered if each.casefold() not in taken)
        taken.add(free.casefold())
        yield f"{free}.html"
