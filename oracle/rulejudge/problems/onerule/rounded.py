"""The statement's formulas, word for word, on a machine with so many bits."""

import numpy as np

from rulejudge.numerics.emulation import Machine, Reals
from rulejudge.problems.onerule.data import Dataset, Integers
from rulejudge.problems.onerule.output import layout

SCREENING_BITS = 50
MAX_CONTENDERS = 3


@np.errstate(all="ignore")
def solve(data: Dataset, bits: int, seed: int | None) -> str | None:
    machine = Machine(bits, seed)
    ones = int(data.classes.sum())
    start = (machine.numbers([ones]) / (data.m - ones)).log()
    scores = start[np.zeros(data.m, dtype=np.int64)]
    unused = dict(enumerate(data.columns))
    sizes = [np.bincount(column) for column in data.columns]
    rules = []

    for _ in range(data.k):
        f = 1 / (1 + (-scores).exp())
        residuals = data.classes - f
        if not residuals.finite():
            return None
        feature = _best(unused, sizes, residuals)
        column = unused.pop(feature)
        leaves = residuals.group_totals(column) / (f * (1 - f)).group_totals(column)
        if not leaves.finite():
            return None
        rules.append((feature, leaves.texts()))
        scores = scores + leaves[column]
    return layout(start.texts()[0], rules)


def _best(columns: dict[int, Integers], sizes: list[Integers], residuals: Reals) -> int:
    contenders = _contenders(columns, sizes, residuals)
    if len(contenders) == 1:
        return contenders[0]
    return min(contenders, key=lambda feature: _mean_squared_error(columns[feature], residuals).keys())


def _mean_squared_error(column: Integers, residuals: Reals) -> Reals:
    misses = residuals - (residuals.group_totals(column) / np.bincount(column))[column]
    return (misses * misses).total() / len(column)


def _contenders(columns: dict[int, Integers], sizes: list[Integers], residuals: Reals) -> list[int]:
    """Emulation is slow, so float64 first drops the features that lose by more than rounding can make up."""
    r, bits = residuals.floats(), residuals.machine.bits
    explained = {j: (np.bincount(c, r) ** 2 / sizes[j]).sum() for j, c in columns.items()}
    ranked = sorted(explained, key=lambda feature: -explained[feature])
    reach = (len(r) + 16) * 2.0 ** -min(bits, SCREENING_BITS) * (r * r).sum()
    close = [feature for feature in ranked if explained[feature] >= explained[ranked[0]] - reach]
    # With few bits every feature is close, and if any overtakes the best, one of the nearest likely does.
    return sorted(close[:MAX_CONTENDERS] if bits < SCREENING_BITS else close)
