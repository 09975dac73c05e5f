"""Loops over an array's indices, elements or lanes."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import plain
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Misuse


@provides()
def ndindex(np: Numpy, *shape: Any) -> Iterator[tuple[int, ...]]:
    sizes = plain(shape[0] if len(shape) == 1 and type(shape[0]) is tuple else shape)
    np.spend(math.prod(sizes))
    return numpy.ndindex(*sizes)


@provides()
def ndenumerate(np: Numpy, arr: Any) -> Iterator[tuple[tuple[int, ...], Any]]:
    return zip(ndindex(np, np.shape(arr)), np.ravel(arr), strict=True)


@provides()
def apply_along_axis(
    np: Numpy, func1d: Callable[..., Any], axis: Any, arr: Any, *arguments: Any, **options: Any
) -> Any:
    lanes = np.moveaxis(arr, axis, -1)
    results = np.array([func1d(lane, *arguments, **options) for lane in lanes.reshape(-1, lanes.shape[-1])])
    first, added = axis % lanes.ndim, range(results.ndim - 1)
    results = results.reshape(lanes.shape[:-1] + results.shape[1:])
    return np.moveaxis(results, [lanes.ndim - 1 + each for each in added], [first + each for each in added])


@provides()
def vectorize(np: Numpy, pyfunc: Callable[..., Any], otypes: Any = None) -> Callable[..., Any]:
    def vectorized(*arguments: Any) -> Any:
        arrays = np.broadcast_arrays(*arguments)
        results = list(map(pyfunc, *(each.ravel().tolist() for each in arrays)))
        # As in NumPy, the first result decides the type of all.
        dtype = otypes[0] if otypes else np.asarray(results[:1]).kind
        return np.asarray(results, dtype).reshape(arrays[0].shape)

    return vectorized


@provides("numpy.nditer")
class ElementIterator:
    """`numpy.nditer` over one array in row-major order, as a numerical gradient uses it."""

    def __init__(self, np: Numpy, op: Any, flags: Sequence[str] = (), op_flags: Any = None) -> None:
        self._array = np.asarray(op)
        if isinstance(op, list | tuple) or set(flags) - {"multi_index"}:
            raise Misuse("`numpy.nditer` is covered for one array, with `multi_index`; use `np.ndindex`")
        self._indices = ndindex(np, self._array.shape)
        self.iternext()

    def iternext(self) -> bool:
        self.multi_index: Any = next(self._indices, None)
        self.finished = self.multi_index is None
        return not self.finished

    def __iter__(self) -> Iterator[Any]:
        while not self.finished:
            yield self._array[(*self.multi_index, None)].reshape(())  # A view, which can be written to.
            self.iternext()
