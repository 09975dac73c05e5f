"""A class as a course system gives it: one row a student."""

import csv
import io
import shutil

import pytest

import rulejudge
from class_download import FORMS, download_files, make_class, write_download, zipped
from rulejudge.packs.opening import open_pack
from rulejudge.running.languages import load_languages
from rulejudge.running.programs import Runner
from rulejudge.submissions.downloads import Owner
from rulejudge.submissions.find import find_submissions
from tests.programs import PLAIN, needs, plain_with, write
from tests.support import CASES, run

STUDENTS = make_class(len(FORMS))


def owners(path, **options):
    with find_submissions([path], load_languages(), **options) as found:
        return [each.owner for each in found.submissions]


def entries(path, **options):
    with find_submissions([path], load_languages(), **options) as found:
        return {each.owner: each.read().entry for each in found.submissions}


@pytest.mark.parametrize("system", ["moodle", "moodle-flat", "canvas"])
@pytest.mark.parametrize("name", ["class", "class.zip"])
def test_everyone_is_found_once(tmp_path, system, name):
    found = owners(write_download(tmp_path / name, STUDENTS, system))
    is_canvas = system == "canvas"
    assert sorted((each.id, each.late) for each in found) == [
        (each.id, each.late if is_canvas else None) for each in STUDENTS
    ]
    assert ("студент06" if is_canvas else "Студент 06") in [each.student for each in found]


def test_a_download_may_lie_in_a_folder_of_its_own(tmp_path):
    files = {f"ML/week 3/{name}": each for name, each in download_files(STUDENTS, "moodle").items()}
    (tmp_path / "all.zip").write_bytes(zipped(files | {"__MACOSX/ML/._week 3": ""}))
    assert len(owners(tmp_path / "all.zip")) == len(STUDENTS)


@pytest.mark.parametrize("system", ["moodle", "moodle-flat"])
def test_a_shell_may_name_moodles_entries_one_by_one(tmp_path, system):
    paths = sorted(write_download(tmp_path / "class", STUDENTS[:3], system).iterdir())
    with find_submissions(paths, load_languages()) as found:
        assert [(each.owner.id, each.read().entry) for each in found.submissions] == [
            ("4101", "solution.py"),
            ("4102", "boost.py"),
            ("4103", "homework.ipynb"),
        ]


def test_work_that_came_by_mail_joins_its_students_entry_if_that_has_no_program(tmp_path):
    write(tmp_path / "Student A_1_assignsubmission_onlinetext/onlinetext.html", "Sent by mail.")
    write(tmp_path / "Student B_2_assignsubmission_file/main.py", PLAIN)
    for name in ("student_a.py", "a_student.py", "student_b.py"):
        write(tmp_path / name, PLAIN)
    assert entries(tmp_path) == {
        Owner("Student A", "1"): "student_a.py",
        Owner("Student B", "2"): "main.py",
        Owner("a_student"): "a_student.py",
        Owner("student_b"): "student_b.py",
    }
    with find_submissions([tmp_path], load_languages()) as found:
        joined, apart = found.notes
    assert "student_a.py is judged in place of" in joined and "student_b.py is judged apart from" in apart


@pytest.mark.parametrize(
    "names",
    [
        ["A_1_assignsubmission_file/a.py", "A_1_assignsubmission_onlinetext/onlinetext.html"],
        ["A_1_assignsubmission_file_a.py", "A_1_assignsubmission_onlinetext_onlinetext.html"],
        ["a_1_5_a.py", "b_2_text.html"],
    ],
)
def test_typed_text_is_named(tmp_path, names):
    for name in names:
        write(tmp_path / name, PLAIN)
    with find_submissions([tmp_path], load_languages()) as found:
        (line,) = found.ignored
    assert line.startswith(f"{tmp_path / names[1].split('/')[0]}: it was typed")


UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


@pytest.mark.parametrize(
    ("files", "entry", "names"),
    [
        ({f"a-{UUID}.py": "import b\ninput()", f"b-{UUID}.py": "x = 1"}, [], ["a.py", "b.py"]),
        ({"a-1.c": '#include "lab-2.h"\nint main() {}', "lab-2.h": ""}, [], ["a.c", "lab-2.h"]),
        ({"a.c": '#include "lab-2.h"\nint main() {}', "lab-2-1.h": ""}, [], ["a.c", "lab-2.h"]),
        ({"a.c": '#include "lab.h"\nint main() {}', "lab-2.h": "// lab-2.h"}, [], ["a.c", "lab.h"]),
        ({"a.js": "require('./lab-2')", "lab-2.js": "1"}, [], ["a.js", "lab-2.js"]),
        ({"lab-2.py": "input()", "other.py": "input(1)"}, ["lab-2.py"], ["lab-2.py"]),
    ],
)
def test_canvass_suffix_is_undone_and_a_students_own_is_kept(tmp_path, files, entry, names):
    for number, (name, text) in enumerate(files.items(), start=501):
        write(tmp_path / f"a_1_{number}_{name}", text)
    with find_submissions([tmp_path], load_languages(), entry=entry) as found:
        source = found.submissions[0].read()
    assert [source.entry, *source.others] == names


def test_moodles_other_names(tmp_path):
    for name in [
        "Student A_1_assignsubmission_file_/a.py",
        "Student A_1_assignsubmission_onlinetext_/onlinetext.html",
        "Student A_2_assignsubmission_file/b.py",
        "Default group_assignsubmission_file/c.py",
        "by mail.py",
        "grades.csv",
    ]:
        write(tmp_path / name, PLAIN)
    assert entries(tmp_path) == {
        Owner("Default group"): "c.py",
        Owner("Student A", "1"): "a.py",
        Owner("Student A", "2"): "b.py",
        Owner("by mail"): "by mail.py",
    }


