"""Simpler versions of an input, for the reducer."""

from collections.abc import Iterator

import numpy as np

from rulejudge.define.shrinking import table_cuts
from rulejudge.problems.onerule.data import Dataset, renumbered
from rulejudge.problems.onerule.limits import LIMITS, rounds_limit


def smaller(data: Dataset) -> Iterator[Dataset]:
    """Fewer features, rows, rounds and values, then lower values."""
    for axis, kept in table_cuts(data.columns.shape, (LIMITS["n"].least, LIMITS["m"].least)):
        if axis == 0:
            rounds = rounds_limit(len(kept))
            yield Dataset(data.columns[kept], data.classes, max(len(kept) - (data.n - data.k), rounds.least))
        else:
            yield Dataset(renumbered(data.columns[:, kept]), data.classes[kept], data.k)

    for k in range(rounds_limit(data.n).least, data.k):
        yield Dataset(data.columns, data.classes, k)
    for feature, s in enumerate(data.value_counts):
        for fewer in sorted({LIMITS["s"].least, s // 2, s - 1}):
            if LIMITS["s"].least <= fewer < s:
                columns = data.columns.copy()
                columns[feature] %= fewer
                yield Dataset(columns, data.classes, data.k)
    if data.m <= 3 * LIMITS["m"].least:
        # On few rows nearly every cut ends in a tie; a changed cell opens new cuts.
        for feature, row in np.argwhere(data.columns > 0):
            columns = data.columns.copy()
            columns[feature, row] = 0
            yield Dataset(renumbered(columns), data.classes, data.k)
