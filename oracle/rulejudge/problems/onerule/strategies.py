"""Hypothesis strategies that construct legal inputs."""

import numpy as np
from hypothesis import strategies as st

from rulejudge.define.strategies import sometimes, spanning, streams
from rulejudge.problems.onerule.data import Dataset, renumbered
from rulejudge.problems.onerule.limits import LIMITS, rounds_limit
from rulejudge.problems.onerule.recipes import Random

ROWS, FEATURES, VALUES = LIMITS["m"], LIMITS["n"], LIMITS["s"]


def strategies() -> dict[str, st.SearchStrategy[Dataset]]:
    return {
        "rows": row_by_row(),
        "small": from_recipes(most_rows=40, most_features=8, most_values=8),
        "medium": from_recipes(most_rows=300, most_features=24),
        "large": from_recipes(),
    }


@st.composite
def row_by_row(draw: st.DrawFn, most_rows: int = 24, most_features: int = 7, most_values: int = 7) -> Dataset:
    """Every cell is a draw of its own, so that Hypothesis can shrink by rows and by values."""
    counts = draw(
        st.lists(st.integers(VALUES.least, most_values), min_size=FEATURES.least, max_size=most_features)
    )
    row = st.tuples(*(st.integers(0, s - 1) for s in counts), st.integers(0, 1))
    table = np.array(draw(st.lists(row, min_size=ROWS.least, max_size=most_rows)), dtype=np.int64).T
    for column, least in zip(table, [VALUES.least] * len(counts) + [2], strict=True):
        if len(set(column)) < least:
            first = draw(st.integers(0, len(column) - least))
            column[first : first + least] = range(least)
    return Dataset(renumbered(table[:-1]), table[-1], draw(st.integers(*rounds_limit(len(counts)))))


def from_recipes(
    most_rows: int = ROWS.most, most_features: int = FEATURES.most, most_values: int = VALUES.most
) -> st.SearchStrategy[Dataset]:
    return st.builds(Random.draw, recipes(most_rows, most_features, most_values), streams())


@st.composite
def recipes(draw: st.DrawFn, most_rows: int, most_features: int, most_values: int) -> Random:
    n = draw(spanning(FEATURES.least, most_features))
    s_least, s_most = sorted(draw(spanning(VALUES.least, most_values)) for _ in range(2))
    return Random(
        m=draw(spanning(ROWS.least, most_rows)),
        n=n,
        k=draw(st.integers(*rounds_limit(n))),
        s_least=s_least,
        s_most=s_most,
        ones_percent=draw(st.sampled_from([50, 40, 60, 30, 70, 15, 85, 2, 98])),
        skew=draw(sometimes(3)),
        informative=draw(sometimes(n)),
        correlated=draw(sometimes(n // 2)),
        strength=draw(st.integers(10, 100)),
        singletons=draw(sometimes(n // 2)),
        # A duplicate feature nearly always ends in a tie, and a tie tests little else.
        duplicate_features=draw(st.sampled_from([0] * 9 + [1])),
        duplicate_rows_percent=draw(sometimes(70)),
    )
