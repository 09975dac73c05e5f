"""The ufuncs that round to whole numbers or to decimals."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.conversion import table_of
from rulejudge.arithmetic.arrays.elementwise import are_reals, by_kind
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.arrays.storage import Table
from rulejudge.arithmetic.arrays.ufuncs import ufunc
from rulejudge.arithmetic.numbers import unboxed


def _rounded(np: Numpy, x: Any, to_whole: Callable[[Numpy, Table], Table], unit: Any = 1) -> Any:
    """Whole multiples of a unit, which compare exactly. Infinities and NaNs stay."""

    def on_reals(table: Table) -> Table:
        result, is_finite = table.copy(), np.reals.specials(table) == 0
        result[is_finite] = np.reals.from_integers(to_whole(np, table[is_finite]), Fraction(unit))
        return result

    return by_kind(np, on_reals, numpy.copy, x)


def _floor(np: Numpy, table: Table) -> Any:
    """The floor of each value.

    As with a scalar, a comparison decides, so that a computed whole number is a close call.
    """
    whole = np.reals.nearest(table)
    return whole - np.reals.compare(operator.lt, table, np.reals.from_integers(whole))


def _ceil(np: Numpy, table: Table) -> Any:
    return 0 - _floor(np, np.reals.negative(table))


def _trunc(np: Numpy, table: Table) -> Any:
    sizes = numpy.maximum(_floor(np, np.reals.absolute(table)), 0)
    return numpy.where(np.reals.floats(table) < 0, 0 - sizes, sizes)


def _rint(np: Numpy, table: Table) -> Any:
    """Each value rounded to a whole number, with halves going to the even one.

    Languages round a half differently, so the comparison is that of a computed real.
    """
    shifted = np.reals.apply(operator.add, table, table_of(np, [Fraction(1, 2)]))
    whole = np.reals.nearest(shifted)
    bound = np.reals.from_integers(whole)
    is_over = numpy.where(
        whole % 2 == 1,
        np.reals.compare(operator.le, shifted, bound),
        np.reals.compare(operator.lt, shifted, bound),
    )
    return whole - is_over


for _name, _to_whole in {"floor": _floor, "ceil": _ceil, "trunc": _trunc, "fix": _trunc}.items():
    ufunc(_name)(partial(_rounded, to_whole=_to_whole))


@ufunc()
def rint(np: Numpy, x: Any) -> Any:
    return _rounded(np, np.asarray(x, float), _rint)


@provides("numpy.round", "numpy.around")
def round_(np: Numpy, a: Any, decimals: Any = 0) -> Any:
    if not are_reals(np, a):
        return by_kind(np, None, partial(numpy.round, decimals=unboxed(decimals)), a)
    unit = Fraction(10) ** -operator.index(decimals)
    return _rounded(np, np.multiply(a, 1 / unit) if decimals else a, _rint, unit)
