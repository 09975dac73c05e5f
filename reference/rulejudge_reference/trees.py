"""Boosted regression trees under squared loss, in exact rationals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, chain, repeat
from math import isqrt, lcm
from typing import NamedTuple

from rulejudge_reference.stagewise import Stage, forward_stagewise

LEADING_BITS = 48


class Split(NamedTuple):
    """A split of a node: rows with a value up to `below` go left, and those from `above` go right."""

    feature: int
    below: int
    above: int
    scaled_gain: Fraction
    """How much it lowers the squared error, times the square of its node's denominator."""


@dataclass(frozen=True)
class Node:
    path: str
    """The turns from the root, each L or R."""
    rows: Sequence[int]
    mean: Fraction
    error: Fraction
    """The sum of the residuals' squared distances from their mean."""
    denominator: int
    splits: Sequence[Split] = ()
    """The splits, best first, with all that have one of a feature's two best gains. A leaf has none."""
    best: Sequence[Split] = ()
    """A split for each best partition of the rows, the chosen one first; more than one is a tie."""
    runner_up: Split | None = None
    """The best of the splits that are worse."""

    def gain(self, split: Split) -> Fraction:
        return split.scaled_gain / self.denominator**2


@dataclass(frozen=True)
class Tree:
    nodes: Sequence[Node]
    """Each node, then its left side, then its right."""

    @property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if not node.best]


@dataclass(frozen=True)
class Model:
    trees: Sequence[Tree]
    errors: Sequence[Fraction]
    """The sum of squared residuals after each tree."""
    fitted: Sequence[Fraction]


def fit(
    columns: Sequence[Sequence[int]],
    targets: Sequence[Fraction],
    count: int,
    depth: int,
    picks: Iterable[int] = (),
) -> Model:
    """Fit `count` trees, each to the residuals of those before it, starting from f = 0.

    A tie goes to the lowest feature, then the lowest threshold. `picks` breaks the first ties otherwise:
    for each in turn, it gives the place of the split to take in that order.
    """
    orders = [sorted(range(len(targets)), key=column.__getitem__) for column in columns]
    tie_breaks = chain(picks, repeat(0))
    unit = lcm(*(y.denominator for y in targets))
    ys = [int(y * unit) for y in targets]

    def next_tree(scores: Sequence[_Score], _: object) -> Stage[Tree, _Score]:
        denominator = scores[0].denominator
        scale = denominator // unit
        residuals = [y * scale - f.numerator for y, f in zip(ys, scores, strict=True)]
        growth = _Growth(columns, residuals, [r * r for r in residuals], denominator, depth, tie_breaks)
        tree = Tree(list(growth.nodes("", orders)))
        common = denominator * lcm(*(len(leaf.rows) for leaf in tree.leaves))
        outputs: dict[int, _Score] = {}
        for leaf in tree.leaves:
            outputs |= dict.fromkeys(leaf.rows, _Score(int(leaf.mean * common), common))
        return Stage(tree, [outputs[row] for row in range(len(ys))])

    trees = []
    fitted: Sequence[_Score] = [_Score(0, unit)] * len(ys)
    for stage, scores in forward_stagewise(fitted, next_tree, count):
        trees.append(stage.base)
        fitted = scores
    errors = [sum((leaf.error for leaf in tree.leaves), Fraction()) for tree in trees]
    return Model(trees, errors, [Fraction(f.numerator, f.denominator) for f in fitted])


@dataclass(slots=True)
class _Score:
    """A fraction that is never reduced, so that all rows share a denominator and sums need no gcd."""

    numerator: int
    denominator: int

    def __add__(self, step: "_Score") -> "_Score":
        """The score after a step, whose denominator is a multiple of the score's."""
        scale = step.denominator // self.denominator
        return _Score(self.numerator * scale + step.numerator, step.denominator)


@dataclass(frozen=True)
class _Growth:
    """One tree. The residuals are numerators over one denominator."""

    columns: Sequence[Sequence[int]]
    residuals: Sequence[int]
    squares: Sequence[int]
    denominator: int
    depth: int
    tie_breaks: Iterator[int]

    def nodes(self, path: str, orders: Sequence[Sequence[int]]) -> Iterator[Node]:
        """A node and all below it, given its rows in the order of each feature."""
        rows, size = orders[0], len(orders[0])
        total = sum(self.residuals[row] for row in rows)
        mean = Fraction(total, size * self.denominator)
        error = Fraction(size * sum(self.squares[row] for row in rows) - total**2, size * self.denominator**2)
        splits = self.splits(orders, total) if len(path) < self.depth and error > 0 else []
        if not splits:
            yield Node(path, rows, mean, error, self.denominator)
            return

        ways: dict[frozenset[frozenset[int]], Split] = {}
        for split in splits:
            if split.scaled_gain == splits[0].scaled_gain:
                ways.setdefault(frozenset(self.sides(split, rows)), split)
        best = list(ways.values())
        if len(best) > 1:
            best.insert(0, best.pop(next(self.tie_breaks)))
        runner_up = next((split for split in splits if split.scaled_gain < splits[0].scaled_gain), None)
        yield Node(path, rows, mean, error, self.denominator, splits, best, runner_up)

        for turn, side in zip("LR", self.sides(best[0], rows), strict=True):
            # A leaf needs its rows in only one order.
            needed = orders if len(path) + 1 < self.depth else orders[:1]
            yield from self.nodes(path + turn, [list(filter(side.__contains__, order)) for order in needed])

    def sides(self, split: Split, rows: Sequence[int]) -> tuple[frozenset[int], frozenset[int]]:
        left = frozenset(row for row in rows if self.columns[split.feature][row] <= split.below)
        return left, frozenset(rows) - left

    def splits(self, orders: Sequence[Sequence[int]], total: int) -> list[Split]:
        """The splits that may have one of a feature's two best gains.

        With k of n rows on the left, whose distances from the node's mean add up to s, the squared error
        falls by n s^2 / (k (n - k)). The distances are multiplied by n here, to stay whole.
        """
        n = len(orders[0])
        distances = {row: n * self.residuals[row] - total for row in orders[0]}
        shift = max(max(map(abs, distances.values())).bit_length() - LEADING_BITS, 0)
        splits = []
        for feature, (column, order) in enumerate(zip(self.columns, orders, strict=True)):
            values = [column[row] for row in order]
            sums = list(accumulate(map(distances.__getitem__, order), initial=0))
            rough = {
                k: (sums[k] >> shift) ** 2 // (k * (n - k)) for k in range(1, n) if values[k - 1] < values[k]
            }
            for k in _maybe_best_two(rough):
                gain = Fraction(sums[k] ** 2, n * k * (n - k))
                splits.append(Split(feature, values[k - 1], values[k], gain))
        return sorted(splits, key=lambda split: split.scaled_gain, reverse=True)


def _maybe_best_two(rough: Mapping[int, int]) -> list[int]:
    """The cuts that may have one of the two best gains. Squaring thousands of bits for each would be slow."""
    bar = _surely_below(max(rough.values(), default=0))
    bar = _surely_below(max(filter(bar.__gt__, rough.values()), default=0))
    return [k for k, score in rough.items() if score >= bar]


def _surely_below(score: int) -> int:
    """A rough score below which a cut is surely worse than one with this score.

    Dropping the low bits moves the root of a score by under 1, and so does rounding it down.
    """
    return max(isqrt(score) - 4, 0) ** 2
