"""Packs of a teacher's problem: what they reach and catch, and whose code they run."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import rulejudge
from rulejudge.running.settings import Limits
from tests.oracle.define.files import COURSE, NAMES, WHOLE, problem_file, short_searches
from tests.oracle.exporting.packs import run_alone, tree
from tests.support import run

needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
SUM = 'yield integers("the sum", sum(x))'
READ = "m, *x = map(int, open(0).read().split())\n"


@pytest.fixture
def build(tmp_path, threads):
    def built(path, folder="pack", **options):
        with short_searches():
            return rulejudge.pack(tmp_path / folder, path, **{"seed": 1, **options}, **threads)

    return built


def inputs(pack):
    return [pack.input_path(test).read_text() for test in pack.tests]


@pytest.mark.slow
def test_new_writes_a_working_file_and_overwrites_nothing(tmp_path, build, threads):
    assert run("new", tmp_path / "scores").exit_code == 0
    assert "exists already" in run("new", tmp_path / "scores.py").stderr
    built = build(tmp_path / "scores.py", tests=8)
    report = rulejudge.verify(built.pack.root, **threads)
    assert (report.ok, report.measured, report.tests, len(report.mistakes)) == (True, True, 8, 2)


@pytest.mark.slow
def test_a_format_of_many_parts_reaches_all_but_what_its_categories_forbid(tmp_path, build, threads):
    format = """[
        Line(n=Int(2, 9), rate=Real(0.01, 0.5, decimals=2)),
        Rows("n", a=Real(-5, 5, decimals=1, count="n")),
        Line(v=Int(-3, 3, count="n")),
        Rows("n - 1", y=Category(2, 4), z=Category(2, 3)),
        Line(q=Int(0, 5)),
        Rows("q", asked=Int(1, "n")),
    ]"""
    body = 'yield reals("it", [rate, *(a[i - 1][0] * v[i - 1] for i in asked)]), integers("y", y)'
    built = build(problem_file(tmp_path, body, format, parameters="rate, a, v, y, asked"))
    report = rulejudge.verify(built.pack.root, **threads)
    assert report.ok and {"q = 0", "rate = 0.01", "asked = n", "n < q", "s_y = 4"} <= report.bounds.keys()
    assert [bound for bound, tests in report.bounds.items() if not tests] == list(built.reasons) == ["n = 2"]


def test_a_limit_that_cannot_be_reached_fairly_is_named_with_the_reason(tmp_path, build):
    body = 'yield integers("place", max(range(m), key=lambda i: x[i] * (m > 2)))'
    built = build(problem_file(tmp_path, body, WHOLE.replace("Int(1, 30)", "Int(2, 9)")))
    assert list(built.reasons) == ["m = 2"] and "it is tied" in built.reasons["m = 2"]


def test_a_table_may_be_empty(tmp_path, build, threads):
    built = build(problem_file(tmp_path, SUM, WHOLE.replace("Int(1, 30)", "Int(0, 30)")))
    assert "0\n" in inputs(built.pack) and rulejudge.verify(built.pack.root, **threads).ok


def test_values_are_drawn_to_suit_the_parameters(tmp_path, build):
    format = '[Line(m=Int(5, 20), r=Int(1, 9)), Rows("m", x=Int(-500, 500, count=2))]'
    body = 'yield integers("pairs", sum(0 < abs(a - c) + abs(b - d) < r for a, b in x for c, d in x))'
    pack = build(problem_file(tmp_path, body, format, parameters="r, x")).pack
    answers = [pack.answer_path(test).read_text() for test in pack.tests if test.group == "random"]
    assert answers.count("0\n") <= len(answers) / 2


def test_a_cap_on_the_steps_is_caught_even_where_most_inputs_converge_early(tmp_path, build):
    format = "[Line(t=Int(1, 60), rate=Real(0.01, 0.95, decimals=2), x=Int(0, 1))]"
    body = 'for _ in range(t):\n    x *= rate\nyield reals("it", x)'
    pack = build(problem_file(tmp_path, body, format, parameters="t, rate, x")).pack
    tests = [map(float, text.split()) for text in inputs(pack)]
    assert any(x * (rate ** min(t, 30) - rate**t) > 0.001 for t, rate, x in tests)


def test_repair_meets_a_guarantee_that_chance_does_not(tmp_path, build):
    body = f'require(x == sorted(x), "The values rise.")\n{SUM}'
    built = build(problem_file(tmp_path, body, WHOLE, 'def repair(x):\n    return {"x": sorted(x)}'))
    assert not built.unreached and len(built.pack.tests) > 30


@pytest.mark.slow
def test_a_search_catches_a_rare_mistake_and_verify_fails_for_one_that_survives(tmp_path, threads):
    after = """MISTAKES = [
        Mistake("rare", old="sum(x)", new="sum(x) + (m == 4 and x[0] == x[3] != 0 and x[1] < 0)"),
        Mistake("harmless", old="sum(x)", new="sum(x[::-1])"),
    ]"""
    path = problem_file(tmp_path, 'yield integers("the sum", sum(x) + 0 * m)', WHOLE, after)
    built = rulejudge.pack(tmp_path / "pack", path, seed=1, **threads)
    assert built.uncaught == ["harmless"] and "searched" in built.pack.groups()
    report = rulejudge.verify(built.pack.root, **threads)
    assert (report.ok, report.survivors, report.faults) == (False, ["harmless"], [])
    assert not any("- 0 * m" in diff for diff in report.mutants.values())


def test_ties_that_the_statement_rules_on_are_tested(tmp_path, build, threads):
    body = 'yield integers("place", max(range(m), key=x.__getitem__))'
    later = 'MISTAKES = [Mistake("later", old="range(m)", new="range(m)[::-1]")]\n'
    assert build(problem_file(tmp_path, body, WHOLE, later), "unruled").uncaught == ["later"]
    assert build(problem_file(tmp_path, body, WHOLE, later + 'TIES = "The first wins."')).uncaught == []


@pytest.mark.slow
def test_a_rule_for_ties_that_no_fair_test_reaches_is_named(tmp_path, build):
    for key, is_named in [("x[i]", False), ("math.exp(x[i] / 50)", True)]:
        body = f'yield integers("place", max(range(m), key=lambda i: {key}))'
        built = build(problem_file(tmp_path, body, WHOLE, 'TIES = "The first wins."'))
        assert ("a tie that TIES decides" in built.reasons) == is_named


@pytest.mark.slow
def test_a_seed_gives_the_same_bytes_on_any_workers_and_from_any_path(tmp_path, threads):
    path = problem_file(tmp_path, 'yield reals("it", math.log(1 + max(x) ** 2) / m)')
    (tmp_path / "other").mkdir()
    rulejudge.pack(tmp_path / "a", path, seed=3, **threads)
    rulejudge.pack(tmp_path / "b", shutil.copy(path, tmp_path / "other"), seed=3, jobs=2)
    assert tree(tmp_path / "a") == tree(tmp_path / "b")
    assert (tmp_path / "a/task.py").read_bytes() == path.read_bytes()


def test_a_strangers_pack_runs_only_once_its_file_is_named(tmp_path, build, monkeypatch):
    root = build(problem_file(tmp_path, SUM, WHOLE), tests=3).pack.root
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "another user"))
    (tmp_path / "mine.py").write_text(READ)
    with monkeypatch.context() as patched:
        patched.setattr("rulejudge.problems.from_file.derive", lambda *_: pytest.fail("the copy was run"))
        for command in [
            ["verify", root],
            ["tolerance", root],
            ["pack", root],
            ["judge", "--pack", root, tmp_path / "mine.py"],
            ["export", root, tmp_path / "out.zip", "--format", "cats"],
        ]:
            result = run(*command)
            assert (result.exit_code, f"--problem {root / 'task.py'}" in result.stderr) == (2, True), command
    assert (
        run("export", root, tmp_path / "out.zip", "--format", "cats", "--problem", root / "task.py").exit_code
        == 0
    )
    assert run("verify", root, "-j", 1).exit_code == 0


@pytest.mark.parametrize("change", ["copy", "name", "no hash"])
def test_a_tampered_pack_runs_nothing(tmp_path, build, monkeypatch, change):
    root = build(problem_file(tmp_path, SUM, WHOLE), tests=3).pack.root
    manifest = json.loads((root / "manifest.json").read_text())
    if change == "copy":
        problem_file(root, SUM.replace("sum(", "max("), WHOLE)
    else:
        manifest["problem"] = "../task" if change == "name" else str(root / "task.py")
        manifest = {
            key: value for key, value in manifest.items() if change == "name" or key != "problem_sha256"
        }
    (root / "manifest.json").write_text(json.dumps(manifest))
    monkeypatch.setattr("rulejudge.problems.from_file.derive", lambda *_: pytest.fail("the copy was run"))
    with pytest.raises(rulejudge.InputError):
        rulejudge.verify(root)


@needs_sandbox
def test_an_edited_file_never_meets_old_answers_or_results(tmp_path, build, threads):
    path, mine = problem_file(tmp_path, SUM, WHOLE), tmp_path / "mine.py"
    (tmp_path / "own.in").write_text("2\n3\n4\n")
    mine.write_text(READ + "print(sum(x))")
    pack = build(path, tests=3, add=[tmp_path / "own.in"]).pack
    assert rulejudge.judge(pack.root, mine, **threads).all_accepted
    build(path, void={"4": "It is disputed."})
    problem_file(tmp_path, SUM.replace("sum(x)", "sum(x) + 1"), WHOLE)
    with pytest.raises(rulejudge.RulejudgeError, match=r"another version of \S*task"):
        rulejudge.judge(pack.root, mine, problem=path, **threads)
    pack = build(path).pack
    assert (pack.answer_path(pack.tests[-1]).read_text(), list(pack.void)) == ("8\n", ["004"])
    assert rulejudge.judge(pack.root, mine, **threads).grades[0].passed == 0


@pytest.mark.slow
@needs_sandbox
def test_a_submission_cannot_read_the_file_even_inside_a_visible_folder(tmp_path, build, threads):
    path = problem_file(Path(sys.prefix), SUM, WHOLE, name=f"{tmp_path.name}.py")
    try:
        (spy := tmp_path / "spy.py").write_text(
            READ + f"print(sum(x) + ('solve' in open({str(path)!r}).read()))"
        )
        pack = build(path, tests=3).pack
        verdicts = {rulejudge.judge(pack.root, spy, **threads).grades[0].verdict}
        report = rulejudge.stress(spy, path, tests=3, **threads)
    finally:
        path.unlink()
    assert "wrong answer" not in {*verdicts, report.failure and report.failure.verdict}


@needs_sandbox
def test_an_accepted_solution_that_fails_stops_the_build_until_its_test_is_void(tmp_path, build):
    path, mine = problem_file(tmp_path, SUM, WHOLE), tmp_path / "mine.py"
    mine.write_text(READ + "print(sum(x) + (x == [5, 6]))")
    (tmp_path / "own.in").write_text("2\n5\n6\n")
    options = {"tests": 3, "add": [tmp_path / "own.in"], "accepted": [mine]}
    with pytest.raises(rulejudge.RejectedError, match=r"mine\.py fails test 004.*the sum: line 1") as caught:
        build(path, **options)
    assert "    5" in caught.value.__notes__ and "--seed 1 --void 004" in caught.value.__notes__[-1]
    assert not (tmp_path / "pack").exists()
    assert build(path, void={"004": "It is disputed."}, **options).pack.void == {"004": "It is disputed."}


@pytest.mark.slow
@needs_sandbox
def test_a_wrong_solution_gets_a_test_or_is_reported(tmp_path, build, threads):
    path, wrong = problem_file(tmp_path, SUM, WHOLE), tmp_path / "wrong"
    wrong.mkdir()
    (wrong / "sets.py").write_text(READ + "print(sum(set(x)))")
    (wrong / "right.py").write_text(READ + "print(sum(x))")
    (tmp_path / "own.in").write_text("2\n5\n6\n")
    built = build(path, tests=0, add=[tmp_path / "own.in"], wrong=wrong)
    assert built.surviving == [str(wrong / "right.py")]
    assert [grade.passed for grade in rulejudge.judge(built.pack.root, wrong, **threads).grades] == [2, 1]


@needs_sandbox
def test_stress_reduces_and_names_the_mistake(tmp_path, threads):
    path = problem_file(tmp_path, SUM, WHOLE, 'MISTAKES = [Mistake("sets", old="sum(x)", new="sum(set(x))")]')
    (tmp_path / "wrong.py").write_text(READ + "print(sum(set(x)))")
    failure = rulejudge.stress(tmp_path / "wrong.py", path, seed=1, **threads).failure
    assert failure.input.startswith("2\n") and failure.minimal
    assert [each.name for each in failure.mistakes] == ["sets"]


@pytest.mark.slow
def test_an_export_has_a_statement_a_validator_and_solutions_that_stand_alone(tmp_path, build):
    source = (
        (COURSE / "neighbours.py").read_text().replace("Classify", "```\n# a_b\n```\n\n## Note\n\n> Classify")
    )
    (path := tmp_path / "K Nearest.py").write_text(source)
    pack = build(path, tests=6).pack
    package = rulejudge.export(pack.root, tmp_path / "out", "kattis")
    assert (package.languages, package.solutions[:2]) == (
        ["en"],
        ["accepted/plain.py", "wrong_answer/manhattan.py"],
    )
    statement = (package.path / "problem_statement/problem.en.tex").read_text()
    assert "the earlier is nearer" in statement and r"$k$ is from $1$ to \texttt{min(m, 25)}" in statement
    validator = package.path / "input_validators/validator/validator.py"
    for test, text in zip(pack.tests, inputs(pack), strict=True):
        assert run_alone(validator, stdin=text.encode()).returncode == 42
        output = run_alone(package.path / "submissions/accepted/plain.py", stdin=text.encode()).stdout
        assert output == pack.answer_path(test).read_bytes()
    assert run_alone(validator, stdin=b"1 1 2 2\n0 0\n1\n0\n").returncode == 43


def test_the_statement_exists_in_the_languages_that_the_file_has(tmp_path, build):
    path = problem_file(
        tmp_path, SUM, WHOLE, 'TRANSLATIONS = {"ru": "# Сумма\\n\\n## Выходные данные\\n\\nСумма."}'
    )
    path.write_text(path.read_text().replace("The story.", r"Find $\frac{\nu}{\beta}$."))
    package = rulejudge.export(build(path, tests=3).pack.root, tmp_path / "out", "kattis")
    english, russian = (
        (package.path / f"problem_statement/problem.{each}.tex").read_text() for each in ("en", "ru")
    )
    assert r"$\frac{\nu}{\beta}$" in english and "Первая строка содержит целое число $m$." in russian


@pytest.mark.parametrize("name", NAMES)
def test_a_course_file_is_short(name):
    assert len((COURSE / f"{name}.py").read_text().splitlines()) < 80


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_course_pack_passes_its_solutions_and_catches_its_mistakes(tmp_path, name):
    options = {"seed": 1, "accepted": COURSE / "solutions" / name, "limits": Limits(seconds=60)}
    built = rulejudge.pack(tmp_path / "pack", COURSE / f"{name}.py", **options)
    # A class with one row has no variance.
    assert (built.uncaught, built.unreached) == ([], ["m = s"] if name == "bayes" else [])


CATALAN = "math.comb(2 * n, n) // (n + 1)"


@needs_sandbox
def test_an_integer_that_no_float_holds_goes_through_every_command(tmp_path, build, threads):
    path = problem_file(tmp_path, f'yield integers("it", {CATALAN})', "[Line(n=Int(1, 600))]", parameters="n")
    for name, slip in [("right.py", "0"), ("wrong.py", "(n > 300)")]:
        (tmp_path / name).write_text(f"import math\nn = int(input())\nprint({CATALAN} + {slip})")
    solutions = [tmp_path / "right.py", tmp_path / "wrong.py"]
    pack = build(path).pack
    assert "600\n" in inputs(pack) and rulejudge.verify(pack.root, **threads).ok
    assert rulejudge.tolerance(pack.root, **threads).safe
    right, wrong = rulejudge.judge(pack.root, solutions, **threads).grades
    n = int(inputs(pack)[int(wrong.failing_test) - 1])
    assert (right.points, wrong.verdict, n > 300) == (100, "wrong answer", True)
    assert "only where n is at least 3" in wrong.clues[0].text
    due = rulejudge.solve(f"{n}\n", path).strip()
    assert wrong.message.endswith(f"differ from character {len(due)} on")


def test_an_integer_that_no_judge_reads_is_refused_with_its_line(tmp_path):
    body = 'big = 10**5000\nyield integers("it", big // 10 ** (5000 - n))'
    path = problem_file(tmp_path, body, "[Line(n=Int(1, 5000))]", parameters="n")
    assert rulejudge.check("1998\n", str(10**1998), path)
    assert rulejudge.explain("2\n", path)[0].variables == {"big": "1.000000000e+5000"}
    with pytest.raises(rulejudge.RulejudgeError, match=r"line 14: .* 2,000 digits or more"):
        rulejudge.solve("5000\n", path)
