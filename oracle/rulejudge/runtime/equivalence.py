"""Answers that are not unique: of all the forms of an answer, the one that is closest to an output."""

from __future__ import annotations

from collections import deque
from decimal import Decimal
from itertools import accumulate, groupby
from typing import Any, Callable, Collection, Iterable, Iterator, NamedTuple, Optional, Sequence, Tuple

from rulejudge.runtime.tokens import Value

ORDER = "order"
SIGN = "sign"
COLUMN_SIGNS = "column signs"
ROW_SIGNS = "row signs"
"""A kind that only stands for a freedom of sign in each row, which is what an answer holds."""
RENAMING = "renaming"
WRAPPERS = {ORDER: "unordered", SIGN: "up_to_sign", COLUMN_SIGNS: "up_to_sign", RENAMING: "up_to_renaming"}
"""The word with which a problem file gives each kind of freedom."""
MAX_UNMATCHED = 10
"""The number of unmatched items after which matching stops.

Each costs a pass over all, and after these no more is to be learnt.
"""

Errors = Callable[[Iterable[Value], Iterable[Optional[Value]]], Iterator[float]]
Due = Tuple[int, Optional[Value]]
"""An index into the answer's values, and the value that it stands for here. None fits no output."""


class Freedom(NamedTuple):
    """A run of an answer's values that may be printed in several ways.

    In a list of them, one that lies within an item of another follows that one.
    """

    kind: str
    start: int
    lengths: Sequence[int]
    """The number of values in each of its items, which are lines or single values."""

    @property
    def end(self) -> int:
        return self.start + sum(self.lengths)


class _Item(NamedTuple):
    start: int
    length: int
    freedoms: Sequence[Freedom] = ()


class Alignment:
    """Matches an output with an answer of as many values. `line_starts` holds indices into the output."""

    def __init__(
        self, expected: Sequence[Value], found: Sequence[Value], line_starts: Collection[int], errors: Errors
    ) -> None:
        self._expected, self._found, self._line_starts, self._errors = expected, found, line_starts, errors

    def closest(self, freedoms: Sequence[Freedom]) -> list[Due]:
        """What is due at each value of the output."""
        return self._align(_Item(0, len(self._expected), freedoms), 0)

    def _align(self, item: _Item, at: int) -> list[Due]:
        """What is due where a part of the answer is printed from the index `at` on."""
        due: list[Due] = [(place, self._expected[place]) for place in _places(item)]
        for freedom, inner in _outermost(item.freedoms):
            span = slice(freedom.start - item.start, freedom.end - item.start)
            found = self._found[at + span.start : at + span.stop]
            if freedom.kind == ORDER:
                due[span] = self._reordered(freedom, inner, at + span.start)
            elif freedom.kind == RENAMING:
                due[span] = _renamed(due[span], found)
            else:
                columns = freedom.lengths[0] if freedom.kind == COLUMN_SIGNS else 1
                for column in range(columns):
                    cells = slice(span.start + column, span.stop, columns)
                    due[cells] = self._signed(due[cells], found[column::columns])
        return due

    def _signed(self, due: list[Due], found: Sequence[Value]) -> list[Due]:
        def distance(candidate: list[Due]) -> tuple[int, float]:
            errors = list(self._errors(found, [value for _, value in candidate]))
            return sum(error > 1 for error in errors), max(errors)

        negated: list[Due] = [(place, _negated(value)) for place, value in due]
        return min(due, negated, key=distance)

    def _reordered(self, freedom: Freedom, inner: Sequence[Freedom], at: int) -> list[Due]:
        items = _items(freedom, inner)
        printed = self._printed_items(freedom, at)
        if len(printed) != len(items):
            return [(place, None) for place in range(freedom.start, freedom.end)]

        def due_for(output: _Item, item: _Item) -> list[Due]:
            if output.length != item.length:
                return [(item.start, None)] * output.length
            return self._align(item, output.start)

        def fits(output: _Item, item: _Item) -> bool:
            values = [value for _, value in due_for(output, item)]
            return all(error <= 1 for error in self._errors(_values(self._found, output), values))

        items.sort(key=lambda item: _sort_key(_values(self._expected, item), bool(inner)))
        printed.sort(key=lambda item: _sort_key(_values(self._found, item), bool(inner)))
        partners = _matching(
            [repr(_values(self._found, output)) for output in printed],
            lambda rank, partner: fits(printed[rank], items[partner]),
        )
        pairs = sorted(zip(printed, partners))
        return [due for output, partner in pairs for due in due_for(output, items[partner])]

    def _printed_items(self, freedom: Freedom, at: int) -> list[_Item]:
        """The output's items. Only its line ends can tell items of unequal lengths apart."""
        end, lengths = at + sum(freedom.lengths), freedom.lengths
        starts = [index for index in range(at, end) if index == at or index in self._line_starts]
        if len(starts) != len(lengths) and len(set(lengths)) == 1:
            starts = list(range(at, end, lengths[0]))
        return [_Item(start, stop - start) for start, stop in zip(starts, [*starts[1:], end])]


