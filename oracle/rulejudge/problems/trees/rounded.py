"""The statement's formulas, word for word, on a machine with a given number of bits."""

from decimal import Decimal
from functools import partial

import numpy as np

from rulejudge.arithmetic.emulation import Machine, Reals
from rulejudge.arithmetic.floats import Floats
from rulejudge.arithmetic.pairs import Pair
from rulejudge.define import Integers
from rulejudge.problems.trees.formats import Dataset, Output
from rulejudge.problems.trees.plain import Node, Solver

MAX_CONTENDERS = 3


@np.errstate(all="ignore")
def solve(data: Dataset, bits: int, seed: int | None) -> Output | None:
    machine = Machine(bits, seed)
    lost = np.array([float(y - Decimal(float(y))) for y in data.y])
    residuals = targets = machine.result(Pair(data.floats, lost))
    fitted, rows = machine.numbers(np.zeros(data.m)), []
    for _ in range(data.t):
        solver = Solver(stops=lambda node: np.ptp(node.residuals) == 0, merits=partial(_merits, residuals))
        leaves = np.empty(data.m, dtype=np.int64)
        for number, leaf in enumerate(solver.leaves(Node.root(data, residuals.floats()), data.d)):
            leaves[leaf.rows[0]] = number
        fitted = fitted + _means(residuals, leaves)
        residuals = targets - fitted
        rows.append((residuals * residuals).total().decimals())
    return Output([*rows, fitted.decimals()]) if fitted.finite() else None


def _means(residuals: Reals, groups: Integers) -> Reals:
    """Each row's group's mean."""
    return (residuals.group_totals(groups) / np.bincount(groups))[groups]


def _merits(residuals: Reals, node: Node) -> Floats:
    """The merit of each cut, which is 1 for the best.

    Emulation is slow, so float64 first drops the cuts that lose by more than rounding can make up, those that
    split the rows as a better one does, and all but the best few.
    """

    def error(cut: int) -> list[tuple[float, float]]:
        feature, place = divmod(cut, node.size - 1)
        r = residuals[node.rows[feature]]
        misses = r - _means(r, (np.arange(node.size) > place).astype(np.int64))
        return (misses * misses).total().keys()

    gains = np.where(node.distinct, node.gains(), -np.inf)
    bits, r = min(residuals.machine.bits, 50), node.residuals
    bar = gains.max() - 4 * node.size * 2.0**-bits * (r @ r)
    ways: dict[bytes, int] = {}
    while len(ways) < MAX_CONTENDERS and gains.flat[cut := int(gains.argmax())] >= bar:
        gains.flat[cut] = -np.inf
        feature, place = divmod(cut, node.size - 1)
        ways.setdefault(np.sort(min(np.split(node.rows[feature], [place + 1]), key=np.min)).tobytes(), cut)
    first, *others = ways.values()
    return np.eye(1, gains.size, min(ways.values(), key=error) if others else first).reshape(gains.shape)
