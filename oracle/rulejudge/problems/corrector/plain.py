"""The plain solution, with a field for each place where solutions go wrong. Sets of terms are bitsets."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

from rulejudge.problems.corrector.formats import Dataset, Output
from rulejudge.problems.covers.plain import Rows, Search, without_supersets
from rulejudge_fast.correctors import REFUSAL
from rulejudge_fast.covers.bitsets import Cover

Score = Fraction | float

RIGHT_SEARCH = Search()


@lru_cache(maxsize=64)
def minimum_covers(rows: Rows, search: Search = RIGHT_SEARCH) -> list[Cover]:
    short = without_supersets(rows)
    for size in range(max(short, default=0).bit_length() + 1):
        if covers := list(search.covers(short, size)):
            return covers
    return []


def share(votes: Sequence[int], size: int) -> Score:
    return Fraction(sum(votes), len(votes) * size or 1)


def winner(scores: Sequence[Score]) -> int:
    top = max(scores)
    return scores.index(top) if scores.count(top) == 1 else REFUSAL


@dataclass(frozen=True)
class Solver:
    read: Callable[[Dataset], Dataset] = lambda data: data
    term: Callable[[int, int], Hashable] = lambda feature, value: (feature, value)
    """It gives what tells one term from another, or None for a term that is overlooked."""
    rivals: Callable[[int, int, int], bool] = lambda label, other, c: other != label
    """It says whether a class must be told from another, among c."""
    row: Callable[[int, int], int] = lambda own, other: own & ~other
    covers: Callable[[Rows], Sequence[Cover]] = minimum_covers
    against: Callable[[int, int], int] = lambda own, query: own & ~query
    """It gives the terms that keep an object from voting for a query, in any cover that has one."""
    score: Callable[[Sequence[int], int], Any] = share
    """It takes each cover's votes and the size of the class."""
    mixed: Callable[[list[list[Any]]], Sequence[Sequence[Score]]] = lambda scores: scores
    """It may let the scores, a list for each class, spill into one another."""
    decide: Callable[[Sequence[Score]], int] = winner

    def __call__(self, data: Dataset) -> Output:
        data = self.read(data)
        numbers: dict[Hashable, int] = {}

        def terms(item: Iterable[int]) -> int:
            keys = (self.term(feature, value) for feature, value in enumerate(item))
            return sum({1 << numbers.setdefault(key, len(numbers)) for key in keys if key is not None})

        objects = list(zip(map(terms, data.x.tolist()), data.y.tolist(), strict=True))
        queries = list(map(terms, data.queries.tolist()))
        printed, scores = [], []
        for label in range(data.c):
            own = [item for item, its in objects if its == label]
            others = [item for item, its in objects if self.rivals(label, its, data.c)]
            rows = tuple(self.row(*pair) for pair in product(own, others))
            printed.append(self.covers(rows))
            covers = [sum(1 << term for term in cover) for cover in printed[-1]]
            scores.append([self.score(self._votes(covers, own, query), len(own)) for query in queries])
        return Output.of(printed, list(map(self.decide, zip(*self.mixed(scores), strict=True))))

    def _votes(self, covers: Sequence[int], own: Sequence[int], query: int) -> list[int]:
        against = [self.against(item, query) for item in own]
        return [[cover & terms for terms in against].count(0) for cover in covers]
