"""Making arrays: from lists, of one value, of ranges and of patterns."""

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from itertools import compress, islice
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import Array, NdArray, Scalar, plain
from rulejudge.arithmetic.arrays.conversion import as_kind, table_of
from rulejudge.arithmetic.arrays.dtypes import kind_of
from rulejudge.arithmetic.arrays.module import REGISTRY, Numpy, constant, provides
from rulejudge.arithmetic.numbers import CONSTANT, Number, unboxed

constant("numpy.inf", math.inf)
constant("numpy.nan", math.nan)
constant("numpy.newaxis", None)
constant("numpy.errstate", lambda **handling: nullcontext())
constant("numpy.seterr", lambda **handling: {})
constant("numpy.set_printoptions", lambda **options: None)
REGISTRY["numpy.pi"] = lambda np: np.math.pi
REGISTRY["numpy.e"] = lambda np: np.math.e


@provides("numpy.asarray", "numpy.asanyarray", "numpy.ascontiguousarray")
def asarray(np: Numpy, a: Any, dtype: Any = None) -> NdArray:
    kind = None if dtype is None else kind_of(dtype)
    table = table_of(np, np.arithmetic.real(a) if kind == "f" and type(a) is int else a)
    if kind:
        table = as_kind(np, table, kind)
    return a if type(a) is NdArray and table is a.data else NdArray(np, table)


@provides()
def array(np: Numpy, object: Any, dtype: Any = None, *, copy: bool | None = True, ndmin: int = 0) -> NdArray:
    table = asarray(np, object, dtype).data
    np.spend(table.size)
    table = table.reshape((1,) * (ndmin - table.ndim) + table.shape)
    return NdArray(np, table.copy() if copy else table)


@provides()
def copy(np: Numpy, a: Any) -> NdArray:
    return array(np, a)


@provides()
def astype(np: Numpy, x: Array, dtype: Any, copy: bool = True) -> Any:
    converted = array(np, x, dtype) if copy else asarray(np, x, dtype)
    return converted[()] if type(x) is Scalar else converted


@provides()
def fromiter(np: Numpy, iter: Iterable[Any], dtype: Any, count: int = -1) -> NdArray:
    return asarray(np, list(islice(compress(iter, np.steps), None if count < 0 else count)), dtype)


def _shape(shape: Any) -> tuple[int, ...]:
    sizes = shape if isinstance(shape, Iterable) else [shape]
    return tuple(map(operator.index, sizes))


@provides()
def full(np: Numpy, shape: Any, fill_value: Any, dtype: Any = None) -> NdArray:
    np.spend(math.prod(sizes := _shape(shape)))
    value = asarray(np, fill_value, dtype).data
    table = numpy.empty(sizes, value.dtype)
    table[...] = value
    return NdArray(np, table)


