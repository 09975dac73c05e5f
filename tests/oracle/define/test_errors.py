"""Each fault in a problem file is named with its line and its cure."""

import re
from unittest.mock import patch

import pytest

import rulejudge
from rulejudge.define import prover
from rulejudge.define.algorithm import Algorithm
from tests.oracle.define.files import FIRST_LINE, REALS, WHOLE, column, problem_file
from tests.support import run

SUM = 'yield reals("sum", sum(x))'
INPUT_LINE, AFTER = FIRST_LINE - 2, FIRST_LINE + 1


def refusal(path, command="solve"):
    arguments = ["pack", path.parent / "pack", "-j", 1] if command == "pack" else [command]
    result = run(*arguments, "--problem", path, stdin=column(1, 2))
    assert result.exit_code == 2, result.output
    assert not (path.parent / "pack").exists()
    return result.stderr[result.stderr.index("error: ") :]


def assert_names(message, path, line, words):
    assert message.startswith(f"error: {path}, line {line}: ") and words in message, message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f"import pandas as pd\n{SUM}", "pack --accepted"),
        (f"from scipy.optimize import brentq\n{SUM}", "pack --accepted"),
        (f"import statistics\n{SUM}", "lists and `math`"),
        (f"import random\n{SUM}", "put whatever is random into the input"),
        (f"import helpers\n{SUM}", "a problem is one file"),
        ('yield reals("it", (1).__truediv__(3))', "a float reaches the exact run"),
        ('yield reals("it", x[0] + (1).__truediv__(3))', "a float reaches the exact run"),
        ('yield reals("it", float(f"{x[0] / 3:.2f}"))', "a float reaches the exact run"),
        ('yield reals("it", str("%f") % x[0])', "a float reaches the exact run"),
        ('yield reals("it", math.frexp(x[0]))', "math.frexp cannot be proven"),
        ('yield integers("it", [m / 2])', "use `reals`"),
        ('yield reals("it", [x])', "a flat list"),
        ("yield reals(x, x)", "the label comes first"),
        ("yield reals(x)", "the label comes first"),
        ('yield reals("it", math.inf)', "an infinity cannot be printed, on this legal input"),
        ("yield x", "yield `integers(label, values)`"),
        (f"print(x)\n{SUM}", "gives its output by `yield`"),
        ('yield reals("it", total)', "NameError: name 'total'"),
        ('yield reals("it" x)', "this is not Python"),
        (f'require(m, f"m is {{m}}.")\n{SUM}', "a fixed sentence"),
    ],
)
def test_faults_in_solve(tmp_path, body, words):
    path = problem_file(tmp_path, body)
    assert_names(refusal(path), path, FIRST_LINE, words)


@pytest.mark.parametrize(
    ("format", "words"),
    [
        ('[Line(m=Int(5, 2)), Rows("m", x=Int(0, 9))]', "`m` can have no value"),
        ('[Line(m=Int(1, 9), k=Int("m + 1", "m")), Rows("m", x=Int(0, 9))]', "`k` can have no value"),
        ('[Line(m=Int(1, 3)), Rows("m", x=Category(4, 9))]', "`x` can have no value"),
        ('[Line(m=Int(1, 3)), Rows("m", x=Real(0.11, 0.19, decimals=1))]', "`x` can have no value"),
        ('[Line(m=Int(1, 10**7)), Rows("m", x=Int(0, 9))]', "too large to prove"),
        ('[Line(m=Int(1, 9)), Rows("m", x=Real(0, 1e12))]', "fewer `decimals`"),
        ('[Line(m=Int(1, 9)), Rows("m / 2", x=Int(0, 9))]', "make its count a whole number"),
        ('[Line(m=Int(1, 9)), Rows("n", x=Int(0, 9))]', "has the count 'n'"),
        ('[Line(m=Int(1, "m +")), Rows("m", x=Int(0, 9))]', "has the bound 'm +'"),
        ('[Line(m=Int(1, 9)), Rows("m", x=Int(0, "9 / (m - 1)"))]', "ZeroDivisionError"),
        ('[Line(x=Int(0, 9, count="m"), m=Int(1, 9))]', "earlier integers"),
        ('[Line(m=Int(1, 9)), Rows("m", x=int)]', "must be an `Int"),
        ('[Line(m=Int(1, 9)), Rows("m", m=Int(0, 9))]', "name that is taken"),
        ('[Line(m=Int(1)), Rows("m", x=Int(0, 9))]', "missing 1 required"),
        ("[Rows(3, x=Int(0, 9))]", "must start with a `Line`"),
        ('"m x"', "must be a list"),
    ],
)
def test_faults_in_the_input(tmp_path, format, words):
    path = problem_file(tmp_path, SUM, format)
    assert_names(refusal(path), path, INPUT_LINE, words)


