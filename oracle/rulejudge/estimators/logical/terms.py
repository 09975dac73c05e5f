"""Rank-1 elementary classifiers, or terms: which there are under an order, and which an object contains."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from rulejudge.estimators.features import Bin, Feature, ascending, is_number
from rulejudge.estimators.tables import Column
from rulejudge.runtime.printable import printable
from rulejudge_fast.covers.bitsets import Matrix

Chains = Sequence[Sequence[Any]]
Order = str | Mapping[int | str, str | Chains]

NAMED_ORDERS = ("equality", "frequency", "numeric")
MAX_VALUES = 1000


class Term(NamedTuple):
    """A condition on one feature."""

    feature: str
    operator: Literal["in", "not in", "<=", ">=", ">"]
    values: tuple[Any, ...]

    def __str__(self) -> str:
        shown = ", ".join("missing" if value is None else str(value) for value in self.values)
        if len(self.values) > 1 or isinstance(self.values[0], Bin):
            return printable(f"{self.feature} {self.operator} {f'{{{shown}}}' if self.values[1:] else shown}")
        operator = {"in": "=", "not in": "!="}.get(self.operator, self.operator)
        return printable(f"{self.feature} {operator} {shown}")


@dataclass(frozen=True)
class Scale:
    """The terms of one feature under one direction of its order."""

    feature: int
    values: list[Any]
    accepted: Matrix
    """A row for each value, and a last one for all others; a column for each term."""
    comparison: Literal["<=", ">="] | None = None
    """The terms' comparison, if the values ascend as numbers, which gives a new number its place too."""

    def table(self, column: list[Any]) -> Matrix:
        places = {value: place for place, value in enumerate(self.values)}
        for new in filter(is_number, set(column).difference(places)) if self.comparison else ():
            places[new] = bisect_left(self.values, new, hi=self.accepted.shape[1]) - (self.comparison == ">=")
        return self.accepted[[places.get(value, -1) for value in column]]

    def term(self, number: int, name: str) -> Term:
        if self.comparison and isinstance(value := self.values[number], Bin):
            return (
                Term(name, "<=", (value.high,)) if self.comparison == "<=" else Term(name, ">", (value.low,))
            )
        if self.comparison:
            return Term(name, self.comparison, (value,))
        *known, takes_others = self.accepted[:, number]
        values = [value for value, taken in zip(self.values, known, strict=True) if taken != takes_others]
        return Term(name, "not in" if takes_others else "in", tuple(ascending(values)))


class Vocabulary:
    """All the terms that the training data gives, numbered."""

    def __init__(self, columns: Sequence[Column], order: Order, two_way: bool, n_bins: int | None) -> None:
        self.features: list[Feature] = []
        self.scales: list[Scale] = []
        for number, its_order in enumerate(_order_by_feature(order, [column.name for column in columns])):
            # A user's own order names the values, so they are not binned.
            feature = Feature(columns[number], n_bins if isinstance(its_order, str) else None)
            scales = _scales(number, feature, columns[number].cells, its_order)
            self.scales += scales if two_way else scales[::2]
            self.features.append(feature)
        self._places = [
            (index, number)
            for index, scale in enumerate(self.scales)
            for number in range(scale.accepted.shape[1])
        ]
        self.scale_of_term = [index for index, _ in self._places]
        self.feature_of_term = np.array([self.scales[index].feature for index in self.scale_of_term])

    def table(self, columns: Sequence[Column]) -> Matrix:
        """Whether each object contains each term."""
        values = [feature.read(column.cells) for feature, column in zip(self.features, columns, strict=True)]
        return np.hstack([scale.table(values[scale.feature]) for scale in self.scales])

    def term(self, number: int) -> Term:
        index, place = self._places[number]
        return self.scales[index].term(place, self.features[self.scales[index].feature].name)

    @cached_property
    def successors(self) -> list[list[int]]:
        """For each term, those that accept more values, with no term in between."""
        found: list[list[int]] = []
        for _, scales in groupby(self.scales, key=lambda scale: scale.feature):
            accepted = np.hstack([scale.accepted for scale in scales]).astype(np.float32)
            within = accepted.T @ (1 - accepted) == 0
            below = (within > within.T).astype(np.float32)
            found += [(len(found) + np.flatnonzero(row)).tolist() for row in below > below @ below]
        return found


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


def _scales(number: int, feature: Feature, cells: list[Any], order: str | Chains) -> list[Scale]:
    """The feature under its order, under the reverse unless that adds nothing, and outside the order."""
    values = list(feature.values)
    if len(values) > MAX_VALUES:
        raise ValueError(
            f"feature {feature.name!r} has {len(values)} values, more than {MAX_VALUES}; bin or merge them"
        )
    chain = np.triu(np.ones((len(values), len(values)), dtype=np.bool_))
    if not isinstance(order, str):
        values, precedes = _partial_order(feature, order)
        # A term that is there already, such as that of an unrelated value, would vote twice.
        forward = set(map(bytes, precedes.T))
        is_new = [bytes(followers) not in forward for followers in precedes]
        return [_scale(number, values, precedes), _scale(number, values, precedes.T[:, is_new])]
    if order == "equality":
        return [_scale(number, values, np.eye(len(values), dtype=np.bool_))]
    if order == "frequency":
        values.sort(key=Counter(feature.read(cells)).__getitem__)
        # A value that training never saw is rarer than all that it did.
        return [_scale(number, values, chain, others=True), _scale(number, values, chain.T)]
    if order != "numeric":
        raise ValueError(f"order must be one of {NAMED_ORDERS}, or a dict by feature, not {order!r}")
    count = sum(isinstance(value, int | float | Bin) for value in values)
    if not count and values != [None]:
        raise ValueError(f"feature {feature.name!r} holds text, so it has no numeric order; list its values")
    # Text and missing values have no place among the numbers, so they are taken under equality.
    is_ordered = np.arange(len(values))[:, None] < count
    return [
        _scale(number, values, chain[:, :count], comparison="<="),
        _scale(number, values, chain.T[:, :count] & is_ordered, comparison=">="),
        _scale(number, values, np.eye(len(values), dtype=np.bool_)[:, count:]),
    ]


def _scale(
    feature: int, values: list[Any], accepted: Matrix, others: bool = False, comparison: Any = None
) -> Scale:
    return Scale(feature, values, np.vstack([accepted, np.full(accepted.shape[1], others)]), comparison)


def _partial_order(feature: Feature, chains: Chains) -> tuple[list[Any], Matrix]:
    """The values, seen or named, and whether each precedes or equals each other."""
    name, seen = feature.name, feature.values
    if not isinstance(chains, list | tuple) or not all(isinstance(chain, list | tuple) for chain in chains):
        raise ValueError(
            f"the order of {name!r} must be a list of ascending lists, such as [['low', 'high']]"
        )
    chains = [list(map(feature.value_of, chain)) for chain in chains]
    named = {value for chain in chains for value in chain}
    if named and named.isdisjoint(seen):
        raise ValueError(f"the order of {name!r} does not match its values, such as {seen[0]!r}")
    values = ascending(named.union(seen))
    places = {value: place for place, value in enumerate(values)}
    precedes = np.eye(len(values), dtype=np.bool_)
    for lower, higher in (pair for chain in chains for pair in pairwise(chain)):
        if precedes[places[higher], places[lower]]:
            raise ValueError(f"the order of {name!r} has a cycle through {lower!r} and {higher!r}")
        precedes[precedes[:, places[lower]]] |= precedes[places[higher]]
    return values, precedes
