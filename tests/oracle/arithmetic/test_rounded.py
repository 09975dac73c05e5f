"""Rounding at random, at fewer bits than float64 has, at as many, and at more."""

import pytest

from rulejudge.arithmetic.rounded import Rounded


@pytest.mark.parametrize("bits", [24, 52, 53, 54, 80])
def test_a_seed_moves_a_result_by_its_last_bits_only(bits):
    thirds = {(Rounded(bits, seed).real(1) / 3).value for seed in range(40)}
    assert len(thirds) > 1
    assert all(abs(third * 3 - 1) <= 2.0 ** (2 - bits) for third in thirds)
