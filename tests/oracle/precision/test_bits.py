import math
from functools import partial

import mpmath
import pytest

from absolute_error import absolute_error
from rulejudge.define import Answer
from rulejudge.define.questions import StepNumerics
from rulejudge.precision.bits import find_precision
from rulejudge.problems.onerule import QUESTION
from rulejudge.runtime.tolerance import Tolerance
from tests.support import case, drawn_table

TOLERANCE = Tolerance(abs="0.001")


def needed(right, steps=()):
    return find_precision(lambda *run: 0 if right(*run) else math.inf, TOLERANCE, steps).bits_needed


@pytest.mark.parametrize("least", [4, 5, 24, 25, 53, 54, 100, 101, 399, 999, 1000])
def test_it_finds_a_sharp_threshold(least):
    assert needed(lambda bits, seed: bits >= least) == least


def test_no_precision_may_be_enough():
    assert needed(lambda bits, seed: False) is None


def test_random_rounding_has_a_say():
    assert needed(lambda bits, seed: bits >= (15 if seed is None else 18)) == 18


def test_a_lucky_precision_below_a_failure_does_not_count():
    assert needed(lambda bits, seed: bits >= 14 and bits != 16) == 17
    assert needed(lambda bits, seed: bits >= 14 and bits != 64) == 65


def test_a_close_race_is_tried_up_to_where_its_gap_clears_the_noise():
    def lucky_at_first(bits, seed):
        return bits >= 14 and not 36 <= bits <= 44

    assert needed(lucky_at_first) == 14
    assert needed(lucky_at_first, [StepNumerics(2.0**-45, 2.0**-52, 1, {})]) == 45


def plain_formula(data, bits, seed):
    """Every operation in mpmath, with no shortcut; it rounds only to nearest."""
    y, columns = data.y.tolist(), dict(enumerate(data.columns.tolist()))
    with mpmath.workprec(bits):
        h = [mpmath.log(mpmath.mpf(sum(y)) / y.count(0))] * data.m
        printed = [h[0]]

        def totals(column, terms):
            return [
                sum(x for x, v in zip(terms, column, strict=True) if v == t) for t in range(max(column) + 1)
            ]

        def error(r, j):
            means = [total / columns[j].count(t) for t, total in enumerate(totals(columns[j], r))]
            return sum((x - means[v]) ** 2 for x, v in zip(r, columns[j], strict=True)) / data.m

        for _ in range(data.k):
            f = [1 / (1 + mpmath.exp(-score)) for score in h]
            r = [a - b for a, b in zip(y, f, strict=True)]
            column = columns.pop(best := min(columns, key=partial(error, r)))
            weights = totals(column, [p * (1 - p) for p in f])
            if not all(weights):
                return None
            leaves = [a / b for a, b in zip(totals(column, r), weights, strict=True)]
            h = [score + leaves[v] for score, v in zip(h, column, strict=True)]
            printed += [best, *leaves]
    return Answer([[x if isinstance(x, int) else float(x) for x in printed]])


@pytest.mark.parametrize(
    "data",
    [
        QUESTION.input.parse(case("sample.in")),
        QUESTION.input.parse(case("fragile.in")),
        drawn_table(1, m=40, n=12, k=12, x=(4, 9), followers=100, strength=90),
    ],
    ids=["sample", "fragile", "separable"],
)
def test_the_emulation_needs_the_bits_that_mpmath_needs(data):
    answer = QUESTION.jury().solve(data, 15)
    error_of = partial(QUESTION.comparator.error, answer=answer, given=data)
    ours = find_precision(
        lambda bits, seed: error_of(QUESTION.jury().solve_rounded(data, bits, None)), TOLERANCE, []
    )
    theirs = find_precision(lambda *run: error_of(plain_formula(data, *run)), TOLERANCE, [])
    assert ours.bits_needed == pytest.approx(theirs.bits_needed, abs=2)


def test_at_53_bits_it_errs_like_float64_and_at_100_not_at_all():
    data = drawn_table(2, m=200, n=8, k=8, x=(3, 9))
    answer = QUESTION.jury().solve(data, 20)
    assert 1e-17 < absolute_error(answer, QUESTION.jury().solve_rounded(data, 53, None)) < 1e-14
    assert absolute_error(answer, QUESTION.jury().solve_rounded(data, 100, 1)) == 0
