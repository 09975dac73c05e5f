"""The array and the scalar that a teacher's code computes with. Their operations are the stand-in's."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeGuard

import numpy

from rulejudge.arithmetic.arrays.storage import Table, is_real
from rulejudge.arithmetic.numbers import STRAY_FLOAT, Boxed, Number, Operation
from rulejudge.arithmetic.signals import Misuse, Overflow

if TYPE_CHECKING:
    from rulejudge.arithmetic.arrays.module import Numpy

INT64_BOUND = 2**63
OPERANDS = (Boxed, int, float, Number, Fraction, list, tuple, range, str, numpy.ndarray, numpy.generic)
METHODS = frozenset(
    {"all", "any", "argmax", "argmin", "argpartition", "argsort", "astype", "clip", "conj", "copy", "cumprod"}
    | {"cumsum", "diagonal", "dot", "max", "mean", "min", "nonzero", "prod", "put", "ravel", "repeat"}
    | {"round", "searchsorted", "squeeze", "std", "sum", "swapaxes", "take", "trace", "var"}
)
"""The names of the methods that call the function of the same name."""

Method = Callable[[Any, Any], Any]


def is_array(value: object) -> TypeGuard[Array]:
    """Whether a value is an array or a NumPy scalar of a teacher's code."""
    return isinstance(value, Array)


def plain(value: Any) -> Any:
    """An index, a shape or an axis as real NumPy takes it."""
    if type(value) is tuple or type(value) is list:
        return type(value)(map(plain, value))
    if not isinstance(value, Array):
        return value
    if value.kind == "f":
        raise IndexError("an index, a shape or an axis must be of integers, not of reals")
    return value.value if type(value) is Scalar else value.data


def _operator(name: str, is_reflected: bool = False) -> Method:
    def method(self: Array, other: Any) -> Any:
        if not isinstance(other, OPERANDS):
            return NotImplemented
        function = getattr(self.np, name)
        return function(other, self) if is_reflected else function(self, other)

    return method


def _operators(name: str) -> tuple[Method, Method]:
    return _operator(name), _operator(name, True)


class Array(Boxed):
    """What arrays and scalars share. `data` is a real ndarray, whose reals are as `np.reals` stores them."""

    __slots__ = ("np",)
    __array_ufunc__ = None
    np: Numpy
    data: Table

    __add__, __radd__ = _operators("add")
    __sub__, __rsub__ = _operators("subtract")
    __mul__, __rmul__ = _operators("multiply")
    __truediv__, __rtruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__ = _operators("floor_divide")
    __mod__, __rmod__ = _operators("mod")
    __divmod__, __rdivmod__ = _operators("divmod")
    __pow__, __rpow__ = _operators("power")
    __matmul__, __rmatmul__ = _operators("matmul")
    __and__, __rand__ = _operators("bitwise_and")
    __or__, __ror__ = _operators("bitwise_or")
    __xor__, __rxor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__ = _operators("left_shift")
    __rshift__, __rrshift__ = _operators("right_shift")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")

    def __neg__(self) -> Any:
        return self.np.negative(self)

    def __pos__(self) -> Any:
        return self.np.positive(self)

    def __abs__(self) -> Any:
        return self.np.abs(self)

    def __invert__(self) -> Any:
        return self.np.invert(self)

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError("the truth value of an array is ambiguous; use `.any()` or `.all()`")
        return bool(self.item())

    def _only_value(self) -> Any:
        if self.shape:
            raise TypeError("only an array with no axis converts to a number; use `.item()`")
        return self.item()

    def __int__(self) -> int:
        return int(self._only_value())

    def __float__(self) -> float:
        return float(self._only_value())

    def __index__(self) -> int:
        return operator.index(self._only_value())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Table:
        """A plain run's values in real NumPy, as the trace and the result of `repair` need them."""
        if self.kind == "f" and not self.np.arithmetic.is_native:
            raise Misuse(STRAY_FLOAT)
        return numpy.array(self.np.reals.floats(self.data) if self.kind == "f" else self.data, dtype)

    def __getattr__(self, name: str) -> Any:
        if name in METHODS:
            return partial(getattr(self.np, name), self)
        if hasattr(numpy.ndarray, name) and not name.startswith("_"):
            raise Misuse(f"an array's `.{name}` is not covered; the manual's page on NumPy lists what is")
        raise AttributeError(f"an array has no attribute {name!r}")

    def __getitem__(self, index: Any) -> Any:
        data, index = self.data, plain(index)
        if type(index) is int or (type(index) is tuple and all(type(each) is int for each in index)):
            next(self.np.steps)
        else:
            self.np.spend(_selected(data, index))
        return self.np.wrap(data[index])

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Any:
        return self.copy()

    def __format__(self, specification: str) -> str:
        return format(repr(self) if self.shape else self.item(), specification)

    def __repr__(self) -> str:
        if not self.shape:
            return repr(self.item())
        table = self.np.reals.floats(self.data) if self.kind == "f" else self.data
        text = numpy.array2string(table, separator=", ", threshold=16, formatter={"float": "{:.9g}".format})
        return " ".join(text.split())

    @property
    def kind(self) -> str:
        """One of "b", "i", "f" and "U", as a dtype has it."""
        return "f" if is_real(self.data) else self.data.dtype.kind

    @property
    def dtype(self) -> Any:
        return self.np.dtype(self.kind)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> Any:
        return self.np.transpose(self)

    @property
    def mT(self) -> Any:
        return self.np.swapaxes(self, -1, -2)

    @property
    def real(self) -> Self:
        return self

    def item(self, *index: Any) -> Any:
        item = self.data.item(*plain(index))
        return self.np.reals.scalar(item) if is_real(self.data) else item

    def tolist(self) -> Any:
        """Nested lists of integers, booleans, words or the run's own reals."""
        self.np.spend(self.size)
        if not is_real(self.data):
            return self.data.tolist()
        return numpy.array(self.np.reals.scalars(self.data), object).reshape(self.shape).tolist()

    def reshape(self, *shape: Any, **options: Any) -> Any:
        return self.np.reshape(self, shape[0] if len(shape) == 1 else shape, **options)

    def transpose(self, *axes: Any) -> Any:
        return self.np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def compress(self, condition: Any, axis: Any = None) -> Any:
        return self.np.compress(condition, self, axis)

    def flatten(self, order: str = "C") -> Any:
        return self.np.ravel(self, order).copy()


