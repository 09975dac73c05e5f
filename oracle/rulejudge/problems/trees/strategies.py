"""Hypothesis strategies that construct legal inputs."""

import numpy as np
from hypothesis import strategies as st

from rulejudge.define.strategies import sometimes, spanning, streams
from rulejudge.problems.trees.data import Dataset, decimals
from rulejudge.problems.trees.limits import LIMITS
from rulejudge.problems.trees.recipes import Random

ROWS, FEATURES, TREES, DEPTH = LIMITS["m"], LIMITS["n"], LIMITS["t"], LIMITS["d"]
VALUE_RANGES = [(0, 99), (0, 9), (0, 1), (-5, 4), (-1000, 1000), LIMITS["x"]]


def strategies() -> dict[str, st.SearchStrategy[Dataset]]:
    return {
        "rows": row_by_row(),
        "small": from_recipes(most_rows=40, most_features=5, most_trees=5),
        "medium": from_recipes(most_rows=300, most_features=10, most_trees=15),
        "large": from_recipes(),
    }


@st.composite
def row_by_row(draw: st.DrawFn, most_rows: int = 16, most_features: int = 3, most_trees: int = 4) -> Dataset:
    """Every cell is a draw of its own, so that Hypothesis can shrink by rows and by values."""
    n, places = draw(st.integers(FEATURES.least, most_features)), draw(st.integers(*LIMITS["decimals"]))
    value = st.integers(*draw(st.sampled_from(VALUE_RANGES)))
    row = st.tuples(*[value] * n, st.integers(*(end * 10**places for end in LIMITS["y"])))
    table = np.array(draw(st.lists(row, min_size=ROWS.least, max_size=most_rows)), dtype=np.int64).T
    t, d = draw(st.integers(TREES.least, most_trees)), draw(st.integers(*DEPTH))
    return Dataset(table[:-1], decimals(table[-1], places), t, d)


def from_recipes(
    most_rows: int = ROWS.most, most_features: int = FEATURES.most, most_trees: int = TREES.most
) -> st.SearchStrategy[Dataset]:
    return st.builds(Random.draw, recipes(most_rows, most_features, most_trees), streams())


@st.composite
def recipes(draw: st.DrawFn, most_rows: int, most_features: int, most_trees: int) -> Random:
    n = draw(spanning(FEATURES.least, most_features))
    x_least, x_most = draw(st.sampled_from(VALUE_RANGES))
    return Random(
        m=draw(spanning(ROWS.least, most_rows)),
        n=n,
        t=draw(spanning(TREES.least, most_trees)),
        d=draw(spanning(*DEPTH)),
        x_least=x_least,
        x_most=x_most,
        narrow=draw(sometimes(n)),
        twins=draw(sometimes(n)) // 2,
        constant=draw(sometimes(1)),
        # Coarse targets often tie, and a tie tests little else.
        places=draw(st.sampled_from([4, 4, 3, 3, 2, 2, 1, 0])),
        offset=draw(st.sampled_from([0, 0, -20, 90])),
        noise=draw(st.sampled_from([500, 100, 2000, 10_000, 3, 0])),
        steps=draw(st.integers(0, 10)),
        outliers=draw(sometimes(4)),
        plateau_percent=draw(sometimes(60)),
        duplicate_rows_percent=draw(sometimes(80)),
    )
