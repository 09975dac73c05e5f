"""Keeping a scenario's arrays and lists from the changes that a student's code makes in place."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import wraps
from numbers import Number
from typing import Any

from rulejudge.runtime.functions.results import shape_and_cells

SPECIAL_METHODS = ("__init__", "__call__")


@contextmanager
def with_copies(
    definitions: Mapping[str, Any], shared: Container[str], lists_as_arrays: bool = False
) -> Iterator[dict[str, Any]]:
    """The functions and classes, changed to take and to return copies, except those that are `shared`.

    With `lists_as_arrays`, a rectangle of numbers that they return becomes an array. A class is changed in
    place, so that it can still be pickled, and is restored for a notebook that goes on using it.
    """
    with ExitStack() as restoring:
        boundary = _Boundary(_with_arrays if lists_as_arrays else _copied, restoring)
        yield {name: boundary.around(each, name not in shared) for name, each in definitions.items()}


class _Boundary:
    """The place between a scenario and a student's code, at which values are copied.

    Only calls from the scenario cross it. A student's own calls may rely on changes in place.
    """

    def __init__(self, copy_result: Callable[[Any], Any], restoring: ExitStack) -> None:
        self._copy_result, self._restoring, self._is_inside = copy_result, restoring, False

    def around(self, definition: Any, copies: bool) -> Any:
        if not inspect.isclass(definition):
            return self._function(definition, copies)
        # Only the nearest class that has a name counts.
        members = {name: each for owner in reversed(definition.__mro__) for name, each in vars(owner).items()}
        for name, method in members.items():
            if inspect.isfunction(method) and (name in SPECIAL_METHODS or not name.startswith("_")):
                if name in vars(definition):
                    self._restoring.callback(setattr, definition, name, method)
                else:
                    self._restoring.callback(delattr, definition, name)
                setattr(definition, name, self._function(method, copies))
        return definition

    def _function(self, function: Callable[..., Any], copies: bool) -> Callable[..., Any]:
        @wraps(function)
        def crossing(*positional: Any, **keywords: Any) -> Any:
            if self._is_inside:
                return function(*positional, **keywords)
            self._is_inside = True
            try:
                if not copies:
                    return function(*positional, **keywords)
                return self._copy_result(function(*_copied(positional), **_copied(keywords)))
            finally:
                self._is_inside = False

        return crossing


def _copied(value: Any) -> Any:
    """A copy of the arrays and plain containers in a value. Other objects keep their identity."""
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    return value.copy() if getattr(value, "ndim", 0) and hasattr(value, "copy") else value


def _with_arrays(value: Any) -> Any:
    """A copy of a result, with an array for each list that is a rectangle of numbers."""
    import numpy as np

    if type(value) is tuple:
        return tuple(map(_with_arrays, value))
    is_rectangle = type(value) is list and all(isinstance(x, Number) for x in shape_and_cells(value)[1])
    return np.array(value) if is_rectangle else _copied(value)
