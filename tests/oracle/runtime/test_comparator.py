"""The relative rule, rounding, and answers that are not unique, against plain definitions of each."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.define.output import Output, output_words
from rulejudge.define.wrappers import unordered, up_to_renaming, up_to_sign
from rulejudge.runtime import teacher_check
from rulejudge.runtime.answer import Answer, LabelledAnswer
from rulejudge.runtime.comparator import Comparator, read_output
from rulejudge.runtime.tolerance import EXACT, Tolerance
from tests.support import compare

WORDS = output_words(Arithmetic())
integers, reals, words = WORDS["integers"], WORDS["reals"], WORDS["words"]
HALF = Comparator(Tolerance(abs="0.5"))


def stored(*items):
    """What a pack gives back of the items that `solve` yields."""
    output = Output()
    for item in items:
        output.add(item)
    answer = output.answer(Decimal)
    return LabelledAnswer.read(answer.encode(), answer.encode_types())


def accepts(answer, rows, comparator=HALF):
    """The verdict on a program that prints the rows, which a mutant with those values must share."""
    output = "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()
    is_accepted = comparator.compare(output, answer).verdict == "accepted"
    assert is_accepted == (comparator.error(Answer(rows), answer, "") <= 1)
    return is_accepted


@settings(max_examples=300)
@given(
    st.integers(-(10**12), 10**12),
    st.integers(-300, 280),
    st.sampled_from(["0", "0.001", "1e-12"]),
    st.sampled_from(["1e-5", "3e-9", "0.1"]),
    st.sampled_from([-1, 1]),
    st.integers(-1, 1),
)
def test_the_boundary_is_the_larger_part_exactly(units, exponent, absolute, relative, side, hair):
    truth, tolerance = Decimal(units).scaleb(exponent), Tolerance(abs=absolute, rel=relative)
    allowed = max(Decimal(absolute), Decimal(relative) * abs(truth))
    step = EXACT.add(allowed, Decimal(hair).scaleb(allowed.adjusted() - 80))
    found = EXACT.add(truth, EXACT.multiply(side, step))
    is_right = abs(Fraction(found) - Fraction(truth)) <= Fraction(allowed)
    comparison = compare(f"{found:e}".encode(), f"{truth:.13e}".encode(), tolerance)
    assert (comparison.verdict == "accepted", comparison.error <= 1) == (is_right, is_right)


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ([[1000.02, 0.0005]], 2),
        ([[1000.0, 0.003]], 3),
        ([[1000.0, math.nan]], math.inf),
        ([[1000.0]], math.inf),
    ],
)
def test_an_error_is_a_multiple_of_what_is_allowed_at_that_value(rows, error):
    comparator = Comparator(Tolerance(abs=0.001, rel=1e-5))
    assert comparator.error(Answer(rows), Answer.read(b"1000.0 0.0"), "") == pytest.approx(error)


def test_a_float_that_underflows_is_not_within_a_relative_tolerance():
    assert not accepts(Answer.read(b"1.0e-400"), [[0.0]], Comparator(Tolerance(rel=0.1)))


@pytest.mark.parametrize(
    ("output", "is_told"),
    [
        ("3 12345.68 0.12", True),
        ("3 12346 0", True),
        ("3 1.23e+04 0.123", True),
        ("3 12345.68 0.13", False),
        ("4 12345.68 0.12", False),
        ("3 12345.679 0.125", False),
        ("3 12345.68", False),
    ],
)
def test_too_few_digits_are_told_only_where_nothing_else_is_wrong(output, is_told):
    comparison = compare(output.encode(), b"3 12345.678900000 0.123456000")
    assert comparison.verdict == "wrong answer"
    assert (comparison.has_too_few_digits, "too few digits" in comparison.message) == (is_told, is_told)


def test_a_constant_zero_is_not_a_rounded_answer():
    assert not compare(b"0", b"0.200000000").has_too_few_digits


def test_a_message_survives_a_process_boundary():
    message = compare(b"{0} 1", b"1.0 1").message
    again = pickle.loads(pickle.dumps(message))
    assert (again, again.id, again.arguments) == (message, message.id, message.arguments)


SMALL = st.integers(-3, 3)
# These are multiples of 0.4, so that neighbours are within the tolerance of each other, and no others.
CLOSE = SMALL.map(lambda step: Decimal(4 * step) / 10)


def matrices(values, rows, columns):
    return st.lists(st.lists(values, min_size=columns, max_size=columns), min_size=rows, max_size=rows)


def is_near(row, other):
    return len(row) == len(other) and all(
        abs(a - b) <= Decimal("0.5") for a, b in zip(row, other, strict=True)
    )


def negated(row, sign):
    return [sign * value for value in row]


@st.composite
def matrix_and_attempt(draw):
    """An attempt is a matrix shuffled, with some signs changed and values moved, and so is often right."""
    rows, columns = draw(st.integers(1, 5)), draw(st.integers(1, 2))
    matrix = draw(matrices(CLOSE, rows, columns))
    moves = draw(matrices(st.sampled_from([0, 0, 0, 1, -1, 1, -1, 2]), rows, columns))
    shuffled = draw(st.permutations(matrix) | st.just(matrix))
    signs = draw(st.just([[1] * columns] * rows) | matrices(st.sampled_from([1, -1]), rows, columns))
    attempt = [
        [sign * value + Decimal("0.4") * move for value, sign, move in zip(*parts, strict=True)]
        for parts in zip(shuffled, signs, moves, strict=True)
    ]
    return matrix, attempt


@settings(max_examples=400)
@given(matrix_and_attempt())
def test_rows_in_any_order_are_right_if_some_permutation_is(case):
    matrix, attempt = case
    is_right = any(all(map(is_near, order, attempt)) for order in permutations(matrix))
    assert accepts(stored(reals("it", unordered(matrix))), attempt) == is_right


@settings(max_examples=300)
@given(matrix_and_attempt())
def test_unordered_rows_may_each_have_either_sign(case):
    matrix, attempt = case
    is_right = any(
        all(
            is_near(row, own) or is_near(negated(row, -1), own)
            for row, own in zip(order, attempt, strict=True)
        )
        for order in permutations(matrix)
    )
    assert accepts(stored(unordered(reals("it", up_to_sign(row)) for row in matrix)), attempt) == is_right


@settings(max_examples=300)
@given(matrix_and_attempt(), st.sampled_from([None, 0, 1]))
def test_signs_are_free_for_the_whole_or_along_an_axis(case, axis):
    matrix, attempt = case
    parts = {None: lambda m: [sum(m, [])], 0: lambda m: list(zip(*m, strict=True)), 1: lambda m: m}[axis]  # noqa: RUF017
    is_right = all(
        is_near(part, own) or is_near(negated(part, -1), own)
        for part, own in zip(parts(matrix), parts(attempt), strict=True)
    )
    assert accepts(stored(reals("it", up_to_sign(matrix, axis=axis))), attempt) == is_right


def test_labels_are_right_if_they_group_alike():
    for labels, attempt in product(product(range(3), repeat=4), product([0, 1, 7], repeat=4)):
        is_right = len(set(labels)) == len(set(attempt)) == len(set(zip(labels, attempt, strict=True)))
        assert accepts(stored(integers("it", up_to_renaming(labels))), [list(attempt)]) == is_right


@st.composite
def partitions(draw):
    items = draw(st.permutations(range(4)))
    cuts = sorted({0, 4, *draw(st.sets(st.integers(1, 3)))})
    return [list(items[start:end]) for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007


@settings(max_examples=400)
@given(partitions(), partitions())
def test_unordered_sets_of_unequal_sizes_are_told_apart_by_their_lines(groups, attempt):
    answer = stored(unordered(integers("it", unordered(group)) for group in groups))
    is_right = set(map(frozenset, groups)) == set(map(frozenset, attempt))
    # Items of one length need no line ends, like any other output.
    if len(attempt) == len(groups) or len(set(map(len, groups))) > 1:
        assert accepts(answer, attempt) == is_right


def test_only_the_wrapped_part_is_free():
    answer = stored((integers("size", 2), words("names", unordered({"b", "a"}))), reals("last", [1, 2]))
    assert str(answer) == "2 a b\n1.000000000 2.000000000\n"
    assert accepts(answer, [[2, "b", "a", 1, 2]])
    assert not any(
        accepts(answer, [row]) for row in [["b", 2, "a", 1, 2], [2, "a", "a", 1, 2], [2, "a", "b", 2, 1]]
    )


def test_the_fault_among_many_unordered_values_is_the_one_that_is_named():
    values = list(range(0, 40_000, 2))
    output = " ".join(map(str, [*values[:7], 99_999, *values[8:]][::-1])).encode()
    comparison = HALF.compare(output, stored(integers("it", unordered(values))))
    assert "expected 14, found 99999, and no other order is right" in comparison.message


@pytest.mark.parametrize(
    ("item", "output", "words"),
    [
        (reals("it", up_to_sign([1, 2, 3])), b"-1 -2 3", "expected -3.000000000, found 3"),
        (reals("it", up_to_sign([1, 2, 3])), b"-1 -2 3", "the opposite signs are not right either"),
        (integers("it", up_to_renaming([0, 0])), b"5 6", "expected 5, found 6, going by the names"),
        (integers("it", up_to_renaming([0, 1])), b"1 1", "already the name of another label"),
        (integers("it", unordered([[1, 2], [3]])), b"1 2 3", "each item needs a line of its own"),
    ],
)
def test_a_message_says_what_is_free(item, output, words):
    assert words in HALF.compare(output, stored(item)).message


def checking(body):
    return Comparator(Tolerance(abs=0.001), f"def _check(found, expected, _text):\n    {body}\n")


@pytest.mark.parametrize(
    ("body", "output", "message"),
    [
        ("assert found == [1, 2.5, 'x'] and expected == [7] and _text == '3'", b"1 2.5 x", "passes"),
        ("assert sum(found) == 7, f'the sum is {sum(found)}\\x1b'", b"1 2", r"the sum is 3\x1b"),
        ("assert found[5]", b"1", "not of the form"),
        ("return found == expected", b"1", "fails the problem's check"),
        ("raise SystemExit", b"1", "not of the form"),
        ("while found: pass", b"1", "not of the form"),
        ("sum(0 for _ in range(found[0]))", b"9" * 30, "not of the form"),
        ("pass", b"1 nan", "is NaN"),
        ("pass", b"1e999", "is infinite"),
        ("pass", b"", "is empty"),
    ],
)
def test_a_check_decides_and_any_exception_means_wrong(body, output, message, monkeypatch):
    monkeypatch.setattr(teacher_check, "MAX_CHECK_STEPS", 1000)
    comparison = checking(body).compare(output, Answer([[7]]), b"3")
    assert message in comparison.message
    assert (comparison.verdict == "accepted") == (message == "passes")


def test_a_mutants_nan_is_refused_before_the_check():
    assert checking("pass").error(Answer([[math.nan]]), Answer([[7]]), "") == math.inf
    assert checking("pass").error(read_output(b"8"), Answer([[7]]), "") == 0
