"""A noisy run on whole arrays has the hazards and the records that it has on scalars."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulejudge.arithmetic.noisy import NOISE, Hazard, Lean, Noisy
from rulejudge.arithmetic.signals import Overflow
from tests.oracle.arithmetic.arrays.expressions import run

VALUES = st.lists(
    st.sampled_from([0.0, 1.0, 2.0, 0.3, -0.3, 0.301, 1e-7, -5.5, 0.99999]), min_size=12, max_size=12
)
HAZARDS = [Hazard.NONE, Hazard.EXPANSION | Hazard.RANGE | Hazard.GUARDS, Hazard.DRIFT]
FORMULAS = [
    *("a + b", "a - b", "a * b", "a / 2", "a / (abs(b) + 1e-9)", "0 + a", "(a - b) * (a + b) - a * 1"),
    *("(a - b) ** 2", "np.sqrt(abs(a * b))", "np.log(abs(a) + 1e-9)", "np.exp(a - b)", "np.tanh(a)"),
    *(
        "a < b",
        "a == b",
        "a * 3 >= b + b + b",
        "a - b > 0",
        "a * b < 1e-9",
        "np.floor(a * 10)",
        "2.0 * (a > 0) - 1",
        "((a > 0) + 1.0) * (b > 0) == 2",
    ),
]


def described(arithmetic, values):
    numbers = [each if isinstance(each, bool) else (each.origin, each.value, each.span) for each in values]
    arithmetic.end_line()
    records = "close_calls", "ties", "has_computed_call", "tiny_denominator"
    kinds = sorted({kind for kind, _, _ in arithmetic.guards_that_matter})
    return (
        np.array(numbers, float),
        [kinds, *(getattr(arithmetic, name) for name in records)],
        arithmetic.gaps[0],
    )


@pytest.mark.parametrize("formula", FORMULAS)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(VALUES, VALUES, st.sampled_from(HAZARDS), st.sampled_from([Lean.EQUAL, Lean.LESS]), st.booleans())
def test_arrays_and_scalars_agree(formula, x, y, hazards, lean, is_narrow):
    results = []
    for code in (f"a, b = x, y; {formula}", f"np.array([{formula} for a, b in zip(x, y)])"):
        noisy = Noisy("", hazards=hazards, lean=lean, margin_lines=() if is_narrow else None)
        results.append(described(noisy, run(code, noisy, x=x, y=y).tolist()))
    (numbers, records, gap), (scalar_numbers, scalar_records, scalar_gap) = results
    assert numbers == pytest.approx(scalar_numbers, rel=1e-14, abs=0)
    assert records == scalar_records
    assert (gap and gap[0] / gap[1]) == pytest.approx(scalar_gap and scalar_gap[0] / scalar_gap[1])


def errors_of(code, hazards, x):
    noisy, quiet = (run(code, Noisy("", hazards=each), x=x).data["value"] for each in (hazards, Hazard.NONE))
    return abs(noisy / quiet - 1)


@pytest.mark.parametrize(
    "code", ["x + x", "x * x", "x / 3", "np.exp(x)", "x.sum(1)", "x @ x[0]", "x.cumsum(1)"]
)
def test_each_operation_errs_by_about_the_noise(code):
    errors = errors_of(code, Hazard.ROUNDING, np.arange(1, 301).reshape(100, 3) / 100)
    assert NOISE / 2 < errors.max() < 4 * NOISE


def test_a_product_of_differences_errs_as_if_it_were_multiplied_out():
    code, x = "d = x - x.mean(0); d.T @ d", 1e6 + np.arange(40).reshape(20, 2)
    assert errors_of(code, Hazard.ROUNDING, x).max() < 1e-9
    assert errors_of(code, Hazard.ROUNDING | Hazard.EXPANSION, x).max() > 1e-7


@pytest.mark.parametrize("code", ["np.exp(x)", "x ** 60", "np.prod(np.tile(x, 6))"])
def test_the_range_is_a_hazard(code):
    run(code, Noisy(""), x=[400.0] * 10)
    with pytest.raises(Overflow):
        run(code, Noisy("", hazards=Hazard.RANGE), x=[400.0] * 10)


def test_a_stable_formula_may_overflow_where_it_is_discarded():
    code = "np.where(x > 0, 1 / (1 + np.exp(-x)), np.exp(x) / (1 + np.exp(x)))"
    assert run(code, Noisy(""), x=[800.0, -800.0] * 6).data["value"].tolist() == [1, 0] * 6
