"""The plain float64 solutions: `solve.py` for mutants, and a NumPy solver whose steps the mistakes replace.

As an edit of `solve.py`, a mistake takes eight times as long on the default pack: 2.5 CPU seconds against
0.3. `verify`, `tolerance` and the Gradescope export run every mistake on every test, so they need `Solver`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.floats import Floats, total
from rulejudge.define import Integers
from rulejudge.problems.plain_solution import PlainSolution
from rulejudge.problems.trees.formats import Dataset, Output

Mask = NDArray[np.bool_]

SOLUTION = PlainSolution(Path(__file__).parent / "solve.py", Dataset)


@dataclass(frozen=True)
class Node:
    """A node of a growing tree.

    Its tables have a line a feature: the rows in that feature's order, or the cuts between them.
    """

    rows: Integers
    values: Integers
    all_residuals: Floats
    used: tuple[int, ...] = ()
    """The features that are split above it."""

    @classmethod
    def root(cls, data: Dataset, residuals: Floats) -> "Node":
        return cls(*_sorted(data), residuals)

    @property
    def size(self) -> int:
        return int(self.rows.shape[1])

    @cached_property
    def residuals(self) -> Floats:
        return self.all_residuals.take(self.rows[0, :])

    @property
    def distinct(self) -> Mask:
        """Whether each cut lies between different values."""
        return self.values[:, :-1] < self.values[:, 1:]

    def sides(self, terms: Floats) -> tuple[Floats, Floats]:
        """The sums of some terms, given by row, to the left and to the right of each cut."""
        sums = terms.take(self.rows).cumsum(axis=1)
        return sums[:, :-1], sums[:, -1:] - sums[:, :-1]

    def sizes(self) -> tuple[Floats, Floats]:
        left = np.arange(1, self.size, dtype=self.all_residuals.dtype)
        return left, self.size - left

    def gains(self) -> Floats:
        """Each cut's gain. Its squared error is the node's sum of squares less this."""
        (left, right), (on_left, on_right) = self.sides(self.all_residuals), self.sizes()
        return left * left / on_left + right * right / on_right

    def children(self, feature: int, left: Integers) -> Iterator["Node"]:
        goes_left = np.zeros(len(self.all_residuals), dtype=np.bool_)
        goes_left[left] = True
        mask = goes_left.take(self.rows)
        for side in mask, ~mask:
            cells = np.flatnonzero(side).reshape(len(self.rows), -1)
            used = (*self.used, feature)
            yield Node(self.rows.take(cells), self.values.take(cells), self.all_residuals, used)


@lru_cache(maxsize=1)
def _sorted(data: Dataset) -> tuple[Integers, Integers]:
    rows = np.argsort(data.columns, axis=1, kind="stable")
    return rows, np.take_along_axis(data.columns, rows, axis=1)


@dataclass(frozen=True)
class Solver:
    """A solution whose steps can be replaced. The defaults are right."""

    read: Callable[[Dataset], Dataset] = lambda data: data
    dtype: type[np.floating[Any]] = np.float64
    residuals: Callable[[Floats, Floats], Floats] = np.subtract
    """The residuals, given the targets and the fitted values."""
    stops: Callable[[Node], Any] = lambda node: False
    """Whether a node stays a leaf for some further reason."""
    allowed: Callable[[Node], Mask] = lambda node: node.distinct
    merits: Callable[[Node], Floats] = Node.gains
    is_found: Callable[[int], bool] = lambda feature: True
    """Whether a best split on a feature is recognised as one."""
    on_left: Callable[[Integers, int], Any] = lambda values, place: place + 1
    """How many rows go left, given the winning feature's sorted values and the place of the cut."""
    left_rows: Callable[[Integers, Node], Integers] = lambda rows, node: rows
    """The rows that go left, given those that belong there."""
    leaf: Callable[[Node], Any] = lambda node: total(node.residuals) / node.size
    update: Callable[[Floats, Floats], Floats] = np.add
    kept_targets: Callable[[Floats, Floats], Floats] = lambda targets, residuals: targets

    def __call__(self, data: Dataset) -> Output:
        return Output.of(*self.fit(data))

    def fit(self, data: Dataset) -> tuple[list[float], Floats]:
        """The sum of squared residuals after each tree, and the fitted values."""
        data = self.read(data)
        targets = data.floats.astype(self.dtype)
        fitted, errors = np.zeros_like(targets), []
        for _ in range(data.t):
            step = np.empty_like(targets)
            targets = self.kept_targets(targets, residuals := self.residuals(targets, fitted))
            for leaf in self.leaves(Node.root(data, residuals), data.d):
                step[leaf.rows[0]] = self.leaf(leaf)
            fitted = self.update(fitted, step)
            errors.append(float(total((targets - fitted) * (targets - fitted))))
        return errors, fitted.astype(np.float64)

    def leaves(self, node: Node, depth: int) -> Iterator[Node]:
        if len(node.used) < depth and not self.stops(node) and (allowed := self.allowed(node)).any():
            best = np.where(allowed, self.merits(node), -np.inf).argmax()
            feature, place = divmod(int(best), node.size - 1)
            on_left = self.on_left(node.values[feature], place)
            if self.is_found(feature) and 0 < on_left < node.size:
                for child in node.children(feature, self.left_rows(node.rows[feature, :on_left], node)):
                    yield from self.leaves(child, depth)
                return
        yield node
