"""The factorizations as another library might return them: of a nearby matrix, and in another basis."""

from itertools import pairwise
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.linalg.kernels import (
    LU,
    Kernels,
    Matrix,
    Vector,
    negated,
    oriented,
    rotate,
)
from rulejudge.arithmetic.arrays.storage.noisy import NoisyReals
from rulejudge.arithmetic.noisy import NOISE, Noisy
from rulejudge.arithmetic.numbers import current_line
from rulejudge.arithmetic.signals import Undetermined

RESOLUTION = 8 * NOISE
"""The fraction of the matrix below which rounding can close a gap. It turns the vectors of a wider one."""
TINY = 1e-100


class NoisyKernels(Kernels):
    """The kernels of a noisy run.

    Noise in our own elimination would say little about LAPACK's, so the matrix gets its backward error.

    Where a factorization may or may not break down, it does so in the odd runs.
    """

    def __init__(self, reals: NoisyReals, shows_vectors: bool) -> None:
        self._noise, self._noisy = reals.noise, reals.arithmetic
        self._rounds = bool(self._noisy.noise)
        self._changes_basis = shows_vectors and self._noisy.changes_basis

    def lu(self, matrix: Matrix) -> LU:
        """The factors of a nearby matrix.

        The backward error is a multiple of |L| |U|, which spares zeros and follows the scales.
        """
        if not self._rounds:
            return super().lu(matrix)
        rows, order, _ = super().lu(matrix)
        size = len(matrix)
        reaches = [[_reach(rows, order.index(i), j) for j in range(size)] for i in range(size)]
        factors = super().lu(self._perturbed(matrix, reaches))
        for k, row in enumerate(factors.rows):
            if abs(row[k]) < (residue := RESOLUTION * _reach(factors.rows, k, k)):
                row[k] = 0.0 if self._noisy.number % 2 else row[k] or residue
        return factors

    def solve(self, matrix: Matrix, sides: Matrix) -> Matrix:
        return super().solve(matrix, self._perturbed(sides, sides))

    def cholesky(self, matrix: Matrix) -> Matrix:
        roots = [self.sqrt(abs(row[k])) for k, row in enumerate(matrix)]
        nearby = self._perturbed(matrix, [[a * b for b in roots] for a in roots])
        if self._rounds:
            # This outweighs the rest of the row's noise, and so decides a semidefinite matrix.
            shift = (len(matrix) + 1) * (-NOISE if self._noisy.number % 2 else NOISE)
            for k, row in enumerate(nearby):
                row[k] += shift * row[k]
        return super().cholesky(nearby)

    def qr(self, columns: Matrix, count: int) -> tuple[Matrix, Matrix]:
        # A column that depends on the earlier ones leaves only noise, which turns its vector at random.
        reaches = [[self.length(column) or TINY] * len(column) for column in columns]
        q, r = super().qr(self._perturbed(columns, reaches), count)
        is_dependent = any(
            abs(row[k]) <= RESOLUTION * reaches[k][0] for k, row in enumerate(r[: len(columns)])
        )
        if is_dependent and self._noisy.expands:
            raise Undetermined("the columns are dependent, and there Gram-Schmidt divides by 0")
        if self._changes_basis:
            self._turn(range(len(columns), count), q)
            self._flip(range(count), q, r)
        return q, r

    def eigh(self, matrix: Matrix) -> tuple[Vector, Matrix]:
        nearby, resolution = self._nearby(matrix)
        size = len(matrix)
        symmetric = [[nearby[max(i, j)][min(i, j)] for j in range(size)] for i in range(size)]
        values, vectors = super().eigh(symmetric)
        if self._changes_basis:
            for cluster in _clusters(values, resolution):
                self._turn(cluster, vectors)
            self._flip(range(size), vectors)
        return values, vectors

    def svd(self, columns: Matrix, count: int) -> tuple[Matrix, Vector, Matrix]:
        nearby, resolution = self._nearby(columns)
        left, values, right = super().svd(nearby, count)
        if self._changes_basis:
            rank = sum(value > resolution for value in values)
            for cluster in _clusters(values[:rank], resolution):
                self._turn(cluster, left, right)
            self._flip(range(rank), left, right)
            # The vectors of the two null spaces are not paired.
            for vectors in left, right:
                vectors[rank:] = map(oriented, vectors[rank:])
                self._turn(range(rank, len(vectors)), vectors)
                self._flip(range(rank, len(vectors)), vectors)
        return left, values, right

    def _perturbed(self, matrix: Matrix, reaches: Matrix) -> Matrix:
        noise = iter(self._noise((sum(map(len, matrix)),)).tolist())
        return [
            [value + reach * next(noise) for value, reach in zip(*rows, strict=True)]
            for rows in zip(matrix, reaches, strict=True)
        ]

    def _nearby(self, matrix: Matrix) -> tuple[Matrix, float]:
        """The matrix with an error of about `NOISE` in norm, and the least gap that it resolves."""
        norm = self.length([value for row in matrix for value in row])
        reaches = [[norm / self.sqrt(len(row))] * len(row) for row in matrix]
        return self._perturbed(matrix, reaches), RESOLUTION * norm

    def _turn(self, places: range, *bases: Matrix) -> None:
        """Mix these vectors of each basis, by angles that are far from any multiple of a right one."""
        for p, q in pairwise(places):
            sin = 0.3 + 0.6 * self._noisy.chance()
            for vectors in bases:
                rotate(vectors, p, q, self.sqrt(1 - sin * sin), sin)

    def _flip(self, places: range, *bases: Matrix) -> None:
        free = self._noisy.free_vectors
        for k in places:
            if _is_flipped(self._noisy.number, free.total(), k == places[0]):
                for vectors in bases:
                    vectors[k] = negated(vectors[k])
            free[current_line()] += 1


def _is_flipped(run: int, vector: int, is_first: bool) -> bool:
    """Whether a run flips a vector, where the vectors of all its factorizations are numbered in turn.

    The first two runs flip each vector, and any two neighbours apart. The third changes the determinant of
    each basis. The others encode the rest of the number, and so flip any two vectors apart.
    """
    group, member = divmod(vector, 3)
    if run < 2:
        return member != run
    return is_first if run == 2 else bool(group >> (run - 3) & 1)


def runs_for_signs(vectors: int) -> int:
    """The number of noisy runs in which the given number of vectors get all those flips."""
    return 3 + ((vectors - 1) // 3).bit_length() if vectors > 2 else 2


def free_order(noisy: Noisy, count: int) -> Any:
    """A run's order of eigenvalues. The first two runs move each one, and swap any two."""
    noisy.free_vectors[current_line()] += 0  # The line is named even if it shows no vector.
    places = numpy.arange(count)
    return numpy.roll(places, noisy.number) if noisy.number else places[::-1]


def _reach(factors: Matrix, i: int, j: int) -> Any:
    """An entry of |L| |U|."""
    reach = abs(factors[i][j]) if i <= j else 0.0
    for k in range(min(i, j + 1)):
        reach += abs(factors[i][k] * factors[k][j])
    return reach


def _clusters(values: Vector, resolution: float) -> list[range]:
    """The runs of sorted values that rounding cannot tell apart."""
    starts = [k for k, (a, b) in enumerate(pairwise(values), 1) if abs(b - a) > resolution]
    return [range(start, end) for start, end in pairwise([0, *starts, len(values)])]
