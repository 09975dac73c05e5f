"""Writing the points into a copy of the teacher's sheet of grades."""

import csv
import io
import os
import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import count
from pathlib import Path

from rulejudge.grading.gradebook import FilledWorksheet, Grade
from rulejudge.grading.roster_matching import Matcher, RowMatch
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import cache_folder, read_bytes, sha256, write_atomically, write_to_cache
from rulejudge.runtime.scoring import TOTAL_POINTS
from rulejudge.submissions.find import Submission
from rulejudge.submissions.roster import Roster
from rulejudge.submissions.worksheet_parser import System, Worksheet, as_number

EXCUSED = "ex"
HUNDREDTH = Decimal("0.01")
OUR_COMMENT = re.compile(r"(?:\w+: [0-9.]+/[0-9.]+(?:, |$))+")
UPLOAD_ADVICE = {
    System.MOODLE: "upload it before any feedback files, and tick “Allow updating records that have been "
    "modified more recently in Moodle than in the spreadsheet”, or Moodle may skip grades",
    System.CANVAS: "import it only into an assignment that is graded in points: "
    "on a complete/incomplete one, any score above 0 is complete",
}


def match_rows(sheet: Worksheet, submissions: Sequence[Submission]) -> list[RowMatch]:
    """The rows of each submission. A sheet that has none for any is refused."""
    matches = list(map(Matcher(Roster(sheet), submissions).match, submissions))
    if not any(match.rows for match in matches):
        raise InputError(
            f"{sheet.path}: no row fits the id and the name of a student whose work was given; "
            f"for {Path(submissions[0].path).name}, {matches[0].note}"
        )
    return matches


def fill_worksheet(
    sheet: Worksheet,
    grades: Sequence[Grade],
    matches: Sequence[RowMatch],
    questions: Mapping[str, float] | None = None,
) -> FilledWorksheet:
    """Write a copy of the sheet with the grades in it.

    Only the grades of scored work change. Every other cell is copied.

    Given the points of each function question, the pack is worth their sum, and the comment lists them.
    """
    rows, notes, filled = [list(row) for row in sheet.rows], [], 0
    total = sum(map(Decimal, map(str, questions.values())), Decimal()) if questions else Decimal(TOTAL_POINTS)
    claims: dict[int, list[Grade]] = {}
    for grade, match in zip(grades, matches, strict=True):
        if not match.rows:
            notes.append(f"no grade for {grade.name}: {match.note}")
        elif match.note:
            notes.append(f"{grade.name} is {match.note}")
        for place in match.rows:
            claims.setdefault(place, []).append(grade)
    for place, claimants in sorted(claims.items()):
        row, who = rows[place], sheet.listed([place])
        points, earlier = claimants[0].points, row[sheet.column].strip()
        if obstacle := _obstacle(claimants, earlier):
            notes.append(f"left alone: {who}, {obstacle}")
        elif points is not None:
            row[sheet.column] = _scaled(points, total, sheet)
            filled += 1
            if earlier not in ("", "-") and as_number(earlier) != as_number(row[sheet.column]):
                notes.append(f"changed: {who}, from {earlier} to {row[sheet.column]}")
            if questions and (column := sheet.comment_column) is not None:
                if row[column].strip() and not OUR_COMMENT.fullmatch(row[column].strip()):
                    notes.append(f"kept: the comment that {who} has already")
                else:
                    row[column] = _comment(claimants[0], questions)
        if sheet.is_draft(row):
            notes.append(f"draft: {who} has not submitted the work, which was judged as it stands")
        if sheet.is_locked(row):
            notes.append(f"locked: Moodle will skip the row of {who}, whose grade cannot be changed")
    if absent := set(range(len(rows))) - claims.keys():
        notes.append(
            f"left alone: {len(absent)} of {len(rows)} rows, which no work fits: {sheet.listed(absent)}"
        )
    csv.writer(text := io.StringIO(), delimiter=sheet.delimiter).writerows([*sheet.heading, *rows])
    path = _save(sheet.path, text.getvalue().encode("utf-8-sig"))
    heading = sheet.heading[0][sheet.column]
    return FilledWorksheet(str(path), heading, sheet.maximum, filled, notes, UPLOAD_ADVICE[sheet.system])


def _obstacle(claimants: Sequence[Grade], earlier: str) -> str | None:
    """Why a row that some work fits keeps its grade."""
    if len(claimants) > 1:
        return f"whose row fits {' and '.join(each.submission for each in claimants)}"
    if claimants[0].points is None:
        return claimants[0].verdict
    return "excused" if earlier.casefold() == EXCUSED else None


def _comment(grade: Grade, questions: Mapping[str, float]) -> str:
    return ", ".join(f"{name}: {grade.group_points[name]:g}/{most:g}" for name, most in questions.items())


def _scaled(points: float, total: Decimal, sheet: Worksheet) -> str:
    most = as_number(sheet.maximum)
    assert most
    grade = (Decimal(str(points)) * most / total).quantize(HUNDREDTH, ROUND_HALF_UP)
    return f"{min(grade, most):f}".replace(".", sheet.decimal_sign)


def _save(source: Path, content: bytes) -> Path:
    """Write the filled copy beside the sheet, and return its path.

    An earlier copy is replaced only if it is as we wrote it, which a mark in the cache shows.
    """

    def mark_of(data: bytes) -> Path:
        return cache_folder() / "worksheets" / sha256(data)

    for number in count(1):
        path = source.with_name(f"{source.stem}-filled{f'-{number}' * (number > 1)}.csv")
        if not os.path.lexists(path):
            break
        if path.is_file() and ((held := read_bytes(path)) == content or mark_of(held).exists()):
            break
    write_atomically(path, content)
    write_to_cache(mark_of(content), b"")  # Without the mark, the next copy only gets another name.
    return path
