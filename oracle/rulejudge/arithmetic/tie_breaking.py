"""The ways of choosing among items, redone so that they settle an exact tie otherwise than Python does.

The first maximum that `max` happens to return is no rule that a student can know.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from rulejudge.arithmetic.numbers import Number, Operation, unboxed

Key = Callable[[Any], Any] | None


class Selections:
    def __init__(self, reordered: Callable[[Sequence[Any]], Sequence[Any]]) -> None:
        self._reordered = reordered

    def replacements(self) -> dict[str, Any]:
        return {
            "min": partial(self._best, min),
            "max": partial(self._best, max),
            "sorted": self._sorted,
            "_method": self._method,
            "_contest": self._contest,
        }

    def _best(self, choose: Callable[..., Any], *given: Any, key: Key = None, **options: Any) -> Any:
        items = list(given[0] if len(given) == 1 else given)
        if key is None and all(type(item) is Number and not item.origin for item in items):
            # Of two close computed reals either will do, and whatever compares it next meets that close call.
            return choose(items, key=attrgetter("value"), **options)
        if not _can_tie(items, key):
            return choose(items, key=_plain_key(items), **options)
        keys = items if key is None else list(map(key, items))
        best = choose(range(len(items)), key=keys.__getitem__)
        lead = _lead(keys[best])
        tied = [best, *(place for place, each in enumerate(keys) if place != best and _lead(each) == lead)]
        return items[self._among(tied)[0]]

    def _sorted(self, given: Iterable[Any], key: Key = None, reverse: bool = False) -> list[Any]:
        items = list(given)
        if not _can_tie(items, key):
            return sorted(items, key=_plain_key(items), reverse=reverse)
        keys = items if key is None else list(map(key, items))
        order = sorted(range(len(items)), key=keys.__getitem__, reverse=reverse)
        runs = groupby(order, key=lambda place: _lead(keys[place]))
        return [items[place] for _, run in runs for place in self._among(list(run))]

    def _method(self, owner: Any, name: str) -> Any:
        def sort(**options: Any) -> None:
            owner[:] = self._sorted(owner, **options)

        def index(item: Any, *bounds: int) -> int:
            first, lead = owner.index(item, *bounds), _lead(item)
            later = range(len(owner))[first + 1 : bounds[1] if bounds[1:] else None]
            # A row that is looked up whole does not tie with one that only starts alike.
            return int(
                self._among([first, *(at for at in later if _lead(owner[at]) == lead and owner[at] == item)])[
                    0
                ]
            )

        def most_common(n: int | None = None) -> list[Any]:
            return self._sorted(owner.items(), key=lambda pair: pair[1], reverse=True)[:n]

        kinds = {"sort": (list, sort), "index": ((list, tuple), index), "most_common": (Counter, most_common)}
        kind: Any = kinds[name][0]
        return kinds[name][1] if isinstance(owner, kind) else getattr(owner, name)

    def _contest(self, holds: Operation, a: Any, b: Any) -> Any:
        """The outcome of the comparison in a loop that keeps the best so far. A tie may go either way."""
        outcome = holds(a, b)
        return self._among([outcome, not outcome])[0] if _lead(a) == _lead(b) else outcome

    def _among(self, tied: Sequence[Any]) -> Sequence[Any]:
        return self._reordered(tied) if len(tied) > 1 else tied


def _can_tie(items: Sequence[Any], key: Key) -> bool:
    """Whether a tie among these items can matter.

    It makes no difference which of two equal numbers is taken.
    """
    return bool(items) and (key is not None or isinstance(items[0], tuple | list))


def _plain_key(items: Sequence[Any]) -> Key:
    """A key that ranks exact reals by their values, so that two equal ones make no close call."""
    are_exact = all(type(item) is Number and item.origin for item in items)
    return attrgetter("value") if are_exact else None


def _lead(key: Any) -> Any:
    """The exact value that a key is ranked by, as its later parts only break ties.

    A computed real equals nothing here, since its own comparisons lean.
    """
    while isinstance(key, tuple | list) and key:
        key = key[0]
    if type(key := unboxed(key)) is Number:
        return key.value if key.origin else object()
    return key
