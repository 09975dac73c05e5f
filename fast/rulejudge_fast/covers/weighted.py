"""Minimum covers by branch and bound, on a batch of nodes at once.

Give the uncovered rows any weights, and call the weight that a column covers its gain. Then k more columns
can finish a cover only if their gains add up to the whole weight. That cuts off nodes and bars columns.
Good weights solve the dual of the linear relaxation. Each node inherits its parent's, and improves them in
a few rounds of a game against a fractional cover: rows that are covered thinly gain weight, and columns
with a high gain get a larger share. Poor weights cost time, never a cover.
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
"""The search recurses once for each column of a cover."""
WEIGHED_ROWS = 384
"""Only the shortest rows take part in the bound: the others cost time and add next to nothing."""
MAX_ROUNDS = 10
CELLS_IN_A_BATCH = 1 << 19
MAX_NODES_PER_BATCH = 256
FLOOR = np.float32(0.004)
"""No weight or share falls below this, so that it can recover in a few rounds when a child needs it."""
ROUNDING_ALLOWANCE = np.float32(0.999)
"""A bound adds WEIGHED_ROWS + MAX_SIZE positive terms at most, so float32 errs by under 0.0001 of it."""
TINY = np.float32(1e-12)


class Batch(NamedTuple):
    """Nodes of one depth, a line each, and the part of the matrix that still matters to any of them."""

    chosen: Numbers
    rows: Numbers
    weights: Floats
    """For each of `rows`: 0 if it is covered, else at least FLOOR."""
    columns: Numbers
    shares: Floats
    """For each of `columns`: 0 if it is barred, else at least FLOOR."""


def weighted_search(matrix: Matrix, size: int, tick: Tick) -> Iterator[Cover]:
    """The covers of exactly this size, given that none is smaller. Short rows should come first."""
    height, width = matrix.shape
    lengths = matrix.sum(axis=1)
    weights = np.maximum((lengths.min() / lengths) ** 2, FLOOR).astype(np.float32)
    shares = np.ones((1, width), np.float32)
    root = Batch(np.empty((1, 0), np.intp), np.arange(height), weights[None], np.arange(width), shares)
    for covers in _visit(matrix, root, size, tick):
        yield from covers


def _visit(matrix: Matrix, batch: Batch, left: int, tick: Tick) -> Iterator[list[Cover]]:
    tick(len(batch.chosen))
    if len(batch.columns) < left:
        return
    if left == 1:
        missed = np.sign(batch.weights) @ (1 - _part(matrix, batch.rows, batch.columns))
        nodes, last = np.nonzero((missed == 0) & (batch.shares > 0))
        yield as_covers(batch.chosen[nodes], batch.columns[last])
        return
    batch = _bound(matrix, batch, left)
    if len(batch.chosen):
        for children in _branch(matrix, batch):
            yield from _visit(matrix, children, left - 1, tick)


def _part(matrix: Matrix, rows: Numbers, columns: Numbers) -> Floats:
    return matrix.take(rows, axis=0).take(columns, axis=1).astype(np.float32)


def _bound(matrix: Matrix, batch: Batch, left: int) -> Batch:
    """The nodes that `left` more columns might finish, with better weights and hopeless columns barred."""
    part = _part(matrix, batch.rows[:WEIGHED_ROWS], batch.columns)
    nodes, weights, shares = np.arange(len(batch.chosen)), batch.weights[:, :WEIGHED_ROWS], batch.shares
    for _ in range(min(MAX_ROUNDS, 2 * left - 1)):
        gains = (weights @ part) * (shares > 0)
        best = np.sort(gains, axis=1)[:, -left:]
        needed = weights.sum(axis=1) * ROUNDING_ALLOWANCE - best[:, 1:].sum(axis=1)
        alive = best[:, 0] >= needed
        if not alive.all():
            nodes, weights, shares, gains, best, needed = (
                values[alive] for values in (nodes, weights, shares, gains, best, needed)
            )
            if not len(nodes):
                break
        allowed = (shares > 0) & (gains >= needed[:, None])
        gains /= best[:, -1:] + TINY
        shares = shares * gains * allowed
        shares = np.maximum(shares / (shares.sum(axis=1, keepdims=True) + TINY), FLOOR * allowed)
        # The weights answer the shares as they will be a round from now, or the two would chase in circles.
        raised = weights / ((shares * gains) @ part.T + TINY)
        weights = np.maximum(raised / (raised.max(axis=1, keepdims=True) + TINY), FLOOR * (weights > 0))
    unweighed = np.minimum(batch.weights[nodes, WEIGHED_ROWS:], FLOOR)
    return Batch(batch.chosen[nodes], batch.rows, np.hstack([weights, unweighed]), batch.columns, shares)


def _branch(matrix: Matrix, batch: Batch) -> Iterator[Batch]:
    """Try each column of the row with the fewest, largest share first, and bar it from its later siblings."""
    chosen, rows, weights, columns, shares = batch
    choices = np.sign(shares) @ _part(matrix, rows, columns).T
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
        yield Batch(
            np.column_stack([chosen[parent], columns[pick]]),
            rows[uncovered],
            child_weights.compress(uncovered, axis=1),
            columns[allowed],
            child_shares.compress(allowed, axis=1),
        )
