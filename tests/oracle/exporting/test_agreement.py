"""The handout and the autograder give `judge`'s verdicts, and name its mistakes, on a teacher's problem."""

import html
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import rulejudge
from rulejudge.diagnosis.rules import CATALOGUE
from rulejudge.problems import find_problem
from rulejudge.reports.feedback import write_feedback
from tests.oracle.define.files import HEAD, short_searches
from tests.oracle.exporting.service import needs_root
from tests.programs import needs, write

pytestmark = [pytest.mark.slow, needs("bwrap")]

PROBLEMS = {
    "relative": """
@question(tolerance=Tolerance(rel=1e-6))
def solve(n):
    yield reals("large and small", [n * 1e9 / 7, n * 1e-3 / 7])
MISTAKES = [Mistake("eight", "divides by 8", "Divide by 7.", old="1e9 / 7", new="1e9 / 8")]
""",
    "free": """
def solve(n):
    yield integers("multiples", unordered([n, 2 * n, 3 * n]))
    yield reals("direction", up_to_sign([n / 3, -n / 7]))
MISTAKES = [Mistake("four", "multiplies by 4", "Multiply by 3.", old="3 * n", new="4 * n")]
""",
    "checked": """
def adds_up(found, n):
    assert len(found) == 2 and sum(found) == n, f"the parts {{must}} add up to {n}"
@question(check=adds_up)
def solve(n):
    yield integers("parts", [1, n - 1])
MISTAKES = [Mistake("whole", "keeps the whole", "Subtract.", old="n - 1", new="n")]
""",
}
SOLUTIONS = [
    ("relative", "print(f'{n * 1e9 / 7:.7e} {n * 1e-3 / 7:.7e}')", "accepted", []),
    ("relative", "print(n * 1e9 / 7, n * 1.0001e-3 / 7)", "wrong answer", []),
    ("relative", "print(n * 1e9 / 8, n * 1e-3 / 7)", "wrong answer", ["eight"]),
    ("relative", "print(n * 1e9 / 7, 'nan')", "wrong answer", []),
    ("free", "print(3 * n, n, 2 * n); print(-n / 3, n / 7)", "accepted", []),
    ("free", "print(3 * n, n, 2 * n); print(n / 3, n / 7)", "wrong answer", ["wrong-sign"]),
    ("free", "print(4 * n, n, 2 * n); print(-n / 3, n / 7)", "wrong answer", ["four"]),
    ("free", "print(3 * n, n, 2 * n)", "bad format", []),
    ("checked", "print(n - 5, 5)", "accepted", []),
    ("checked", "print(n, 5)", "wrong answer", []),
    ("checked", "print(1, n)", "wrong answer", ["whole"]),
]
every_solution = pytest.mark.parametrize(("problem", "code", "verdict", "mistakes"), SOLUTIONS)


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    """The folder with a problem's file, its pack and both exports."""

    @cache
    def build(problem):
        folder = tmp_path_factory.mktemp(problem)
        path = write(folder / f"{problem}.py", f"{HEAD}INPUT = [Line(n=Int(10, 99999))]\n{PROBLEMS[problem]}")
        with ThreadPoolExecutor(1) as executor, short_searches():
            rulejudge.pack(folder / "pack", path, seed=1, tests=6, executor=executor)
        for format in ("student", "gradescope"):
            rulejudge.export(folder / "pack", folder / format, format)
        return folder

    return build


def source_of(code):
    return f"n = int(input())\n{code}\n"


def judged(folder, code, tmp_path, threads):
    solution = write(tmp_path / "mine.py", source_of(code))
    return rulejudge.judge(folder / "pack", solution, practice=True, **threads)


@every_solution
def test_the_handout(problem, code, verdict, mistakes, folder_of, tmp_path, threads):
    [grade] = judged(folder_of(problem), code, tmp_path, threads).grades
    command = [sys.executable, "-S", folder_of(problem) / "student/check.py", "mine.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (grade.verdict, done.returncode) == (verdict, 0 if verdict == "accepted" else 1)
    if failure := grade.practice.failure:
        assert f"Practice test {failure.test}: {verdict}\n{failure.message}\n" in done.stdout


@needs_root
@every_solution
def test_the_autograder(problem, code, verdict, mistakes, folder_of, service, tmp_path, threads):
    [grade] = judged(folder_of(problem), code, tmp_path, threads).grades
    assert (grade.verdict, [each.name for each in grade.mistakes]) == (verdict, mistakes)
    results = service.grade({"mine.py": source_of(code)}, source=folder_of(problem) / "gradescope")
    assert results["score"] == grade.points
    assert results["output"] == "".join(
        f"Your outputs match those of a solution that {each.description}. {each.advice}"
        for each in grade.mistakes
        if each.name not in [rule.name for rule in CATALOGUE]
    )
    groups = [each["output"] for each in results["tests"][:-1]]
    assert all(f"First failure: {verdict}." in each for each in groups) == (verdict != "accepted")


@needs_root
@pytest.mark.parametrize("fails_practice", [True, False])
def test_a_checks_message_is_never_shown_for_a_secret_test(
    fails_practice, folder_of, service, tmp_path, threads
):
    folder = folder_of("checked")
    practice = sorted(int(path.read_text()) for path in folder.glob("student/tests/*.in"))
    code = "print(n, 5)" if fails_practice else f"print(n, 0 if n in {practice} else 5)"
    book = judged(folder, code, tmp_path, threads)
    [grade] = book.grades
    assert "must} add up to" in grade.message
    [page] = write_feedback(book, find_problem(folder / "checked.py"), tmp_path / "pages")
    service.grade({"mine.py": source_of(code)}, source=folder / "gradescope")
    shown = int(grade.practice.failure.input)
    assert (shown in practice) == fails_practice
    assert fails_practice or shown not in [int(path.read_text()) for path in folder.glob("pack/tests/*.in")]
    on_page, in_results = (
        [int(each) for each in re.findall(r"parts \{must\} add up to (\d+)", text)]
        for text in (html.unescape(page.read_text()), service.results.read_text())
    )
    assert (on_page, in_results) == ([shown], [shown] if fails_practice else [])
