"""Writing the points into a copy of the teacher's sheet of grades."""

import csv
import io
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from itertools import count
from pathlib import Path

from rulejudge.errors import InputError, RulejudgeError
from rulejudge.files import cache_folder, read_bytes, write_atomically
from rulejudge.grading.downloads import Owner, name_key
from rulejudge.grading.gradebook import FilledWorksheet, Grade
from rulejudge.grading.submissions import Submission
from rulejudge.grading.worksheets import NUMBER, Worksheet, as_number
from rulejudge.packs.manifest import sha256
from rulejudge.packs.scoring import TOTAL_POINTS

EXCUSED = "ex"
HUNDREDTH = Decimal("0.01")
MAX_NAME_CHARS = 200

Key = tuple[str, ...]


def match_rows(sheet: Worksheet, submissions: Sequence[Submission]) -> list[list[int]]:
    """Each submission gets its rows: a student's one, a team's, or none."""
    by_id: dict[str, list[int]] = {}
    by_name: dict[Key, dict[int, int]] = {}
    for place, row in enumerate(sheet.rows):
        by_id.setdefault(sheet.id_of(row), []).append(place)
        for column in sheet.name_columns:
            by_name.setdefault(name_key(row[column][:MAX_NAME_CHARS]), {}).setdefault(place, column)
        # Canvas may give the two names a column each.
        by_name.setdefault(name_key(" ".join(row[: sheet.id_column])), {}).setdefault(place, 0)
        # Its downloads run the names together.
        by_name.setdefault(name_key(re.sub(r"\W", "", row[0][:MAX_NAME_CHARS])), {}).setdefault(place, 0)
    by_name.pop((), None)

    def rows_of(owner: Owner | None, path: str) -> list[int]:
        named = by_name.get(name_key(owner.student if owner and owner.student else Path(path).stem), {})
        if not (owner and owner.id):
            return list(named) if len(named) == 1 else []
        own = by_id.get(owner.id, [])
        # Moodle names a team's work by the team's number, which may also be that of some student.
        team = [place for place, column in named.items() if column > sheet.id_column + 1]
        is_team = team and owner.late is None and (len(team) > 1 or not named.keys() & own)
        # A sheet that was sorted in part has the id in one row and the name in another.
        return team if is_team else own if not named or named.keys() & own else []

    matched = [rows_of(each.owner, each.path) for each in submissions]
    if not any(matched):
        raise InputError(f"{sheet.path}: no row fits the id and the name of a student whose work was given")
    return matched


def fill_worksheet(
    sheet: Worksheet, grades: Sequence[Grade], matched: Sequence[list[int]]
) -> FilledWorksheet:
    """Only the grades of scored work change. Every other cell is copied."""
    rows, notes, filled = [list(row) for row in sheet.rows], [], 0
    claims: dict[int, list[Grade]] = {}
    for grade, places in zip(grades, matched, strict=True):
        if not places:
            notes.append(f"{grade.name} has no row of their own; check the id and the name in the sheet")
        for place in places:
            claims.setdefault(place, []).append(grade)
    for place, (grade, *rivals) in sorted(claims.items()):
        earlier = rows[place][sheet.column].strip()
        if rivals:
            notes.append(
                f"left alone: one row fits {' and '.join(each.submission for each in (grade, *rivals))}"
            )
        elif grade.points is None or earlier.casefold() == EXCUSED:
            notes.append(f"left alone: {grade.name}, {'excused' if grade.scored else grade.verdict}")
        else:
            rows[place][sheet.column] = new = _scaled(grade.points, sheet.maximum)
            filled += 1
            if earlier not in ("", "-") and as_number(earlier) != as_number(new):
                notes.append(f"changed: {grade.name}, from {earlier} to {new}")
    if absent := len(rows) - len(claims):
        notes.append(f"left alone: {absent} of {len(rows)} rows, for which no work was given")
    csv.writer(text := io.StringIO(), delimiter=sheet.delimiter).writerows([*sheet.heading, *rows])
    path = _save(sheet.path, text.getvalue().encode("utf-8-sig"))
    return FilledWorksheet(str(path), sheet.heading[0][sheet.column], sheet.maximum, filled, notes)


def _scaled(points: float, maximum: str) -> str:
    found, most = NUMBER.fullmatch(maximum.strip()), as_number(maximum)
    assert found and most
    grade = (Decimal(str(points)) * most / TOTAL_POINTS).quantize(HUNDREDTH, ROUND_HALF_UP)
    return f"{min(grade, most):f}".replace(".", found[2] or ".")


def _save(source: Path, content: bytes) -> Path:
    """An earlier copy is replaced only if it is as we wrote it, which a mark in the cache shows."""

    def mark_of(data: bytes) -> Path:
        return cache_folder() / "worksheets" / sha256(data)

    for number in count(1):
        path = source.with_name(f"{source.stem}-filled{f'-{number}' * (number > 1)}.csv")
        if not os.path.lexists(path):
            break
        if path.is_file() and ((held := read_bytes(path)) == content or mark_of(held).exists()):
            break
    write_atomically(path, content)
    with suppress(OSError, RulejudgeError):  # Without the mark, the next copy only gets another name.
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(mark_of(content), b"")
    return path