def _selected(table: Table, index: Any) -> int:
    """About how many elements an index copies. A view copies none."""
    parts = index if type(index) is tuple else (index,)
    lists = [numpy.asarray(part) for part in parts if isinstance(part, numpy.ndarray | list | tuple | range)]
    if not lists:
        return 0
    if any(each.dtype == bool for each in lists):
        return table.size
    try:
        picked = numpy.broadcast(*lists).size
    except ValueError:
        return 0  # NumPy is about to say what is wrong.
    # With one element picked in place of many, the rest of the result shows.
    first = (part if part is None or part is ... or type(part) is slice else 0 for part in parts)
    return picked * numpy.size(table[(*first,)]) if picked else 0


def _in_place(name: str) -> Method:
    def method(self: NdArray, other: Any) -> NdArray:
        return self.store(getattr(self.np, name)(self, other))

    return method


class NdArray(Array):
    """`numpy.ndarray`. Views share their storage, as they do in NumPy."""

    __slots__ = ("data",)

    def __init__(self, np: Numpy, data: Table) -> None:
        self.np, self.data = np, data

    def __class_getitem__(cls, parameters: Any) -> type[Self]:
        return cls

    __iadd__, __isub__, __imul__ = _in_place("add"), _in_place("subtract"), _in_place("multiply")
    __itruediv__, __ifloordiv__, __imod__ = _in_place("divide"), _in_place("floor_divide"), _in_place("mod")
    __iand__, __ior__, __ixor__ = _in_place("bitwise_and"), _in_place("bitwise_or"), _in_place("bitwise_xor")
    __ilshift__, __irshift__ = _in_place("left_shift"), _in_place("right_shift")
    __ipow__, __imatmul__ = _in_place("power"), _in_place("matmul")

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        self.np.spend(len(self.data))
        return map(self.np.wrap, self.data)

    def __contains__(self, value: Any) -> bool:
        return bool(self.np.any(self == value))

    def __setitem__(self, index: Any, value: Any) -> None:
        data, index = self.data, plain(index)
        table = self.np.asarray(value, self.kind).data
        self.np.spend(_selected(data, index) or getattr(data[index], "size", 1))
        # An array of objects would take an array with no axis as an element.
        data[index] = table if table.ndim else table[()]

    def store(self, result: Any, where: Any = ...) -> Self:
        """Write a result here, as `out=` and `+=` do. Neither makes integers of reals."""
        result = self.np.asarray(result)
        if "biUf".index(result.kind) > "biUf".index(self.kind):
            raise TypeError(f"cannot store {result.dtype} in an array of {self.dtype}; convert it first")
        if result.ndim > self.ndim:
            raise ValueError(f"a result of shape {result.shape} does not fit an array of shape {self.shape}")
        self[where] = result
        return self

    @property
    def flat(self) -> Any:
        return _Flat(self)

    def fill(self, value: Any) -> None:
        self[...] = value

    def sort(self, *arguments: Any, **options: Any) -> None:
        self[...] = self.np.sort(self, *arguments, **options)

    def partition(self, *arguments: Any, **options: Any) -> None:
        self[...] = self.np.partition(self, *arguments, **options)


