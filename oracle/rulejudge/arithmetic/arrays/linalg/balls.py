"""The factorizations on Arb's balls, which enclose the true factors."""

import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from flint import arb, ctx

from rulejudge.arithmetic.arrays.linalg.kernels import Kernels, Matrix, Vector, rotate, transposed
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.numbers import Number

SPARE_BITS = 4
"""The number of bits above the rounding errors of the midpoints at which rotations stop."""


class BallKernels(Kernels):
    """The kernels of the proof.

    Only pivots and angles come from estimates, and any pivot or angle gives a true factorization.
    """

    zero, one = arb(0), arb(1)

    def __init__(self, exact: Exact) -> None:
        self._exact = exact
        self.epsilon = arb(2) ** (SPARE_BITS - ctx.prec)

    def sqrt(self, x: Any) -> Any:
        return x.sqrt()

    def dot(self, a: Vector, b: Vector) -> Any:
        return sum(map(operator.mul, a, b), self.zero)

    def estimate(self, x: Any) -> Any:
        return x.mid()

    def least_size(self, x: Any) -> Any:
        return x.abs_lower()

    def vanishes(self, values: Sequence[Any]) -> bool:
        """Whether all the balls tie with 0. It raises `Imprecise` if they are too wide to tell."""
        if not all(value.contains(0) for value in values):
            return False
        return all(value.is_zero() or Number(self._exact, value) == 0 for value in values)

    def _eigenpairs(self, nearly_diagonal: Matrix, vectors: Matrix) -> tuple[Vector, Matrix]:
        """Enclosures by the theorems of Weyl, and of Davis and Kahan.

        The matrix is exactly similar to the given one, and is a diagonal of midpoints plus an error E. Each
        eigenvalue is within |E| of its midpoint. The eigenspace of a run of tied ones has an orthonormal
        basis within sqrt(2) |E| / gap of their vectors, where the gap is that to the other eigenvalues.
        """
        centres = [row[k].mid() for k, row in enumerate(nearly_diagonal)]
        errors = [
            (value - centres[i] if i == j else value).abs_upper()
            for i, row in enumerate(nearly_diagonal)
            for j, value in enumerate(row)
        ]
        error = self.dot(errors, errors).sqrt()
        values = [_widened(centre, error) for centre in centres]
        gaps = {k: b - a for k, (a, b) in enumerate(pairwise(values), 1) if not self.vanishes([b - a])}
        enclosures = []
        for start, end in pairwise([0, *gaps, len(values)]):
            distance = sum((2 * error / gaps[k] for k in (start, end) if k in gaps), self.zero)
            for p, q in pairwise(range(start, end)):
                self._exact.has_repeated_eigenvalue = True
                if self._exact.turns_vectors:
                    rotate(vectors, p, q, arb(4) / 5, arb(3) / 5)
            enclosures += [[_widened(value, distance) for value in vector] for vector in vectors[start:end]]
        return values, enclosures

    def _orthogonalized(self, columns: Matrix) -> tuple[Matrix, Matrix]:
        """The columns rotated until they are orthogonal, with the right singular vectors.

        The right vectors are those of A'A. Squaring the condition number costs only spare bits.
        """
        _, vectors = self.eigh([[self.dot(a, b) for b in columns] for a in columns])
        rows = transposed(columns)
        return [[self.dot(row, vector) for row in rows] for vector in reversed(vectors)], vectors[::-1]


def _widened(ball: Any, radius: Any) -> Any:
    return ball + arb(0, radius.abs_upper())
