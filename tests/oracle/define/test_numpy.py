"""NumPy in a program's problem file: answers, fairness, traces, mistakes and the exported solution."""

import subprocess
import sys

import pytest

import rulejudge
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.source import ProblemSource
from rulejudge.define.trace import Int32, Trace
from rulejudge.problems import find_problem, find_question
from rulejudge.runtime.errors import ProblemFileError
from tests.oracle.define.files import FIRST_LINE, REALS, WHOLE, column, problem_file

STABLE = "@question(stable=True)"
LOGITS = '[Line(m=Int(2, 30)), Rows("m", x=Real(-1000, 1000, decimals=2))]'
NEAR_2E9 = '[Line(m=Int(2, 300)), Rows("m", x=Real(1991232345, 1991232385, decimals=3))]'


def numpy_file(folder, body, format=REALS, after="", **options):
    """The body starts on the second line of `solve`."""
    return problem_file(folder, f"x = np.array(x)\n{body}", format, f"{after}\nimport numpy as np", **options)


def status(path, *values):
    return rulejudge.assess(column(*values), path).status


def test_arrays_and_scalars_are_printed_by_the_proof_and_by_the_exported_solution(tmp_path):
    body = """
yield reals("mean", x.mean()), integers("place", x.argmax()), reals("sign", np.where(x[0] > 0, 1, -0.5))
yield integers("order", unordered(np.flatnonzero(x > 0)))
yield reals("axes", up_to_sign(np.stack([x, x / 4]), axis=1))
yield words("names", np.array(["no", "yes"])[(x > 0).astype(int)]), integers("ends", [x.size, (x > 0).sum()])
"""
    path, given = numpy_file(tmp_path, body), column(1, -2, 4)
    solution = tmp_path / "plain.py"
    solution.write_text(find_problem(str(path)).solutions()["accepted/plain.py"])
    printed = subprocess.run([sys.executable, solution], input=given, capture_output=True, text=True).stdout
    assert printed == "1.0 2 1.0\n0 2\n1.0 -2.0 4.0\n0.25 -0.5 1.0\nyes no yes 3 2\n"
    expected = [[1, 2, 1], [0, 2], [1, -2, 4], [0.25, -0.5, 1], ["yes", "no", "yes", 3, 2]]
    assert [list(row) for row in rulejudge.assess(given, path).answer.rows] == expected


@pytest.mark.parametrize(
    "imports",
    [
        "import numpy.typing\nf = numpy.sqrt",
        "import numpy.typing as t\nf = np.sqrt",
        "from numpy import sqrt as f",
    ],
)
def test_imports(tmp_path, imports):
    path = numpy_file(tmp_path, f'{imports}\nyield reals("roots", f(x))')
    assert rulejudge.assess(column(4, 9), path).answer.values == [2, 3]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("from numpy.random import rand\nyield 1", "more than one answer"),
        ("from numpy import kaiser\nyield 1", "`numpy.kaiser` is not covered"),
        ('yield reals("it", np.log(-abs(x) - 1))', "a NaN reaches the output"),
        ('yield integers("it", np.log(-abs(x) - 1) > 0)', "a NaN reaches a comparison"),
        ('yield integers("it", np.full(m, 2**62) * 2)', "passes 64 bits"),
        ('yield reals("it", x[None])', "a flat list"),
    ],
)
def test_errors_name_the_line(tmp_path, body, words):
    with pytest.raises(ProblemFileError, match=f"line {FIRST_LINE + 1}: .*{words}"):
        status(numpy_file(tmp_path, body), 1, 2)


@pytest.mark.parametrize("format", [WHOLE, REALS], ids=["integers", "input reals"])
@pytest.mark.parametrize(
    "choice",
    [
        *("x.argmax()", "np.argmin(-x[None], axis=1)[0]", "np.argsort(-x)[0]", "np.lexsort((x * 0, -x))[0]"),
        *("np.argpartition(-x, 0)[0]", "max(range(m), key=lambda i: x[i])"),
    ],
)
def test_a_tie_needs_a_rule_only_if_it_changes_the_output(tmp_path, choice, format):
    body = f'yield integers("place", {choice})'
    path = numpy_file(tmp_path, body, format)
    assert [status(path, 1, 5, 5, 2), status(path, 1, 1, 5, 2)] == ["tied", "fair"]
    assert status(numpy_file(tmp_path, f'yield reals("value", x[{choice}])', format), 1, 5, 5, 2) == "fair"
    assert status(numpy_file(tmp_path, body, format, 'TIES = "The first wins."'), 1, 5, 5, 2) == "fair"


