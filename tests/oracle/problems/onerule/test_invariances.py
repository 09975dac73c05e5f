"""Changes to an input whose effect on the answer is known, on both paths."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.strategies import strategies
from rulejudge.problems.onerule import QUESTION
from rulejudge.problems.onerule.formats import Dataset


def model(data, fast):
    """The start, the features, and each row's leaf in each round."""
    (start,), *lines = map(str.split, rulejudge.solve(str(data), fast=fast).splitlines())
    features = [int(line[0]) for line in lines]
    steps = [
        np.array(line[1:], dtype=float)[data.columns[f]] for f, line in zip(features, lines, strict=True)
    ]
    return float(start), features, np.array(steps)


@pytest.mark.slow
@pytest.mark.parametrize("fast", [False, True], ids=["reference", "fast"])
@settings(max_examples=25)
@given(strategies(Dataset)["small"], st.integers(0, 999).map(Stream))
def test_invariances(fast, data, stream):
    assume(QUESTION.assess(data, 9).status == "fair")
    start, features, steps = model(data, fast)

    def expect(columns, classes, start, features, steps):
        found = model(Dataset(columns.T, classes, data.k), fast)
        assert found[:2] == (start, features)
        assert found[2] == pytest.approx(steps, abs=1e-6 if fast else 0)

    rows = stream.permutation(data.m)
    expect(data.columns[:, rows], data.y[rows], start, features, steps[:, rows])
    renamed = np.array([stream.permutation(column.max() + 1)[column] for column in data.columns])
    expect(renamed, data.y, start, features, steps)
    order = stream.permutation(data.n)
    expect(data.columns[order], data.y, start, order.argsort()[features].tolist(), steps)
    expect(data.columns, 1 - data.y, -start, features, -steps)
