"""Python's values as storage, and storage of one kind as another."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy

from rulejudge.arithmetic.arrays.array import INT64_BOUND, Array, NdArray, Scalar
from rulejudge.arithmetic.arrays.storage import Table, is_real
from rulejudge.arithmetic.numbers import Number
from rulejudge.arithmetic.signals import Misuse

if TYPE_CHECKING:
    from rulejudge.arithmetic.arrays.module import Numpy

NUMBERS = (int, float, Number, Fraction, Decimal)
SEQUENCES = (list, tuple, range, deque)
INT64_OVERFLOW = "an integer passes 64 bits, where NumPy's wrap around; use reals or Python's integers"


def table_of(np: Numpy, value: Any) -> Table:
    """The storage of an array, a number, a word, or nested lists of those."""
    if type(value) is NdArray:
        return value.data
    if type(value) is Scalar:
        value = value.value
    if isinstance(value, int):
        return numpy.array(value, bool if type(value) is bool else numpy.int64)
    if isinstance(value, NUMBERS):
        return np.reals.pack([np.arithmetic.real(value)]).reshape(())
    if isinstance(value, SEQUENCES):
        return _table_of_items(np, value)
    if isinstance(value, str | numpy.ndarray | numpy.generic) and not is_real(table := numpy.asarray(value)):
        return table
    cure = "keep real and imaginary parts apart" if isinstance(value, complex) else "give numbers or lists"
    raise Misuse(f"an array cannot be made of {type(value).__name__}; {cure}")


def _table_of_items(np: Numpy, sequence: Sequence[Any]) -> Table:
    np.spend(len(sequence))
    items = [item.value if type(item) is Scalar else item for item in sequence]
    types = set(map(type, items))
    if types == {bool} or types == {str}:
        return numpy.array(items)
    if types and all(issubclass(each, int) for each in types):
        return numpy.array(items, numpy.int64)
    if all(issubclass(each, NUMBERS) for each in types):
        return np.reals.pack(list(map(np.arithmetic.real, items)))
    tables = common_tables(np, items)
    np.spend(sum(table.size for table in tables))
    if len({table.shape for table in tables}) > 1:
        raise ValueError("the rows of an array must all have one shape")
    return numpy.stack(tables)


def common_tables(np: Numpy, operands: Sequence[Any]) -> list[Table]:
    """The operands' storage. If any holds reals, all do."""
    if not any(_is_real(each) for each in operands):
        tables = [table_of(np, each) for each in operands]
        return [as_reals(np, each) for each in tables] if any(map(is_real, tables)) else tables
    # Beside a real, a Python integer may be of any size.
    real = np.arithmetic.real
    return [as_reals(np, table_of(np, real(each) if type(each) is int else each)) for each in operands]


def _is_real(operand: Any) -> bool:
    return operand.kind == "f" if isinstance(operand, Array) else isinstance(operand, float | Number)


def as_reals(np: Numpy, table: Table) -> Table:
    if is_real(table):
        return table
    if table.dtype.kind == "U":
        raise TypeError("an array of words takes no arithmetic with numbers")
    np.spend(table.size)
    return np.reals.from_integers(table)


def as_kind(np: Numpy, table: Table, kind: str) -> Table:
    """The storage as `astype` converts it. It is the same storage if it is of that kind."""
    if kind == "f":
        return as_reals(np, table)
    if table.dtype.kind == kind:
        return table
    np.spend(table.size)
    if not is_real(table):
        return table.astype({"b": bool, "i": numpy.int64, "U": str}[kind])
    if kind == "U":
        raise Misuse("a real has no exact text; make words of integers only")
    if kind == "b":
        return table_of(np, np.wrap(table) != 0)
    whole = table_of(np, np.trunc(np.wrap(table))).reshape(-1)
    if np.reals.specials(whole).any():
        raise ValueError("an infinity or a NaN cannot be made an integer")
    return checked_int64(np.reals.nearest(whole)).reshape(table.shape)


def checked_int64(whole: Table) -> Table:
    """Whole floats or Python's integers as int64."""
    if whole.size and not -INT64_BOUND <= whole.min() <= whole.max() < INT64_BOUND:
        raise OverflowError(INT64_OVERFLOW)
    return whole.astype(numpy.int64)


def without_overflow(function: Callable[..., Any], *tables: Table) -> Any:
    """A sum or product of integers, which is an error where NumPy would wrap around."""
    result = function(*tables)
    if result.dtype == bool:
        return result
    # The floats only decide whether to look closer, so their last bits do not matter.
    estimate = numpy.abs(function(*(table.astype(float) for table in tables))).max(initial=0)
    if estimate < INT64_BOUND / 2:
        return result
    if not estimate < 2 * INT64_BOUND or math.isnan(estimate):
        raise OverflowError(INT64_OVERFLOW)
    return checked_int64(numpy.asarray(function(*(table.astype(object) for table in tables)), object))
