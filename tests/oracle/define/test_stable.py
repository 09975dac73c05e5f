"""`stable=True`: stable solutions of every kind pass a fair input, and the naive formulas are mistakes."""

import math
import random
import statistics

import numpy as np
import pytest

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import draw_input
from rulejudge.problems import find_problem, find_question
from rulejudge.runtime.errors import ProblemFileError
from tests.oracle.define.files import REALS, column, problem_file

STABLE = "@question(stable=True)"
RELATIVE = "@question(stable=True, tolerance=Tolerance(rel=1e-8))"
DEVIATION = """
    mean = sum(x) / m
    yield reals("sigma", math.sqrt(sum((v - mean) ** 2 for v in x) / (m - 1)))
"""
WELFORD = """
    mean = squares = 0
    for count, v in enumerate(x, 1):
        step = v - mean
        mean += step / count
        squares += step * (v - mean)
    yield reals("sigma", math.sqrt(squares / (m - 1)))
"""
SOFTMAX = """
    top = max(x)
    shifted = [v - top for v in x]
    total = sum(map(math.exp, shifted))
    yield reals("loss", math.log(total) - shifted[0])
    yield reals("p", [math.exp(v) / total for v in shifted])
"""
SIGMOID = 'e = math.exp(-abs(x[0]))\nyield reals("it", (1 if x[0] > 0 else e) / (1 + e))'


def column_of(least, most, decimals=2, rows=30):
    return f'[Line(m=Int(2, {rows})), Rows("m", x=Real({least}, {most}, decimals={decimals}))]'


NEAR_2E9, LOGITS = column_of(1991232345, 1991232385, 3, 5000), column_of(-1000, 1000)


def welford(x):
    mean = squares = 0.0
    for count, value in enumerate(x, 1):
        step = value - mean
        mean += step / count
        squares += step * (value - mean)
    return math.sqrt(squares / (len(x) - 1))


def two_pass(x, total):
    mean = total(x) / len(x)
    return math.sqrt(total([(value - mean) * (value - mean) for value in x]) / (len(x) - 1))


DEVIATIONS = [
    welford,
    lambda x: welford(x[::-1]),
    lambda x: np.std(x, ddof=1),
    lambda x: two_pass(x, math.fsum),
    lambda x: two_pass(x, lambda terms: np.cumsum(terms)[-1]),
    statistics.stdev,
]


