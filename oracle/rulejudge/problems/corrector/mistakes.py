"""The catalogue of wrong solutions, each a variation on the plain one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from itertools import islice
from operator import add

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.problem import Mistake
from rulejudge.problems.corrector.data import Dataset
from rulejudge.problems.corrector.plain import Score, Solver, minimum_covers, share, winner
from rulejudge.problems.covers.plain import Rows, Search, greedy_cover, without_supersets
from rulejudge_fast.correctors import REFUSAL
from rulejudge_fast.covers.bitsets import Cover

Run = Callable[[Dataset], str | None]

MAX_REPEATS = 20_000


def _irreducible(rows: Rows) -> list[Cover]:
    return list(Search().covers(without_supersets(rows)))


def _with_repeats(rows: Rows) -> list[Cover]:
    """It stops counting long after the count has gone wrong."""
    search = Search(barred_below=lambda row, column: 0)
    return list(islice(search.covers(without_supersets(rows), len(minimum_covers(rows)[0])), MAX_REPEATS))


def _no_deeper_than(depth: Callable[[Dataset], int]) -> Run:
    def run(data: Dataset) -> str:
        return Solver(covers=lambda rows: [u for u in minimum_covers(rows) if len(u) <= depth(data)]).run(
            data
        )

    return run


def _one_value_a_feature(data: Dataset) -> str:
    """The plain solver numbers the terms in the order in which it meets them."""
    terms = list(dict.fromkeys(term for item in data.objects.tolist() for term in enumerate(item)))

    def covers(rows: Rows) -> list[Cover]:
        allowed = [u for u in _irreducible(rows) if len({terms[term][0] for term in u}) == len(u)]
        least = min(map(len, allowed), default=0)
        return [cover for cover in allowed if len(cover) == least]

    return Solver(covers=covers).run(data)


def _distinct_objects(data: Dataset) -> Dataset:
    firsts = np.sort(np.unique(data.objects, axis=0, return_index=True)[1])
    return replace(data, objects=data.objects[firsts], classes=data.classes[firsts])


def _classes_as_met(data: Dataset) -> Dataset:
    met = list(dict.fromkeys(data.classes.tolist()))
    return replace(data, classes=np.argsort(met)[data.classes])


def _is_seen(data: Dataset) -> NDArray[np.bool_]:
    return np.asarray((data.queries[:, np.newaxis] == data.objects).any(axis=1))


def _unseen_as_first(data: Dataset) -> Dataset:
    return replace(data, queries=np.where(_is_seen(data), data.queries, data.objects[0]))


def _float_sum(terms: Sequence[float]) -> float:
    # The built-in sum rounds differently from one version of Python to the next.
    return reduce(add, terms, 0.0)


def _last_of_the_best(scores: Sequence[Score]) -> int:
    return len(scores) - 1 - scores[::-1].index(max(scores))


def _tie_never_forgotten(scores: Sequence[Score]) -> int:
    tied = any(scores[label] == max(scores[:label]) for label in range(1, len(scores)))
    return REFUSAL if tied else winner(scores)


# fmt: off
FAMILIES: dict[str, list[tuple[str, str, Run]]] = {
    "A class has a row for each of its objects with each object of any other class. The row holds the terms "
    "that the first has and the second lacks.": [
        ("either-way", "lets a term separate a pair whichever of the two holds it",
         Solver(row=lambda own, other: own ^ other).run),
        ("pairs-reversed", "takes the terms that the other object has and the class's own lacks",
         Solver(row=lambda own, other: other & ~own).run),
        ("next-class-only", "separates a class from the next one alone",
         Solver(rivals=lambda label, other, c: other == (label + 1) % c).run),
        ("64-rows", "loses the pairs past the 64th, as a 64-bit set of rows does",
         Solver(covers=lambda rows: minimum_covers(rows[:64])).run),
        ("last-pair-skipped", "ignores a class's last pair",
         Solver(covers=lambda rows: minimum_covers(rows[:-1])).run),
    ],
    "A cover is a set of terms. It may hold several values of a feature, and more than n terms.": [
        ("one-value-a-feature", "takes at most one value of a feature into a cover", _one_value_a_feature),
        ("depth-n", "tries no cover of more than n terms", _no_deeper_than(lambda data: data.n)),
        ("no-single-terms", "misses the covers of one term",
         Solver(covers=lambda rows: [u for u in minimum_covers(rows) if len(u) > 1]).run),
    ],
    "Find every cover of the least size, each once, and let just those vote.": [
        ("greedy-cover", "builds one cover greedily", Solver(covers=greedy_cover).run),
        ("first-cover-only", "stops at the first minimum cover",
         Solver(covers=lambda rows: minimum_covers(rows)[:1]).run),
        ("repeats-covers", "counts a cover once for each order in which it finds it",
         Solver(covers=_with_repeats).run),
        ("bars-whole-row", "takes no second term from a row that it branched on",
         Solver(covers=partial(minimum_covers, search=Search(barred_below=lambda row, column: row))).run),
        ("all-irreducible", "counts all irreducible covers, and votes with them",
         Solver(covers=_irreducible).run),
        ("one-cover-votes", "counts the minimum covers, but votes with one of them",
         Solver(score=lambda votes, size: share(votes[:1], size)).run),
    ],
    "An object votes when the query holds every term of the cover that the object holds.": [
        ("equal-responses", "wants the query and the object to hold the same terms of the cover",
         Solver(against=lambda own, query: own ^ query).run),
        ("vote-reversed", "wants the object to hold the cover's terms that the query holds",
         Solver(against=lambda own, query: query & ~own).run),
        ("whole-cover", "wants the query to hold the whole cover",
         Solver(against=lambda own, query: ~query).run),
        ("one-vote-a-cover", "gives a cover one vote if any object gives one",
         Solver(score=lambda votes, size: share([count > 0 for count in votes], 1)).run),
        ("drops-duplicates", "lets equal objects vote once", Solver(read=_distinct_objects).run),
    ],
    "Divide a class's votes by both its number of objects and its number of minimum covers.": [
        ("raw-votes", "compares the numbers of votes", Solver(score=lambda votes, size: sum(votes)).run),
        ("class-size-ignored", "does not divide by the size of the class",
         Solver(score=lambda votes, size: share(votes, 1)).run),
        ("cover-count-ignored", "does not divide by the number of covers",
         Solver(score=lambda votes, size: Fraction(sum(votes), size)).run),
        ("integer-division", "divides the votes in integers",
         Solver(score=lambda votes, size: sum(votes) // (len(votes) * size)).run),
    ],
    "Compare scores exactly, by cross-multiplying in 64-bit integers.": [
        ("floats-by-cover", "adds up each cover's share in floating point, and tests for a tie with ==",
         Solver(score=lambda votes, size: _float_sum([count / size for count in votes]) / len(votes)).run),
        ("floats-by-vote", "adds up each vote's weight in floating point, and tests for a tie with ==",
         Solver(score=lambda votes, size: _float_sum([1 / (size * len(votes))] * sum(votes))).run),
        ("divides-twice", "divides twice in floating point, and tests for a tie with ==",
         Solver(score=lambda votes, size: sum(votes) / size / len(votes)).run),
        ("whole-percents", "rounds the scores to whole percents",
         Solver(score=lambda votes, size: round(100 * share(votes, size))).run),
    ],
    "Print -1 exactly when two or more classes have the top score, even if that is 0.": [
        ("first-of-tied", "gives a tie to the first class",
         Solver(decide=lambda scores: scores.index(max(scores))).run),
        ("last-of-tied", "gives a tie to the last class", Solver(decide=_last_of_the_best).run),
        ("refuses-zeros-only", "refuses only where every score is 0",
         Solver(decide=lambda scores: scores.index(max(scores)) if any(scores) else REFUSAL).run),
        ("zeros-to-class-0", "answers 0 where every score is 0",
         Solver(decide=lambda scores: winner(scores) if any(scores) else 0).run),
        ("tie-never-forgotten", "refuses after a tie that a later class beats",
         Solver(decide=_tie_never_forgotten).run),
        ("refuses-all-equal-only", "refuses only where all the classes tie",
         Solver(decide=lambda scores: scores.index(max(scores)) if len(set(scores)) > 1 else REFUSAL).run),
    ],
    "A term is a feature with a value of up to two digits. A query's value may occur in no object.": [
        ("ten-values", "numbers a term as 10 * feature + value",
         Solver(term=lambda feature, value: 10 * feature + value).run),
        ("feature-forgotten", "takes equal values of different features for one term",
         Solver(term=lambda feature, value: value).run),
        ("unseen-crashes", "crashes on a value that no object has",
         lambda data: Solver().run(data) if _is_seen(data).all() else None),
        ("unseen-as-first", "reads a value that no object has as the feature's first value",
         Solver(read=_unseen_as_first).run),
    ],
    "Classes keep their numbers, and there may be more than two.": [
        ("classes-as-met", "numbers the classes in the order in which it meets them",
         Solver(read=_classes_as_met).run),
        ("two-classes", "takes every class but 0 for class 1",
         Solver(read=lambda data: replace(data, classes=data.classes.clip(max=1))).run),
    ],
}
"""Each mistake's name, description and output, under the advice that they share."""
# fmt: on


def mistakes() -> list[Mistake[Dataset]]:
    return [
        Mistake(name, text, advice, run) for advice, family in FAMILIES.items() for name, text, run in family
    ]
