"""The categories that a classifier sees in a column: its values, or bins of them."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from rulejudge.estimators.tables import Column, place, spelt

MAX_CODES = 49
"""The most whole numbers that are not binned. OneRule's statement allows a feature this many values."""


class Bin(NamedTuple):
    """The numbers above `low`, up to `high`."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"({self.low}, {self.high}]"


class Feature:
    """The values of a training column, with bins in place of its numbers where those are measurements."""

    def __init__(self, column: Column, n_bins: int | None, weights: ArrayLike | None = None) -> None:
        if n_bins is not None:
            check_scalar(n_bins, "n_bins", Integral, min_val=2)
        self.name = column.name
        cells = list(map(spelt, column.cells)) if any(map(is_number, column.cells)) else column.cells
        values = set(cells)
        self._kinds = set(map(_kind, values)) - {"missing"}
        numbers = list(filter(is_number, values))
        is_measured = len(numbers) > MAX_CODES or any(isinstance(number, float) for number in numbers)
        self.edges: list[float] = []
        if n_bins and len(numbers) > n_bins and is_measured and not column.is_categorical:
            self.edges = _edges(cells, n_bins, weights)
            values.difference_update(numbers if self.edges else ())
        self._bins = [Bin(*ends) for ends in pairwise([-math.inf, *self.edges, math.inf]) if self.edges]
        self.values: list[Any] = ascending([*self._bins, *values])
        self._known = {_key(value): value for value in self.values} | {value: value for value in self.values}

    def read(self, cells: Sequence[Any]) -> list[Any]:
        """Each cell as one of `values`, or as itself if it is new."""
        found = {cell: self.value_of(cell) for cell in set(cells)}
        for cell, value in found.items():
            if value not in self._known and self._kinds and _kind(value) not in {*self._kinds, "missing"}:
                kinds = " and ".join(sorted(self._kinds))
                raise ValueError(f"{place(self.name, cell, cells.index(cell))}, but its values are {kinds}")
        return [found[cell] for cell in cells]

    def codes(self, cells: Sequence[Any]) -> list[int]:
        """Each cell's place in `values`, or -1 if it is new."""
        places = {value: number for number, value in enumerate(self.values)}
        return [places.get(value, -1) for value in self.read(cells)]

    def value_of(self, cell: Any) -> Any:
        if cell in self._known:
            return self._known[cell]
        value = spelt(cell) if "numbers" in self._kinds else cell
        if self.edges and is_number(value):
            return self._bins[bisect_left(self.edges, float(value))]
        return self._known.get(_key(cell), value)


def is_number(value: object) -> bool:
    return isinstance(value, int | float)


def ascending(values: Any) -> list[Any]:
    """Numbers and bins come first, then text, and a missing value last."""
    ranks = {"numbers": 0, "text": 1, "other objects": 2, "missing": 3}
    return sorted(values, key=lambda value: (rank := ranks[_kind(value)], str(value) if rank else value))


def _key(value: Any) -> Any:
    """What a value keeps through a change of dtype."""
    value = spelt(value)
    return float(np.float32(value)) if isinstance(value, float) and not value.is_integer() else value


def _kind(value: Any) -> str:
    if isinstance(value, int | float | Bin):
        return "numbers"
    return "text" if isinstance(value, str) else "missing" if value is None else "other objects"


def _edges(cells: list[Any], n_bins: int, weights: ArrayLike | None) -> list[float]:
    """The edges of the bins. Each is in the gap between two values that is nearest to a quantile."""
    rows = [row for row, cell in enumerate(cells) if is_number(cell)]
    values, places = np.unique(np.array([cells[row] for row in rows], dtype=np.float64), return_inverse=True)
    passed = np.bincount(places, None if weights is None else np.take(weights, rows)).cumsum()
    steps = range(1, n_bins) if len(values) > 1 else ()  # Huge whole numbers can all round to one float.
    gaps = {np.abs(passed[:-1] * n_bins - passed[-1] * step).argmin() for step in steps}
    edges = []
    for below, above in (values[gap : gap + 2].tolist() for gap in sorted(gaps)):
        # The middle of 0.1 and 0.2 should read 0.15.
        middle = float(f"{below / 2 + above / 2:.15g}")
        edges.append(middle if below <= middle < above else below)
    return edges