def values_near_2e9(seed):
    """Sorted values and progressions make the errors of a running mean add up."""
    chance = random.Random(seed)
    count, spread = chance.choice([2, 3, 10, 100, 1000, 3000]), chance.choice([1, 10, 1000, 40000])
    units = chance.choice(
        [
            [chance.randint(0, spread) for _ in range(count)],
            sorted(chance.randint(0, spread) for _ in range(count)),
            [place * max(spread // count, 1) for place in range(count)],
            [0] * (count // 2) + [spread] * (count - count // 2),
        ]
    )
    return [f"{1991232345 + unit // 1000}.{unit % 1000:03}" for unit in units]


@pytest.mark.slow
@pytest.mark.parametrize("body", [DEVIATION, WELFORD], ids=["two passes", "Welford"])
def test_stable_deviations_pass_at_the_tightest_fair_tolerance(tmp_path, body):
    path, tightest = problem_file(tmp_path, body, NEAR_2E9, before=STABLE), set()
    for seed in range(25):
        texts = values_near_2e9(seed)
        for tolerance in ["1e-6", "1e-5", "1e-4", "1e-3", "1e-2"]:
            question = find_question(path, tolerance, 0)
            if (found := question.assess_quickly(question.load(column(*texts)))).status == "fair":
                errors = [
                    abs(each([*map(float, texts)]) - float(found.answer.values[0])) for each in DEVIATIONS
                ]
                assert max(errors) < float(tolerance) / 2, (seed, tolerance)
                tightest.add(tolerance)
                break
    assert len(tightest) >= 3


def test_the_deviation_near_2e9_is_fair_only_in_a_stable_question(tmp_path):
    text = column(1991232345.125, 1991232360.5, 1991232384.001)
    found = rulejudge.assess(text, problem_file(tmp_path, DEVIATION, NEAR_2E9))
    assert "cancellation" in found.reason and STABLE in found.cure
    assert rulejudge.assess(text, problem_file(tmp_path, DEVIATION, NEAR_2E9, before=STABLE)).status == "fair"


@pytest.mark.parametrize("limit", [1000, 10**7])
def test_the_shifted_softmax_is_fair_and_log_sum_exp_passes(tmp_path, limit):
    question = find_question(problem_file(tmp_path, SOFTMAX, column_of(-limit, limit), before=STABLE))
    for seed in range(40):
        data = draw_input(question.input, Stream(seed), mixed=True)
        found = question.assess(data)
        assert found.status == "fair", found.reason
        x = np.array(data.x, dtype=float)
        logarithms = x - np.logaddexp.reduce(x)
        expected = [float(value) for value in found.answer.values]
        assert [-logarithms[0], *np.exp(logarithms)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("expression", "values", "status"),
    [
        ("math.exp(x[0]) > math.exp(x[1])", (-100, -200), "fair"),
        ("math.exp(x[0]) > math.exp(x[1])", (-900, -800), "fragile"),
        ("math.exp(x[0]) * math.exp(x[0]) > math.exp(x[1])", (-100, -200), "tied"),
        ("x[0] + x[1] - 0.3 > 0", (0.1, 0.2), "tied"),
        ("-p * math.log(p) if (p := math.exp(x[0])) > 0 else 0", (-900, 0), "fair"),
        ("math.hypot(math.exp(x[0]), math.exp(x[1])) / math.exp(x[0])", (600, 601), "fair"),
        ("math.hypot(math.exp(x[0]), math.exp(x[1])) / math.exp(x[0])", (-600, -601), "fair"),
    ],
)
def test_tiny_and_huge_values_count_as_far_as_floats_hold_them(tmp_path, expression, values, status):
    path = problem_file(tmp_path, f'yield reals("it", {expression})', LOGITS, before=STABLE)
    assert rulejudge.assess(column(*values), path).status == status


SOFTMAX_MISTAKES = ["exp-overflow", "exp-underflow", "log-of-probability"]


@pytest.mark.parametrize(
    ("body", "format", "before", "names"),
    [
        (DEVIATION, NEAR_2E9, STABLE, ["expanded-product"]),
        (WELFORD, NEAR_2E9, STABLE, ["expanded-product"]),
        (DEVIATION, NEAR_2E9, "", []),
        (DEVIATION, column_of(-100, 100), STABLE, []),
        (SOFTMAX, LOGITS, STABLE, SOFTMAX_MISTAKES),
        (SOFTMAX, '[Line(m=Int(2, 9)), Rows("m", x=Int(-1000, 1000))]', STABLE, SOFTMAX_MISTAKES),
        (SOFTMAX, column_of(-1000, 0), STABLE, SOFTMAX_MISTAKES[1:]),
        (SOFTMAX, REALS, STABLE, []),
        (SIGMOID, LOGITS, STABLE, ["exp-of-either-sign"]),
        ('yield reals("it", sum(map(math.log, x)))', column_of(0.01, 1, 2, 2000), STABLE, ["log-of-product"]),
        ('yield reals("it", math.log1p(x[0] * 1e-14))', column_of(1, 9), RELATIVE, ["naive-log1p"]),
        ('yield reals("it", math.expm1(x[0] * 1e-14))', column_of(1, 9), RELATIVE, ["naive-expm1"]),
        ('yield reals("it", math.hypot(x[0] * 1e200, 1))', column_of(1, 9), STABLE, ["naive-hypot"]),
        ('yield reals("it", 1 / (x[0] * 1e-12))', column_of(1, 9), STABLE, ["epsilon-in-denominator"]),
        ('yield reals("it", math.log(x[0] * 1e-12))', column_of(1, 9), STABLE, ["epsilon-in-log"]),
        ('yield reals("it", math.sqrt(x[0] * 1e-12))', column_of(1, 9), RELATIVE, ["epsilon-in-sqrt"]),
    ],
)
def test_the_catalogue_holds_the_naive_formulas_that_can_be_caught(tmp_path, body, format, before, names):
    question = find_question(problem_file(tmp_path, body, format, before=before))
    assert [mistake.name for mistake in question.jury().mistakes] == names


def test_a_naive_formula_is_right_on_tame_inputs(tmp_path):
    question = find_question(problem_file(tmp_path, SOFTMAX, LOGITS, before=STABLE))

    def failing(*values):
        answer = question.assess(data := question.load(column(*values))).answer
        mistakes = question.jury().mistakes
        return [each.name for each in mistakes if question.comparator.error(each.run(data), answer, data) > 1]

    assert failing(-30, 2, 50) == []
    assert [failing(800, 801), failing(-800, -801), failing(-500, 500)] == [
        [name] for name in SOFTMAX_MISTAKES
    ]


def test_the_statement_warns_of_the_naive_formula(tmp_path):
    russian = 'TRANSLATIONS = {"ru": "# Задача\\n\\n## Выходные данные\\n\\nЧисло."}'
    problem = find_problem(problem_file(tmp_path, SIGMOID, before=STABLE, after=russian))
    for language, warning in [("en", "the naive one can overflow"), ("ru", "наивная")]:
        constraints = problem.statement(language)[-1].markdown
        assert warning in constraints and "10^{-12}" not in constraints


def test_stable_is_a_boolean(tmp_path):
    with pytest.raises(ProblemFileError, match="`stable` must be True or False"):
        find_problem(problem_file(tmp_path, SIGMOID, before='@question(stable="no")'))
