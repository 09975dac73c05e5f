"""Minimum covers by branch and bound, on a batch of nodes at once.

Give the uncovered rows any weights, and call the weight that a column covers its gain. Then k more columns
can finish a cover only if their gains add up to the whole weight. That cuts off nodes and bars columns.
Good weights solve the dual of the linear relaxation. Each node inherits its parent's, and improves them in
a few rounds of a game against a fractional cover: rows that are covered thinly gain weight, and columns
with a high gain get a larger fraction. Poor weights cost time, never a cover.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge_fast.covers.batched import as_covers
from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick

Floats = NDArray[np.float32]
Numbers = NDArray[np.intp]

MAX_SIZE = 200
"""The largest cover size for this search, which recurses once for each column of a cover."""
WEIGHED_ROWS = 384
"""The number of shortest rows that take part in the bound. The others cost time and add next to nothing."""
MAX_ROUNDS = 10
CELLS_IN_A_BATCH = 1 << 19
MAX_NODES_PER_BATCH = 256
FLOOR = np.float32(0.004)
"""The least weight of a row or fraction of a column.

From there it can recover in a few rounds when a child needs it.
"""
ROUNDING_ALLOWANCE = np.float32(0.999)
"""The factor by which a bound is loosened to allow for rounding.

A bound adds WEIGHED_ROWS + MAX_SIZE positive terms at most, so float32 errs by under 0.0001 of it.
"""
TINY = np.float32(1e-12)


class Batch(NamedTuple):
    """Search nodes, one to an array row, and the part of the matrix that still matters to any of them."""

    chosen: Numbers
    """A cover in the making, which is filled from its end."""
    left: Numbers
    """How many of its places are still empty."""
    weights: Floats
    """The weight of each of `rows`: 0 if it is covered, else at least FLOOR."""
    shares: Floats
    """The fraction of each of `columns` in the fractional cover: 0 if it is barred, else at least FLOOR."""
    rows: Numbers
    columns: Numbers

    def only(self, nodes: NDArray[np.bool_] | Numbers) -> "Batch":
        chosen, left, weights, shares, rows, columns = self
        return Batch(chosen[nodes], left[nodes], weights[nodes], shares[nodes], rows, columns)


def weighted_search(matrix: Matrix, size: int, tick: Tick) -> Iterator[Cover]:
    """The covers of exactly this size, given that none is smaller. Short rows should come first."""
    height, width = matrix.shape
    lengths = matrix.sum(axis=1)
    weights = np.maximum((lengths.min() / lengths) ** 2, FLOOR).astype(np.float32)
    chosen, shares = np.empty((1, size), np.intp), np.ones((1, width), np.float32)
    root = Batch(chosen, np.array([size]), weights[None], shares, np.arange(height), np.arange(width))
    for covers in _visit(matrix, root, tick):
        yield from covers


def _visit(matrix: Matrix, batch: Batch, tick: Tick) -> Iterator[list[Cover]]:
    tick(len(batch.left))
    if len(batch.columns) < batch.left.max():
        batch = batch.only(batch.left <= len(batch.columns))
    if not len(batch.left):
        return
    part = matrix.take(batch.rows, axis=0).take(batch.columns, axis=1).astype(np.float32)
    if batch.left.min() <= 1:
        yield _finish(part, batch)
        batch = batch.only(batch.left > 1)
    if len(batch.left):
        batch = _bound(part[:WEIGHED_ROWS], batch)
    if len(batch.left):
        choices = np.sign(batch.shares) @ part.T
        # Close to the leaves, there are too few levels to save.
        if batch.left.max() > 3 and (units := (choices == 1) & (batch.weights > 0)).any():
            batch = _take_forced(part, batch, units)
            if not (going_on := batch.left > 1).all():
                yield _finish(part, batch)
                batch, choices = batch.only(going_on), choices[going_on]
        del part  # Each level of the recursion would keep one.
        for children in _branch(matrix, batch, choices):
            yield from _visit(matrix, children, tick)


def _finish(part: Floats, batch: Batch) -> list[Cover]:
    """The covers from the nodes that lack one column at most."""
    full, ending = batch.only(batch.left == 0), batch.only(batch.left == 1)
    nodes, last = np.nonzero((np.sign(ending.weights) @ (1 - part) == 0) & (ending.shares > 0))
    covers = ending.chosen[nodes]
    covers[:, 0] = batch.columns[last]
    return as_covers(np.concatenate([covers, full.chosen[~full.weights.any(axis=1)]]))


def _bound(part: Floats, batch: Batch) -> Batch:
    """The nodes that might be finished, with better weights and hopeless columns barred."""
    nodes, weights, shares = np.arange(len(batch.left)), batch.weights[:, :WEIGHED_ROWS], batch.shares
    most = int(batch.left.max())
    # Of the best gains in ascending order, a node counts its last `left`, and the first of those apart.
    ranks = np.arange(most, 0, -1) - batch.left[:, None]
    is_least, is_better = (ranks == 0).astype(np.float32), (ranks < 0).astype(np.float32)
    for _ in range(min(MAX_ROUNDS, 2 * most - 1)):
        gains = (weights @ part) * (shares > 0)
        best = np.sort(gains, axis=1)[:, -most:]
        needed = weights.sum(axis=1) * ROUNDING_ALLOWANCE - np.vecdot(best, is_better)
        alive = np.vecdot(best, is_least) >= needed
        if not alive.all():
            nodes, weights, shares, gains, best, needed, is_least, is_better = (
                values[alive] for values in (nodes, weights, shares, gains, best, needed, is_least, is_better)
            )
            if not len(nodes):
                break
        allowed = (shares > 0) & (gains >= needed[:, None])
        gains /= best[:, -1:] + TINY
        shares = shares * gains * allowed
        shares = np.maximum(shares / (shares.sum(axis=1, keepdims=True) + TINY), FLOOR * allowed)
        # The weights respond to `shares` as it will be a round from now, or the two would oscillate.
        raised = weights / ((shares * gains) @ part.T + TINY)
        weights = np.maximum(raised / (raised.max(axis=1, keepdims=True) + TINY), FLOOR * (weights > 0))
    weights = np.hstack([weights, np.minimum(batch.weights[nodes, WEIGHED_ROWS:], FLOOR)])
    return Batch(batch.chosen[nodes], batch.left[nodes], weights, shares, batch.rows, batch.columns)


def _take_forced(part: Floats, batch: Batch, units: Matrix) -> Batch:
    """Choose the columns of the `units`, the rows that have one left. A node may run out of places."""
    chosen, left, weights, shares, rows, columns = batch
    forced = (units.astype(np.float32) @ part > 0) & (shares > 0)
    places = left[:, None] - forced.cumsum(axis=1)
    nodes, picks = np.nonzero(forced & (places >= 0))
    chosen[nodes, places[nodes, picks]] = columns[picks]
    weights = weights * (forced.astype(np.float32) @ part.T == 0)
    return Batch(chosen, places[:, -1], weights, shares * ~forced, rows, columns)


def _branch(matrix: Matrix, batch: Batch, choices: Floats) -> Iterator[Batch]:
    """Yield the children in batches, branching on the row with the fewest allowed columns.

    Each of its columns is tried, the largest fraction first, and is barred from its later siblings.
    """
    chosen, left, weights, shares, rows, columns = batch
    row = np.where(weights > 0, choices, np.inf).argmin(axis=1)
    branches = (shares > 0) & matrix[rows[row]][:, columns]
    parents, picks = np.nonzero(branches)
    step = min(MAX_NODES_PER_BATCH, max(1, CELLS_IN_A_BATCH // (len(rows) + len(columns))))
    for start in range(0, len(parents), step):
        parent, pick = parents[start : start + step], picks[start : start + step]
        inherited, picked = shares[parent], shares[parent, pick][:, None]
        earlier = (inherited > picked) | ((inherited == picked) & (np.arange(len(columns)) <= pick[:, None]))
        child_shares = inherited * ~(branches[parent] & earlier)
        child_weights = weights[parent] * ~matrix.T[columns[pick]].take(rows, axis=1)
        uncovered, allowed = child_weights.any(axis=0), child_shares.any(axis=0)
        child_chosen, child_left = chosen[parent], left[parent] - 1
        child_chosen[np.arange(len(parent)), child_left] = columns[pick]
        yield Batch(
            child_chosen,
            child_left,
            child_weights.compress(uncovered, axis=1),
            child_shares.compress(allowed, axis=1),
            rows[uncovered],
            columns[allowed],
        )
