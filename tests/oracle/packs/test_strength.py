"""No pack is written that tests nothing. The problems in `cases/weak` each once gave such a pack."""

import re
import shutil
from dataclasses import replace

import pytest

import rulejudge
from rulejudge.generation.strength import weaknesses
from rulejudge.packs.groups import groups_without_free_points
from rulejudge.packs.practice import practice_pool
from rulejudge.problems import find_question
from rulejudge.running.settings import Limits
from rulejudge.runtime.answer import Test
from tests.oracle.define.files import COURSE, WHOLE, column, problem_file, short_searches
from tests.support import CASES, run

pytestmark = pytest.mark.slow

WEAK = CASES / "weak"
IMPORT = "from rulejudge.define import *\n"
POSITIVE = 'yield integers("it", sum(x) > 0)'
needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")


@pytest.fixture
def build(tmp_path, threads):
    def built(path, **options):
        return rulejudge.pack(tmp_path / "pack", path, **{"seed": 1, **options}, **threads)

    return built


@pytest.fixture
def refusal(tmp_path, build):
    def text(path, error=rulejudge.RejectedError, **options):
        with pytest.raises(error) as caught, short_searches():
            build(path, **options)
        assert not (tmp_path / "pack").exists()
        return " ".join([str(caught.value), *getattr(caught.value, "__notes__", [])])

    return text


@pytest.fixture
def grade(threads):
    def points(pack, folder):
        book = rulejudge.judge(pack.root, sorted(folder.glob("*.*")), limits=Limits(seconds=10), **threads)
        return [each.points for each in book.grades]

    return points


def weak(name):
    return WEAK / name / f"{name}.py"


def edited(folder, name, *changes):
    text = weak(name).read_text().replace("\nINPUT =", f"\n{IMPORT}INPUT =")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / f"{name}.py").write_text(text)
    return folder / f"{name}.py"


@needs_sandbox
def test_answers_below_the_tolerance_are_refused_with_a_tolerance_that_works(tmp_path, refusal, build, grade):
    [line] = re.findall(r"`(@question\(.*?)`", refusal(weak("likelihood")))
    with short_searches():
        pack = build(edited(tmp_path, "likelihood", ("def solve", f"{line}\ndef solve"))).pack
    assert grade(pack, WEAK / "likelihood/wrong") == [0]


def test_the_command_exits_with_1_whatever_the_size(tmp_path):
    result = run("pack", tmp_path / "pack", "--problem", weak("likelihood"), "--tests", 3, "-j1")
    assert (result.exit_code, "always prints 0" in result.stderr) == (1, True)


@needs_sandbox
def test_a_rare_answer_is_in_every_group_and_in_the_handout(build, grade, threads):
    built = build(weak("permutation"))
    assert grade(built.pack, WEAK / "permutation/wrong") == [0] and not built.weaknesses
    assert {"small", "traits", "limits", "random"} <= built.pack.groups().keys()
    assert rulejudge.verify(built.pack.root, **threads).ok
    pool = practice_pool(built.pack, threads["executor"])
    assert {test.answer for test in pool} == {b"0\n", b"1\n"}
    secrets = {built.pack.read_test(test).input for test in built.pack.tests[1:]}
    assert secrets.isdisjoint(test.input for test in pool if test.group != "sample")


@needs_sandbox
@pytest.mark.parametrize("cure", ["structure", "repair"])
def test_a_guarantee_that_no_large_draw_keeps_is_refused_and_either_cure_works(
    tmp_path, refusal, build, grade, cure
):
    message = refusal(weak("cholesky"))
    assert "n > 4" in message and 'structure="positive definite"' in message and "`repair`" in message
    dominant = "[[60 + abs(v) / 3 if i == j else A[max(i, j)][min(i, j)] / 13 for j, v in enumerate(row)]"
    change = {
        "structure": ('count="n"', 'count="n", structure="positive definite"'),
        "repair": (
            "def solve",
            f'def repair(A):\n    return {{"A": {dominant} for i, row in enumerate(A)]}}\ndef solve',
        ),
    }[cure]
    with short_searches():
        pack = build(edited(tmp_path, "cholesky", change)).pack
    assert grade(pack, WEAK / "cholesky/wrong")[0] < 100


