"""Sums, products, extremes and counts along axes."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from rulejudge.arithmetic.arrays.array import plain
from rulejudge.arithmetic.arrays.conversion import as_kind, table_of, without_overflow
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.arrays.storage import Table, is_real
from rulejudge.arithmetic.numbers import Operation

OnLanes = Callable[[Numpy, Table], Any]
"""A function of a matrix of lanes. A lane is a row of the elements that are reduced together."""

UFUNCS: dict[Operation, numpy.ufunc] = {operator.add: numpy.add, operator.mul: numpy.multiply}


def reduced(
    on_lanes: OnLanes,
    np: Numpy,
    a: Any,
    axis: Any = None,
    *,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    table = table_of(np, a) if dtype is None else np.asarray(a, dtype).data
    np.spend(table.size)
    every = range(table.ndim)
    axes = tuple(every) if axis is None else normalize_axis_tuple(plain(axis), table.ndim)
    kept = [each for each in every if each not in axes]
    shape = [table.shape[each] for each in kept]
    length = math.prod(table.shape[each] for each in axes)
    lanes = table.transpose(*kept, *axes).reshape(math.prod(shape), length)
    if initial is not None:
        on_lanes = partial(_from_initial, on_lanes, initial)
    if where is not True:
        masks = numpy.broadcast_to(table_of(np, where), table.shape).transpose(*kept, *axes)
        on_lanes = partial(_of_chosen, on_lanes, masks.reshape(lanes.shape))
    if keepdims:
        shape = [table.shape[each] if each in kept else 1 for each in every]
    result = np.wrap(on_lanes(np, lanes).reshape(shape))
    return result if out is None else out.store(result)


def _from_initial(on_lanes: OnLanes, initial: Any, np: Numpy, lanes: Table) -> Any:
    return on_lanes(np, np.hstack([np.full((len(lanes), 1), initial), np.wrap(lanes)]).data)


def _of_chosen(on_lanes: OnLanes, masks: Table, np: Numpy, lanes: Table) -> Any:
    """A reduction of the elements that `where=` chooses.

    Each lane keeps a number of elements of its own, and so is reduced alone.
    """
    results = [np.wrap(on_lanes(np, lane[mask][None])) for lane, mask in zip(lanes, masks, strict=True)]
    return np.concatenate(results).data if results else on_lanes(np, lanes)


def along_axis(on_lanes: OnLanes, np: Numpy, a: Any, axis: Any) -> Any:
    """An array in which each lane is replaced by one as long. With no axis, the array is flattened first."""
    table = table_of(np, a)
    np.spend(table.size)
    table, axis = (table.reshape(-1), 0) if axis is None else (table, plain(axis))
    moved = table.swapaxes(axis, -1)
    lanes = moved.reshape(math.prod(moved.shape[:-1]), moved.shape[-1])
    return np.wrap(on_lanes(np, lanes).reshape(moved.shape).swapaxes(axis, -1))


def _total(operation: Operation, np: Numpy, lanes: Table) -> Any:
    if not is_real(lanes):
        return without_overflow(partial(UFUNCS[operation].reduce, axis=1), lanes)
    if not lanes.size:
        return np.reals.from_integers(numpy.full(len(lanes), UFUNCS[operation].identity))
    return np.reals.reduce(operation, lanes)


def _running(operation: Operation, np: Numpy, lanes: Table) -> Any:
    if not is_real(lanes):
        return without_overflow(partial(UFUNCS[operation].accumulate, axis=1), lanes)
    return np.reals.accumulate(operation, lanes) if lanes.size else lanes


def _mean(np: Numpy, lanes: Table) -> Any:
    totals = _total(operator.add, np, lanes)
    return np.divide(np.wrap(totals), lanes.shape[1]).data


def _extreme(choose: Callable[..., Any], np: Numpy, lanes: Table) -> Any:
    """Each lane's least or greatest value. Of two close values either will do, so this is no close call."""
    return lanes[numpy.arange(len(lanes)), best_places(choose, np, lanes)]


def best_places(choose: Callable[..., Any], np: Numpy, lanes: Table) -> Table:
    """The place in each lane of the first value that `min` or `max` would choose."""
    keys = np.reals.keys(lanes) if is_real(lanes) else lanes
    places: Table = keys.argmax(axis=1) if choose is max else keys.argmin(axis=1)
    return places


def _of_truths(function: Callable[..., Any], np: Numpy, lanes: Table) -> Any:
    return function(as_kind(np, lanes, "b"), axis=1)


def _cumulative(operation: Operation, np: Numpy, a: Any, axis: Any = None, dtype: Any = None) -> Any:
    return along_axis(partial(_running, operation), np, np.asarray(a, dtype), axis)


REDUCTIONS: dict[str, OnLanes] = {
    "sum": partial(_total, operator.add),
    "prod": partial(_total, operator.mul),
    "mean": _mean,
    **dict.fromkeys(["max", "amax"], partial(_extreme, max)),
    **dict.fromkeys(["min", "amin"], partial(_extreme, min)),
    **{name: partial(_of_truths, getattr(numpy, name)) for name in ("any", "all", "count_nonzero")},
}
for _name, _on_lanes in REDUCTIONS.items():
    provides(f"numpy.{_name}")(partial(reduced, _on_lanes))
provides("numpy.cumsum")(partial(_cumulative, operator.add))
provides("numpy.cumprod")(partial(_cumulative, operator.mul))


@provides()
def ptp(np: Numpy, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.max(a, axis, keepdims=keepdims) - np.min(a, axis, keepdims=keepdims)
