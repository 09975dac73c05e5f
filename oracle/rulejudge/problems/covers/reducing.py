"""Simpler versions of an input, for the reducer."""

from collections.abc import Iterator

import numpy as np

from rulejudge.define.shrinking import table_cuts
from rulejudge.problems.covers.data import Matrix


def smaller(data: Matrix) -> Iterator[Matrix]:
    """Fewer rows and columns, then fewer ones."""
    for axis, kept in table_cuts(data.cells.shape, (1, 1)):
        yield Matrix(data.cells.take(kept, axis=axis))
    # A row that one column alone covers can often go only with that column.
    for row in np.flatnonzero(data.cells.sum(axis=1) == 1) if min(data.m, data.n) > 1 else ():
        yield Matrix(np.delete(data.cells, row, axis=0)[:, ~data.cells[row]])
    for row, column in np.argwhere(data.cells):
        cells = data.cells.copy()
        cells[row, column] = False
        yield Matrix(cells)
