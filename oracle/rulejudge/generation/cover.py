"""Greedy set cover, by which every choice among tests is made."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from typing import TypeVar

Goal = TypeVar("Goal", bound=Hashable)


def greedy_cover(
    candidates: Sequence[Collection[Goal]],
    worth: Callable[[Goal, int], int],
    covered: Counter[Goal],
    accept: Callable[[int], bool] = lambda index: True,
) -> Iterator[int]:
    """The index of the candidate that gains most, again and again, for as long as any gains something.

    `worth` is what a goal is worth once it is covered a given number of times, and must not grow with that
    number. `covered` counts those times as the cover grows. `accept` may turn the best candidate down, so
    that a costly check is made on few. Of equal candidates the earlier wins.
    """

    def gain(index: int) -> int:
        return sum(worth(goal, covered.get(goal, 0)) for goal in candidates[index])

    # Gains only fall, so a candidate needs a new figure only when its old one comes to the top.
    heap = sorted((-gain(index), index) for index in range(len(candidates)))
    while heap:
        stale, index = heapq.heappop(heap)
        if (fresh := -gain(index)) > stale:
            heapq.heappush(heap, (fresh, index))
        elif not fresh:
            return
        elif accept(index):
            covered.update(candidates[index])
            yield index