@needs_sandbox
def test_values_that_overflow_are_refused_and_a_stable_solve_reaches_them(tmp_path, refusal, build, grade):
    message = refusal(weak("softmax"))
    assert "overflow" in message and "limits" in message and "stable=True" in message
    shift = (
        "        total = sum(",
        "        row = [v - max(row) for v in row]\n"
        "        logs.append([v - math.log(sum(map(math.exp, row))) for v in row])\n"
        "        total = sum(",
    )
    changes = shift, ("    p = []", "    p, logs = [], []"), ("math.log(p[i][y[i]])", "logs[i][y[i]]")
    with short_searches():
        pack = build(
            edited(tmp_path, "softmax", *changes, ("def solve", "@question(stable=True)\ndef solve"))
        ).pack
    assert grade(pack, WEAK / "softmax/ok") == [100] and grade(pack, WEAK / "softmax/wrong")[0] < 100


@needs_sandbox
def test_cancellation_is_named_and_with_stable_the_one_pass_formula_is_caught(
    tmp_path, refusal, build, grade
):
    message = refusal(weak("deviation"), rulejudge.RulejudgeError)
    assert "cancel" in message and "stable=True" in message and "epsilon" not in message
    with short_searches():
        pack = build(edited(tmp_path, "deviation", ("def solve", "@question(stable=True)\ndef solve"))).pack
    read = "import numpy as np\nn, x = int(input()), np.array(input().split(), dtype=float)\n"
    (folder := tmp_path / "solutions").mkdir()
    (folder / "a_two_pass.py").write_text(f"{read}print(x.std(ddof=1))")
    (folder / "b_one_pass.py").write_text(f"{read}print(abs((x @ x - x.sum() ** 2 / n) / (n - 1)) ** 0.5)")
    assert grade(pack, folder) == [100, 0]


@needs_sandbox
@pytest.mark.parametrize(
    ("name", "tolerance"), [("determinant", None), ("chisquare", "1e-6"), ("kernel", "1e-6")]
)
def test_a_default_pack_catches_the_wrong_solutions_and_passes_the_right(tmp_path, grade, name, tolerance):
    pack = rulejudge.pack(tmp_path / "pack", weak(name), seed=1, tolerance=tolerance).pack
    assert max(grade(pack, WEAK / name / "wrong")) < 100
    assert not (WEAK / name / "ok").exists() or grade(pack, WEAK / name / "ok") == [100]
    if name == "determinant":
        assert {int(pack.input_path(test).read_text().split()[0]) for test in pack.tests} == set(range(1, 11))


@pytest.mark.parametrize("seed", range(2, 6))
def test_a_degenerate_find_does_not_excuse_a_guarantee_that_draws_break(build, seed):
    with pytest.raises(rulejudge.RejectedError, match="n > 4"):
        build(weak("cholesky"), seed=seed)


def test_a_guarantee_that_some_trait_meets_needs_no_repair(tmp_path, build):
    body = 'require(x == sorted(x), "The values rise.")\nyield integers("it", sum(x))'
    with short_searches():
        assert not build(problem_file(tmp_path, body, WHOLE)).weaknesses


@pytest.mark.parametrize("rest", ["", ', Line(w=Int(0, 9, count="k"))'])
def test_a_guarantee_that_narrows_a_parameter_is_no_obstacle(tmp_path, build, rest):
    format = f'[Line(m=Int(3, 30), k=Int(1, "m")), Rows("m", x=Int(-100, 100)){rest}]'
    body = 'require(2 * k < m, "Some are left.")\nyield integers("it", sum(sorted(x)[k : m - k]))'
    with short_searches():
        assert not build(problem_file(tmp_path, body, format, parameters="m, k, x")).weaknesses


def test_floats_that_break_down_give_no_plain_answer(tmp_path):
    question = find_question(problem_file(tmp_path, 'big = x[0] * 1e308\nyield reals("it", big - big)'))
    assert [question.plain_answer(question.load(column(x))) is None for x in (1, 50)] == [False, True]


