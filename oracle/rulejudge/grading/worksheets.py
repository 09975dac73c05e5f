"""Reading the sheet of grades that a teacher downloads: Moodle's worksheet or Canvas's gradebook.

Headings are in the teacher's language, so columns are told by their contents.
"""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from rulejudge.errors import InputError
from rulejudge.files import MAX_FILE_BYTES, StrPath, decode, error_prefix, read_bytes

DELIMITERS = ",;\t"
MAX_COLUMNS = 2000
MAX_HEADING_ROWS = 10
NUMBER = re.compile(
    r"([0-9]{1,3}(?:[,. \xa0][0-9]{3})+(?=[.,][0-9]{1,2}$)|[0-9]{1,9})(?:([.,])([0-9]{1,9}))?"
)
PARTICIPANT = re.compile(r"([^0-9]{1,50})([0-9]{1,12})")
ASSIGNMENT = re.compile(r"(.*) \(([0-9]+)\)", re.DOTALL)

Rows = list[list[str]]


@dataclass(frozen=True)
class Worksheet:
    path: Path
    delimiter: str
    heading: Rows
    """The first row names the columns. Canvas has more, with the maxima."""
    rows: Rows
    """Each is a student's."""
    id_column: int
    name_columns: Sequence[int]
    """These can hold a student's name, login or team."""
    column: int
    maximum: str
    """It is spelled as in the sheet, so that grades can have the same decimal sign."""

    def id_of(self, row: list[str]) -> str:
        found = PARTICIPANT.fullmatch(cell := row[self.id_column].strip())
        return found[2] if found else cell


def read_worksheet(path: StrPath, column: str | None = None) -> Worksheet:
    """`column` is the heading of the grades, where several could be meant."""
    text = decode(read_bytes(path))
    with error_prefix(path):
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
    """Blank rows are dropped, and short ones are filled up."""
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
    """An assignment's heading ends in its number, and the rows before the first student's have no id."""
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
    return Worksheet(
        path, delimiter, rows[:first], rows[first:], ids, range(assignments[0]), column, maxima[-1]
    )


def _moodle(path: Path, delimiter: str, rows: Rows, asked: str | None) -> Worksheet | None:
    """An identifier is one word and a number. The grade's column is followed by its maximum's."""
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
    names = [place for place in places if place not in (column, maxima[0])]
    return Worksheet(path, delimiter, rows[:1], rows[1:], ids, names, column, students[0][maxima[0]])


def _are_identifiers(rows: Rows, place: int) -> bool:
    found = [PARTICIPANT.fullmatch(row[place].strip()) for row in rows]
    words = [each[1] for each in found if each]
    # A teacher may have added a row, as for the mean.
    is_regular = len(set(words)) == 1 and 2 * len(words) >= len(rows) - 1
    return is_regular and bool(found[1] and rows[0][place].strip()) and not found[0]


def _chosen(headings: list[str], places: list[int], asked: str | None, is_doubtful: bool = False) -> int:
    def spellings(heading: str) -> list[str]:
        found = ASSIGNMENT.fullmatch(heading)
        return [each.strip().casefold() for each in (heading, *(found.groups() if found else ()))]

    named = [place for place in places if not asked or asked.strip().casefold() in spellings(headings[place])]
    if len(named) == 1 and (asked or not is_doubtful):
        return named[0]
    listed = ", ".join(repr(headings[place]) for place in named or places)
    cause = "several columns could take the grades" if named else f"no column of grades is named {asked!r}"
    raise InputError(f"{cause}; give --column with one of {listed}")
