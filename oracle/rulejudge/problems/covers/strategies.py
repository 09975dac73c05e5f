"""Hypothesis strategies that construct legal inputs."""

from math import comb

import numpy as np
from hypothesis import strategies as st

from rulejudge.define.strategies import sometimes, spanning, streams
from rulejudge.problems.covers.data import Matrix
from rulejudge.problems.covers.limits import LIMITS
from rulejudge.problems.covers.recipes import Random, blocks

ROWS, COLUMNS = LIMITS["m"], LIMITS["n"]


def strategies() -> dict[str, st.SearchStrategy[Matrix]]:
    return {
        "rows": row_by_row(),
        "small": st.builds(Random.draw, recipes(most_rows=20, most_columns=12), streams()),
        "blocks": st.builds(blocks, streams(), block_shapes()),
        "large": st.builds(Random.draw, recipes(ROWS.most, COLUMNS.most), streams()),
    }


@st.composite
def row_by_row(draw: st.DrawFn, most_rows: int = 8, most_columns: int = 8) -> Matrix:
    """A row is never all zeros here, since most answers would then be 0."""
    n = draw(spanning(COLUMNS.least, most_columns))
    rows = draw(st.lists(st.integers(1, 2**n - 1), min_size=ROWS.least, max_size=most_rows))
    return Matrix(np.array([[row >> column & 1 for column in range(n)] for row in rows], dtype=bool))


@st.composite
def recipes(draw: st.DrawFn, most_rows: int, most_columns: int) -> Random:
    m, n = draw(spanning(ROWS.least, most_rows)), draw(spanning(COLUMNS.least, most_columns))
    ones_least = draw(spanning(1, n // 2 + 1))
    return Random(
        m=m,
        n=n,
        ones_least=ones_least,
        ones_most=draw(st.integers(ones_least, n)),
        duplicate_rows=draw(sometimes(m // 2 + 1)),
        duplicate_columns=draw(sometimes(n // 4 + 1)),
        zero_columns=draw(sometimes(2)),
        full_columns=draw(sometimes(1)),
        zero_rows=draw(st.sampled_from([0] * 11 + [1])),
    )


@st.composite
def block_shapes(draw: st.DrawFn, widest: int = 6) -> list[tuple[int, int]]:
    shapes = []
    rows_left, columns_left = ROWS.most, draw(spanning(COLUMNS.least, COLUMNS.most))
    while columns_left and rows_left:
        width = draw(spanning(1, min(widest, columns_left)))
        ones = draw(st.sampled_from([k for k in range(1, width + 1) if comb(width, k) <= rows_left]))
        shapes.append((width, ones))
        rows_left, columns_left = rows_left - comb(width, ones), columns_left - width
    return shapes
