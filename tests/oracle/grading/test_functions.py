"""`judge` on a pack of function questions, with each of a student's habits."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulejudge
from class_download import notebook
from rulejudge.grading import runs, tasks
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import RejectedError
from tests.programs import needs, write

pytestmark = needs("bwrap")

PROBLEM = '''"""# Small statistics"""
import numpy as np
from rulejudge.define import Array, Int, Mistake, Real, given, question

@question(points=1)
@given(n=Int(2, 6), x=Array("n", of=Real(-9, 9, decimals=2)))
def centre(x):
    """Subtract the mean."""
    return x - x.sum() / len(x)

class Tally:
    def count(self, labels):
        """Return how often each label occurs."""
        return {label: list(labels).count(label) * 1 for label in sorted(set(labels))}

@question(points=2, asks_for=[Tally])
@given(n=Int(1, 9), labels=Array("n", of=Int(0, 3)))
def tallies(labels):
    return Tally().count(labels.tolist())

MISTAKES = [
    Mistake("short-mean", old="/ len(x)", new="/ (len(x) - 1)"),
    Mistake("counts-twice", old="* 1 for", new="* 2 for"),
]
'''
CENTRE = "def centre(x):\n    return x - x.mean()\n"
TALLY = """\
from collections import Counter
class Tally:
    def count(self, labels):
        return Counter(reversed(labels))
"""
RIGHT = CENTRE + TALLY
TRAINING = "import numpy as np\nwhile True:\n    centre(np.ones(3))\n"


def centre_returning(expression):
    return f"import numpy as np\ndef centre(x):\n    d = x - x.mean()\n    return {expression}\n{TALLY}"


NOISY = """\
import warnings
import matplotlib.pyplot as plt
def centre(values, verbose=True):
    print(values)
    warnings.warn("careful")
    values -= values.mean()
    plt.show()
    return values
"""
HABITS = {
    "list.py": (centre_returning("list(d)"), 3, ""),
    "complex.py": (centre_returning("tuple(d + 0j)"), 3, ""),
    "floats.py": (
        RIGHT.replace("Counter(reversed(labels))", "{k: 1.0 * labels.count(k) for k in labels}"),
        3,
        "",
    ),
    "shape.py": (centre_returning("d[None]"), 2, "shape"),
    "nan.py": (centre_returning("d * np.nan"), 2, "nan"),
    "none.py": (centre_returning("None"), 2, "none"),
    "infinite.py": (centre_returning("d + np.inf"), 2, "inf"),
    "noisy.py": (NOISY + TALLY, 3, ""),
    "missing.py": (CENTRE, 1, "`tally` is not defined"),
    "failing.py": (centre_returning("d.middle"), 2, "no attribute 'middle' (line 4)"),
    "messy.ipynb": (
        notebook(
            "!pip install torch\nimport torch\nfrom google.colab import drive",
            "def centre(x):\n    return x",
            "data = open('missing.csv').read()\nname = input()\n1 / 0",
            f"%%time\n{CENTRE}",
            "for in:",
            TRAINING,
            TALLY,
        ),
        3,
        "",
    ),
    "messy.py": (f"exit()\n{CENTRE}print 1\n{TRAINING}{TALLY}", 3, ""),
    "program.py": ("print(input())", 0, "the assignment asks to define `centre`, `tally`"),
    "program.cpp": ("int main() {}", 0, "not python"),
}


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    return write(tmp_path_factory.mktemp("functions") / "small.py", PROBLEM)


@pytest.fixture(scope="module")
def pack(problem):
    with ThreadPoolExecutor(1) as executor:
        rulejudge.pack(problem.with_name("pack"), problem, seed=1, tests=6, executor=executor)
    return problem.with_name("pack")


def judge(pack, tmp_path, files, **options):
    for name, text in files.items():
        write(tmp_path / "class" / name, text)
    return rulejudge.judge(pack, tmp_path / "class", problem=pack.with_name("small.py"), **options)


@pytest.mark.slow
def test_each_habit_gets_its_points_and_its_message(pack, tmp_path, threads):
    book = judge(pack, tmp_path, {name: text for name, (text, *_) in HABITS.items()}, **threads)
    grades = {grade.submission.rpartition("/")[2]: grade for grade in book.grades}
    assert {name: grade.points for name, grade in grades.items()} == {
        name: each[1] for name, each in HABITS.items()
    }
    for name, (*_, words) in HABITS.items():
        assert words in grades[name].message.lower(), name


def test_a_download_with_starters_and_copies_is_graded_once(pack, tmp_path, threads):
    starter = 'def centre(x):\n    """Subtract the mean."""\n    raise NotImplementedError\n'
    files = {
        "Ann_1_assignsubmission_file/small.py": starter,
        "Ann_1_assignsubmission_file/small.ipynb": notebook(starter, CENTRE, TALLY),
        "Bob_2_assignsubmission_file/hw.ipynb": notebook(starter, CENTRE, TALLY),
        "Cy_3_assignsubmission_file/main.py": f"from parts import Tally\n{CENTRE}",
        "Cy_3_assignsubmission_file/parts.py": TALLY,
    }
    book = judge(pack, tmp_path, files, **threads)
    found = [(grade.entry, grade.points, grade.identical) for grade in book.grades]
    assert found == [("small.ipynb", 3, 1), ("hw.ipynb", 3, 1), ("main.py", 3, None)]
    again = judge(pack, tmp_path, {}, **threads)
    assert (again.grades, again.reused) == (book.grades, 2 * book.tests)


def test_an_endless_loop_costs_one_time_limit_and_one_question(pack, tmp_path):
    work = {"a.py": f"def centre(x):\n    while True: pass\n{TALLY}"}
    with ThreadPoolExecutor(2) as executor:
        book = judge(pack, tmp_path, work, limits=Limits(seconds=0.2), executor=executor, jobs=2)
    [grade] = book.grades
    verdicts = [each.verdict for each in grade.results if each.group == "centre"]
    assert verdicts == [Verdict.TIME, *[Verdict.SKIPPED] * (len(verdicts) - 1)]
    assert (grade.verdict, grade.points) == (Verdict.TIME, 2)


@pytest.mark.slow
def test_each_failed_question_has_its_mistake_and_its_practice_failure(pack, tmp_path, threads):
    wrong = RIGHT.replace("x.mean()", "x.sum() / (len(x) - 1)").replace("reversed(labels)", "labels * 2")
    files = {"both.py": wrong, "one.py": CENTRE}
    book = judge(pack, tmp_path, files, practice=True, **threads)
    both, one = book.grades
    assert [each.name for each in both.mistakes] == ["short-mean", "counts-twice"]
    assert {each.group for each in both.results if each.message} == {"centre", "tallies"}
    calls = [each.failure.input.partition("(")[0] for each in both.practice.questions.values()]
    assert calls == ["centre", "tallies"]
    assert one.practice.questions["centre"].failure is None
    assert one.practice.failure.message == "`Tally` is not defined"
    cached = judge(pack, tmp_path, {}, practice=True, **threads)
    assert (cached.grades[0], cached.reused) == (both, 2 * book.tests)


def test_every_failed_question_has_a_test_run_again(pack, tmp_path, threads, monkeypatch):
    repeated = set()

    def rerun_tests(config, program, tests):
        repeated.update(test.group for test in tests)
        return tasks.rerun_tests(config, program, tests)

    monkeypatch.setattr(runs, "rerun_tests", rerun_tests)
    monkeypatch.setattr(tasks, "REPEATED_FAILURES", 1)
    monkeypatch.setattr(tasks, "TASK_SECONDS", 600)
    wrong = RIGHT.replace("x.mean()", "100").replace("reversed(labels)", "labels * 3")
    judge(pack, tmp_path, {"a.py": wrong}, fresh=True, **threads)
    assert repeated == {"centre", "tallies"}


def test_the_sandbox_holds_no_answer_and_no_solution(pack, tmp_path, threads):
    work = """
        import pathlib
        def centre(x):
            texts = [path.read_text() for path in pathlib.Path().rglob("*") if path.is_file()]
            words = ["x.sum() / " + "len(x)", "short-" + "mean", "labels." + "tolist()"]
            seen = [any(word in text for text in texts) for word in words]
            raise ValueError(seen, pathlib.Path({!r}).exists())
    """
    [grade] = judge(pack, tmp_path, {"a.py": work.format(str(pack))}, **threads).grades
    assert grade.message.startswith("ValueError: ([False, False, False], False)")


@pytest.mark.slow
def test_functions_for_a_program_are_told_so(small_pack, tmp_path, threads):
    [grade] = rulejudge.judge(small_pack, write(tmp_path / "a.py", CENTRE), **threads).grades
    assert "this assignment asks for a program" in grade.message


def test_a_teachers_other_solutions_are_held_against_the_pack(problem, tmp_path, threads):
    right, wrong = write(tmp_path / "right.py", RIGHT), write(tmp_path / "wrong.py", centre_returning("-d"))
    options = {"seed": 1, "tests": 6, **threads}
    built = rulejudge.pack(tmp_path / "pack", problem, accepted=[right], wrong=[wrong], **options)
    assert not built.surviving
    with pytest.raises(RejectedError, match="the accepted solution") as raised:
        rulejudge.pack(tmp_path / "pack", problem, accepted=[wrong], **options)
    assert "centre(np.array([" in raised.value.__notes__[1]


@pytest.mark.slow
def test_a_wrong_solution_that_passes_gets_a_test(problem, pack, tmp_path, threads):
    stored = [json.loads(path.read_text()) for path in sorted(pack.glob("tests/*.in"))]
    known = [each["labels"] for each in stored if "labels" in each]
    wrong = write(tmp_path / "class/a.py", RIGHT.replace("reversed(labels)", f"labels * (labels in {known})"))
    assert rulejudge.judge(pack, wrong, problem=problem, **threads).all_accepted
    rulejudge.pack(tmp_path / "pack", problem, seed=1, tests=6, wrong=[wrong], **threads)
    assert rulejudge.judge(tmp_path / "pack", wrong, **threads).grades[0].points == 1
