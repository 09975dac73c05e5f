"""Covers of a graph: a matrix whose rows, the edges, have two columns each.

What a cover leaves out is an independent set. Searching for that needs only each vertex's neighbours,
however many edges there are.
"""

from collections.abc import Iterator

import numpy as np

from rulejudge_fast.covers.bitsets import Cover, Matrix, Tick, members, to_bitsets, to_flags

MIN_MEAN_DEGREE = 4
"""The mean degree above which a graph counts as dense.

At this degree and below, cliques are too small for a good bound, and batches of nodes are quicker.
"""


def is_dense_graph(matrix: Matrix) -> bool:
    has_edges_only = (np.count_nonzero(matrix, axis=1) == 2).all()
    return bool(has_edges_only and 2 * len(matrix) > MIN_MEAN_DEGREE * matrix.any(axis=0).sum())


class Graph:
    """A graph whose vertex covers can be listed.

    The vertices are renumbered so that each has the most neighbours among those from itself on.
    """

    def __init__(self, matrix: Matrix, tick: Tick) -> None:
        columns, ends = np.unique(np.flatnonzero(matrix) % matrix.shape[1], return_inverse=True)
        adjacent = np.zeros((len(columns), len(columns)), dtype=np.bool_)
        adjacent[ends[::2], ends[1::2]] = adjacent[ends[1::2], ends[::2]] = True
        degrees, order = adjacent.sum(axis=1), []
        for _ in columns:
            order.append(vertex := degrees.argmax())
            degrees -= adjacent[vertex]
            degrees[vertex] = -1
        self._columns, self._numbers = columns, np.argsort(order)
        self._neighbours = to_bitsets(adjacent[order][:, order])
        self._vertices = (1 << len(columns)) - 1
        self._tick = tick

    def irreducible_covers(self, max_size: int) -> Iterator[Cover]:
        """Bron and Kerbosch's search with a pivot, for the independent sets that cannot grow."""
        neighbours, least = self._neighbours, len(self._columns) - max_size
        # A node: the set, the vertices that may join it, and those that could but have been tried.
        stack = [(0, self._vertices, 0)]
        while stack:
            chosen, free, tried = stack.pop()
            self._tick(1)
            if (chosen | free).bit_count() < least:
                continue
            # The set can grow until it holds the pivot or one of its neighbours.
            branches, lonely = free, 0
            for pivot in members(free | tried):
                near = (neighbours[pivot] | 1 << pivot) & free
                if near == 1 << pivot:
                    lonely |= near
                elif near.bit_count() < branches.bit_count():
                    branches = near
            if lonely and branches:
                for vertex in members(lonely):
                    tried &= ~neighbours[vertex]
                stack.append((chosen | lonely, free ^ lonely, tried))
                continue
            if not free | tried:
                yield self._cover_without(chosen)
            for vertex in members(branches):
                free ^= 1 << vertex
                stack.append((chosen | 1 << vertex, free & ~neighbours[vertex], tried & ~neighbours[vertex]))
                tried |= 1 << vertex

    def minimum_covers(self) -> Iterator[Cover]:
        largest = self._grown(0)
        while larger := next(self._independent_sets(largest.bit_count() + 1), 0):
            largest = self._grown(larger)
        yield from map(self._cover_without, self._independent_sets(largest.bit_count()))

    def _grown(self, chosen: int) -> int:
        """Grow an independent set greedily, fewest neighbours first, to skip sizes that need no search."""
        for vertex in reversed(range(len(self._columns))):
            if not self._neighbours[vertex] & chosen:
                chosen |= 1 << vertex
        return chosen

    def _independent_sets(self, size: int) -> Iterator[int]:
        """Yield the independent sets of `size` vertices.

        A clique holds one vertex of the set at most, so k more need one outside any k - 1 cliques.
        """
        neighbours, bits = self._neighbours, [1 << vertex for vertex in range(len(self._columns))]
        stack = [(0, self._vertices, size)]
        while stack:
            chosen, free, needed = stack.pop()
            if not needed:
                yield chosen
                continue
            self._tick(1)
            outside = free
            for _ in range(needed - 1):
                clique = outside
                while clique:
                    vertex = clique.bit_length() - 1
                    outside ^= bits[vertex]
                    clique &= neighbours[vertex]
            free ^= outside
            while outside:
                vertex = outside.bit_length() - 1
                stack.append((chosen | bits[vertex], free & ~neighbours[vertex], needed - 1))
                outside ^= bits[vertex]
                free |= bits[vertex]

    def _cover_without(self, chosen: int) -> Cover:
        return tuple(self._columns[to_flags(chosen, len(self._columns)).take(self._numbers) == 0].tolist())
