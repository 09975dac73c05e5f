"""Rank-1 elementary classifiers, or terms: which there are under an order, and which an object contains."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge.printable import printable
from rulejudge_fast.covers.bitsets import Matrix

Chains = Sequence[Sequence[Any]]
Order = str | Mapping[int | str, str | Chains]

NAMED_ORDERS = ("equality", "frequency", "numeric")
MAX_VALUES = 1000


class Term(NamedTuple):
    """A condition on one feature."""

    feature: str
    operator: Literal["in", "not in", "<=", ">="]
    values: tuple[Any, ...]

    def __str__(self) -> str:
        if len(self.values) > 1:
            return printable(f"{self.feature} {self.operator} {{{', '.join(map(str, self.values))}}}")
        operator = {"in": "=", "not in": "!="}.get(self.operator, self.operator)
        return printable(f"{self.feature} {operator} {self.values[0]}")


@dataclass(frozen=True)
class Scale:
    """The terms of one feature under one direction of its order."""

    feature: int
    values: list[Any]
    accepted: Matrix
    """A row for each value, and a last one for all others; a column for each term."""
    comparison: Literal["<=", ">="] | None = None
    """Set where the values ascend as numbers, which gives a new number its place too."""

    def table(self, column: list[Any]) -> Matrix:
        if self.comparison == "<=":
            return self.accepted[np.searchsorted(self.values, column, side="left")]
        if self.comparison == ">=":
            return self.accepted[np.searchsorted(self.values, column, side="right") - 1]
        places = {value: place for place, value in enumerate(self.values)}
        return self.accepted[[places.get(value, -1) for value in column]]

    def term(self, number: int, name: str) -> Term:
        if self.comparison:
            return Term(name, self.comparison, (self.values[number],))
        *known, takes_others = self.accepted[:, number]
        values = [value for value, taken in zip(self.values, known, strict=True) if taken != takes_others]
        return Term(name, "not in" if takes_others else "in", tuple(sorted(values)))


class Vocabulary:
    """All the terms that the training data gives, numbered."""

    def __init__(self, data: NDArray[Any], names: Sequence[str], order: Order, two_way: bool) -> None:
        self.names = names
        self.scales: list[Scale] = []
        self._is_text = [isinstance(value, str) for value in data[0]]
        for feature, its_order in enumerate(_order_by_feature(order, names)):
            scales = _scales(feature, names[feature], self._column(data, feature), its_order)
            self.scales += scales if two_way else scales[:1]
        self._places = [
            (index, number)
            for index, scale in enumerate(self.scales)
            for number in range(scale.accepted.shape[1])
        ]
        self.scale_of_term = [index for index, _ in self._places]
        self.feature_of_term = np.array([self.scales[index].feature for index in self.scale_of_term])

    def table(self, data: NDArray[Any]) -> Matrix:
        """Whether each object contains each term."""
        columns = [self._column(data, feature) for feature in range(len(self.names))]
        return np.hstack([scale.table(columns[scale.feature]) for scale in self.scales])

    def term(self, number: int) -> Term:
        index, place = self._places[number]
        return self.scales[index].term(place, self.names[self.scales[index].feature])

    def successors(self) -> list[list[int]]:
        """For each term, those that accept more values, with no term in between."""
        found: list[list[int]] = []
        for _, scales in groupby(self.scales, key=lambda scale: scale.feature):
            accepted = np.hstack([scale.accepted for scale in scales]).astype(np.float32)
            within = accepted.T @ (1 - accepted) == 0
            below = (within > within.T).astype(np.float32)
            found += [(len(found) + np.flatnonzero(row)).tolist() for row in below > below @ below]
        return found

    def _column(self, data: NDArray[Any], feature: int) -> list[Any]:
        """Taking "1" for a value other than 1 would quietly give wrong answers, so a feature has one kind."""
        column: list[Any] = data[:, feature].tolist()
        is_text = self._is_text[feature]
        for row, value in enumerate(column):
            if not (isinstance(value, str) if is_text else _is_number(value)):
                place = f"feature {self.names[feature]!r} has {value!r} in row {row}"
                if isinstance(value, str) or _is_number(value):
                    raise ValueError(f"{place}, but its values are {'text' if is_text else 'numbers'}")
                raise ValueError(f"{place}, not text or a finite number; give missing values (NaN) a name")
        return column


def _is_number(value: object) -> bool:
    return isinstance(value, int | np.bool_) or (isinstance(value, float | Real) and math.isfinite(value))


def _order_by_feature(order: Order, names: Sequence[str]) -> list[str | Chains]:
    if not isinstance(order, Mapping):
        if not isinstance(order, str):
            raise ValueError(f"order must be one of {NAMED_ORDERS}, or a dict by feature, not {order!r}")
        return [order] * len(names)
    orders: list[str | Chains] = ["equality"] * len(names)
    for key, its_order in order.items():
        if key not in names and key not in range(len(names)):
            raise ValueError(f"order names {key!r}, which is neither the name nor the number of a feature")
        orders[names.index(key) if isinstance(key, str) else key] = its_order
    return orders


def _scales(feature: int, name: str, column: list[Any], order: str | Chains) -> list[Scale]:
    """The feature under its order and, unless that adds nothing, under the reverse."""
    counts = Counter(column)
    if len(counts) > MAX_VALUES:
        raise ValueError(
            f"feature {name!r} has {len(counts)} values, more than {MAX_VALUES}; bin it first, "
            "for example with KBinsDiscretizer"
        )
    values = sorted(counts)
    chain = np.triu(np.ones((len(values), len(values)), dtype=np.bool_))
    if not isinstance(order, str):
        values, precedes = _partial_order(name, values, order)
        # A term that is there already, such as that of an unrelated value, would vote twice.
        forward = set(map(bytes, precedes.T))
        is_new = [bytes(followers) not in forward for followers in precedes]
        return [_scale(feature, values, precedes), _scale(feature, values, precedes.T[:, is_new])]
    if order == "equality":
        return [_scale(feature, values, np.eye(len(values), dtype=np.bool_))]
    if order == "frequency":
        values.sort(key=counts.__getitem__)
        # A value that training never saw is rarer than all that it did.
        return [_scale(feature, values, chain, others=True), _scale(feature, values, chain.T)]
    if order != "numeric":
        raise ValueError(f"order must be one of {NAMED_ORDERS}, or a dict by feature, not {order!r}")
    if isinstance(values[0], str):
        raise ValueError(f"feature {name!r} holds text, so it has no numeric order; list its values in order")
    return [
        _scale(feature, values, chain, comparison="<="),
        _scale(feature, values, chain.T, comparison=">="),
    ]


def _scale(
    feature: int, values: list[Any], accepted: Matrix, others: bool = False, comparison: Any = None
) -> Scale:
    return Scale(feature, values, np.vstack([accepted, np.full(accepted.shape[1], others)]), comparison)


def _partial_order(name: str, seen: list[Any], chains: Chains) -> tuple[list[Any], Matrix]:
    """The values, seen or named, and whether each precedes or equals each other."""
    if not isinstance(chains, list | tuple) or not all(isinstance(chain, list | tuple) for chain in chains):
        raise ValueError(
            f"the order of {name!r} must be a list of ascending lists, such as [['low', 'high']]"
        )
    named = {value for chain in chains for value in chain}
    if named and (named.isdisjoint(seen) or len({isinstance(value, str) for value in named}) > 1):
        raise ValueError(f"the order of {name!r} does not match its values, such as {seen[0]!r}")
    values = sorted(named.union(seen))
    places = {value: place for place, value in enumerate(values)}
    precedes = np.eye(len(values), dtype=np.bool_)
    for lower, higher in (pair for chain in chains for pair in pairwise(chain)):
        if precedes[places[higher], places[lower]]:
            raise ValueError(f"the order of {name!r} has a cycle through {lower!r} and {higher!r}")
        precedes[precedes[:, places[lower]]] |= precedes[places[higher]]
    return values, precedes
