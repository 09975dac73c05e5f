"""Functions that only move elements about, or work on indices. Real NumPy does them on the storage."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy
from numpy.lib.stride_tricks import sliding_window_view

from rulejudge.arithmetic.arrays.array import Array, NdArray, Scalar, plain
from rulejudge.arithmetic.arrays.conversion import table_of
from rulejudge.arithmetic.arrays.module import REGISTRY, Numpy, provides, unknown_keyword
from rulejudge.arithmetic.arrays.storage import Table

VIEWS = (
    *("transpose", "permute_dims", "matrix_transpose", "swapaxes", "moveaxis", "squeeze", "expand_dims"),
    *("flip", "fliplr", "flipud", "rot90", "diagonal", "broadcast_to", "atleast_1d", "atleast_2d"),
    *("atleast_3d", "shape", "ndim", "size", "real", "conj", "diag_indices_from"),
)
COPIES = ("reshape", "ravel", "roll", "delete", "triu_indices_from", "tril_indices_from")
SPLITS = ("split", "array_split", "hsplit", "vsplit")
JOINS = ("concatenate", "concat", "stack", "hstack", "vstack", "dstack", "column_stack")
GROWTH: dict[str, Callable[[Table, Any], Any]] = {
    **dict.fromkeys(VIEWS, lambda table, argument: 0),
    **dict.fromkeys(COPIES, lambda table, argument: table.size),
    **dict.fromkeys(SPLITS, lambda table, parts: 4 * numpy.max(parts, initial=numpy.size(parts))),
    "tile": lambda table, counts: table.size * numpy.prod(counts, dtype=float),
    "repeat": lambda table, counts: table.size * numpy.mean(counts) if table.size else 0,
    "resize": lambda table, shape: numpy.prod(shape, dtype=float),
    "take": lambda table, places: numpy.size(places) * (table.size // max(min(table.shape, default=1), 1)),
    "take_along_axis": lambda table, places: table.size + numpy.size(places),
}
"""Estimates of a result's size from the array and the second argument, by function name."""
SECOND_PARAMETERS = ("reps", "repeats", "new_shape", "indices", "indices_or_sections")
ON_INDICES = (
    *("triu_indices", "tril_indices", "diag_indices", "unravel_index", "ravel_multi_index", "ix_"),
    "broadcast_shapes",
)


def _wrapped(np: Numpy, result: Any) -> Any:
    if isinstance(result, list | tuple):
        return type(result)(_wrapped(np, each) for each in result)
    if type(result) is numpy.ndarray:
        return NdArray(np, result)
    return result if type(result) is int else np.wrap(result)


def _forward(np: Numpy, name: str, first: Any, arguments: Any, options: dict[str, Any]) -> Any:
    for keyword in options.keys() & {"dtype", "out"}:
        raise unknown_keyword(f"numpy.{name}", keyword)
    options = {keyword: plain(value) for keyword, value in options.items()}
    return _wrapped(np, getattr(numpy, name)(first, *plain(arguments), **options))


def _of_one_array(name: str, np: Numpy, a: Any, *arguments: Any, **options: Any) -> Any:
    if name in ("real", "conj"):
        return np.positive(a)
    if name.startswith("atleast") and arguments:
        return tuple(_of_one_array(name, np, each) for each in (a, *arguments))
    table = table_of(np, a)
    given = [*arguments, *(options[each] for each in SECOND_PARAMETERS if each in options), 1]
    np.spend(int(GROWTH[name](table, plain(given[0]))))
    return _forward(np, name, table, arguments, options)


def _joined(name: str, np: Numpy, arrays: Any, *arguments: Any, **options: Any) -> Any:
    tables = np.common(*arrays)
    np.spend(sum(table.size + 4 for table in tables))
    return _forward(np, name, tables, arguments, options)


def _on_indices(name: str, np: Numpy, first: Any, *arguments: Any, **options: Any) -> Any:
    first = plain(first)
    np.spend(first * max(first, plain(options.get("m")) or 0) if "_indices" in name else numpy.size(first))
    return _forward(np, name, first, arguments, options)


