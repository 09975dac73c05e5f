"""The operations on an array's reals that every other function is composed from."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy
from numpy.typing import NDArray

from rulejudge.arithmetic import floats
from rulejudge.arithmetic.numbers import Operation
from rulejudge.arithmetic.stream import Stream

Table = NDArray[Any]
"""A real ndarray: an array's storage, or floats, integers or booleans that describe one."""

ONE = Fraction(1)
SLOW_FUNCTION_COST = 64
DRAWS = 2**16 + 1


def is_real(table: Table) -> bool:
    """Whether storage holds reals: as floats, as objects or as records."""
    return table.dtype.kind in "fOV"


class Reals:
    """One run's reals, in arrays. Operands broadcast, and at least one of them has an axis.

    The defaults here serve any storage whose values are float64.
    """

    is_float = True
    ordinary_types: tuple[type, ...] = ()
    """Python's operators on two scalars of these types do what `apply` and `compare` would."""

    def __init__(self, arithmetic: Any) -> None:
        self.arithmetic = arithmetic

    def scalar(self, item: Any) -> Any:
        """An element, as `ndarray.item` gives it, as a scalar of the run."""
        return item

    def scalars(self, table: Table) -> list[Any]:
        return list(map(self.scalar, table.ravel().tolist()))

    def pack(self, scalars: Sequence[Any]) -> Table:
        raise NotImplementedError

    def floats(self, table: Table) -> Table:
        """The values, or the floats nearest to them."""
        return table

    def from_floats(self, values: Table) -> Table:
        """Computed reals with these values."""
        return values

    def from_input(self, decimals: Table) -> Table:
        return self.from_floats(decimals.astype(float))

    def from_integers(self, whole: Table, unit: Fraction = ONE) -> Table:
        """Constants that are whole multiples of a unit."""
        return self.from_floats(multiples(whole, unit))

    def specials(self, table: Table) -> Table:
        """Each infinity and NaN as a float, and 0 for every other value."""
        values = self.floats(table)
        return numpy.where(numpy.isfinite(values), 0.0, values)

    def known(self, table: Table) -> Table | None:
        """The values as floats, or None if some are computed, and so differ between programs."""
        return self.floats(table)

    def nearest(self, table: Table) -> Table:
        """The nearest whole numbers, as floats or as Python's integers."""
        whole: Table = numpy.rint(self.floats(table))
        return whole

    def keys(self, table: Table) -> Table:
        """What real NumPy sorts as these values are sorted, with no close call."""
        return self.floats(table)

    def are_close(self, a: Table, b: Table) -> Table:
        """Where a comparison may be a close call, in a run that has those."""
        raise NotImplementedError

    def rivals(self, table: Table) -> list[Any]:
        """The scalars, as rivals for one place: even two copies of one number tie."""
        return self.scalars(table)

    def cost(self, name: str) -> int:
        """How many plain elements an elementary function of one is worth."""
        return 2 if name in floats.FUNCTIONS else SLOW_FUNCTION_COST

    def apply(self, operation: Operation, a: Table, b: Table) -> Table:
        return self.from_floats(operation(self.floats(a), self.floats(b)))

    def evaluate(self, name: str, table: Table) -> Table:
        raise NotImplementedError

    def negative(self, table: Table) -> Table:
        return -table

    def absolute(self, table: Table) -> Table:
        return abs(table)

    def compare(self, holds: Operation, a: Table, b: Table) -> Table:
        outcomes: Table = holds(self.keys(a), self.keys(b))
        return outcomes

    def pick(self, beats: Operation, a: Table, b: Table) -> Table:
        """The greater or the lesser of each two, with no close call. A NaN beats all."""
        is_second = beats(self.keys(b), self.keys(a)) | numpy.isnan(self.floats(b))
        return numpy.where(is_second, b, a)

    def reduce(self, operation: Operation, lanes: Table) -> Table:
        """The sum or product of each row, by halves, so that a long one takes few operations."""
        while (length := lanes.shape[1]) > 1:
            half = length // 2
            merged = self.apply(operation, lanes[:, :half], lanes[:, half : 2 * half])
            lanes = numpy.concatenate([merged, lanes[:, -1:]], axis=1) if length % 2 else merged
        return lanes[:, 0].copy()

    def accumulate(self, operation: Operation, lanes: Table) -> Table:
        """The running sums or products of each row, over spans that double."""
        lanes, span = lanes.copy(), 1
        while span < lanes.shape[1]:
            lanes[:, span:] = self.apply(operation, lanes[:, :-span], lanes[:, span:])
            span *= 2
        return lanes

    def matmul(self, a: Table, b: Table) -> Table:
        """The product of two matrices, or of two stacks of them. BLAS would differ between machines."""
        terms = self.apply(operator.mul, a[..., :, None, :], b.swapaxes(-1, -2)[..., None, :, :])
        return self.reduce(operator.add, terms.reshape(-1, terms.shape[-1])).reshape(terms.shape[:-1])


def multiples(whole: Table, unit: Fraction) -> Table:
    values = whole.astype(float)
    return values if unit == 1 else numpy.asarray(values * unit.numerator / unit.denominator)


def uniform(chance: float, shape: tuple[int, ...]) -> Table:
    """Numbers from -1 to 1, the same on every machine. `chance` says where in a table they start."""
    count, start = math.prod(shape), int(chance * DRAWS)
    draws = _draws()[start : start + min(count, DRAWS)]
    return (draws if count <= DRAWS else numpy.resize(draws, count)).reshape(shape)


@cache
def _draws() -> Table:
    return numpy.tile(Stream("noise").integers(2**53, DRAWS) / 2**52 - 1, 2)
