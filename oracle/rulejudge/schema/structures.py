"""The structures that a field's values may have, such as "increasing" or "positive definite".

A structure checks values exactly, and that part is in every exported validator. It arranges integer codes on
a `Grid`, so it serves any kind of field, and rounding cannot spoil it. No float takes part in either.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Mapping, Sequence

import numpy as np

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.bounds import Grid
    from rulejudge.schema.fields.base import Table


class Structure(ABC):
    """A property of a vector or, if `is_matrix`, of a square matrix. Its length is its number of rows."""

    is_matrix: ClassVar[bool] = False
    has_no_repeats: ClassVar[bool] = False
    longest: ClassVar[float] = math.inf
    NEEDS: ClassVar[str] = "some value"
    """What the bounds must allow."""
    PHRASES: ClassVar[Mapping[str, str]]
    """The statement's sentence in each language. `where` is filled in for the rows of a table."""

    @abstractmethod
    def breach(self, values: Sequence[Any]) -> str | None:
        """Why the values lack the structure, or None if they have it."""

    def is_bounded(self, row: int, column: int) -> bool:
        """Whether the field's bounds apply to a cell. They spare structural zeros."""
        return True

    def can_reach(self, least: Any, most: Any) -> Sequence[bool]:
        """Whether any value can be at the least, and whether any can be at the most."""
        return True, True

    def fits(self, length: int, grid: Grid) -> bool:
        """Whether the grid has values with the structure."""
        return grid.least <= grid.most

    @abstractmethod
    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        """Nearby codes that have the structure, which are the same codes if those have it.

        The codes are Python integers, and the grid fits them. Where there is a choice, the cells in the mask
        `changed` keep their values.
        """

    def draw(self, codes: Table, grid: Grid, stream: Stream) -> Table:
        """Random codes with the structure, which take after those that were drawn without it."""
        return self.impose(codes, grid, np.zeros(codes.shape, dtype=bool))


class Distinct(Structure):
    """No value occurs twice."""

    has_no_repeats = True
    NEEDS = "as many different values as that"
    PHRASES: ClassVar = {
        "en": "The values of {name}{where} are all different.",
        "ru": "Все значения {name}{where} различны.",
    }

    def breach(self, values: Sequence[Any]) -> str | None:
        firsts: dict[Any, int] = {}
        for position, value in enumerate(values, start=1):
            if firsts.setdefault(value, position) != position:
                return f"values {firsts[value]} and {position} are both {value}"
        return None

    def fits(self, length: int, grid: Grid) -> bool:
        return grid.most - grid.least + 1 >= length

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        """The codes with repeats moved up to the next free values, or down where the bounds force that."""
        steps = np.arange(len(codes))
        floors = np.maximum.accumulate(np.sort(codes) - steps).clip(grid.least, grid.most - len(codes) + 1)
        return np.asarray((floors + steps)[_ranks(codes)])


class Increasing(Distinct):
    """Each value is above the one before it."""

    PHRASES: ClassVar = {
        "en": "The values of {name}{where} are strictly increasing.",
        "ru": "Значения {name}{where} строго возрастают.",
    }

    def breach(self, values: Sequence[Any]) -> str | None:
        for position in range(1, len(values)):
            if values[position] <= values[position - 1]:
                return f"value {position + 1} is {values[position]}, after {values[position - 1]}"
        return None

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        return super().impose(np.sort(codes), grid, changed)


class Permutation(Distinct):
    """Each of 0..n-1 occurs once."""

    NEEDS = "0 and every whole number below that count"
    PHRASES: ClassVar = {
        "en": "The values of {name}{where} are $0$, $1$, $2$ and so on, each once, in some order.",
        "ru": "Значения {name}{where} образуют перестановку первых целых чисел, начиная с $0$.",
    }

    def breach(self, values: Sequence[Any]) -> str | None:
        missing = set(range(len(values))).difference(values)
        return f"{min(missing)} is missing from 0..{len(values) - 1}" if missing else None

    def fits(self, length: int, grid: Grid) -> bool:
        return grid.least <= 0 and length - 1 <= grid.most

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        return _ranks(codes)

    def draw(self, codes: Table, grid: Grid, stream: Stream) -> Table:
        identity, shuffled = np.arange(len(codes)), stream.permutation(len(codes))
        return stream.choice([identity, identity[::-1], np.roll(identity, 1), *[shuffled] * 9])


