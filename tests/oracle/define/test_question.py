"""`@question` on a program: tolerances, words, wrappers and checks, from the file to the verdict."""

import json
import math
from decimal import Decimal
from unittest.mock import patch

import pytest

import rulejudge
from rulejudge.define import Tolerance
from rulejudge.define.algorithm import Algorithm
from rulejudge.exporting.export import FORMATS
from rulejudge.packs.opening import open_pack
from rulejudge.problems import find_problem, find_question
from rulejudge.runtime.files import sha256
from tests.oracle.define.files import COURSE, REALS, WHOLE, column, problem_file, short_searches
from tests.oracle.exporting.packs import run_alone
from tests.support import run

PROBABILITIES = '[Line(m=Int(1, 100)), Rows("m", x=Real(0.01, 0.3, decimals=2))]'
PRODUCT = 'yield reals("the product", math.prod(x))'
READ = "import math\nm, *x = map(float, open(0).read().split())\n"


@pytest.fixture
def build(tmp_path, threads):
    def build(path, **options):
        with short_searches():
            return rulejudge.pack(tmp_path / "pack", path, **{"seed": 1, **threads, **options})

    return build


@pytest.fixture
def grades(tmp_path, threads):
    def grades(*sources):
        paths = [tmp_path / f"solution{number}.py" for number in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(READ + source)
        return rulejudge.judge(tmp_path / "pack", paths, sandbox=False, **threads).grades

    return grades


@pytest.mark.parametrize(
    ("declared", "absolute", "relative", "expected"),
    [
        ("", None, None, ("0.001", "1e-5")),
        ("", "1e-7", None, ("1e-7", "1e-7")),
        ("", "0.1", None, ("0.1", "1e-5")),
        ("", 0, None, (0, "1e-5")),
        ("", None, 0, ("0.001", 0)),
        ("@question", None, "1e-9", ("0.001", "1e-9")),
        ("@question(tolerance=Tolerance(abs=0.01))", None, None, ("0.01", 0)),
        ("@question(tolerance=Tolerance(abs=0.01))", "1e-4", None, ("1e-4", 0)),
        ("@question(tolerance=Tolerance(rel=1e-6))", None, None, (0, "1e-6")),
        ("@question(tolerance=Tolerance(abs=1e-3, rel=1e-5))", "1e-8", None, ("1e-8", "1e-5")),
    ],
)
def test_the_options_override_the_file_and_its_defaults(tmp_path, declared, absolute, relative, expected):
    path = problem_file(tmp_path, PRODUCT, before=declared)
    assert find_question(path, absolute, relative).tolerance == Tolerance(abs=expected[0], rel=expected[1])


def test_a_built_in_problem_has_no_relative_part_unless_it_is_given():
    assert find_question("onerule", "0.01").tolerance == Tolerance(abs="0.01")
    text = str(find_question("trees").sample())
    output = " ".join(str(float(token) * 1.004) for token in rulejudge.solve(text, "trees").split())
    assert not rulejudge.check(text, output, "trees")
    assert rulejudge.check(text, output, "trees", relative_tolerance=0.005)
    with pytest.raises(rulejudge.RulejudgeError, match="bounds of trees are absolute"):
        rulejudge.check(text, output, "trees", 0, 0.005)


def test_six_significant_digits_of_a_huge_answer_pass_by_default(tmp_path, build, grades):
    build(
        problem_file(tmp_path, 'yield reals("it", math.prod(1 + 100 * v for v in x[:9]))', PROBABILITIES),
        tests=8,
    )
    printing = 'print(format(math.prod(1 + 100 * v for v in x[:9]), "{}"))'
    six, four = grades(printing.format("g"), printing.format(".4g"))
    assert (six.points, four.verdict) == (100, "wrong answer")
    assert "too few digits" in four.message and "too few digits" in four.clues[0].text


@pytest.mark.slow
def test_tiny_answers_keep_their_digits_through_every_command(tmp_path, build, grades, threads):
    path = problem_file(tmp_path, PRODUCT, PROBABILITIES, before="@question(tolerance=Tolerance(rel=1e-6))")
    assert rulejudge.solve(column(*["0.01"] * 100), path) == "1.000000000000e-200\n"
    assert rulejudge.solve(column(*["0.01"] * 100), path, digits=3) == "0.000\n"
    root = build(path).pack.root
    sources = ["print(math.exp(sum(map(math.log, x))))", "print(0)", "print(math.prod(x[:60]))"]
    right, zero, capped = grades(*sources)
    assert (right.points, zero.points, capped.verdict) == (100, 0, "wrong answer")
    assert rulejudge.verify(root, **threads).ok
    report = rulejudge.tolerance(root, html=tmp_path / "report.html", **threads)
    assert (report.safe, report.significant_digits, report.relative_tolerance) == (True, 7, Decimal("1e-6"))
    assert not rulejudge.tolerance(root, relative_tolerance=1e-8, **threads).safe
    options = {"sandbox": False, "tests": 30, "seed": 1, "only": ["large"], **threads}
    assert rulejudge.stress(tmp_path / "solution0.py", path, **options).failure is None
    assert rulejudge.stress(tmp_path / "solution2.py", path, **options).failure.input.startswith("61\n")
    package = rulejudge.export(root, tmp_path / "task", "icpc")
    statement = (package.path / "statement/problem.en.tex").read_text()
    assert "relative error is at most $0.000001$" in statement and "$7$ or more significant" in statement


def test_without_an_absolute_part_a_computed_zero_is_unfair_and_a_written_one_is_not(tmp_path):
    body = 'yield reals("it", [0, max(x) - min(x)])'
    path = problem_file(tmp_path, body, before="@question(tolerance=Tolerance(rel=1e-6))")
    assert rulejudge.assess(column(1, 2), path).status == "fair"
    assert "no absolute part" in rulejudge.assess(column(2, 2), path).reason
    assert rulejudge.assess(column(2, 2), path, tolerance=1e-9).status == "fair"


def test_a_tolerance_below_a_billionth_works_where_it_is_fair(tmp_path, build, grades):
    path = problem_file(tmp_path, 'yield reals("it", sum(x[:3]))', PROBABILITIES)
    built = build(path, tolerance="1e-12", tests=6)
    assert built.fair_tolerance is None
    assert [each.points for each in grades("print(sum(x[:3]))", "print(sum(x[:3]) + 3e-12)")] == [100, 0]


@pytest.mark.slow
@pytest.mark.parametrize("problem", ["onerule", "file"])
def test_where_most_draws_are_unfair_a_tolerance_that_works_is_named(tmp_path, problem):
    if problem == "file":
        problem = problem_file(
            tmp_path, 'yield reals("it", sum(v * v for v in x) / 7 * 1000)', REALS.replace("30", "3")
        )
    result = run("pack", tmp_path / "pack", "--problem", problem, "--tolerance", "1e-14", "--seed", 1, "-j1")
    options = result.stderr.partition("would be fair with ")[2].split()[:4]
    question = find_question(problem, options[1], options[3])
    assert question.assess(question.sample()).status == "fair"


def test_reading_a_stored_answer_never_runs_solve(tmp_path, build):
    body = 'yield words("the sign", "up" if sum(x) > 0 else "down"), integers("value", unordered(x), first=1)'
    root = build(problem_file(tmp_path, body, WHOLE), tests=4).pack.root
    with patch.object(Algorithm, "run", side_effect=AssertionError):
        pack = open_pack(root)
        test = pack.read_test(pack.tests[-1])
        answer = pack.question.read_answer(test)
        message = pack.question.compare(b"sideways", answer, test.input).message
    assert message.startswith("the sign: ") and answer.freedoms[0].kind == "order"


@pytest.mark.parametrize("types", [b"{}", b"[", b'{"lines": [7]}'])
def test_types_that_were_edited_in_a_pack_are_a_fault(tmp_path, build, threads, types):
    root = build(problem_file(tmp_path, 'yield integers("it", unordered(x))', WHOLE), tests=2).pack.root
    manifest = json.loads((root / "manifest.json").read_text())
    manifest["tests"][1]["types_sha256"] = sha256(types)
    (root / "tests/002.json").write_bytes(types)
    (root / "manifest.json").write_text(json.dumps(manifest))
    assert "other ways" in rulejudge.verify(root, **threads).faults[0]


@pytest.mark.parametrize(
    ("output", "status"),
    [("integers('it', best)", "tied"), ("integers('it', unordered(best))", "fair")],
)
def test_a_tie_whose_outcomes_are_all_accepted_is_fair(tmp_path, output, status):
    body = f"best = sorted(range(m), key=lambda i: x[i])[:2]\nyield {output}"
    assert rulejudge.assess(column(1, 1, 5), problem_file(tmp_path, body, WHOLE)).status == status


ANY_LEAST = """\
def check(found, x):
    assert len(found) == 1 and 0 <= found[0] < len(x) and x[found[0]] == min(x), "it is not the least"

@question(check=check)"""
FORMS = {
    "unordered": (
        "yield integers('it', unordered(x))",
        "",
        "print(*map(int, sorted(x)))",
        "print(*map(int, set(x)))",
    ),
    "up_to_sign": ("yield reals('it', up_to_sign(x))", "", "print(*(-v for v in x))", "print(*map(abs, x))"),
    "up_to_renaming": (
        "yield integers('it', up_to_renaming(v % 3 for v in x))",
        "",
        "print(*(int(v + 1) % 3 + 5 for v in x))",
        "print(*(int(v) % 2 for v in x))",
    ),
    "check=": (
        "yield integers('it', x.index(min(x)))",
        ANY_LEAST,
        "print(len(x) - 1 - x[::-1].index(min(x)))",
        "print(x.index(max(x)))",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_another_right_answer_passes_everywhere_and_a_wrong_one_nowhere(
    tmp_path, build, grades, threads, form
):
    body, before, right, wrong = FORMS[form]
    path = problem_file(tmp_path, body, WHOLE, before=before)
    pack = build(path, tests=10).pack
    passed, failed = grades(right, wrong)
    assert (passed.verdict == "accepted", failed.verdict == "accepted") == (True, False)
    assert not [clue for clue in failed.clues if "is due" in clue.text]
    assert rulejudge.verify(pack.root, **threads).ok
    options = {"sandbox": False, "tests": 40, "seed": 1, "only": ["small"], **threads}
    found = [
        rulejudge.stress(tmp_path / f"solution{number}.py", path, **options).failure for number in (0, 1)
    ]
    assert found[0] is None and len(found[1].input.split()) <= 4

    cats = rulejudge.export(pack.root, tmp_path / "cats", "cats").path
    verdicts = set()
    for test in map(pack.read_test, pack.tests):
        for number in (0, 1):
            output = run_alone(tmp_path / f"solution{number}.py", stdin=test.input).stdout
            (cats / "out").write_bytes(output)
            shipped = run_alone(
                "checker.py", f"tests/{test.name}.in", "out", f"tests/{test.name}.ans", cwd=cats
            )
            is_accepted = rulejudge.check(test.input.decode(), output, path).accepted
            assert (shipped.returncode == 0, b"least" in shipped.stdout) == (is_accepted, False)
            verdicts.add((number, is_accepted))
    assert (0, False) not in verdicts and (1, False) in verdicts

    with pytest.raises(
        rulejudge.RulejudgeError, match=f"the polygon format cannot judge answers with `{form}`"
    ):
        rulejudge.export(pack.root, tmp_path / "polygon.zip", "polygon")
    assert [name for name, each in FORMATS.items() if not each.runs_comparator] == ["polygon"]


def test_a_check_must_accept_the_answer_of_solve(tmp_path):
    path = problem_file(tmp_path, "yield integers('it', x.index(max(x)))", WHOLE, before=ANY_LEAST)
    with pytest.raises(
        rulejudge.ProblemFileError, match=r"rejects the answer of `solve` \(it is not the least"
    ):
        rulejudge.assess(column(1, 2), path)


def test_a_check_that_printing_would_fail_makes_an_input_unfair(tmp_path):
    check = "def check(found, x):\n    assert abs(found[0] ** 2 - abs(x[0])) < 1e-6\n\n@question(check=check)"
    path = problem_file(tmp_path, "yield reals('it', math.sqrt(abs(x[0])))", before=check)
    assert "once it is printed as %.3f" in rulejudge.assess(column(2), path).reason
    assert rulejudge.check(column(2), f"{-math.sqrt(2):.9f}", path, tolerance=1e-9).accepted
    assert rulejudge.assess(column(2), path, tolerance=1e-9).status == "fair"


def test_a_check_that_would_leave_only_round_answers_is_refused_with_a_tolerance_that_works(tmp_path, build):
    check = "def check(found, x):\n    assert abs(7 * found[0] - sum(x)) < 1e-5\n\n@question(check=check{})"
    with pytest.raises(rulejudge.NoAnswerError, match="ask for more digits") as refusal:
        build(problem_file(tmp_path, "yield reals('it', sum(x) / 7)", before=check.format("")))
    cure = str(refusal.value).split("`")[-2]
    pack = build(
        problem_file(tmp_path, "yield reals('it', sum(x) / 7)", before=check.format(f", {cure}"))
    ).pack
    values = [pack.question.read_answer(pack.read_test(test)).values[0] for test in pack.tests]
    assert sum(value != round(value, 6) for value in values) > len(values) / 2


def test_a_handout_never_holds_a_function_of_the_solution(tmp_path, build):
    before = "def least(x):\n    return min(x)\n\n" + ANY_LEAST.replace("min(x)", "least(x)")
    root = build(
        problem_file(tmp_path, "yield integers('it', x.index(least(x)))", WHOLE, before=before), tests=3
    ).pack.root
    with pytest.raises(rulejudge.RulejudgeError, match="calls `least` as `solve` does"):
        rulejudge.export(root, tmp_path / "handout.zip", "student")


def test_mutants_leave_the_check_alone():
    question = find_question(COURSE / "folds.py")
    assert "solve" not in question.comparator.check
    assert not [each for each in question.jury().mutants() if "assert" in each.change]


def test_ties_and_repair_may_be_given_to_the_question(tmp_path, build):
    before = (
        "def ordered(x):\n    return {'x': sorted(x)}\n\n@question(ties='Take the first.', repair=ordered)"
    )
    body = "require(x == sorted(x), 'It is sorted.')\nyield integers('it', x.index(max(x)))"
    path = problem_file(tmp_path, body, WHOLE, before=before)
    assert rulejudge.assess(column(1, 2, 2), path).status == "fair"
    pack = build(path).pack
    assert any(pack.input_path(test).read_text().startswith("30\n") for test in pack.tests)
    assert "Take the first." in pack.problem.statement("en")[0].markdown


def test_a_rebuild_follows_a_tolerance_that_was_edited_in_the_file(tmp_path, build):
    build(problem_file(tmp_path, PRODUCT.replace("math.prod", "sum"), PROBABILITIES), tolerance=0.01, tests=2)
    edited = problem_file(tmp_path, PRODUCT, PROBABILITIES, before="@question(tolerance=Tolerance(rel=1e-4))")
    assert build(edited).pack.tolerance == Tolerance(rel=1e-4)


@pytest.mark.parametrize(
    ("before", "body", "message"),
    [
        ("@question(tolerance=1e-6)", PRODUCT, "line 12: .*write the tolerance as `Tolerance"),
        ("@question(tolerance=Tolerance())", PRODUCT, "line 12: .*above 0"),
        ("@question(tolerance=Tolerance(rel=2))", PRODUCT, "line 12: .*relative tolerance must be"),
        ("@question(tolerance=Tolerance(rel='x'))", PRODUCT, "line 12: .*must be numbers"),
        ("@question(tolerance=Tolerance(1e-6))", PRODUCT, "line 12: "),
        ("@question(Tolerance(rel=1e-6))", PRODUCT, "line 12: .*takes only keywords"),
        ("@question(points=2)", PRODUCT, "line 13: `points` .* are for function questions"),
        ("@question(check=lambda found: True)", PRODUCT, "must name a function"),
        ("def check(x):\n    pass\n@question(check=check)", PRODUCT, "line 12: `check` must take `found`"),
        ("def check(found, y):\n    pass\n@question(check=check)", PRODUCT, "takes `y`"),
        ("def check(found):\n    solve(1, [1])\n@question(check=check)", PRODUCT, "must not call `solve`"),
        ("@question\ndef other():\n    pass", PRODUCT, "line 12: `@question` goes on `solve`"),
        ("TIES = 'A.'\n@question(ties='B.')", PRODUCT, "both give the rule"),
        ("", "yield words('it', ['two words'])", "line 13: .*not one word"),
        ("", "yield words('it', ['1e5'])", "line 13: .*read as a number"),
        ("", "yield words('it', [1])", "line 13: .*no string"),
        ("", "yield integers('it', ['a'])", "line 13: .*use `words`"),
        ("", "yield unordered(x)", "line 13: yield `integers"),
        ("", "yield reals('it', up_to_renaming(x))", "line 13: .*not reals"),
        ("", "yield words('it', up_to_sign(['a']))", "line 13: .*not words"),
        ("", "yield reals('it', up_to_sign([[1, 2], [3]], axis=0))", "line 13: .*one length"),
        ("", "yield reals('it', up_to_sign(x, axis=2))", "line 13: .*axis=0"),
        ("", "yield reals('it', up_to_sign(unordered(x)))", "line 13: .*another directly"),
        ("", "yield reals('a', x), reals('b', unordered([x, x]))", "line 13: .*alone"),
    ],
)
def test_a_misuse_is_named_with_its_line(tmp_path, before, body, message):
    with pytest.raises(rulejudge.ProblemFileError, match=message):
        rulejudge.solve(column(1, 2), problem_file(tmp_path, body, before=before))


@pytest.mark.parametrize(
    "body",
    [
        "yield integers('a', m), words('b', unordered(['x', 'y']))",
        "yield reals('a', up_to_sign([x, x[::-1]], axis=0))\nyield up_to_sign(reals('b', x))",
        "yield unordered((integers('a', i), reals('b', up_to_sign(x[:i]))) for i in range(m))",
        "yield integers('a', unordered([unordered({1, 2}), unordered({3})]))\nyield words('b', 'end')",
    ],
)
def test_the_exported_solution_prints_what_solve_yields(tmp_path, body):
    path = problem_file(tmp_path, body)
    (tmp_path / "plain.py").write_text(find_problem(path).solutions()["accepted/plain.py"])
    text = column(1.5, -2, 3)
    output = run_alone(tmp_path / "plain.py", stdin=text.encode()).stdout
    assert rulejudge.check(text, output, path).accepted
    assert len(output.splitlines()) == len(rulejudge.solve(text, path).splitlines())
