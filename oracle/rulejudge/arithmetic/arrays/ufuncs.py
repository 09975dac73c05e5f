"""What every ufunc has: `out=`, `where=`, `dtype=`, and methods such as `outer`, `at` and `reduce`."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate, pairwise
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import NdArray, plain
from rulejudge.arithmetic.arrays.module import REGISTRY, Function, Numpy, call_quietly, unknown_keyword
from rulejudge.arithmetic.signals import Misuse

REDUCTIONS = {"add": "sum", "multiply": "prod", "maximum": "max", "minimum": "min"}
REDUCTIONS |= {"logical_and": "all", "logical_or": "any"}
ACCUMULATIONS = {"add": "cumsum", "multiply": "cumprod"}


def ufunc(*names: str, operands: int = 1) -> Callable[[Function], Function]:
    """Register a function of the stand-in and `operands` operands. With no names, it has its own."""

    def register(function: Function) -> Function:
        given = names or [function.__name__.rstrip("_")]
        REGISTRY.update({f"numpy.{name}": partial(Ufunc, given[0], function, operands) for name in given})
        return function

    return register


class Ufunc:
    def __init__(self, name: str, function: Callable[..., Any], operands: int, np: Numpy) -> None:
        self._name, self._operands, self._np = name, operands, np
        self._compute = partial(call_quietly, name, function, np)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == self._operands and not options:
            return self._compute(*arguments)
        if len(arguments) < self._operands:
            raise TypeError(f"`numpy.{self._name}` takes {self._operands} operands")
        for keyword in options.keys() - {"out", "where", "dtype"}:
            raise unknown_keyword(f"numpy.{self._name}", keyword)
        return self._with_options(arguments[: self._operands], *arguments[self._operands :], **options)

    def _with_options(self, operands: Any, out: Any = None, where: Any = True, dtype: Any = None) -> Any:
        np = self._np
        if dtype is not None:
            operands = [np.asarray(each, dtype) for each in operands]
        if where is True:
            result = self._compute(*operands)
            return result if out is None else out.store(result)
        if out is None:
            raise Misuse("`where=` leaves the other elements undefined; give `out=` too")
        mask = np.broadcast_to(where, out.shape)
        return out.store(self._compute(*(np.broadcast_to(each, out.shape)[mask] for each in operands)), mask)

    def outer(self, a: Any, b: Any) -> Any:
        a, b = self._np.asarray(a), self._np.asarray(b)
        return self(a.reshape(a.shape + (1,) * b.ndim), b)

    def at(self, a: NdArray, indices: Any, *operands: Any) -> None:
        """Update the elements at the indices, each as often as it is named."""
        np = self._np
        np.spend(a.size)
        places = NdArray(np, numpy.arange(a.size).reshape(a.shape))[plain(indices)].data
        others = [np.broadcast_to(each, places.shape).ravel() for each in operands]
        order = numpy.argsort(places, axis=None, kind="stable")
        targets, firsts, counts = numpy.unique(places.ravel()[order], return_index=True, return_counts=True)
        flat = a.flatten()
        if self._name == "add" and a.kind == "f" and len(targets) < counts.max(initial=0):
            # With a few long groups, a pass for each group is quicker than one for each repeat.
            (terms,) = others
            for target, group in zip(targets.tolist(), numpy.split(order, firsts[1:]), strict=True):
                flat[target] = np.cumsum(np.concatenate([flat[target : target + 1], terms[group]]))[-1]
        else:
            for repeat in range(counts.max(initial=0)):
                is_left = counts > repeat
                targets, firsts, counts = targets[is_left], firsts[is_left], counts[is_left]
                flat[targets] = self(flat[targets], *(each[order[firsts + repeat]] for each in others))
        a[...] = flat.reshape(a.shape)

    def reduce(self, array: Any, axis: Any = 0, *, keepdims: bool = False) -> Any:
        np = self._np
        if self._name in REDUCTIONS:
            return getattr(np, REDUCTIONS[self._name])(array, axis, keepdims=keepdims)
        if axis is None:
            return np.reshape(self.reduce(np.ravel(array)), (1,) * np.ndim(array) if keepdims else ())[()]
        result = reduce(self, np.moveaxis(array, axis, 0))
        return np.expand_dims(result, axis) if keepdims else result

    def reduceat(self, array: Any, indices: Any, axis: Any = 0) -> Any:
        np = self._np
        rows, starts = np.moveaxis(array, axis, 0), np.asarray(indices).tolist()
        spans = pairwise([*starts, len(rows)])
        return np.stack([self.reduce(rows[start : max(end, start + 1)]) for start, end in spans], axis)

    def accumulate(self, array: Any, axis: Any = 0) -> Any:
        np = self._np
        if self._name in ACCUMULATIONS:
            return getattr(np, ACCUMULATIONS[self._name])(array, axis)
        results = list(accumulate(np.moveaxis(array, axis, 0), self))
        return np.stack(results, axis) if results else np.array(array)
