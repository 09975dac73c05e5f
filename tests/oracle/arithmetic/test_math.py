"""A teacher's `math` agrees with Python's, in every arithmetic."""

import math
from contextlib import nullcontext
from fractions import Fraction
from itertools import repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulejudge
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.math_module import PRIMITIVES
from rulejudge.arithmetic.noisy import Hazard, Noisy
from rulejudge.arithmetic.numbers import COMPUTED, Arithmetic, Number
from rulejudge.arithmetic.rounded import Rounded
from rulejudge.arithmetic.signals import Overflow
from rulejudge.define.standard_library import standard_names
from tests.oracle.define.files import column, problem_file

ARITHMETICS = {
    "plain": Arithmetic,
    "exact": lambda: Exact(800, is_last_try=True),
    "noisy": lambda: Noisy(""),
    "rounded": lambda: Rounded(53),
}
# Sizes stay where products fit in a float, since any other input is unfair. Sums turn -0.0 into 0.0.
SIZES = st.floats(1e-60, 1e60) | st.floats(1e-3, 30) | st.integers(0, 40).map(lambda halves: halves / 2)
FINITE = st.builds(lambda size, sign: size * sign + 0.0, SIZES, st.sampled_from([1, -1]))
REALS = FINITE | st.integers(-20, 20) | st.sampled_from([0.0, 1.0, -1.0, math.inf, -math.inf])
WHOLE = st.integers(-3, 40)
POINT = st.tuples(FINITE, FINITE)
# Floats lose digits where terms cancel, so these terms have few.
TERMS = st.lists(st.integers(-1000, 1000).map(lambda eighths: eighths / 8), max_size=5)
ARGUMENTS = {
    **dict.fromkeys(
        [*PRIMITIVES, "exp2", "cbrt", "fabs", "radians", "degrees", "isinf", "isfinite", "isnan"], (REALS,)
    ),
    **dict.fromkeys(["floor", "ceil", "trunc"], (REALS,)),
    **dict.fromkeys(["log2", "log10"], (REALS | st.integers(2, 10**400),)),
    **dict.fromkeys(["comb", "perm", "gcd", "lcm"], (WHOLE, WHOLE)),
    **dict.fromkeys(["factorial", "isqrt"], (WHOLE,)),
    **dict.fromkeys(["fsum", "prod"], (TERMS,)),
    **dict.fromkeys(["atan2", "copysign", "isclose", "pow"], (REALS, REALS)),
    "log": (REALS | st.integers(2, 10**400), st.sampled_from([None, 0, 0.5, 1, 2, 10])),
    "ldexp": (REALS, st.integers(-99, 99)),
    "modf": (REALS,),
    "hypot": (REALS, REALS),
    "dist": (POINT, POINT),
}


def math_in(arithmetic):
    return standard_names(arithmetic, repeat(True))["__import__"]("math", None, None, (), 0)


def converted(value, arithmetic, is_computed):
    if isinstance(value, list | tuple):
        return [converted(each, arithmetic, is_computed) for each in value]
    if not isinstance(value, float) or math.isinf(value):
        return value
    number = arithmetic.real(Fraction(value))
    return Number(arithmetic, number.value, COMPUTED) if is_computed and type(number) is Number else number


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, ZeroDivisionError, OverflowError, Overflow) as error:
        return type(error)


def test_every_function_is_compared():
    assert set(math_in(Arithmetic()).__all__) == {*ARGUMENTS, "e", "pi", "tau", "inf"}


@pytest.mark.parametrize("name", ARGUMENTS)
@settings(max_examples=60)
@given(data=st.data(), is_computed=st.booleans())
def test_a_function_gives_pythons_value_or_error(name, data, is_computed):
    arguments = [each for each in data.draw(st.tuples(*ARGUMENTS[name])) if each is not None]
    expected = outcome(getattr(math, name), *arguments)
    # Only floats overflow, and such an input is unfair.
    is_huge = expected is OverflowError and all(map(math.isfinite, arguments))
    for kind, make in {} if is_huge else ARITHMETICS.items():
        arithmetic = make()
        with arithmetic.precision() if kind == "exact" else nullcontext():
            function = getattr(math_in(arithmetic), name)
            found = outcome(function, *converted(arguments, arithmetic, is_computed))
            if kind == "noisy" and any(arithmetic.close_calls.values()):
                continue  # It takes two reals that nearly agree for equal, and then tries them both ways.
            if found is Overflow:
                assert kind in ("exact", "noisy") and not 1e-149 < abs(expected + (name == "expm1")) < 1e149
            elif isinstance(expected, tuple):
                assert tuple(map(arithmetic.approximate, found)) == expected, kind
            elif isinstance(expected, float) and not isinstance(found, type):
                expected_value = pytest.approx(expected, rel=1e-12, abs=1e-14 if name == "lgamma" else 1e-300)
                assert arithmetic.approximate(found) == expected_value, kind
            else:
                assert (found, type(found)) == (expected, type(expected)), kind


@pytest.mark.parametrize("kind", ARITHMETICS)
@pytest.mark.parametrize(
    "expression",
    [
        "isclose(1, inf)",
        "isclose(inf, inf)",
        "isclose(100, 101, rel_tol=0, abs_tol=1)",
        "sum(floor(log10(10**power)) for power in range(16))",
        "sum(floor(log2(2**power)) for power in range(50))",
        "atan2(real(1) / 10**9, -1)",
        "asin(sin(pi / 2))",
        "acos(cos(tau / 2)) * e",
        "lgamma(real(-1) / 2)",
        "pow(-2, real(6) / 2)",
    ],
)
def test_a_hard_case(kind, expression):
    arithmetic = ARITHMETICS[kind]()
    with arithmetic.precision() if kind == "exact" else nullcontext():
        module = math_in(arithmetic)
        found = eval(
            expression, {name: getattr(module, name) for name in module.__all__} | {"real": arithmetic.real}
        )
        expected = float(eval(expression, vars(math) | {"real": float}))
        assert arithmetic.approximate(found) == pytest.approx(expected, rel=1e-14)


def test_noise_keeps_a_sine_in_the_domain_of_its_inverse(tmp_path):
    path = problem_file(tmp_path, 'yield reals("it", math.asin(math.sin(math.pi / 2)))')
    assert rulejudge.assess(column(1), path).status == "fair"


def test_an_answer_that_depends_on_the_sign_of_a_zero_is_unfair(tmp_path):
    path = problem_file(tmp_path, 'yield reals("angle", math.atan2(-x[0], -1))')
    assert [rulejudge.assess(column(x), path).status for x in (0, 1)] == ["fragile", "fair"]


@pytest.mark.parametrize("hazards", [Hazard.ROUNDING | Hazard.EXPANSION, Hazard.ROUNDING | Hazard.DRIFT])
def test_a_noisy_sum_is_that_of_its_additions_and_changes_no_term(hazards):
    def outcome(add_up):
        noisy = Noisy("seed", hazards=hazards)
        terms = [noisy.real(each) / 3 if each % 2 else each for each in [7, 5, -11, -1, 0, 4, 9, 9, 1]]
        total = add_up(noisy, terms)
        return total.value, total.span, [getattr(term, "value", term) for term in terms]

    assert outcome(lambda noisy, terms: noisy.total(terms, 0)) == outcome(lambda noisy, terms: sum(terms))
