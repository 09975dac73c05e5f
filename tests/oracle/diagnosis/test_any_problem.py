"""Names and clues for a teacher's file, which lists no mistake, and a student who shares no code with it."""

from functools import cache
from itertools import islice

import numpy as np
import pytest

from rulejudge.diagnosis.diagnose import diagnose
from rulejudge.generation.cases import family_case
from rulejudge.generation.draw import legal_draws
from rulejudge.problems import find_problem, find_question
from rulejudge.reports.translations import wording_for
from rulejudge.runtime.answer import Test
from rulejudge.runtime.observations import Observation
from tests.oracle.define.files import FIRST_LINE, WHOLE, problem_file
from tests.students import fair_tests
from tests.support import with_jury

FORMAT = """[
    Line(m=Int(2, 12), n=Int(2, 4), steps=Int(1, 5), rate=Real(0.01, 0.5, decimals=2),
         shift=Choice("no", "yes")),
    Rows("m", x=Real(-2, 2, decimals=2, count="n"), y=Real(-2, 2, decimals=2), group=Int(0, 3)),
]"""
SOLVE = """
    hidden = [0.0] * n
    bias = 0.0
    for _ in range(steps):
        errors = [sum(x[i][j] * hidden[j] for j in range(n)) + bias - y[i] for i in range(m)]
        for j in range(n):
            slope = 0.0
            for i in range(m):
                slope += errors[i] * x[i][j]
            hidden[j] -= rate * slope / m
        if shift == "yes":
            bias -= rate * sum(errors) / m
    yield reals("weight", hidden, first=1)
    yield reals("the intercept", [bias])
    for i in range(m):
        yield reals(f"row {i + 1}", [3 * value for value in x[i]])
    centre = sum(y) / m
    yield reals("the variance", [sum((value - centre) ** 2 for value in y) / (m - 1)])
"""
STUDENT = """
w, b = np.zeros(n), 0.0
for step in range(steps):
    e = x @ w + b - y
    g = x.T @ e / m
    w = w - rate * g
    b -= rate * e.mean() * (shift == "yes")
table = 3 * x
variance = y.var(ddof=1)
"""


@pytest.fixture(scope="module")
def question(tmp_path_factory):
    parameters = "m, n, steps, rate, shift, x, y, group"
    path = problem_file(tmp_path_factory.mktemp("descent"), SOLVE, FORMAT, parameters=parameters)
    return find_problem(path).question()


@cache
def drawn_tests(question):
    draws = (data for seed in range(99) for _, data in legal_draws(question, family_case("large"), seed, 5))
    assessed = ((data, question.assess(data)) for data in draws)
    fair = (Test.of(data, found.answer) for data, found in assessed if found.status == "fair")
    return sorted(islice(fair, 60), key=lambda test: len(test.input))


def observation(question, test, output):
    verdict = question.compare(output, question.read_answer(test), test.input).verdict
    return Observation(test, verdict, output)


def diagnosed(question, old, new, with_names=True):
    assert STUDENT.count(old) == 1
    observations = []
    for test in drawn_tests(question):
        names = question.load(test.input.decode()).fields()
        names |= {"np": np, "rate": float(names["rate"])}
        names |= {name: np.array(names[name], dtype=float) for name in "xy"}
        exec(STUDENT.replace(old, new), names)
        values = [*names["w"], names["b"], *names["table"].ravel(), names["variance"]]
        observations.append(observation(question, test, " ".join(map(str, values)).encode()))
    return diagnose(question, observations, with_names)


