"""Irreducible and minimum covers of a Boolean matrix.

Covers come lazily, each once, as ascending column numbers, in an order that depends on the method.
A matrix with a row of zeros has no cover; a matrix without rows has the empty one.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rulejudge_fast.covers.alkor import alkor_on_folded
from rulejudge_fast.covers.batched import batched_runc_m
from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick, essential_rows, no_tick, to_bitsets
from rulejudge_fast.covers.graphs import Graph, is_dense_graph
from rulejudge_fast.covers.runc import runc_m
from rulejudge_fast.covers.tall import tall_search
from rulejudge_fast.covers.weighted import MAX_SIZE, weighted_search

IRREDUCIBLE_METHODS = ("auto", "runc-m", "alkor")
MINIMUM_METHODS = ("auto", "runc-m+", "alkor+")

MAX_ROWS_FOR_BATCHES, MAX_CELLS_FOR_BATCHES = 200, 50_000
"""The largest matrix for the batched search.

A batch does work for every cell at every node; on larger matrices, skipping covered rows gains more.
"""

Search = Callable[[Matrix, int, Tick], Iterator[Cover]]


def irreducible_covers(
    matrix: Matrix,
    method: str = "auto",
    *,
    max_size: int | None = None,
    features: Sequence[int] | None = None,
    tick: Tick = no_tick,
) -> Iterator[Cover]:
    """Yield the irreducible covers, of at most `max_size` columns if that is given.

    `features` tells ALKOR which columns of L_K make one column of M_K; by default, each makes its own.
    """
    searches: dict[str, Search] = {
        "auto": _best_for_irreducible,
        "runc-m": runc_m,
        "alkor": _alkor(matrix, features),
    }
    rows = essential_rows(matrix, tick)
    if not len(rows):
        yield ()
    elif rows[0].any() and max_size != 0:
        yield from searches[method](rows, max_size or len(rows), tick)


def minimum_covers(
    matrix: Matrix, method: str = "auto", *, features: Sequence[int] | None = None, tick: Tick = no_tick
) -> Iterator[Cover]:
    """Yield the minimum covers.

    It searches at rising sizes, so that the first cover found is known to be minimum and none is stored.
    """
    searches: dict[str, Search] = {
        "auto": _best_for_minimum,
        "runc-m+": runc_m,
        "alkor+": _alkor(matrix, features),
    }
    rows = essential_rows(matrix, tick)
    if not len(rows):
        yield ()
    elif method == "auto" and is_dense_graph(rows):
        yield from Graph(rows, tick).minimum_covers()
    elif rows[0].any():
        for size in range(_count_disjoint_rows(rows), len(rows) + 1):
            covers = searches[method](rows, size, tick)
            if first := next(covers, None):
                yield first
                yield from covers
                return


def _best_for_irreducible(matrix: Matrix, max_size: int, tick: Tick) -> Iterator[Cover]:
    if is_dense_graph(matrix):
        return Graph(matrix, tick).irreducible_covers(max_size)
    is_small = len(matrix) <= MAX_ROWS_FOR_BATCHES and matrix.size <= MAX_CELLS_FOR_BATCHES
    return (batched_runc_m if is_small else tall_search)(matrix, max_size, tick)


def _best_for_minimum(matrix: Matrix, size: int, tick: Tick) -> Iterator[Cover]:
    return (weighted_search if size <= MAX_SIZE else tall_search)(matrix, size, tick)


def _alkor(matrix: Matrix, features: Sequence[int] | None) -> Search:
    return partial(alkor_on_folded, features=range(matrix.shape[1]) if features is None else features)


def _count_disjoint_rows(matrix: Matrix) -> int:
    """Count rows that share no column, chosen greedily, as a lower bound on a cover's size.

    Rows without a common column need a column each, so no cover is smaller.
    """
    count = used = 0
    for row in to_bitsets(matrix):
        if not row & used:
            count, used = count + 1, used | row
    return count
