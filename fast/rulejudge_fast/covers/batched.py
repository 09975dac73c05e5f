"""RUNC-M on thousands of nodes at once. It pays where the matrix is small and the covers are many."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick

CELLS_IN_A_BATCH = 1 << 17


def batched_runc_m(matrix: Matrix, max_size: int, tick: Tick) -> Iterator[Cover]:
    """The irreducible covers of at most `max_size` columns."""
    height, width = matrix.shape
    # Sets are vectors of 0.0 and 1.0, so that a matrix product counts their intersections, exactly.
    ones = np.ascontiguousarray(matrix.T, dtype=np.float32)
    zeros = 1 - ones

    def visit(
        chosen: NDArray[np.intp], row_sets: NDArray[np.float32], allowed: Matrix
    ) -> Iterator[list[Cover]]:
        """Yield the covers below a batch of nodes, a list at a time.

        `row_sets[:, node]` are the rows that each chosen column alone covers, then the uncovered rows.
        """
        count, depth = chosen.shape
        tick(count)
        leaves_some = (row_sets.reshape(-1, height) @ zeros.T > 0).reshape(depth + 1, count, width)
        allowed = allowed & leaves_some[:-1].all(axis=0)
        nodes, last = np.divmod(np.flatnonzero(allowed > leaves_some[-1]), width)
        yield as_covers(np.column_stack([chosen[nodes], last]))
        if depth + 1 == max_size:
            return

        allowed &= leaves_some[-1]
        choices = allowed.astype(np.float32) @ ones - row_sets[-1] * (width + 1)
        branches = allowed & matrix[choices.argmin(axis=1)]
        parents, columns = np.divmod(np.flatnonzero(branches), width)
        step = max(1, CELLS_IN_A_BATCH // ((depth + 2) * (height + width)))
        for start in range(0, len(parents), step):
            parent, column = parents[start : start + step], columns[start : start + step]
            children = row_sets.take(parent, axis=1)
            uncovered = children[-1] * zeros[column]
            children[:-1] *= zeros[column]
            children[-1] -= uncovered
            tried = branches[parent] & (np.arange(width) <= column[:, None])
            yield from visit(
                np.column_stack([chosen[parent], column]),
                np.concatenate([children, uncovered[None]]),
                allowed[parent] > tried,
            )

    root = np.empty((1, 0), np.intp), np.ones((1, 1, height), np.float32), np.ones((1, width), np.bool_)
    for covers in visit(*root):
        yield from covers


def as_covers(chosen: NDArray[np.intp]) -> list[Cover]:
    return list(zip(*np.sort(chosen, axis=1).T.tolist(), strict=True))