def test_the_right_solution_has_no_diagnosis(question):
    assert diagnosed(question, "3 * x", "x * 3") == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "rule", "label"),
    [
        ("ddof=1", "ddof=0", "degrees-of-freedom", "the variance"),
        ("x.T @ e / m", "x.T @ e", "sum-for-mean", "weight"),
        ("x.T @ e / m", "np.cumsum(x.T @ e) / m", "hoisted-initialiser", "weight"),
        ("x.T @ e / m", "x[-1] * e[-1] / m", "overwritten-sum", "weight"),
        ("e.mean()", "(x @ w + b - y).mean()", "order-of-steps", "the intercept"),
        ("x @ w + b", "x @ w", "dropped-term", "weight"),
        ("range(steps)", "range(1, steps)", "off-by-one", "weight"),
    ],
)
def test_a_mistake_is_named_by_its_rule_and_its_label_and_never_by_the_teachers_code(
    question, old, new, rule, label
):
    [match], clues = diagnosed(question, old, new)
    assert (match.name, clues) == (rule, [])
    assert f"It first shows in “{label}" in match.advice
    words = f"{match.description} {match.advice}"
    assert [name for name in ("hidden", "slope", "centre", "line") if name in words] == []
    assert "Check" not in wording_for("ru", question).translate(match.advice)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x.T @ e / m", "np.tanh(x.T @ e) / m"),
        ("y.var(ddof=1)", "np.median(y)"),
        ("y.var(ddof=1)", "1 / (1 + y.var())"),
    ],
)
def test_a_mistake_that_no_rule_makes_is_not_named(question, old, new):
    mistakes, clues = diagnosed(question, old, new)
    assert not mistakes
    assert "It goes wrong only in" in " ".join(clue.text for clue in clues)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("ddof=1", "ddof=0", "always (m - 1) / m times the right one"),
        ("y.var(ddof=1)", "y.var(ddof=1) * m", "always m times the right one"),
        ("3 * x", "3 * x.T", "are the right ones, transposed"),
        ("3 * x", "3 * x[::-1, ::-1]", "are the right ones, in reverse order"),
        ("3 * x", "3 * x + (shift == 'no')", "only where shift is no"),
        ("3 * x", "3 * x + m % 2", "only where m is odd"),
        ("3 * x", "3 * x + (m % n > 0)", "only where m is not a multiple of n"),
        ("3 * x", "3 * x + (len(set(group)) < 4)", "only where a group is empty"),
        ("3 * x", "3 * x + (np.ptp(x, axis=0).min() == 0)", "only where some column of x is constant"),
    ],
)
def test_a_clue_tells_what_the_failures_share(question, old, new, said):
    assert said in clues_of(question, old, new)


def clues_of(question, old, new):
    return " ".join(clue.text for clue in diagnosed(question, old, new, with_names=False).clues)


def test_a_wrong_order_of_updates_is_not_blamed_on_the_learning_rate(question):
    text = clues_of(question, "e.mean()", "(x @ w + b - y).mean()")
    assert "only where shift is yes" in text
    assert "rate" not in text


def test_failures_at_random_are_put_down_to_no_trait(question):
    text = clues_of(question, "3 * x", "3 * x + round(abs(y).sum() * 100) // 7 % 2")
    assert "It goes wrong only in “row …”" in text
    assert "only where" not in text


def test_a_fault_in_one_branch_is_traced_to_it(tmp_path):
    body = """
        total = sum(value * value - 3 * value + 2 * place for place, value in enumerate(x)) - 5 * max(x)
        if sum(x) % 3 == 1:
            total += m
        yield integers("it", [total])
    """
    question = find_problem(problem_file(tmp_path, body, WHOLE)).question()
    observations = []
    for test in drawn_tests(question):
        m, *x = map(int, test.input.split())
        observations.append(observation(question, test, b"%d" % (int(test.answer) - m * (sum(x) % 3 == 1))))
    clues = diagnose(question, observations, with_names=False).clues
    assert f"(line {FIRST_LINE + 1} of the problem file)" in clues[0].text


# The rules' acceptance test: OneRule's catalogued slips, written apart from `solve.py`, that each must name.
SLIPS = {
    "hoisted-initialiser": "best-error-not-reset error-runs-on groups-not-reset sums-not-reset "
    "counts-not-reset leaf-sums-run-on numerator-runs-on denominator-runs-on",
    "falsy-zero": "zero-as-no-feature",
    "integer-type": "integer-scores integer-start integer-leaves means-floored",
    "dedented": "last-row-updated",
    "off-by-one": "last-row-not-updated first-row-not-updated",
}


@cache
def without_catalogue():
    return with_jury(find_problem("onerule"), mistakes=[]).question()


@pytest.mark.parametrize(("rule", "slip"), [(rule, slip) for rule in SLIPS for slip in SLIPS[rule].split()])
def test_a_rule_names_one_of_onerules_slips_without_its_row(rule, slip):
    question = find_question("onerule")
    [mistake] = [each for each in question.jury().mistakes if each.name == slip]
    observations = []
    for test in fair_tests("onerule"):
        output = mistake.run(question.load(test.input.decode()))
        crash = Observation(test, "crash")
        observations.append(observation(question, test, output.encode()) if output else crash)
    assert [match.name for match in diagnose(without_catalogue(), observations).mistakes] == [rule]