for _names, _function in [(GROWTH, _of_one_array), (JOINS, _joined), (ON_INDICES, _on_indices)]:
    for _name in _names:
        provides(f"numpy.{_name}")(partial(_function, _name))


@provides("numpy.lib.stride_tricks.sliding_window_view")
def windows(np: Numpy, x: Any, window_shape: Any, axis: Any = None) -> Any:
    np.spend(0)
    return np.wrap(sliding_window_view(table_of(np, x), plain(window_shape), plain(axis)))


@provides()
def broadcast_arrays(np: Numpy, *arrays: Any) -> Any:
    np.spend(0)
    return _wrapped(np, tuple(numpy.broadcast_arrays(*(table_of(np, each) for each in arrays))))


@provides()
def append(np: Numpy, arr: Any, values: Any, axis: Any = None) -> Any:
    return np.concatenate([arr, values], axis=axis)


@provides()
def insert(np: Numpy, arr: Any, obj: Any, values: Any, axis: Any = None) -> Any:
    a = np.asarray(arr)
    new = np.asarray(values, a.kind)
    np.spend(a.size * (1 + numpy.size(plain(obj))) + new.size)
    return np.wrap(numpy.insert(a.data, plain(obj), new.data, plain(axis)))


@provides()
def block(np: Numpy, arrays: Any) -> Any:
    def leaves(nested: Any) -> list[Any]:
        return [leaf for each in nested for leaf in leaves(each)] if type(nested) is list else [nested]

    def refilled(nested: Any) -> Any:
        return list(map(refilled, nested)) if type(nested) is list else tables.pop(0)

    tables = np.common(*leaves(arrays))
    np.spend(sum(table.size + 4 for table in tables))
    return np.wrap(numpy.block(refilled(arrays)))


class _Grid:
    """`numpy.mgrid` or `numpy.ogrid`."""

    def __init__(self, is_sparse: bool, np: Numpy) -> None:
        self._is_sparse, self._np = is_sparse, np

    def __getitem__(self, parts: Any) -> Any:
        np = self._np
        if type(parts) is slice:
            return np.r_[parts]
        grids = np.meshgrid(*(np.r_[part] for part in parts), indexing="ij", sparse=self._is_sparse)
        return grids if self._is_sparse else np.stack(grids)


class _Joiner:
    """`numpy.r_` or `numpy.c_`."""

    def __init__(self, join: str, np: Numpy) -> None:
        self._join, self._np = join, np

    def __getitem__(self, parts: Any) -> Any:
        arrays = map(self._array, parts if type(parts) is tuple else [parts])
        return getattr(self._np, self._join)(list(arrays))

    def _array(self, part: Any) -> Any:
        if type(part) is slice:
            return self._np.arange(part.start or 0, part.stop, part.step or 1)
        return self._np.atleast_1d(part)


REGISTRY["numpy.mgrid"] = partial(_Grid, False)
REGISTRY["numpy.ogrid"] = partial(_Grid, True)
REGISTRY["numpy.r_"] = partial(_Joiner, "concatenate")
REGISTRY["numpy.c_"] = partial(_Joiner, "column_stack")


def _values_for(np: Numpy, target: NdArray, values: Any) -> Table:
    np.spend(target.size)
    table: Table = np.asarray(values, target.kind).data
    return table


@provides()
def put(np: Numpy, a: NdArray, ind: Any, v: Any) -> None:
    numpy.put(a.data, plain(ind), _values_for(np, a, v))


@provides()
def put_along_axis(np: Numpy, arr: NdArray, indices: Any, values: Any, axis: Any) -> None:
    numpy.put_along_axis(arr.data, plain(indices), _values_for(np, arr, values), plain(axis))


@provides()
def fill_diagonal(np: Numpy, a: NdArray, val: Any) -> None:
    numpy.fill_diagonal(a.data, _values_for(np, a, val).reshape(-1))


@provides()
def copyto(np: Numpy, dst: NdArray, src: Any, *, where: Any = True) -> None:
    dst.store(np.where(where, src, dst))


@provides()
def isscalar(np: Numpy, element: Any) -> bool:
    if isinstance(element, Array | list | tuple | range | dict | set | None):
        return type(element) is Scalar
    return not callable(element)