def test_an_answer_that_no_search_finds_is_refused_until_the_teacher_adds_one(tmp_path, refusal, build):
    path = problem_file(tmp_path, 'yield integers("it", x[:4] == [61, -37, 88, 12])', WHOLE)
    assert re.search("right on all .* `repair` .* --add", refusal(path))
    (tmp_path / "own.in").write_text(column(61, -37, 88, 12, *range(20)))
    with short_searches():
        built = build(path, add=[tmp_path / "own.in"])
    assert not built.weaknesses


def test_a_part_that_is_0_by_an_identity_stops_no_build(tmp_path, build):
    body = 'mean = sum(x) / m\nyield reals("mean", mean), reals("rest", sum(v - mean for v in x))'
    with short_searches():
        assert not build(problem_file(tmp_path, body)).weaknesses


def test_a_pack_of_the_setters_own_tests_is_written_with_its_weakness_named_and_fill_cures_it(
    tmp_path, build
):
    path = problem_file(tmp_path, 'yield integers("it", sum(x))', WHOLE)
    (tmp_path / "own.in").write_text(column(1, 2))
    with short_searches():
        built = build(path, tests=0, add=[tmp_path / "own.in"])
        assert "prints 0 when m > 15" in [each.name for each in built.weaknesses]
        assert not build(path, fill=True).weaknesses


@pytest.mark.parametrize("problem", ["onerule", COURSE / "bayes.py"])
def test_three_tests_can_catch_every_lazy_solution(build, problem):
    built = build(problem, tests=3)
    assert (len(built.pack.tests), built.weaknesses) == (3, [])


def test_the_sample_is_no_catch(tmp_path):
    question = find_question(problem_file(tmp_path, 'yield integers("it", sum(x))', WHOLE))
    for group, passes in [("sample", True), ("small", False)]:
        tests = [Test("", group, column(*[1] * 20).encode(), b"20\n")]
        assert ("prints 0 when m > 15" in [each.name for each in weaknesses(question, tests, [])]) == passes


def test_an_added_test_gives_a_constant_no_points(tmp_path, build):
    path = problem_file(tmp_path, POSITIVE, WHOLE)
    (tmp_path / "own.in").write_text(column(-7, -8, -9))
    with short_searches():
        before = build(path).pack
        after = build(path, add=[tmp_path / "own.in"]).pack
    assert {after.answer_path(test).read_text() for test in after.groups()["added"]} == {"0\n", "1\n"}
    assert [test.input_sha256 for test in after.tests[:-1]] == [test.input_sha256 for test in before.tests]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a0 a1 b0 b1", "a a b b"),
        ("a0 a1 a1 b0", "a b a b"),
        ("a0 a1 b0", "a a a"),
        ("a0 b1", "b b"),
        ("a0 a0", "a a"),
    ],
)
def test_a_group_that_a_constant_passes_takes_a_spare_test_or_joins_another(tmp_path, before, after):
    question = find_question(problem_file(tmp_path, POSITIVE, WHOLE, f"SAMPLE = {column(5)!r}"))
    tests = [
        Test("", group, column(answer).encode(), f"{answer}\n".encode()) for group, answer in before.split()
    ]
    assert groups_without_free_points(question, tests) == after.split()


def test_in_a_small_space_of_inputs_the_practice_tests_hold_no_secret_and_no_order(tmp_path, build, threads):
    path = problem_file(tmp_path, 'yield integers("it", n * n)', "[Line(n=Int(10, 99))]", parameters="n")
    with short_searches():
        pack = build(path).pack
        whole = practice_pool(replace(pack, tests=()), threads["executor"])
    secrets = {pack.read_test(test).input for test in pack.tests[1:]}
    pool = [test.input for test in practice_pool(pack, threads["executor"]) if test.group != "sample"]
    assert pool and secrets.isdisjoint(pool) and not secrets.isdisjoint(test.input for test in whole)
    assert pool != sorted(pool)
