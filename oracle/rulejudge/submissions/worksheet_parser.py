"""Reading the sheet of grades that a teacher downloads: Moodle's worksheet or Canvas's gradebook.

Headings are in the teacher's language, so columns are told by their contents.
"""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import MAX_FILE_BYTES, StrPath, decode, error_prefix, read_bytes

DELIMITERS = ",;\t"
MAX_COLUMNS = 2000
MAX_HEADING_ROWS = 10
MAX_NAME_CHARS_SHOWN = 60
NUMBER = re.compile(
    r"([0-9]{1,3}(?:[,. \xa0][0-9]{3})+(?=[.,][0-9]{1,2}$)|[0-9]{1,9})(?:([.,])([0-9]{1,9}))?"
)
PARTICIPANT = re.compile(r"([^0-9]{1,50})([0-9]{1,12})")
ASSIGNMENT = re.compile(r"(.*) \(([0-9]+)\)", re.DOTALL)
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""The first bytes of workbooks: those of .xlsx, .ods and .numbers, and then those of .xls."""
# Moodle's words, in its commonest languages.
STATUS_WORDS = (
    *("status", "statut", "estado", "estatus", "stato", "stav", "durum"),
    *("статус", "состояние", "状态", "狀態", "ステータス"),
)
MARKER_WORDS = ("marker", "bewerter", "évaluateur", "corrector", "оценщик", "评分人")
COMMENT_WORDS = ("comment", "komment", "coment", "комментар", "коментар", "评语", "コメント")
DRAFT = re.compile(
    r"(?i)(?:draft|entwurf|brouillon|borrador|rascunho|bozza|kladwerk|taslak|черновик|чернетка|草稿|下書き|مسودة)"
    r"(?: ?[(\uff08]| - |$)"
)
NO_WORDS = ("no", "nein", "non", "não", "nee", "nie", "ne", "nej", "hayır", "нет", "ні", "否", "いいえ", "لا")

Rows = list[list[str]]


class System(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"


@dataclass(frozen=True)
class Worksheet:
    system: System
    path: Path
    delimiter: str
    heading: Rows
    """The rows above the students'. The first names the columns, and Canvas has more, with the maxima."""
    rows: Rows
    """A row for each student."""
    id_column: int
    name_columns: Sequence[int]
    """The columns in which the system writes a student's name, login or address.

    They never hold a student's own text.
    """
    column: int
    maximum: str
    decimal_sign: str
    team_columns: Sequence[int] = ()
    """The columns of which one holds the team, if the assignment has teams."""
    status_column: int | None = None
    lock_column: int | None = None
    """The column that says whether a grade can be changed. It is known only if some cannot."""

    @cached_property
    def _identifying_columns(self) -> list[int]:
        """The columns of the id and the name, and any that differ in every row, unlike a department's."""
        students = [row for row in self.rows if self.id_of(row).isdecimal()]
        logins = [
            place
            for place in self.name_columns[1:]
            if len({row[place].strip() for row in students} - {""}) == len(students)
            or any("@" in row[place] for row in students)
        ]
        return [
            self.id_column,
            *(self.name_columns if self.system is System.CANVAS else [*self.name_columns[:1], *logins]),
        ]

    @property
    def comment_column(self) -> int | None:
        """Moodle's "Feedback comments", which come after the grade if the assignment has them."""
        if self.system is not System.MOODLE:
            return None
        headings = list(enumerate(self.heading[0]))[self.column + 1 :]
        places = (at for at, text in headings if any(word in text.casefold() for word in COMMENT_WORDS))
        return next(places, None)

    def id_of(self, row: list[str]) -> str:
        found = PARTICIPANT.fullmatch(cell := row[self.id_column].strip())
        return found[2] if found else cell

    def names_of(self, row: list[str]) -> list[str]:
        """The names from which the system may have made that of this student's download."""
        if self.system is System.CANVAS:
            return [", ".join(row[: self.id_column])]
        found = PARTICIPANT.fullmatch(row[self.id_column].strip())
        # Under blind marking, the name is the identifier's word.
        return [*(row[place] for place in self.name_columns), found[1]] if found else []

    def aliases_of(self, row: list[str]) -> list[str]:
        """The names under which a teacher may file this student's work."""
        cells = [row[place] for place in self._identifying_columns]
        cells += [cell.partition("@")[0] for cell in cells if "@" in cell]
        if self.system is System.MOODLE:
            return cells
        last, _, first = self.names_of(row)[0].partition(",")
        return [last + first, first + last, *cells]

    def listed(self, places: Iterable[int]) -> str:
        """These rows, as a message names them."""
        labels = []
        for row in (self.rows[place] for place in sorted(places)):
            name = next(filter(str.strip, self.names_of(row)), "").strip()
            labels.append(f"{name[:MAX_NAME_CHARS_SHOWN]} ({self.id_of(row)})".lstrip())
        return "; ".join(labels)

    def status_of(self, row: list[str]) -> str:
        """The first part of the status, which a team's members share. It is empty where unknown."""
        return "" if self.status_column is None else row[self.status_column].split(" - ")[0].strip()

    def is_draft(self, row: list[str]) -> bool:
        first, last = sorted([self.id_column, self.column])
        return self.system is System.MOODLE and any(DRAFT.match(cell.strip()) for cell in row[first:last])

    def is_locked(self, row: list[str]) -> bool:
        return self.lock_column is not None and _is_no(row[self.lock_column])


