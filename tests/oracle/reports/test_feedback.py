import csv
import html
import re
from dataclasses import replace

import pytest

import rulejudge
from class_download import make_class, worksheet, write_download
from rulejudge.grading import runs
from rulejudge.grading.practice import Practice
from rulejudge.reports.feedback import write_feedback
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.failures import Ending, failure_of
from tests.courses import course_export, course_pack, on_secret_tests, quick_problem, secret_texts
from tests.programs import PLAIN, SOLUTIONS, needs, write
from tests.support import run

pytestmark = [pytest.mark.slow, needs("bwrap")]

WRONG = (SOLUTIONS / "wrong_answer/reuses_features.py").read_text()
READ = "import sys\ntext = open('input.txt').read()\n"
WORKS = {
    "right": PLAIN,
    "twin": PLAIN,
    "known": WRONG,
    "unknown": "print(0.125, 7)",
    "markup": "print('<script>alert(1)</script>\\x1b[2J')",
    "crash": "print(1)\nraise ValueError('<b>')",
    "syntax": "def (",
    "prints": on_secret_tests(f"{READ}print('LEAK', text)"),
    "numbers": on_secret_tests("print(177.177)"),
    "raises": on_secret_tests(f"{READ}raise ValueError('LEAK ' + ' '.join(text.split()))"),
    "exits": on_secret_tests("raise SystemExit(177)"),
    "imports": on_secret_tests("import leak_library"),
}
NAMES = {name: f"Student {number:02}" for number, name in enumerate([*WORKS, "essay"], start=1)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds a Moodle download, and the pages in each language. The Russian ones come from the cache."""
    folder = tmp_path_factory.mktemp("feedback")
    for number, (name, student) in enumerate(NAMES.items(), start=901):
        own = folder / "download" / f"{student}_{number}_assignsubmission_file"
        write(own / ("mine.py" if name in WORKS else "essay.pdf"), WORKS.get(name, "%PDF"))
    with quick_problem(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setattr(runs, "SEARCH_SECONDS", 1)
        for language in ("en", "ru"):
            options = "--feedback", folder / language, "--language", language
            result = run("judge", "--pack", course_pack().root, folder / "download", *options)
            assert f"{len(NAMES)} feedback pages" in result.stderr
    return folder


def source_of(folder, name, language="en"):
    [path] = (folder / language).glob(f"{NAMES[name]}_*")
    return path.read_text().partition("<main>")[2]


def text_of(folder, name, language="en"):
    return html.unescape(re.sub("<[^>]*>", "", source_of(folder, name, language)))


def test_every_student_has_one_page_that_moodle_takes_back(folder):
    downloaded = sorted(path.name for path in (folder / "download").iterdir())
    assert sorted(path.name for path in (folder / "en").iterdir()) == [
        f"{each}_feedback.html" for each in downloaded
    ]


def test_a_right_solution(folder):
    text = " ".join(text_of(folder, "right").split())
    for words in [
        "Mark: 100 of 100",
        "Small inputs 3 / 3 70 / 70",
        "at the limits* 2 / 2 30 / 30",
        "fails none",
    ]:
        assert words in text


def test_a_known_mistake_has_its_advice_and_a_test_of_the_handout_with_the_fault_marked(folder):
    text = text_of(folder, "known")
    [mistake] = [each for each in course_pack().question.jury().mistakes if each.name == "reuses-features"]
    assert mistake.advice in text
    test = course_export("student") / re.search(r"tests/\d+\.in", text)[0]
    assert test.read_text().strip() in text
    assert test.with_suffix(".ans").read_text().strip() in text
    marked = re.findall("<mark>(.*?)</mark>", source_of(folder, "known"))
    assert marked == list(re.search(r"expected ([-.\d]+), found ([-.\d]+)", text).groups())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unknown", ["Mark: 0 of 100", "Practice test 01: wrong answer", "What the practice tests show"]),
        ("crash", ["Practice test 01: crash", "ValueError: <b>"]),
        ("syntax", ["Mark: 0 of 100", "does not compile", "SyntaxError"]),
        ("essay", ["No mark yet", "Nothing was run"]),
        ("imports", ["No mark yet", "does not mean that it is wrong"]),
        ("exits", ["Small inputs crash", "fails none of the practice tests", "found no failing input"]),
    ],
)
def test_each_outcome_is_explained(name, words, folder):
    assert [each for each in words if each not in text_of(folder, name)] == []


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("name", NAMES)
def test_a_page_holds_nothing_of_secret_tests_other_students_or_the_teachers_disk(name, language, folder):
    others = [student for student in NAMES.values() if student != NAMES[name]]
    forbidden = [*secret_texts(), *others, "LEAK", "leak", "177.177", "status 177", str(folder)]
    assert [each for each in forbidden if each in text_of(folder, name, language)] == []


def test_a_programs_output_stays_text(folder):
    assert "<script>alert(1)</script>\\x1b[2J" in text_of(folder, "markup")
    assert not re.search("<script|\x1b", source_of(folder, "markup"))


@pytest.mark.parametrize("name", ["right", "known", "unknown", "essay", "imports", "exits"])
def test_a_russian_page_has_no_english(name, folder):
    words = set(re.findall("[A-Za-z]{3,}", text_of(folder, name, "ru")))
    assert words <= {"Student", "onerule", "mine", "rulejudge", "tests", "essay", "pdf"}
    assert '<html lang="ru">' in next((folder / "ru").iterdir()).read_text()


@pytest.fixture
def gradebook(tmp_path, threads):
    with quick_problem():
        return rulejudge.judge(course_pack().root, write(tmp_path / "a.py", PLAIN), practice=True, **threads)


def test_any_names_give_different_files_inside_the_folder(gradebook, tmp_path):
    students = ["../up", "a/b", "A:b", "", "", "я" * 300, ".hidden", "CON", "line\nbreak"]
    book = replace(gradebook, grades=[replace(gradebook.grades[0], student=each) for each in students])
    paths = write_feedback(book, course_pack().problem, tmp_path / "out")
    assert sorted(paths) == sorted((tmp_path / "out").iterdir())
    assert len({path.name.casefold() for path in paths}) == len(students)
    assert not any(path.name.startswith((".", "CON.")) for path in paths)


def test_the_lines_long_before_a_fault_are_folded(gradebook, tmp_path):
    answer = "".join(f"{number}\n" for number in range(1, 101)).encode()
    failure = failure_of(
        Test("01", "", b"", answer), Ending(answer.replace(b"70", b"x")), course_pack().question.comparator
    )
    grade = replace(gradebook.grades[0], practice=Practice(1, failure))
    [path] = write_feedback(replace(gradebook, grades=[grade]), course_pack().problem, tmp_path / "out")
    page = html.unescape(path.read_text())
    assert page.count("\n65</pre></details>") == 2
    assert re.findall(r">\n66\n67\n68\n69\n<mark>(.*)</mark>\n71", page) == ["70", "x"]


def test_only_our_own_pages_are_replaced(gradebook, tmp_path):
    problem = course_pack().problem
    [path] = write_feedback(gradebook, problem, tmp_path / "out", "ru")
    assert write_feedback(gradebook, problem, tmp_path / "out") == [path]
    path.write_text("mine")
    with pytest.raises(RulejudgeError, match="is not a rulejudge page"):
        write_feedback(gradebook, problem, tmp_path / "out")
    assert path.read_text() == "mine"


def test_a_wrong_call_is_refused_before_any_judging(tmp_path):
    source = write(tmp_path / "a.py", PLAIN)
    assert "is not a folder" in run("judge", "--pack", "absent", source, "--feedback", source).stderr
    assert "--feedback" in run("judge", "--pack", "absent", source, "--language", "ru").stderr


@needs("g++")
def test_80_students_go_to_a_filled_worksheet_and_pages_with_the_same_marks_in_one_command(tmp_path):
    students, sheet = make_class(80), tmp_path / "grades.csv"
    sheet.write_text(worksheet(students, "moodle", maximum="100.00"))
    options = "--worksheet", sheet, "--feedback", tmp_path / "pages"
    with quick_problem():
        run("judge", "--pack", course_pack().root, write_download(tmp_path / "all.zip", students), *options)
    rows = csv.DictReader((tmp_path / "grades-filled.csv").read_text("utf-8-sig").splitlines())
    grades = {row["Full name"]: row["Grade"] for row in rows}
    assert len(list((tmp_path / "pages").iterdir())) == 80
    for student in students:
        [path] = (tmp_path / "pages").glob(f"{student.name}_{student.id}_*")
        text, grade = html.unescape(path.read_text()), grades[student.name]
        assert bool(grade) == (student.verdict not in ("not run", "jury failure"))
        assert (f"Mark: {float(grade):g} of 100" if grade else "No mark yet") in text
        others = [other.name for other in students if other is not student]
        assert [each for each in [*secret_texts(), *others] if each in text] == []
