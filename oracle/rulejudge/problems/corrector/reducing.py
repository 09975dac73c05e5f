"""Simpler versions of an input, for the reducer."""

from collections.abc import Iterator

import numpy as np

from rulejudge.define.shrinking import table_cuts
from rulejudge.problems.corrector.data import Dataset, Integers
from rulejudge.problems.corrector.limits import LIMITS


def smaller(data: Dataset) -> Iterator[Dataset]:
    """Fewer queries, objects and features, then lower values."""
    for axis, kept in table_cuts((data.t, data.m, data.n), [LIMITS[name].least for name in "tmn"]):
        if axis == 0:
            yield Dataset(data.objects, data.classes, data.queries[kept])
        elif axis == 1:
            yield Dataset(data.objects[kept], _renumbered(data.classes[kept]), data.queries)
        else:
            objects = data.objects[:, kept]
            # Objects that the cut makes equal may be of different classes, so only the first stays.
            firsts = np.sort(np.unique(objects, axis=0, return_index=True)[1])
            yield Dataset(objects[firsts], _renumbered(data.classes[firsts]), data.queries[:, kept])

    rows = np.vstack([data.objects, data.queries])
    for feature, column in enumerate(rows.T):
        if (_renumbered(column) != column).any():
            lower = rows.copy()
            lower[:, feature] = _renumbered(column)
            yield Dataset(lower[: data.m], data.classes, lower[data.m :])
    for row, feature in np.argwhere(rows > 0):
        lower = rows.copy()
        lower[row, feature] = 0
        yield Dataset(lower[: data.m], data.classes, lower[data.m :])


def _renumbered(values: Integers) -> Integers:
    return np.unique(values, return_inverse=True)[1]