@pytest.mark.parametrize(
    ("output", "values", "expected"),
    [
        ("np.argmax(x / 3)", (5, 5, 1), "tied"),
        ("x / 3 * 3 > 1", (1, 2), "tied"),
        ("np.floor(x / 3 * 3)", (1, 2.5), "tied"),
        ("np.argpartition(x, 2)[:2]", (1, 2, 3), "tied"),
        ("np.sort(np.argpartition(x, 2)[:2])", (1, 2, 3), "fair"),
        ("(y := np.exp(x)) == y.max()", range(12), "fair"),
        ("(y := np.exp(x)) == y.max()", (1, 3, 3), "tied"),
        ("np.maximum(x / 3 * 3 - x, 0) > 0", (1, 2), "tied"),
        ("2.0 * (x > 0) - 1 == np.sign(x)", (1, -2) * 6, "fair"),
        ("np.eye(2)[(x > 0) * 1].sum(0) == 6", (1, -2) * 6, "fair"),
        ("np.eye(2)[(x > 0) * 1].sum(0).argmax()", (1, -2) * 6, "tied"),
        ("np.argmax(x > 1)", (1, 2, 3), "fair"),
        ("np.unique(x, return_counts=True)[1]", (1, 2, 2), "fair"),
        ("[(x / 3).max(), *np.sort(x / 3), *np.clip(x / 3 * 3, 0, 5), *abs(x / 3 * 3 - x)]", (5, 5), "fair"),
        ("np.where(x > 0, x * np.log(x), 0)", (0, 0.5) * 6, "fair"),
        ("np.exp(np.where(x > 0, x, -np.inf))", (0, 0.5) * 6, "fair"),
    ],
)
def test_close_calls(tmp_path, output, values, expected):
    assert status(numpy_file(tmp_path, f'yield reals("it", {output})'), *values) == expected


def test_a_rule_settles_a_tie_of_counts_that_are_kept_in_floats(tmp_path):
    body = 'votes = np.zeros(3)\nfor label in x:\n    votes[label] += 1\nyield integers("it", votes.argmax())'
    assert status(numpy_file(tmp_path, body, WHOLE), 2, 1, 1, 2) == "tied"
    assert status(numpy_file(tmp_path, body, WHOLE, 'TIES = "The least wins."'), 2, 1, 1, 2) == "fair"


def test_cancellation_in_an_array_is_blamed_on_its_line(tmp_path):
    body = 'gaps = (x + 1e12) / 3 - 1e12 / 3\nyield reals("it", gaps)'
    reason = rulejudge.assess(column(*range(12)), numpy_file(tmp_path, body)).reason
    assert f"line {FIRST_LINE + 1} " in reason and "cancellation" in reason


@pytest.mark.parametrize(
    ("body", "format", "names"),
    [
        ("x -= x.max()\ny = np.exp(x) / np.exp(x).sum()", LOGITS, ["exp-overflow", "exp-underflow"]),
        (
            "z = x - x.max()\ny = z - np.log(np.exp(z).sum())",
            LOGITS,
            ["exp-overflow", "exp-underflow", "log-of-probability"],
        ),
        ("e = np.exp(-abs(x))\ny = np.where(x > 0, 1, e) / (1 + e)", LOGITS, ["exp-of-either-sign"]),
        ("y = np.sqrt(((x - x.mean()) ** 2).mean())", NEAR_2E9, ["expanded-product"]),
        ("y = np.log(np.tile(abs(x) + 1, 9)).sum()", LOGITS, ["log-of-product"]),
    ],
)
def test_naive_formulas_are_found_in_arrays(tmp_path, body, format, names):
    path = numpy_file(tmp_path, f'{body}\nyield reals("it", y)', format, before=STABLE)
    assert [mistake.name for mistake in find_question(str(path)).jury().mistakes] == names


def traced(tmp_path, body, arithmetic, *values):
    path = numpy_file(tmp_path, body, WHOLE)
    data = find_question(str(path)).load(column(*values))
    return Algorithm(ProblemSource(str(path), path.read_text()), is_traced=True).answer(data, arithmetic)


@pytest.mark.parametrize("output", ["x < 3", "np.maximum(x, 3)", "x.clip(min=3)", "np.where(x // 3, 1, 0)"])
def test_the_trace_counts_each_element_as_a_branch(tmp_path, output):
    traced(tmp_path, f'yield integers("it", {output})', trace := Trace(), 1, 2, 3, 50, 60)
    assert sorted(trace.outcomes.values()) == [2, 3]


def test_the_trace_has_the_gaps_and_ranges_of_arrays(tmp_path):
    traced(tmp_path, 'yield integers("it", x * 10 > 11)', trace := Trace(), 0, 1, 7)
    assert [10, 70] in trace.ranges.values() and [1, 59] in trace.ranges.values()
    assert len(trace.zeros) == len(trace.neighbours) == 1


def test_int32_wraps_in_arrays(tmp_path):
    answer = traced(
        tmp_path, 'yield integers("it", x * 2**30), integers("sum", (x * 2**29).sum())', Int32(), 1, 3
    )
    assert answer.values == [2**30, -(2**30), -(2**31)]


def test_repair_check_and_explain_take_arrays(tmp_path):
    repair = 'def repair(x):\n    return {"x": np.sort(x) + np.array(0.001)}'
    check = "def near(found, x):\n    np.testing.assert_allclose(found, np.cumsum(x), atol=0.01)\n"
    body = 'sums, top = x.cumsum(), x.max()\nyield reals("sums", sums)'
    path = numpy_file(tmp_path, body, after=repair, before=f"{check}@question(check=near)")
    question = find_question(str(path))
    assert str(question.load(column(3, -1.5, 2)).repaired()) == column(-1.5, 2.0, 3.0)
    assert status(path, 1, 2.5) == "fair"
    assert rulejudge.explain(column(1, 2.5), path)[0].variables == {"sums": "[1, 3.5]", "top": "2.5"}
