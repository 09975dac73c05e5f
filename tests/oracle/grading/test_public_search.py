"""A student who loses points and fails no practice test is shown another input, which is no secret."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulejudge
from rulejudge.grading import runs
from rulejudge.packs.practice import practice_pool
from rulejudge.problems import find_problem
from rulejudge.reports.feedback import write_feedback
from tests.oracle.define.files import function_file, problem_file, short_searches
from tests.programs import needs, write

pytestmark = [pytest.mark.slow, needs("bwrap")]

FORMAT = '[Line(m=Int(1, 6)), Rows("m", x=Int(0, 99))]'
FUNCTIONS = '''
@question(points=1)
@given(n=Int(1, 6), x=Array("n", of=Int(0, 99)))
def total(x):
    """Return the sum."""
    return x.sum()

@question(points=1)
@given(n=Int(1, 6), x=Array("n", of=Int(0, 99)))
def largest(x):
    """Return the maximum."""
    return x.max()
'''
PROGRAM = "import sys\nm, *x = map(int, sys.stdin.read().split())\nprint(sum(x) + ({}))\n"


class Course:
    """A pack, and the lists `x` of its secret and its practice tests. Judging uses the same cache."""

    def __init__(self, path):
        self.path, self.folder = path, path.parent
        with pytest.MonkeyPatch.context() as patch, short_searches(), ThreadPoolExecutor(1) as executor:
            patch.setenv("XDG_CACHE_HOME", str(self.folder / "cache"))
            self.pack = rulejudge.pack(self.folder / "pack", path, seed=1, executor=executor).pack
            self.practice = self._lists(practice_pool(self.pack, executor))
        self.secrets = self._lists(map(self.pack.read_test, self.pack.tests))

    def _lists(self, tests):
        question = self.pack.questions[0]
        own = (test for test in tests if not question.call or test.group == question.name)
        return [question.load(test.input.decode()).x.tolist() for test in own]

    def rare_sums(self):
        """The sums that a secret test has, and no practice test."""
        return sorted(set(map(sum, self.secrets)) - set(map(sum, self.practice)))

    def judge(self, source, seconds=30):
        with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as executor:
            patch.setenv("XDG_CACHE_HOME", str(self.folder / "cache"))
            patch.setattr(runs, "SEARCH_SECONDS", seconds)
            work = write(self.folder / "mine.py", source)
            return rulejudge.judge(self.pack.root, work, problem=self.path, practice=True, executor=executor)

    def page(self, book, language="en"):
        [path] = write_feedback(book, find_problem(self.path), self.folder / "pages", language)
        return html.unescape(re.sub("<[^>]*>", "", path.read_text().partition("<main>")[2]))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return Course(problem_file(tmp_path_factory.mktemp("sum"), 'yield integers("it", [sum(x)])', FORMAT))


def test_a_reduced_input_is_shown_and_then_comes_from_the_cache(program, monkeypatch):
    source = PROGRAM.format(f"sum(x) in {program.rare_sums()}")
    book = program.judge(source)
    practice = book.grades[0].practice
    m, *x = map(int, practice.failure.input.split())
    assert sum(x) in program.rare_sums()
    assert m <= 3
    assert sorted(x) not in map(sorted, program.secrets)
    assert (practice.failure.answer.strip(), practice.failure.output.strip()) == (
        f"{sum(x)}",
        f"{sum(x) + 1}",
    )
    assert "An input that fails: wrong answer" in program.page(book)
    assert "tests/" not in program.page(book)
    assert "поиском найдены" in program.page(book, "ru")
    monkeypatch.setattr(runs, "PublicSearch", None)
    assert program.judge(source).grades[0].practice.failure == practice.failure


def test_a_secret_test_is_never_shown_even_if_nothing_else_fails(program):
    single = [x for x in program.secrets if len(x) == 1 and x not in program.practice]
    book = program.judge(PROGRAM.format(f"x in {single}"), seconds=4)
    practice = book.grades[0].practice
    assert (practice.failure, book.grades[0].verdict) == (None, "wrong answer")
    assert f"found no failing input either (inputs tried: {practice.searched})" in program.page(book)


@pytest.mark.parametrize("error", ["0", "1"])
def test_there_is_no_search_without_a_lost_point_or_with_a_failed_practice_test(program, error):
    assert program.judge(PROGRAM.format(error)).grades[0].practice.searched == 0


def test_only_the_function_that_lost_points_is_searched(tmp_path):
    course = Course(function_file(tmp_path, FUNCTIONS))
    source = f"def total(x):\n    return x.sum() + (x.sum() in {course.rare_sums()})\nlargest = max\n"
    book = course.judge(source)
    found = book.grades[0].practice.questions
    assert (found["total"].failure.verdict, found["largest"].searched) == ("wrong answer", 0)
    assert int(found["total"].failure.answer) in course.rare_sums()
    assert "A call that fails; paste it below your code" in course.page(book)