def test_canvass_other_names(tmp_path):
    for name, text in {
        "studenta_LATE_11_501_hw_1_2_a-1.py": "import b\ninput()",
        "studenta_LATE_11_502_b-2.py": "x = 1",
        "studentb_12_text.html": "",
        "studentb_12_503_a.py": PLAIN,
        "LATE_anon_13_504_a.py": PLAIN,
    }.items():
        write(tmp_path / name, text)
    assert entries(tmp_path) == {
        Owner("anon", "13", True): "a.py",
        Owner("studenta", "11", True): "hw_1_2_a.py",
        Owner("studentb", "12", False): "a.py",
    }


def test_a_plain_folder_is_not_taken_for_a_download(tmp_path):
    for name in ["a/main.py", "a/other.py", "hw_2_1_first.py", "b.py"]:
        write(tmp_path / name, PLAIN)
    assert owners(tmp_path) == [None] * 4


@pytest.mark.parametrize("is_zipped", [False, True])
def test_per_folder_gives_a_row_even_for_an_empty_one(tmp_path, is_zipped):
    write(tmp_path / "class/a/deep/x.py", PLAIN)
    write(tmp_path / "class/b/.venv/x.py", PLAIN)
    write(tmp_path / "class/d.py", PLAIN)
    (tmp_path / "class/c").mkdir()
    path = (
        shutil.make_archive(tmp_path / "all", "zip", tmp_path, "class") if is_zipped else tmp_path / "class"
    )
    assert owners(path, per_folder=True) == list(map(Owner, "abcd"))


@needs("bwrap")
def test_a_link_to_a_classmates_work_is_not_followed(small_pack, tmp_path, threads):
    (tmp_path / "b").mkdir()
    (tmp_path / "b/x.py").symlink_to(write(tmp_path / "a/x.py", PLAIN))
    own, linked = rulejudge.judge(small_pack, tmp_path, per_folder=True, **threads).grades
    assert (own.points, linked.points, "link" in linked.message) == (100, None, True)


@pytest.mark.slow
@needs("bwrap", "g++")
def test_a_download_in_every_form_gets_its_verdicts_and_points(small_pack, tmp_path):
    students = [*STUDENTS, STUDENTS[1]._replace(name="Student Z", id="4200", late=False)]
    path = write_download(tmp_path / "class.zip", students, "canvas")
    result = run("judge", "--pack", small_pack, path, "--csv", "-j1")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff")))}
    assert {number: row["verdict"] for number, row in rows.items()} == {s.id: s.verdict for s in students}
    for student in students:
        row = rows[student.id]
        assert row["late"] == ("yes" if student.late else "no")
        assert (row["points"] == "100") == (student.verdict == "accepted")
        assert (row["points"] == row["passed"] == "") == (student.verdict in ("not run", "jury failure"))
    assert [number for number, row in rows.items() if row["identical"]] == ["4102", "4200"]
    assert "v1.py, v2.py" in rows["4110"]["message"]
    assert "identical work: student02 (4102), studentz (4200)" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


@needs("bwrap")
def test_work_is_identical_under_other_names_and_line_ends(small_pack, tmp_path, threads):
    write(tmp_path / "a/x.py", PLAIN)
    write(tmp_path / "b/y.py.txt", PLAIN.replace("\n", " \r\n"))
    write(tmp_path / "c/x.py", PLAIN.replace("best", "top"))
    book = rulejudge.judge(small_pack, tmp_path, per_folder=True, **threads)
    assert [[grade.student for grade in each] for each in book.identical] == [["a", "b"]]


@pytest.mark.slow
@needs("bwrap")
def test_an_appeal_runs_only_what_is_new(small_pack, tmp_path, threads, monkeypatch):
    def regrade():
        inputs.clear()
        grade = rulejudge.judge(pack, path, **threads).grades[0]
        return grade.failing_test, grade.points

    def attempt(runner, given, fresh=False, usual=Runner.attempt):
        inputs.update(filter(None, [given]))  # After a crash, an empty program of ours runs with no input.
        return usual(runner, given, fresh)

    inputs = set()
    monkeypatch.setattr(Runner, "attempt", attempt)
    pack = shutil.copytree(small_pack, tmp_path / "pack")
    opened, new = open_pack(pack), CASES / "pack-v1/tests/003.in"
    disputed = [opened.input_path(test).read_text() for test in opened.tests[4:6]]
    path = write(
        tmp_path / "a.py",
        plain_with("    h0 =", f"    y[0] ^= open('input.txt').read() in {disputed}\n    h0 ="),
    )
    lost = sum(opened.scoring()[group].points for group in {test.group for test in opened.tests[4:6]})
    assert (regrade(), len(inputs)) == (("005", 100 - lost), 12)

    rulejudge.pack(pack, void={"5": "unclear"}, **threads)
    assert (regrade()[0], inputs) == ("006", set())
    rulejudge.pack(pack, add=[new], **threads)
    assert (regrade()[0], inputs) == ("006", {new.read_bytes()})
    rulejudge.pack(pack, void={"6": "unclear"}, **threads)
    assert (regrade(), inputs) == ((None, 100), set())
    rulejudge.pack(pack, restore=["5"], **threads)
    assert (regrade()[0], inputs) == ("005", set())
