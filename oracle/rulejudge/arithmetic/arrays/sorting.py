"""Sorting, searching and sets. Where the result is a place, a noisy run may settle ties another way."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import plain
from rulejudge.arithmetic.arrays.conversion import table_of
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.arrays.reductions import along_axis, best_places, reduced
from rulejudge.arithmetic.arrays.storage import Table, is_real
from rulejudge.arithmetic.noisy import Noisy


def _order(np: Numpy, lanes: Table) -> Table:
    """The stable order of each lane's values, with no close call."""
    np.spend(lanes.size * lanes.shape[-1].bit_length() // 2)
    return numpy.argsort(np.reals.keys(lanes) if is_real(lanes) else lanes, kind="stable")


def _are_rivals(np: Numpy, a: Table, b: Table) -> Any:
    """Where another correct solution may find two values in the other order."""
    return np.reals.are_close(a, b) if is_real(a) else a == b


def _as_python_would(np: Numpy, choose: Callable[..., Any], lane: Table, places: Table) -> Any:
    """`min`, `max` or `sorted` of some places in a lane, as the teacher's own call of it would go."""
    values = np.reals.rivals(lane[places]) if is_real(lane) else lane[places].tolist()
    keys = dict(zip(places.tolist(), values, strict=True))
    return np.arithmetic.replacements().get(choose.__name__, choose)(sorted(keys), key=keys.get)


def _arg_best(choose: Callable[..., Any], np: Numpy, lanes: Table) -> Table:
    places = best_places(choose, np, lanes)
    # Of booleans, this is how one asks for the first that is true.
    if isinstance(np.arithmetic, Noisy) and lanes.dtype != bool:
        rows = numpy.arange(len(lanes))
        is_rival = _are_rivals(np, lanes, lanes[rows, places][:, None])
        for row in rows[is_rival.sum(axis=1) > 1]:
            places[row] = _as_python_would(np, choose, lanes[row], numpy.flatnonzero(is_rival[row]))
    return places


provides("numpy.argmax")(partial(reduced, partial(_arg_best, max)))
provides("numpy.argmin")(partial(reduced, partial(_arg_best, min)))


def _arg_sorted(np: Numpy, lanes: Table) -> Table:
    order = _order(np, lanes)
    if isinstance(np.arithmetic, Noisy):
        values = numpy.take_along_axis(lanes, order, 1)
        is_rival = _are_rivals(np, values[:, :-1], values[:, 1:])
        for row in numpy.flatnonzero(is_rival.any(axis=1)):
            edges = numpy.flatnonzero(numpy.diff(is_rival[row], prepend=False, append=False))
            for first, last in edges.reshape(-1, 2):
                run = order[row, first : last + 1]
                run[:] = _as_python_would(np, sorted, lanes[row], run)
    return order


@provides()
def argsort(np: Numpy, a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    return along_axis(_arg_sorted, np, a, axis)


@provides()
def sort(np: Numpy, a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    return along_axis(lambda np, lanes: numpy.take_along_axis(lanes, _order(np, lanes), 1), np, a, axis)


def _partitioned(np: Numpy, result: Any, kth: Any, axis: Any) -> Any:
    """The order that a partition gives.

    NumPy promises no order between the pivots, so a noisy run takes that for a tie.
    """
    axis = 0 if axis is None else plain(axis)
    places = numpy.arange(result.shape[axis])
    pivots = numpy.unique(places[plain(kth)]).tolist()
    if isinstance(np.arithmetic, Noisy):
        for before, after in zip([-1, *pivots], [*pivots, len(places)], strict=True):
            if after - before > 2:
                places[before + 1 : after] = np.arithmetic.reordered(range(before + 1, after))
    return np.take(result, places, axis)


@provides()
def argpartition(np: Numpy, a: Any, kth: Any, axis: Any = -1) -> Any:
    return _partitioned(np, argsort(np, a, axis), kth, axis)


@provides()
def partition(np: Numpy, a: Any, kth: Any, axis: Any = -1) -> Any:
    return _partitioned(np, sort(np, a, axis), kth, axis)


def _ranks(np: Numpy, table: Table) -> tuple[Table, Table]:
    """The distinct values in order, and each element's place among them."""
    flat = table.reshape(-1)
    order = _order(np, flat)
    values, is_new = np.wrap(flat[order]), numpy.ones(flat.size, bool)
    is_new[1:] = (values[1:] != values[:-1]).data
    ranks = numpy.empty(flat.size, numpy.int64)
    ranks[order] = is_new.cumsum() - 1
    return values.data[is_new], ranks.reshape(table.shape)


@provides()
def lexsort(np: Numpy, keys: Any) -> Any:
    """The order that sorts by several keys, of which the last is the main one.

    As with tuples, the other keys only break the ties of the main one, which takes a stated rule.
    """
    ranks = [_ranks(np, table_of(np, key))[1] for key in keys]
    order = numpy.lexsort(ranks)
    again = argsort(np, numpy.take_along_axis(ranks[-1], order, -1))
    return np.take_along_axis(order, again, -1)


@provides()
def unique(
    np: Numpy,
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Any = None,
) -> Any:
    values, ranks = _ranks(np, table_of(np, ar))
    found, *extras = numpy.unique(ranks, True, True, True, plain(axis))
    asked = [return_index, return_inverse, return_counts]
    results = [values[found], *(extra for extra, is_asked in zip(extras, asked, strict=True) if is_asked)]
    return tuple(map(np.wrap, results)) if any(asked) else np.wrap(results[0])


def _shared_ranks(np: Numpy, a: Any, b: Any) -> tuple[Table, Table, Table]:
    x, y = np.common(a, b)
    values, ranks = _ranks(np, numpy.concatenate([x, y], axis=None))
    return values, ranks[: x.size].reshape(x.shape), ranks[x.size :]


def _set_operation(name: str, np: Numpy, ar1: Any, ar2: Any) -> Any:
    values, first, second = _shared_ranks(np, ar1, ar2)
    return np.wrap(values[getattr(numpy, name)(first, second)])


for _name in ("union1d", "intersect1d", "setdiff1d", "setxor1d"):
    provides(f"numpy.{_name}")(partial(_set_operation, _name))


@provides()
def isin(np: Numpy, element: Any, test_elements: Any, *, invert: bool = False) -> Any:
    _, first, second = _shared_ranks(np, element, test_elements)
    return np.wrap(numpy.isin(first, second, invert=invert))


@provides()
def searchsorted(np: Numpy, a: Any, v: Any, side: Any = "left", sorter: Any = None) -> Any:
    known, sought = np.common(a if sorter is None else np.take(a, sorter), v)
    np.spend(sought.size * known.size.bit_length())
    if not is_real(known):
        return np.wrap(numpy.searchsorted(known, sought, side))
    is_before = {"left": operator.lt, "right": operator.le}[side]
    flat = sought.reshape(-1)
    low, high = numpy.zeros(flat.size, numpy.int64), numpy.full(flat.size, len(known))
    while (left := numpy.flatnonzero(low < high)).size:
        middle = (low[left] + high[left]) // 2
        goes_right = np.reals.compare(is_before, known[middle], flat[left])
        low[left[goes_right]] = middle[goes_right] + 1
        high[left[~goes_right]] = middle[~goes_right]
    return np.wrap(low.reshape(sought.shape))