def read_worksheet(path: StrPath, column: str | None = None) -> Worksheet:
    """Read a sheet of grades. `column` is the heading of the grades, where several could be meant."""
    text = decode(content := read_bytes(path))
    with error_prefix(path):
        if content.startswith(WORKBOOK_STARTS):
            raise InputError(
                "it is a workbook or a zip; give the CSV file that was downloaded, or save it as one"
            )
        if "\ufffd" in text or "\0" in text:
            raise InputError("it is not text in UTF-8; give the CSV file as it was downloaded, or save it so")
        for delimiter in DELIMITERS:
            rows = _rows(text, delimiter)
            # A title may stand above the headings.
            for start in range(min(MAX_HEADING_ROWS, len(rows) - 1)):
                for read in (_canvas, _moodle):
                    if sheet := read(Path(path), delimiter, rows[start:], column):
                        return sheet
        raise InputError(
            "it is neither Moodle's grading worksheet nor Canvas's gradebook, or it has no student"
        )


def as_number(cell: str) -> Decimal | None:
    found = NUMBER.fullmatch(cell.strip())
    return Decimal(f"{re.sub('[^0-9]', '', found[1])}.{found[3] or 0}") if found else None


def _rows(text: str, delimiter: str) -> Rows:
    """The rows of a CSV text. Blank ones are dropped, and short ones are filled up."""
    usual = csv.field_size_limit(MAX_FILE_BYTES)  # Moodle puts a whole typed answer into one cell.
    try:
        rows = [
            row
            for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
            if "".join(row).strip()
        ]
    finally:
        csv.field_size_limit(usual)
    width = max(map(len, rows[:MAX_HEADING_ROWS]), default=0)
    if width > MAX_COLUMNS or width * len(rows) > MAX_FILE_BYTES:
        raise InputError(f"it has over {MAX_COLUMNS:,} columns, or over {MAX_FILE_BYTES:,} cells")
    return [row + [""] * (width - len(row)) for row in rows]


def _canvas(path: Path, delimiter: str, rows: Rows, asked: str | None) -> Worksheet | None:
    """The rows as Canvas's gradebook, or None if they are not one.

    An assignment's heading ends in its number, and the rows before the first student's have no id.
    """
    headings = [cell.strip() for cell in rows[0]]
    assignments = [place for place, heading in enumerate(headings) if ASSIGNMENT.fullmatch(heading)]
    ids = headings.index("ID") if "ID" in headings else 1
    if not assignments or ids >= assignments[0]:
        return None
    first = next((place for place, row in enumerate(rows) if row[ids].strip().isdecimal()), 0)
    if not first:
        return None
    column = _chosen(headings, assignments, asked)
    maxima = [row[column] for row in rows[1:first] if as_number(row[column])]
    if not maxima:
        raise InputError(f"no row under the headings gives the points possible for {headings[column]!r}")
    logins = [place for place in range(assignments[0]) if headings[place].startswith(("SIS", "Integration"))]
    sign = _decimal_sign(
        [maxima[-1], *(cell for row in rows[1:] for cell in row[assignments[0] :])], delimiter
    )
    return Worksheet(
        System.CANVAS, path, delimiter, rows[:first], rows[first:], ids, logins, column, maxima[-1], sign
    )


