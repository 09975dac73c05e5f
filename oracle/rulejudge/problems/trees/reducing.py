"""Simpler versions of an input, for the reducer."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import trunc

import numpy as np

from rulejudge.define.shrinking import table_cuts
from rulejudge.problems.trees.data import Dataset
from rulejudge.problems.trees.limits import LIMITS

FEW_CELLS = 60


def smaller(data: Dataset) -> Iterator[Dataset]:
    """Fewer trees and levels, which make every later try cheaper; fewer features and rows; plainer values."""
    for t in sorted({1, data.t // 2, data.t - 1} & set(range(1, data.t))):
        yield replace(data, t=t)
    for d in range(1, data.d):
        yield replace(data, d=d)
    for axis, kept in table_cuts(data.columns.shape, (LIMITS["n"].least, LIMITS["m"].least)):
        targets = data.targets[kept] if axis == 1 else data.targets
        yield replace(data, columns=data.columns.take(kept, axis), targets=targets)

    for places in range(data.places):
        targets = np.array([Fraction(trunc(y * 10**places), 10**places) for y in data.targets])
        yield replace(data, targets=targets)
    for feature, column in enumerate(data.columns):
        ranks = np.unique(column, return_inverse=True)[1]
        if np.abs(ranks).sum() < np.abs(column).sum():
            columns = data.columns.copy()
            columns[feature] = ranks
            yield replace(data, columns=columns)
    if data.columns.size <= FEW_CELLS:
        for row, y in enumerate(data.targets):
            for plainer in sorted({0, trunc(y / 2), trunc(y)} - {y}, key=abs):
                targets = data.targets.copy()
                targets[row] = Fraction(plainer)
                yield replace(data, targets=targets)