@provides()
def full_like(np: Numpy, a: Any, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> NdArray:
    like = asarray(np, a)
    return full(np, like.shape if shape is None else shape, fill_value, dtype or like.kind)


def _filled(value: int, np: Numpy, shape: Any, dtype: Any = None) -> NdArray:
    return full(np, shape, value, dtype or float)


def _filled_like(value: int, np: Numpy, a: Any, dtype: Any = None, *, shape: Any = None) -> NdArray:
    return full_like(np, a, value, dtype, shape=shape)


for _name, _value in {"zeros": 0, "empty": 0, "ones": 1}.items():
    provides(f"numpy.{_name}")(partial(_filled, _value))
    provides(f"numpy.{_name}_like")(partial(_filled_like, _value))


def _pattern(
    make: Callable[..., Any], np: Numpy, N: Any, M: Any = None, k: Any = 0, dtype: Any = float
) -> NdArray:
    rows, columns = _shape([N, N if M is None else M])
    np.spend(rows * columns)
    return asarray(np, make(rows, columns, plain(k), numpy.int64), dtype)


provides("numpy.eye")(partial(_pattern, numpy.eye))
provides("numpy.tri")(partial(_pattern, numpy.tri))


@provides()
def identity(np: Numpy, n: Any, dtype: Any = float) -> Any:
    return np.eye(n, dtype=dtype)


@provides()
def arange(np: Numpy, start: Any = 0, stop: Any = None, step: Any = 1, dtype: Any = None) -> NdArray:
    start, stop, step = given = list(map(unboxed, (0, start, step) if stop is None else (start, stop, step)))
    if all(isinstance(each, int) for each in given):
        np.spend(len(range(start, stop, step)))
        return asarray(np, numpy.arange(start, stop, step, dtype=numpy.int64), dtype)
    # With constants, the length is what floats make it in every program. Otherwise it may be a close call.
    if all(type(each) is not Number or each.origin == CONSTANT for each in given):
        first, last, stride = map(np.arithmetic.approximate, given)
    else:
        first, last, stride = map(np.arithmetic.real, given)
    values = start + arange(np, math.ceil((last - first) / stride)) * np.arithmetic.real(step)
    values[:1] = start
    return asarray(np, values, dtype)


@provides()
def linspace(
    np: Numpy,
    start: Any,
    stop: Any,
    num: Any = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
) -> Any:
    if (count := operator.index(num)) < 0:
        raise ValueError("the number of samples must not be negative")
    start, stop = asarray(np, start, float), asarray(np, stop, float)
    intervals = count - 1 if endpoint else count
    step = (stop - start) / max(intervals, 1)
    values = start + np.multiply.outer(arange(np, count), step)
    values[:1] = start
    if endpoint and count > 1:
        values[-1] = stop
    if dtype is not None:
        values = asarray(np, np.floor(values) if kind_of(dtype) == "i" else values, dtype)
    return (values, step if intervals > 0 else np.float64(math.nan)) if retstep else values


@provides()
def logspace(np: Numpy, start: Any, stop: Any, num: Any = 50, endpoint: bool = True, base: Any = 10) -> Any:
    return np.power(base, linspace(np, start, stop, num, endpoint))


@provides()
def geomspace(np: Numpy, start: Any, stop: Any, num: Any = 50, endpoint: bool = True) -> Any:
    return start * logspace(np, 0, 1, num, endpoint, np.divide(stop, start))


@provides()
def meshgrid(np: Numpy, *axes: Any, indexing: Any = "xy", sparse: bool = False) -> tuple[Any, ...]:
    tables = [table_of(np, each) for each in axes]
    np.spend(len(tables) * math.prod(table.size for table in tables))
    return tuple(map(np.wrap, numpy.meshgrid(*tables, indexing=indexing, sparse=sparse)))


@provides()
def indices(np: Numpy, dimensions: Any) -> Any:
    np.spend(len(sizes := _shape(dimensions)) * math.prod(sizes))
    return np.wrap(numpy.indices(sizes, numpy.int64))


@provides()
def fromfunction(np: Numpy, function: Callable[..., Any], shape: Any, *, dtype: Any = float) -> Any:
    return function(*asarray(np, indices(np, shape), dtype))


def _padded_with_zeros(name: str, np: Numpy, a: Any, k: Any = 0) -> Any:
    """The result of NumPy's function `name`, such as `diag`, which sets elements among zeros.

    Real NumPy arranges the places of the elements, and puts place 0 where a zero belongs.
    """
    a, k = asarray(np, a), plain(k)
    if name == "diag" and a.ndim == 2:
        return np.diagonal(a, k)
    np.spend((a.size + abs(k)) ** 2 if a.ndim == 1 or name == "diagflat" else a.size)
    places = getattr(numpy, name)(numpy.arange(1, a.size + 1).reshape(a.shape), k)
    return np.append(np.zeros(1, a.kind), a)[places]


for _name in ("diag", "diagflat", "tril", "triu"):
    provides(f"numpy.{_name}")(partial(_padded_with_zeros, _name))