class _Flat:
    """An array's `.flat`."""

    def __init__(self, array: NdArray) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array.size

    def __iter__(self) -> Iterator[Any]:
        yield from self._array.ravel()

    def __getitem__(self, index: Any) -> Any:
        return self._array.flatten()[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array.put(numpy.arange(len(self))[plain(index)], value)


def _quick(operation: Operation, general: Method, is_reflected: bool = False) -> Method:
    """An operator that leaves two ordinary numbers to Python, which is many times quicker."""

    def method(self: Scalar, other: Any) -> Any:
        x, y = self.value, other.value if type(other) is Scalar else other
        types = self.np.reals.ordinary_types
        if type(x) in types and type(y) in types:
            if is_reflected:
                x, y = y, x
            try:
                value = operation(self.np.arithmetic.real(x) if is_division else x, y)
            except (ArithmeticError, ValueError, Overflow):
                return general(self, other)
            if type(value) is not int or -INT64_BOUND <= value < INT64_BOUND:
                return Scalar(self.np, value)
        elif operation is operator.mul and isinstance(other, list | tuple | str):
            return NotImplemented  # It repeats the sequence.
        return general(self, other)

    is_division = operation is operator.truediv
    return method


def _quick_pair(operation: Operation, name: str) -> tuple[Method, Method]:
    return _quick(operation, _operator(name)), _quick(operation, _operator(name, True), True)


class Scalar(Array):
    """`numpy.float64`, `numpy.int64` or `numpy.bool`: one of the run's own values, with NumPy's methods."""

    __slots__ = ("value",)
    shape = ()

    def __init__(self, np: Numpy, value: Any) -> None:
        self.np, self.value = np, value

    __add__, __radd__ = _quick_pair(operator.add, "add")
    __sub__, __rsub__ = _quick_pair(operator.sub, "subtract")
    __mul__, __rmul__ = _quick_pair(operator.mul, "multiply")
    __truediv__, __rtruediv__ = _quick_pair(operator.truediv, "divide")
    __lt__, __le__ = _quick(operator.lt, Array.__lt__), _quick(operator.le, Array.__le__)
    __gt__, __ge__ = _quick(operator.gt, Array.__gt__), _quick(operator.ge, Array.__ge__)
    __eq__, __ne__ = _quick(operator.eq, _operator("equal")), _quick(operator.ne, _operator("not_equal"))
    __iter__ = None

    @property
    def data(self) -> Table:  # type: ignore[override]
        return self.np.common(self.value)[0]

    @property
    def kind(self) -> str:
        return "b" if type(self.value) is bool else "i" if type(self.value) is int else "f"

    def item(self, *index: Any) -> Any:
        return self.value

    def tolist(self) -> Any:
        return self.value

    def copy(self) -> Self:
        return self

    def is_integer(self) -> bool:
        return self.kind != "f" or bool(self.value.is_integer())

    def __pow__(self, other: Any) -> Any:
        exponent = other.value if type(other) is Scalar else other
        if self.kind == "f" and {type(self.value), type(exponent)} <= {*self.np.reals.ordinary_types}:
            with suppress(ArithmeticError, ValueError, Overflow):
                return Scalar(self.np, self.np.math.pow(self.value, exponent))
        return super().__pow__(other)

    def __neg__(self) -> Any:
        return Scalar(self.np, -self.value) if self.kind == "f" else super().__neg__()

    def __abs__(self) -> Any:
        return Scalar(self.np, abs(self.value)) if self.kind == "f" else super().__abs__()

    def __bool__(self) -> bool:
        return bool(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.value) if digits is None else self.np.round(self, digits)

    def __floor__(self) -> Any:
        return math.floor(self.value)

    def __ceil__(self) -> Any:
        return math.ceil(self.value)

    def __trunc__(self) -> Any:
        return math.trunc(self.value)