class Probabilities(Structure):
    """No value is negative, and they add up to 1."""

    NEEDS = "that many values, none of them negative, to add up to 1"
    PHRASES: ClassVar = {
        "en": "The values of {name}{where} are probabilities, which add up to exactly $1$.",
        "ru": "Значения {name}{where} — вероятности, их сумма в точности равна $1$.",
    }

    def breach(self, values: Sequence[Any]) -> str | None:
        if values and min(values) < 0:
            return f"{min(values)} is negative"
        return None if sum(map(Fraction, values)) == 1 else f"they add up to {sum(values)}, not to 1"

    def can_reach(self, least: Any, most: Any) -> Sequence[bool]:
        return least >= 0, most <= 1

    def fits(self, length: int, grid: Grid) -> bool:
        return bool(length * max(grid.least, 0) <= 10**grid.places <= length * grid.most)

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        """Codes that add up to 1.

        The unchanged cells share what the changed ones leave, in proportion to their values.
        """
        least = max(grid.least, 0)
        shares, cap = codes.clip(least, grid.most) - least, grid.most - least
        total = 10**grid.places - len(codes) * least
        if shares[changed].sum() > total:
            shares[changed] = shares[changed] * total // shares[changed].sum()
        weights = shares[~changed] if shares[~changed].any() else shares[~changed] + 1
        shares[~changed] = np.minimum(weights * (total - shares[changed].sum()) // max(weights.sum(), 1), cap)
        # What rounding and the cap leave over goes to the largest cells, so that zeros stay.
        left = total - shares.sum()
        for cell in sorted(range(len(codes)), key=lambda cell: (changed[cell], -shares[cell])):
            added = min(left, cap - shares[cell])
            shares[cell] += added
            left -= added
        return np.asarray(shares + least)

    def draw(self, codes: Table, grid: Grid, stream: Stream) -> Table:
        stays_at_most = (codes == grid.most) & (stream.between(1, 4) == 1)
        return self.impose(codes, grid, stays_at_most & (stays_at_most.cumsum() == 1))


class Symmetric(Structure):
    """The matrix equals its transpose."""

    is_matrix = True
    PHRASES: ClassVar = {"en": "The matrix {name} is symmetric.", "ru": "Матрица {name} симметрична."}

    def breach(self, values: Sequence[Any]) -> str | None:
        for i, row in enumerate(values):
            for j in range(i):
                if row[j] != values[j][i]:
                    return f"{_cell(i, j)} has {row[j]}, but {_cell(j, i)} has {values[j][i]}"
        return None

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        wins = np.where(changed == changed.T, np.tri(len(codes), dtype=bool), changed)
        return np.where(wins, codes, codes.T).clip(grid.least, grid.most)


class PositiveDefinite(Symmetric):
    """The matrix is symmetric, and all its eigenvalues are positive."""

    longest = 100
    """The most rows. The exact check takes about n^5 operations, since its numbers grow with n."""
    NEEDS = "a positive value for the diagonal, and a smaller one for the rest"
    PHRASES: ClassVar = {
        "en": "The matrix {name} is symmetric and positive definite.",
        "ru": "Матрица {name} симметрична и положительно определена.",
    }
    RIDGES: ClassVar = (1, 2, 5, 10, 10, 30, 30, 100, 300)
    """The divisors that set the ridge.

    A drawn matrix has its mean eigenvalue, divided by one of these, added to all its eigenvalues.
    """

    def breach(self, values: Sequence[Any]) -> str | None:
        if len(values) > self.longest:
            return f"it has over {self.longest} rows, which are too many to check exactly"
        asymmetry = super().breach(values)
        if asymmetry:
            return asymmetry
        fractions = [list(map(Fraction, row)) for row in values]
        scale = 1
        for denominator in {each.denominator for row in fractions for each in row}:
            scale *= denominator // math.gcd(scale, denominator)
        size = _first_nonpositive_minor([[int(each * scale) for each in row] for row in fractions])
        return f"the determinant of its first {size} x {size} block is not positive" if size else None

    def can_reach(self, least: Any, most: Any) -> Sequence[bool]:
        """Whether a value can be at the least, and whether one can be at the most.

        Some diagonal value is larger in size than all those off the diagonal.
        """
        return least > -most, True

    def fits(self, length: int, grid: Grid) -> bool:
        smallest = max(grid.least, 0)
        return grid.most > smallest or (length == 1 and grid.most == smallest > 0)

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        """The matrix, moved towards one with a large diagonal and a small rest, as little as will do."""
        codes, smallest = super().impose(codes, grid, changed), max(grid.least, 0)
        safe = np.full(codes.shape, smallest, dtype=object)
        np.fill_diagonal(safe, min(max(np.abs(codes).max(), smallest + 1), grid.most))
        for sixteenths in (0, 1, 2, 4, 8, 12):
            moved = codes + _rounded((safe - codes) * sixteenths, 16)
            if not _first_nonpositive_minor(moved.tolist()):
                return np.asarray(moved)
        return safe

    def draw(self, codes: Table, grid: Grid, stream: Stream) -> Table:
        """A Gram matrix with a ridge, scaled to the size of the drawn codes."""
        n, smallest = len(codes), max(grid.least, 0)
        factor = self._factor(codes, stream)
        factor = factor if grid.least < 0 else np.abs(factor)
        gram = factor.dot(factor.T) * n * max(self.RIDGES)
        gram[np.diag_indices(n)] += max(gram.trace() // (n * stream.choice(self.RIDGES)), 1)
        # On a much coarser grid, rounding would outweigh the ridge.
        top = min(max(np.abs(codes).max() - smallest, 5 * n), grid.most - smallest)
        matrix = smallest + _rounded(gram * top, gram.max())
        if n > 1 and -grid.most < grid.least == codes.min() and stream.between(0, 1):
            pair = stream.permutation(n)[:2]
            matrix[pair, :] = matrix[:, pair] = smallest
            matrix[np.ix_(pair, pair)] = [[grid.most, grid.least], [grid.least, grid.most]]
        return super().draw(matrix, grid, stream)

    def _factor(self, codes: Table, stream: Stream) -> Table:
        """The vectors whose products the matrix holds: dense, few, banded, or of unequal lengths."""
        n = len(codes)
        rows, columns = np.indices(codes.shape)
        masks = [
            np.ones(codes.shape, dtype=np.int64),
            columns <= stream.between(0, n - 1),
            (columns <= rows) & (rows - columns <= stream.between(1, n)),
            1 + stream.integers(4, n)[rows],
        ]
        return np.asarray(codes * np.array(stream.choice(masks), dtype=object))


class DiagonallyDominant(Structure):
    """In each row, the diagonal value is larger in size than the sizes of the others together."""

    is_matrix = True
    NEEDS = "a diagonal value that is larger in size than all the rest of its row"
    PHRASES: ClassVar = {
        "en": "The matrix {name} is strictly diagonally dominant: in each row, the absolute value on the "
        "diagonal is greater than the sum of the other absolute values.",
        "ru": "У матрицы {name} строгое диагональное преобладание: в каждой строке модуль диагонального "
        "элемента больше суммы модулей остальных.",
    }
    PERCENTS: ClassVar = (10, 50, 70, 90, 100)
    """The caps on the rest of a drawn row, as percentages of the most that its diagonal allows."""

    def breach(self, values: Sequence[Any]) -> str | None:
        for i, row in enumerate(values):
            sizes = [abs(Fraction(value)) for value in row]
            if 2 * sizes[i] <= sum(sizes):
                return f"{_cell(i, i)} has {row[i]}, which does not outweigh the rest of its row"
        return None

    def fits(self, length: int, grid: Grid) -> bool:
        return grid.least <= grid.most and max(-grid.least, grid.most) > (length - 1) * abs(_plainest(grid))

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        """The matrix, made dominant.

        A diagonal value grows as far as it must and can, and then the rest of its row shrinks.
        """
        return self._dominant(codes, grid, lambda row: np.abs(row).sum() + 1, percent=100)

    def draw(self, codes: Table, grid: Grid, stream: Stream) -> Table:
        """A random dominant matrix. Half have a positive diagonal where they can, as most in practice do."""
        codes = codes.copy()
        if stream.between(0, 1):
            np.fill_diagonal(codes, np.abs(codes.diagonal()))
        # A diagonal value under a few units for each column would leave the rest of its row zeros.
        plain = (len(codes) - 1) * abs(_plainest(grid)) + 3 * len(codes)
        percent = stream.choice(self.PERCENTS)
        return self._dominant(codes, grid, lambda row: np.abs(row).max(initial=plain), percent)

    def _dominant(self, codes: Table, grid: Grid, wanted_size: Callable[[Table], int], percent: int) -> Table:
        codes, plainest = codes.clip(grid.least, grid.most), _plainest(grid)
        least_rest = (len(codes) - 1) * abs(plainest)
        for i, row in enumerate(codes):
            others = np.arange(len(row)) != i
            is_negative = grid.most <= least_rest or (row[i] < 0 and -grid.least > least_rest)
            size = min(max(abs(row[i]), wanted_size(row[others])), -grid.least if is_negative else grid.most)
            row[i] = -size if is_negative else size
            excess, allowed = row[others] - plainest, (size - 1 - least_rest) * percent // 100
            if np.abs(excess).sum() > allowed:
                row[others] = plainest + np.sign(excess) * (np.abs(excess) * allowed // np.abs(excess).sum())
        return codes


class LowerTriangular(Structure):
    """All the values above the diagonal are 0."""

    is_matrix = True
    PHRASES: ClassVar = {
        "en": "The matrix {name} is lower triangular: it is $0$ above the diagonal, despite these limits.",
        "ru": "Матрица {name} нижнетреугольная: выше диагонали вместо таких значений стоят нули.",
    }

    def is_bounded(self, row: int, column: int) -> bool:
        return column <= row

    def breach(self, values: Sequence[Any]) -> str | None:
        for i, row in enumerate(values):
            for j, value in enumerate(row):
                if value and not self.is_bounded(i, j):
                    return f"{_cell(i, j)} has {value}, not 0"
        return None

    def impose(self, codes: Table, grid: Grid, changed: Table) -> Table:
        return np.where(self.is_bounded(*np.indices(codes.shape)), codes.clip(grid.least, grid.most), 0)


class UpperTriangular(LowerTriangular):
    """All the values below the diagonal are 0."""

    PHRASES: ClassVar = {
        "en": "The matrix {name} is upper triangular: it is $0$ below the diagonal, despite these limits.",
        "ru": "Матрица {name} верхнетреугольная: ниже диагонали вместо таких значений стоят нули.",
    }

    def is_bounded(self, row: int, column: int) -> bool:
        return column >= row


STRUCTURES: Mapping[str, Structure] = {
    "increasing": Increasing(),
    "distinct": Distinct(),
    "permutation": Permutation(),
    "probabilities": Probabilities(),
    "symmetric": Symmetric(),
    "positive definite": PositiveDefinite(),
    "diagonally dominant": DiagonallyDominant(),
    "lower triangular": LowerTriangular(),
    "upper triangular": UpperTriangular(),
}


def _first_nonpositive_minor(matrix: Sequence[Sequence[int]]) -> int | None:
    """The size of a symmetric matrix's first leading block whose determinant is not positive.

    By Sylvester's criterion the matrix is positive definite if there is none. The pivots of Bareiss's
    elimination are those determinants, and all its divisions are exact.
    """
    upper, previous = [list(row[i:]) for i, row in enumerate(matrix)], 1
    for k in range(len(upper)):
        pivot, *rest = upper[k]
        if pivot <= 0:
            return k + 1
        for offset, factor in enumerate(rest):
            pairs = zip(upper[k + 1 + offset], rest[offset:])
            upper[k + 1 + offset] = [(own * pivot - factor * above) // previous for own, above in pairs]
        previous = pivot
    return None


def _cell(row: int, column: int) -> str:
    return f"row {row + 1}, column {column + 1}"


def _ranks(codes: Table) -> Table:
    return np.argsort(np.argsort(codes, kind="stable"))


def _rounded(numerators: Table, denominator: int) -> Table:
    return np.asarray((2 * numerators + denominator) // (2 * denominator))


def _plainest(grid: Grid) -> int:
    return min(max(0, grid.least), grid.most)
