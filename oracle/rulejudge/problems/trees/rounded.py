"""The statement's formulas, word for word, on a machine with so many bits."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from rulejudge.numerics.emulation import Machine, Reals
from rulejudge.numerics.pairs import Pair
from rulejudge.problems.trees.data import Dataset, Integers
from rulejudge.problems.trees.output import layout
from rulejudge.problems.trees.plain import Node

MAX_CONTENDERS = 3


@np.errstate(all="ignore")
def solve(data: Dataset, bits: int, seed: int | None) -> str | None:
    machine = Machine(bits, seed)
    lost = [float(y - Fraction(near)) for y, near in zip(data.targets, data.floats.tolist(), strict=True)]
    targets = machine.result(Pair(data.floats, np.array(lost)))
    fitted = machine.numbers(np.zeros(data.m))
    residuals, errors = targets, []
    for _ in range(data.t):
        leaves = np.empty(data.m, dtype=np.int64)
        for number, leaf in enumerate(_leaves(Node.root(data, residuals.floats()), residuals, data.d)):
            leaves[leaf.rows[0]] = number
        fitted = fitted + _means(residuals, leaves)
        residuals = targets - fitted
        errors += (residuals * residuals).total().texts()
    return layout(errors, fitted.texts()) if fitted.finite() else None


def _means(residuals: Reals, groups: Integers) -> Reals:
    """Each row's group's mean."""
    return (residuals.group_totals(groups) / np.bincount(groups))[groups]


def _leaves(node: Node, residuals: Reals, depth: int) -> Iterator[Node]:
    if len(node.used) == depth or not node.distinct.any() or np.ptp(node.residuals) == 0:
        yield node
        return
    cuts = _contenders(node, residuals.machine.bits)
    best = cuts[0] if len(cuts) == 1 else min(cuts, key=lambda cut: _error(node, residuals, *cut).keys())
    for child in node.children(*best):
        yield from _leaves(child, residuals, depth)


def _error(node: Node, residuals: Reals, feature: int, on_left: int) -> Reals:
    r = residuals[node.rows[feature]]
    misses = r - _means(r, (np.arange(node.size) >= on_left).astype(np.int64))
    return (misses * misses).total()


def _contenders(node: Node, bits: int) -> list[tuple[int, int]]:
    """Splits, each as a feature and the size of the left side.

    Emulation is slow, so float64 first drops those that lose by more than rounding can make up, those that
    part the rows as a better one does, and all but the best few.
    """
    gains = np.where(node.distinct, node.gains(), -np.inf).ravel()
    reach = 4 * node.size * 2.0 ** -min(bits, 50) * (node.residuals @ node.residuals)
    bar = gains.max() - reach
    ways: dict[bytes, tuple[int, int]] = {}
    while len(ways) < MAX_CONTENDERS and gains[best := int(gains.argmax())] >= bar:
        gains[best] = -np.inf
        feature, place = divmod(best, node.size - 1)
        left, right = np.split(node.rows[feature], [place + 1])
        ways.setdefault(np.sort(min(left, right, key=np.min)).tobytes(), (feature, place + 1))
    return list(ways.values())
