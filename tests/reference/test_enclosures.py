from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from rulejudge_reference.enclosures import Arithmetic, Scaled

BITS = 40
numbers = st.builds(
    lambda n, e: Scaled(n, n, e, BITS), st.integers(2 ** (BITS - 1), 2**BITS), st.integers(-200, 200)
)


def value(x):
    return x.low * Fraction(2) ** x.exponent


@given(numbers, numbers)
def test_each_operation_encloses_the_exact_result_tightly(x, y):
    for result, exact in [
        (x * y, value(x) * value(y)),
        (x.plus_one(), value(x) + 1),
        (x.inverse(), 1 / value(x)),
        (-(x * y).plus_one().inverse(), -1 / (1 + value(x) * value(y))),
    ]:
        unit = Fraction(2) ** result.exponent
        assert result.low * unit <= exact <= result.high * unit
        assert (result.high - result.low) * unit <= abs(exact) / 2 ** (BITS - 5)


@given(st.lists(numbers | numbers.map(lambda x: -x), min_size=1))
def test_a_total_encloses_the_exact_sum(terms):
    arithmetic = Arithmetic(BITS)
    low, high = arithmetic.enclose(arithmetic.total(terms))
    assert low <= sum(map(value, terms)) <= high
