"""Factorizations of one small matrix, which give the same bits on every machine, as LAPACK's do not.

They work on lists, which beat arrays at these sizes. A subclass runs the same code on another kind of real.
"""

import math
import operator
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from rulejudge.arithmetic.floats import U
from rulejudge.arithmetic.signals import Undetermined

Vector = list[Any]
Matrix = list[Vector]

MAX_SWEEPS = 50
"""The most sweeps of Jacobi's method, which converges quadratically and takes about ten."""


class LinAlgError(ValueError):
    """NumPy's error of that name."""


class Breakdown(LinAlgError, Undetermined):
    """The values of a matrix, and not its shape, rule out a factorization."""


class LU(NamedTuple):
    rows: Matrix
    """L below the diagonal, and U on and above it."""
    order: list[int]
    """The row of the matrix that each row of the product is."""
    parity: int


class Kernels:
    """The factorizations in float64. Vectors come back as the rows of a matrix."""

    zero: Any = 0.0
    one: Any = 1.0
    epsilon: Any = 2 * U

    def sqrt(self, x: Any) -> Any:
        return math.sqrt(x)

    def dot(self, a: Vector, b: Vector) -> Any:
        return math.fsum(map(operator.mul, a, b))

    def length(self, vector: Vector) -> Any:
        return self.zero if self.vanishes(vector) else self.sqrt(self.dot(vector, vector))

    def estimate(self, x: Any) -> Any:
        """A value near x, for a choice that is right either way."""
        return x

    def least_size(self, x: Any) -> Any:
        return abs(x)

    def vanishes(self, values: Sequence[Any]) -> bool:
        """Whether all the values are 0."""
        return not any(values)

    def lu(self, matrix: Matrix) -> LU:
        """Gaussian elimination with partial pivoting. A singular matrix leaves a 0 on the diagonal."""
        rows, order, parity = [row[:] for row in matrix], list(range(len(matrix))), 1
        for k in range(len(rows)):
            sizes = [self.least_size(row[k]) for row in rows[k:]]
            if (best := k + sizes.index(max(sizes))) != k:
                rows[k], rows[best], order[k], order[best] = rows[best], rows[k], order[best], order[k]
                parity = -parity
            if self.vanishes([row[k] for row in rows[k:]]):
                rows[k][k] = self.zero
                continue
            pivot, rest = rows[k][k], rows[k][k + 1 :]
            for row in rows[k + 1 :]:
                row[k] = factor = row[k] / pivot
                row[k + 1 :] = _minus_multiple(row[k + 1 :], factor, rest)
        return LU(rows, order, parity)

    def pivots(self, matrix: Matrix) -> Vector:
        """Factors whose product is the determinant."""
        rows, _, parity = self.lu(matrix)
        return [self.one * parity, *(row[k] for k, row in enumerate(rows))]

    def solve(self, matrix: Matrix, sides: Matrix) -> Matrix:
        """The solution for each right-hand side."""
        rows, order, _ = self.lu(matrix)
        if any(self.vanishes([row[k]]) for k, row in enumerate(rows)):
            raise Breakdown("the matrix is singular")
        solutions = [[side[at] for at in order] for side in sides]
        for x in solutions:
            for k, row in enumerate(rows):
                x[k] -= self.dot(row[:k], x)
            for k, row in reversed(list(enumerate(rows))):
                x[k] = (x[k] - self.dot(row[k + 1 :], x[k + 1 :])) / row[k]
        return solutions

    def cholesky(self, matrix: Matrix) -> Matrix:
        lower: Matrix = []
        for k, given in enumerate(matrix):
            row: Vector = []
            for value, earlier in zip(given, lower, strict=False):
                row.append((value - self.dot(row, earlier)) / earlier[-1])
            square = given[k] - self.dot(row, row)
            if self.vanishes([square]) or square < 0:
                raise Breakdown("the matrix is not positive definite")
            lower.append([*row, self.sqrt(square)])
        return [row + [self.zero] * (len(lower) - len(row)) for row in lower]

    def qr(self, columns: Matrix, count: int) -> tuple[Matrix, Matrix]:
        """The first `count` columns of Q and rows of R."""
        return self._householder(columns, count)

    def _householder(self, columns: Matrix, count: int) -> tuple[Matrix, Matrix]:
        columns = [column[:] for column in columns]
        height = len(columns[0]) if columns else count
        mirrors = []
        for k, column in enumerate(columns[:height]):
            normal = column[k:]
            length = self.length(normal)
            diagonal = length if self.estimate(normal[0]) < 0 else -length
            column[k:] = [diagonal] + [self.zero] * (height - k - 1)
            if not self.vanishes([length]):
                normal[0] -= diagonal
                mirrors.append((k, normal, -diagonal * normal[0]))
                self._reflect(columns[k + 1 :], *mirrors[-1])
        q = self.identity(count, height)
        for k, normal, half_square in reversed(mirrors):
            self._reflect(q[k:], k, normal, half_square)
        r = transposed(columns)[:count]
        for k in range(count):
            if points_back(q[k]):
                q[k], r[k] = negated(q[k]), negated(r[k])
        return q, r

    def _reflect(self, vectors: Matrix, start: int, normal: Vector, half_square: Any) -> None:
        for vector in vectors:
            part = vector[start:]
            vector[start:] = _minus_multiple(part, self.dot(normal, part) / half_square, normal)

    def eigh(self, matrix: Matrix) -> tuple[Vector, Matrix]:
        """The eigenvalues of a symmetric matrix in ascending order, and their vectors."""
        rows, vectors = self._diagonalized(matrix)
        order = sorted(range(len(rows)), key=lambda k: self.estimate(rows[k][k]))
        rows = [[rows[i][j] for j in order] for i in order]
        return self._eigenpairs(rows, [oriented(vectors[k]) for k in order])

    def _eigenpairs(self, nearly_diagonal: Matrix, vectors: Matrix) -> tuple[Vector, Matrix]:
        return [row[k] for k, row in enumerate(nearly_diagonal)], vectors

    def _diagonalized(self, matrix: Matrix) -> tuple[Matrix, Matrix]:
        """V A V' and V, where V is a product of Jacobi's rotations."""
        size = len(matrix)
        rows, vectors = [row[:] for row in matrix], self.identity(size, size)
        negligible = self._negligible(matrix)
        for _ in range(MAX_SWEEPS):
            is_done = True
            for p, q in combinations(range(size), 2):
                if not abs(self.estimate(rows[p][q])) > negligible:
                    continue
                is_done = False
                cos, sin = self._rotation(rows[q][q] - rows[p][p], rows[p][q])
                rotate(vectors, p, q, cos, sin)
                rotate(rows, p, q, cos, sin)
                for row in rows[p], rows[q]:
                    row[p], row[q] = cos * row[p] - sin * row[q], sin * row[p] + cos * row[q]
                for row, first, second in zip(rows, rows[p], rows[q], strict=True):
                    row[p], row[q] = first, second
            if is_done:
                break
        return rows, vectors

    def _rotation(self, gap: Any, coupling: Any) -> tuple[Any, Any]:
        """The cosine and sine that make a symmetric 2 x 2 matrix diagonal."""
        ratio = self.estimate(gap) / (2 * self.estimate(coupling))
        tangent = self.estimate(1 / (abs(ratio) + self.sqrt(1 + ratio * ratio)))
        cos = 1 / self.sqrt(1 + tangent * tangent)
        return cos, -tangent * cos if ratio < 0 else tangent * cos

    def svd(self, columns: Matrix, count: int) -> tuple[Matrix, Vector, Matrix]:
        """`count` left vectors, the singular values and the right vectors of a matrix that is not wide."""
        images, right = self._orthogonalized(columns)
        left, r = self._householder(images, count)
        for k, row in enumerate(r[: len(images)]):
            if row[k] < 0:
                left[k] = negated(left[k])
        return left, [self.length(image) for image in images], right

    def _orthogonalized(self, columns: Matrix) -> tuple[Matrix, Matrix]:
        """The orthogonal columns of A V, longest first, and those of V, by one-sided Jacobi rotations."""
        size = len(columns)
        images, vectors = columns[:], self.identity(size, size)
        lengths = [self.length(image) for image in images]
        negligible = self._negligible(columns)
        for _ in range(MAX_SWEEPS):
            is_done = True
            for p, q in combinations(range(size), 2):
                a, b, coupling = lengths[p], lengths[q], self.dot(images[p], images[q])
                if min(a, b) > negligible and abs(coupling) > 2 * self.epsilon * a * b:
                    is_done = False
                    cos, sin = self._rotation((b - a) * (b + a), coupling)
                    rotate(vectors, p, q, cos, sin)
                    rotate(images, p, q, cos, sin)
                    lengths[p], lengths[q] = self.length(images[p]), self.length(images[q])
            if is_done:
                break
        order = sorted(range(size), key=lengths.__getitem__, reverse=True)
        for k in order:
            if points_back(vectors[k]):
                images[k], vectors[k] = negated(images[k]), negated(vectors[k])
        return [images[k] for k in order], [vectors[k] for k in order]

    def _negligible(self, matrix: Matrix) -> Any:
        """The size of the rounding errors in an orthogonal transformation of the matrix."""
        entries = [self.estimate(value) for row in matrix for value in row]
        return self.estimate(self.epsilon * self.length(entries))

    def identity(self, count: int, size: int) -> Matrix:
        return [[self.one if i == j else self.zero for j in range(size)] for i in range(count)]