def _moodle(path: Path, delimiter: str, rows: Rows, asked: str | None) -> Worksheet | None:
    """The rows as Moodle's worksheet, or None if they are not one.

    An identifier is one word and a number. The grade's column is followed by its maximum's.
    """
    headings = [cell.strip() for cell in rows[0]]
    places = range(len(headings))
    # Names may look like identifiers too, but seldom in every row.
    ids = max(
        (place for place in places if _are_identifiers(rows, place)),
        key=lambda place: sum(bool(PARTICIPANT.fullmatch(row[place].strip())) for row in rows),
        default=None,
    )
    if ids is None or sum(map(bool, headings)) < 3:
        return None
    students = [row for row in rows[1:] if PARTICIPANT.fullmatch(row[ids].strip())]
    cells = [{row[place].strip() for row in students} for place in places]
    constant = [place for place in places if len(cells[place]) == 1 and as_number(min(cells[place]))]
    numeric = [
        place for place in places if all(as_number(cell) is not None for cell in cells[place] - {"", "-"})
    ]
    if not constant:
        raise InputError(
            "no column has one maximum grade in every row; the assignment needs points, not a scale"
        )
    # Where everyone has one grade already, that column looks like a maximum too.
    maxima = [place for place in constant if place + 1 not in constant]
    likely = [place - 1 for place in maxima if place - 1 in numeric]
    # In many languages the maximum's heading holds the grade's, which finds it if columns were moved.
    words = {headings[place].casefold() for place in maxima}
    likely = [
        place
        for place in numeric
        if place not in maxima
        and headings[place]
        and any(headings[place].casefold() in each for each in words)
    ] or likely
    column = _chosen(headings, numeric if asked or not likely else likely, asked, is_doubtful=not likely)
    if column + 1 in constant:
        maxima = [column + 1]
    if len(maxima) > 1 or maxima == [column]:
        raise InputError(f"it is unclear which column has the maximum for {headings[column]!r}")
    status = next(
        (place for place in range(ids + 1, column) if headings[place].casefold() in STATUS_WORDS), None
    )
    names, teams = _name_and_team_columns(headings, ids, status, column)
    maximum = students[0][maxima[0]]
    sign = _decimal_sign([maximum, *sorted(cells[column])], delimiter)
    # A workflow's state may stand between the maximum and the answer to "Grade can be changed".
    answers = [
        place for place in places[maxima[0] + 1 :][:2] if len(cells[place]) <= 2 and "" not in cells[place]
    ]
    lock = next((place for place in answers if any(map(_is_no, cells[place]))), None)
    return Worksheet(
        System.MOODLE,
        path,
        delimiter,
        rows[:1],
        rows[1:],
        ids,
        names,
        column,
        maximum,
        sign,
        teams,
        status,
        lock,
    )


def _name_and_team_columns(
    headings: list[str], ids: int, status: int | None, grades: int
) -> tuple[list[int], list[int]]:
    """The columns that may hold names, and those that may hold the team.

    Moodle's order is the identifier, any names, the status, any dates, team and marker, and the grade.
    """
    if status is not None:
        teams = [
            place
            for place in range(status + 1, grades)
            if not headings[place].casefold().startswith(MARKER_WORDS)
        ]
        return [place for place in range(status) if place != ids], teams
    teams = list(range(max(ids + 2, grades - 2), grades))
    # A teacher may have moved the columns, but typed text still lies beyond the grade.
    front = range(grades) if ids < grades else range(len(headings))[ids + 1 : grades : -1]
    return [place for place in front if place not in (ids, grades, *teams[-1:])], teams


def _is_no(cell: str) -> bool:
    return cell.strip().lower() in NO_WORDS


def _decimal_sign(cells: Iterable[str], delimiter: str) -> str:
    """The sheet's decimal sign, which is that of the first number with decimals.

    Spreadsheets save with semicolons where it is a comma.
    """
    signs = (found[2] for cell in cells if (found := NUMBER.fullmatch(cell.strip())) and found[2])
    return next(signs, "," if delimiter == ";" else ".")


def _are_identifiers(rows: Rows, place: int) -> bool:
    found = [PARTICIPANT.fullmatch(row[place].strip()) for row in rows]
    words = [each[1] for each in found if each]
    # A teacher may have added a row, as for the mean.
    is_regular = len(set(words)) == 1 and 2 * len(words) >= len(rows) - 1
    return is_regular and bool(found[1] and rows[0][place].strip()) and not found[0]


def _chosen(headings: list[str], places: list[int], asked: str | None, is_doubtful: bool = False) -> int:
    def forms(heading: str) -> list[str]:
        found = ASSIGNMENT.fullmatch(heading)
        return [each.strip().casefold() for each in (heading, *(found.groups() if found else ()))]

    named = [place for place in places if not asked or asked.strip().casefold() in forms(headings[place])]
    if len(named) == 1 and (asked or not is_doubtful):
        return named[0]
    listed = ", ".join(repr(headings[place]) for place in named or places)
    cause = "several columns could take the grades" if named else f"no column of grades is named {asked!r}"
    raise InputError(f"{cause}; give --column with one of {listed}")
