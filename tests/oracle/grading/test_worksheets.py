"""Filling in the sheets of Moodle and Canvas."""

import csv
import io
import re
from pathlib import Path

import pytest

from class_download import make_class, worksheet, write_download, zipped
from rulejudge.grading.gradebook import Grade
from rulejudge.grading.worksheet import fill_worksheet, match_rows
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import InputError
from rulejudge.submissions.downloads import Owner
from rulejudge.submissions.find import Submission
from rulejudge.submissions.worksheet_parser import read_worksheet
from tests.programs import needs
from tests.support import run

MOODLE = """\
Identifier,Full name,Group,Grade,Maximum Grade,Online text,Last modified (grade)
Participant 11,Student A,Team 1,,30.00,"two
lines",-
Participant 12,Student B,Team 1,5.00,30.00,,"Monday, 2 March"
Participant 13,Student C,Team 2,7.00,30.00,=1+1,-
"""
RUSSIAN = """\
Идентификатор;Полное имя;Индивидуальный номер;Состояние;Оценка;Максимальная оценка;Изменение (оценка)
Участник11;Студент А;501;Ответы для оценки;;30,00;-
Участник12;Студент Б;502;Ответы для оценки;5,00;30,00;-
Участник13;Студент В;503;Ответы для оценки;7,00;30,00;-
"""
CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz (70),Boosting (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,10.00,30.00,(read only)
"A, Student",11,sa,ML,1.00,,10.00
"B, Student",12,sb,ML,2.00,5.00,20.00
"C, Student",13,sc,ML,3.00,7.00,30.00
"""
LONG_ANSWER = "x" * 200_000
CLASS = {Owner("Student A", "11"): 100, Owner("Student B", "12"): 41.65, Owner("Student C", "13"): None}


@pytest.fixture
def fill(tmp_path):
    def filled(content, column=None, points=CLASS):
        path = tmp_path / "grades.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        sheet = read_worksheet(path, column)
        grades = [
            Grade(
                "",
                "",
                Verdict.JURY_FAILURE if mark is None else Verdict.ACCEPTED,
                "",
                points=mark,
                **owner._asdict(),
            )
            for owner, mark in points.items()
        ]
        return fill_worksheet(
            sheet, grades, match_rows(sheet, [Submission("", None, each) for each in points])
        )

    return filled


def table(text, delimiter=","):
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


def grades_in(sheet, delimiter=","):
    rows = table(Path(sheet.path).read_text("utf-8-sig").replace(LONG_ANSWER, ""), delimiter)
    return [row[rows[0].index(sheet.column)] for row in rows[-3:]]


@pytest.mark.parametrize(
    ("text", "column", "delimiter", "changes"),
    [
        (MOODLE, None, ",", {(1, 3): "30.00", (2, 3): "12.50"}),
        (RUSSIAN, None, ";", {(1, 4): "30,00", (2, 4): "12,50"}),
        (CANVAS, "boosting", ",", {(3, 5): "30.00", (4, 5): "12.50"}),
        (CANVAS, "70", ",", {(3, 4): "10.00", (4, 4): "4.17"}),
    ],
)
def test_only_scored_grades_change_and_they_are_scaled(fill, tmp_path, text, column, delimiter, changes):
    names = {RUSSIAN: ["Студент А", "Студент Б", "Студент В"], CANVAS: ["astudent", "bstudent", "cstudent"]}
    students = names.get(text, [owner.student for owner in CLASS])
    points = {owner._replace(student=name): CLASS[owner] for owner, name in zip(CLASS, students, strict=True)}
    sheet, expected = fill(text, column, points), table(text, delimiter)
    for (row, place), grade in changes.items():
        expected[row][place] = grade
    assert table((tmp_path / "grades-filled.csv").read_text("utf-8-sig"), delimiter) == expected
    assert (tmp_path / "grades.csv").read_text() == text
    assert sheet.filled == 2
    assert re.fullmatch(r"left alone: .* \(13\), jury failure", sheet.notes[-1])


@pytest.mark.parametrize(
    "content",
    [
        MOODLE.replace("\n", "\r\n").encode("utf-8-sig"),
        MOODLE.encode("utf-16"),
        f"Week 3,,\n\n{MOODLE},,,,,,\n\n",
        MOODLE.replace("two", LONG_ANSWER),
        re.sub(",(|5.00),30.00", ",7.00,30.00", MOODLE),
        MOODLE.replace("Student ", "Student\xa0"),
    ],
    ids=["Windows", "UTF-16", "title", "long answer", "one grade for all", "no-break space"],
)
def test_a_sheet_as_people_save_it(fill, content):
    assert grades_in(fill(content)) == ["30.00", "12.50", "7.00"]


def test_a_sheet_that_the_teacher_has_rearranged(fill):
    rows = [",Participant 11,Student A,30", ",Participant 12,Student B,30", "9,Mean,,"]
    assert grades_in(fill("\n".join(["Grade,Identifier,Name,Maximum Grade", *rows]))) == [
        "30.00",
        "12.50",
        "9",
    ]


def test_typed_text_is_no_name_even_where_the_columns_are_reversed(fill):
    rows = ["Text,Maximum Grade,Grade,Name,Identifier", "Student B,30,,Student A,Participant 12"]
    with pytest.raises(InputError, match="the row with this id is that of Student A"):
        fill("\n".join(rows), points={Owner("Student B", "12"): 100})


def test_a_team_gets_its_grade_and_a_student_with_its_number_does_not(fill):
    assert grades_in(fill(MOODLE, points={Owner("Team 1", "13"): 50})) == ["15.00", "15.00", "7.00"]


def test_work_without_an_id_is_found_by_a_name_or_login_that_one_row_has(fill):
    sheet = fill(CANVAS, "71", {Owner("student_a"): 50, Owner("sc"): 10, Owner("ML"): 0})
    assert (grades_in(sheet), *sheet.notes[:3]) == (
        ["15.00", "5.00", "3.00"],
        "student_a is taken for the work of A, Student (11)",
        "sc is taken for the work of C, Student (13)",
        "no grade for ML: no row has this name, login or address",
    )


def test_the_excused_and_the_doubtful_are_left_alone(fill):
    points = {Owner("astudent", "11", False): 100, Owner("sa"): 0, Owner("bstudent", "12", True): 100}
    assert grades_in(fill(CANVAS.replace("5.00", "EX"), "71", points)) == ["", "EX", "7.00"]


def test_a_copy_that_the_teacher_has_edited_is_kept(fill):
    first = Path(fill(MOODLE).path)
    assert fill(MOODLE, points={Owner("Student A", "11"): 1}).path == str(first)
    first.write_text("edited")
    assert (Path(fill(MOODLE).path).name, first.read_text()) == ("grades-filled-2.csv", "edited")


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (CANVAS, None, "give --column with one of 'Quiz (70)', 'Boosting (71)'"),
        (CANVAS, "Current Score", "no column of grades is named"),
        (CANVAS.replace("30.00,(", "0.00,("), "71", "points possible"),
        (MOODLE.replace("30.00", "Pass"), None, "not a scale"),
        (MOODLE, "Full name", "no column of grades is named"),
        (MOODLE, "Maximum Grade", "unclear which column has the maximum"),
        (MOODLE.replace("Participant 1", "Participant 2"), None, "no row fits the id"),
        (RUSSIAN.encode("cp1251"), None, "not text in UTF-8"),
        ("name,grade\nA,1\n", None, "neither Moodle's"),
        ("", None, "neither Moodle's"),
        (zipped({"xl/workbook.xml": ""}), None, "it is a workbook"),
        (MOODLE.replace("Student", "Pupil"), None, "no row fits the id and the name"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused(fill, tmp_path, content, column, message):
    with pytest.raises(InputError, match=re.escape(message)):
        fill(content, column)
    assert [path.name for path in tmp_path.iterdir()] == ["grades.csv"]


@pytest.mark.slow
@needs("bwrap")
@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_a_download_goes_to_a_filled_sheet(small_pack, tmp_path, system):
    students = [make_class(8)[place] for place in (0, 6, 7)]
    (tmp_path / "grades.csv").write_text(worksheet(students, system))
    path = write_download(tmp_path / "class.zip", students, system)
    result = run("judge", "--pack", small_pack, path, "--worksheet", tmp_path / "grades.csv", "-j1")
    rows = table((tmp_path / "grades-filled.csv").read_text("utf-8-sig"))
    assert [row[3 + (system == "canvas")] for row in rows[-4:]] == ["20.00", "0.00", "", ""]
    assert (result.exit_code, "with 2 grades out of 20.00" in result.stderr) == (1, True)
    advice = (
        "before any feedback files, and tick “Allow updating" if system == "moodle" else "complete/incomplete"
    )
    *_, last_note, warning = result.stderr.splitlines()
    assert advice in last_note and "the tests are weak" in warning


def test_names_that_end_in_numbers_are_not_taken_for_identifiers(tmp_path):
    path = tmp_path / "grades.csv"
    rows = [f"Student {name},Participant {11 + place},,30.00" for place, name in enumerate("12C")]
    path.write_text("\n".join(["Full name,Identifier,Grade,Maximum Grade", *rows]))
    sheet = read_worksheet(path)
    assert list(map(sheet.id_of, sheet.rows)) == ["11", "12", "13"]


@pytest.mark.parametrize(
    ("sheet", "column", "names"),
    [(MOODLE, None, ["Student A", "Student C"]), (CANVAS, "71", ["astudent", "cstudent"])],
)
def test_no_grade_goes_to_a_row_that_has_the_id_but_another_students_name(fill, sheet, column, names):
    filled = fill(sheet, column, {Owner(names[0], "11"): 100, Owner(names[1], "12"): 100})
    assert (filled.filled, "check the id and the name" in filled.notes[0]) == (1, True)


@pytest.mark.parametrize(
    ("text", "delimiter", "grade"),
    [
        (RUSSIAN.replace("30,00", "30"), ";", "12,50"),
        (re.sub("(30|5|7),00", r"\1", RUSSIAN), ";", "12,50"),
        (RUSSIAN.replace("30,00", "30").replace(";", "\t"), "\t", "12,50"),
        (RUSSIAN.replace("30,00", "30").replace(",00", ".00"), ";", "12.50"),
    ],
)
def test_the_decimal_sign_is_the_sheets_even_if_its_maximum_is_whole(fill, text, delimiter, grade):
    assert grades_in(fill(text, points={Owner("Студент А", "11"): 41.65}), delimiter)[0] == grade


@pytest.mark.parametrize(
    ("words", "workflow"),
    [
        (["Submitted for grading", "Draft (not submitted) - 2 days late", "Yes", "No"], ""),
        (["Ответы для оценки", "Черновик (не отправлен)", "Да", "Нет"], "Не оценено,"),
    ],
)
def test_a_draft_and_a_locked_row_are_named(fill, words, workflow):
    submitted, draft, yes, no = words
    rows = [
        f"Identifier,Full name,Status,Grade,Maximum Grade,{'State,' * bool(workflow)}Can change,Online text",
        f"Participant 11,Student A,{draft},,30,{workflow}{yes},",
        f"Participant 12,Student B,{submitted},,30,{workflow}{no},",
        f"Participant 13,Student C,{submitted},,30,{workflow}{yes},{no}",
    ]
    sheet = fill("\n".join(rows), points=dict.fromkeys(CLASS, 100))
    assert grades_in(sheet) == ["30.00"] * 3
    assert [(note.split(":")[0], *re.findall(r"Student .", note)) for note in sheet.notes] == [
        ("draft", "Student A"),
        ("locked", "Student B"),
    ]