def _matching(outputs: Sequence[str], fits: Callable[[int, int], bool]) -> list[int]:
    """A partner for each output, such that all fit if that can be. Both sides are sorted alike.

    Equal ranks nearly always fit. Augmenting paths repair the rest, as where close reals change places.
    """
    ranks = range(len(outputs))
    partners = {rank: rank for rank in ranks if fits(rank, rank)}
    owners, unmatched = dict(partners), 0

    def augment(start: int) -> bool:
        reached_from: dict[int, int] = {}
        waiting, tried = deque([start]), {outputs[start]}
        while waiting:
            rank = waiting.popleft()
            for item in _outwards(rank, len(ranks)):
                if item in reached_from or not fits(rank, item):
                    continue
                reached_from[item] = rank
                if item not in owners:
                    while item >= 0:
                        rank = owners[item] = reached_from[item]
                        partners[rank], item = item, partners.get(rank, -1)
                    return True
                if outputs[owners[item]] not in tried:
                    tried.add(outputs[owners[item]])
                    waiting.append(owners[item])
        return False

    for rank in ranks:
        if rank not in partners and unmatched < MAX_UNMATCHED and not augment(rank):
            unmatched += 1
    spare = (item for item in ranks if item not in owners)
    return [partners[rank] if rank in partners else next(spare) for rank in ranks]


def _outwards(centre: int, count: int) -> Iterator[int]:
    """The numbers below `count`, the nearest to the centre first."""
    yield centre
    for distance in range(1, count):
        yield from (each for each in (centre - distance, centre + distance) if 0 <= each < count)


def _renamed(due: list[Due], found: Sequence[Value]) -> list[Due]:
    """What is due, with the labels renamed to fit the output.

    Each label takes the name that the output first gives it, unless another label has that name.
    """
    names: dict[Value | None, Value] = {}
    taken: set[Value] = set()
    for (_, label), name in zip(due, found):
        if label not in names and type(name) is type(label) and name not in taken:
            names[label] = name
            taken.add(name)
    return [(place, names.get(label, None if label in taken else label)) for place, label in due]


def _outermost(freedoms: Sequence[Freedom]) -> list[tuple[Freedom, list[Freedom]]]:
    """Each freedom that lies within no other, with those that lie within it."""
    found: list[tuple[Freedom, list[Freedom]]] = []
    end = 0
    for freedom in freedoms:
        if freedom.start < end:
            found[-1][1].append(freedom)
        else:
            found.append((freedom, []))
            end = freedom.end
    return found


def _items(freedom: Freedom, inner: Sequence[Freedom]) -> list[_Item]:
    starts = list(accumulate([freedom.start, *freedom.lengths]))
    item_at = [number for number, length in enumerate(freedom.lengths) for _ in range(length)]
    within = {
        number: list(own) for number, own in groupby(inner, lambda each: item_at[each.start - freedom.start])
    }
    return [
        _Item(starts[number], length, within.get(number, ())) for number, length in enumerate(freedom.lengths)
    ]


def _places(item: _Item) -> range:
    return range(item.start, item.start + item.length)


def _values(values: Sequence[Value], item: _Item) -> Sequence[Value]:
    return values[item.start : item.start + item.length]


def _sort_key(values: Sequence[Value], is_free: bool) -> list[tuple[bool, Any]]:
    """The key by which items are sorted for matching.

    Words sort after numbers. Where an item has freedoms of its own, order and signs do not count.
    """
    if is_free:
        return sorted(
            (isinstance(each, str), each if isinstance(each, str) else abs(each)) for each in values
        )
    return [(isinstance(each, str), each) for each in values]


def _negated(value: Any) -> Any:
    # A minus would round a long Decimal.
    return value.copy_negate() if isinstance(value, Decimal) else -value