class LongKernels(Kernels):
    """The factorizations in the long floats of an mpmath context."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self.zero, self.one, self.epsilon = context.zero, context.one, +context.eps

    def sqrt(self, x: Any) -> Any:
        return self._context.sqrt(x)

    def dot(self, a: Vector, b: Vector) -> Any:
        return self._context.fdot(zip(a, b, strict=False))


def _minus_multiple(a: Vector, factor: Any, b: Vector) -> Vector:
    return [x - factor * y for x, y in zip(a, b, strict=True)]


def rotate(vectors: Matrix, p: int, q: int, cos: Any, sin: Any) -> None:
    pairs = list(zip(vectors[p], vectors[q], strict=True))
    vectors[p] = [cos * x - sin * y for x, y in pairs]
    vectors[q] = [sin * x + cos * y for x, y in pairs]


def transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def negated(vector: Vector) -> Vector:
    return [-value for value in vector]


def points_back(vector: Vector) -> bool:
    """Whether a unit vector points away from a fixed direction, to which no likely one is orthogonal.

    All runs choose their signs by it, so that a noisy run's flip is a flip of the proof's vector too.
    """
    return math.fsum(float(value) / (k + math.e) for k, value in enumerate(vector)) < 0


def oriented(vector: Vector) -> Vector:
    return negated(vector) if points_back(vector) else vector