@pytest.mark.parametrize(
    ("after", "words"),
    [
        ('SAMPLE = "2\\n1.5\\n"', "SAMPLE does not fit INPUT: its line 2: the input ends here"),
        ('TIE = "The first wins."', "rename it `TIES`"),
        ("mistakes = []", "rename it `MISTAKES`"),
        ("SAMPLE = 5", "must be text"),
        ('MISTAKES = [Mistake("a", old="max", new="min")]', "in no function"),
        ('MISTAKES = [Mistake("a", old="sum", new="max")]', "quote more"),
        ('MISTAKES = [Mistake("a", old="sum(x)", new="sum(x")]', "spoils the code"),
        ('MISTAKES = [Mistake("a b", old="sum(x)", new="0")]', "needs a name"),
        ('MISTAKES = ["a"]', "must be a list of"),
        ('TRANSLATIONS = {"de": "# Titel"}', '"ru"'),
        ("while True: pass", "does not end"),
    ],
)
def test_faults_in_the_other_declarations(tmp_path, after, words):
    path = problem_file(tmp_path, SUM, after=after)
    assert_names(refusal(path), path, AFTER, words)


def test_faults_in_the_files_outline(tmp_path):
    path = problem_file(tmp_path, SUM, parameters="m, xs")
    assert_names(refusal(path), path, FIRST_LINE - 1, "takes `xs`, which INPUT does not declare")
    assert_names(refusal(problem_file(tmp_path, "return x")), path, FIRST_LINE - 1, "must yield")
    source = problem_file(tmp_path, SUM).read_text()
    for old, new, words in [("## Output", "", "`## Output`"), ("# Title", "Title", "`# Title`")]:
        path.write_text(source.replace(old, new))
        assert_names(refusal(path), path, 1, words)
    path.write_bytes(source.encode("utf-16"))
    assert "save it as UTF-8" in refusal(path)
    path.write_bytes(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    assert rulejudge.solve(column(1, 2), path) == "3.000000000\n"


def shown_input(message):
    return "".join(f"{line.strip()}\n" for line in message.splitlines() if line.startswith("    "))


def test_an_exception_shows_the_smallest_input(tmp_path):
    path = problem_file(tmp_path, 'yield reals("it", 1 / sum(value > 20 for value in x))', WHOLE)
    message = refusal(path, "pack")
    assert_names(message, path, FIRST_LINE, "ZeroDivisionError: division by zero, on this legal input")
    assert (shown_input(message), "`require(" in message) == (column(0), True)


def test_a_failure_outside_the_limits_is_the_inputs_fault(tmp_path):
    path = problem_file(tmp_path, 'yield reals("it", 1 / (x[0] - 500))')
    with pytest.raises(rulejudge.InputError, match="x = 500 is outside"):
        rulejudge.solve(column(500), path)


@pytest.fixture
def few_steps():
    defaults = (200_000, *Algorithm.run.__defaults__[1:])
    with (
        patch.object(Algorithm.run, "__defaults__", defaults),
        patch.object(prover, "SHRINKING_STEPS", 1_000_000),
    ):
        yield


def test_an_endless_loop_shows_the_smallest_input(tmp_path, few_steps):
    body = """
        left = max(x)
        while left >= 3:
            try:
                left -= sum(0 for _ in range(9))
            except:
                pass
        yield integers("left", left)
    """
    path = problem_file(tmp_path, body, WHOLE)
    message = run("solve", "--problem", path, stdin=column(1, 50, 7, 2)).stderr
    assert_names(message, path, FIRST_LINE + 1, "the loop does not end")
    assert shown_input(message) == column(3)


@pytest.mark.parametrize("step", ["a = a * a", "a *= 3", "a, b = a + b, a", "a <<= 9"])
def test_an_endless_loop_is_stopped_before_its_integer_fills_the_memory(tmp_path, step):
    path = problem_file(tmp_path, f"a = b = 3\nwhile a:\n    {step}\n{SUM}")
    assert_names(refusal(path), path, FIRST_LINE + 1, "the loop does not end")


def test_an_input_of_another_problem_gets_a_hint():
    assert "name any other with --problem" in run("solve", stdin=column(1, 2)).stderr
    assert "--problem" not in run("solve", "--problem", "onerule", stdin=column(1, 2)).stderr


def test_limits_that_take_too_long(tmp_path, few_steps):
    body = 'yield integers("it", sum(a * b for a in x for b in x))'
    path = problem_file(tmp_path, body, WHOLE.replace("30", "900"))
    assert_names(refusal(path, "pack"), path, INPUT_LINE, "too large to prove in reasonable time: at m = 900")


@pytest.mark.parametrize(
    ("body", "after", "line", "words"),
    [
        (f'require(sum(x) > 1e6, "It is large.")\n{SUM}', "", FIRST_LINE, "nothing satisfies .* `repair`"),
        ('yield integers("it", x[0] * 3 > x[0] + x[0] + x[0])', "", INPUT_LINE, "nothing satisfies .* tied"),
        ('yield integers("it", x.index(max(x)))', f"SAMPLE = {column(1, 1)!r}", AFTER, "SAMPLE is tied"),
        (SUM, 'MISTAKES = [Mistake("a", old="sum(x)", new="summ(x)")]', AFTER, "cannot run"),
        (SUM, "def repair(x): return x", AFTER, "must return the fields"),
    ],
)
def test_faults_that_only_a_pack_meets(tmp_path, body, after, line, words):
    path = problem_file(tmp_path, body, REALS, after)
    with patch("rulejudge.generation.sample.DRAWS", 20):
        message = refusal(path, "pack")
    assert re.match(f"error: {re.escape(str(path))}, line {line}: .*{words}", message), message
