from decimal import Context, Decimal
from fractions import Fraction

import pytest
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


@pytest.mark.parametrize(
    ("numerator", "places", "bits"),
    [
        (3893924827815215, 50, 53),
        (1381846513289487, 46, 113),
        (-1, 53, 53),
        (-172, 0, 601),
        (-172, 0, 602),
        (-1000, 0, 2000),
    ],
)
def test_exp_encloses_the_value_where_mpmath_alone_rounds_inwards(numerator, places, bits):
    """These are from mpmath's issue 1181. The decimal module rounds its exp correctly."""
    precise, arithmetic = Context(prec=1000), Arithmetic(bits)
    true = Fraction(precise.exp(precise.divide(Decimal(numerator), Decimal(2**places))))
    found = arithmetic.scaled(arithmetic.exp(arithmetic.number(numerator) / 2**places))
    assert value(found) < true < found.high * Fraction(2) ** found.exponent
