"""The catalogue of wrong solutions, each a variation on the plain one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cmp_to_key, partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.floats import total
from rulejudge.define import Integers, Mistake
from rulejudge.diagnosis.mistakes import Run, catalogue, first_of_each
from rulejudge.problems.corrector.formats import Dataset, Output
from rulejudge.problems.corrector.plain import Score, Solver, minimum_covers, share, winner
from rulejudge.problems.covers.plain import Rows, Search, greedy_cover, smallest, without_supersets
from rulejudge_fast.correctors import REFUSAL
from rulejudge_fast.covers.bitsets import Cover

MAX_REPEATS = 20_000
MAX_IRREDUCIBLE = 184_756
"""No legal input has more, since no one of these sets of 20 terms contains another."""


def _irreducible(rows: Rows) -> list[Cover]:
    return list(islice(Search().covers(without_supersets(rows)), MAX_IRREDUCIBLE))


def _with_repeats(rows: Rows) -> list[Cover]:
    """It stops counting long after the count has gone wrong."""
    search = Search(barred_below=lambda row, column: 0)
    return list(islice(search.covers(without_supersets(rows), len(minimum_covers(rows)[0])), MAX_REPEATS))


def _one_value_a_feature(data: Dataset) -> Output:
    """The plain solver numbers the terms in the order in which it meets them."""
    terms = list(dict.fromkeys(term for item in data.x.tolist() for term in enumerate(item)))
    allowed = partial(filter, lambda cover: len({terms[term][0] for term in cover}) == len(cover))
    return Solver(covers=lambda rows: smallest(list(allowed(_irreducible(rows)))))(data)


def _is_seen(data: Dataset) -> NDArray[np.bool_]:
    return np.asarray((data.queries[:, np.newaxis] == data.x).any(axis=1))


def _terms_of(objects: slice) -> Run[Dataset]:
    def run(data: Dataset) -> Output:
        known = {term for item in data.x[objects].tolist() for term in enumerate(item)}
        return Solver(term=lambda *term: term if term in known else None)(data)

    return run


def _classes_of(objects: slice) -> Run[Dataset]:
    return lambda data: Solver()(data) if data.y.max() in data.y[objects] else None


def _narrow_products(data: Dataset) -> Output:
    def lead(a: Any, b: Any) -> int:
        left, right = np.array([a[0] * b[1], b[0] * a[1]]).astype(np.int32).tolist()
        return int(left - right)

    key: Any = cmp_to_key(lead)
    return Solver(score=lambda votes, size: key((sum(votes), len(votes) * size)))(data)


def _tie_never_forgotten(scores: Sequence[Score]) -> int:
    tied = any(scores[label] == max(scores[:label]) for label in range(1, len(scores)))
    return REFUSAL if tied else winner(scores)


def _votes_changed(changed: Callable[[Integers], Integers]) -> Solver:
    """The table of votes has a line a class and a column a query."""

    def scores(pairs: list[list[Any]]) -> list[list[Score]]:
        votes, divisors = np.moveaxis(np.array(pairs), 2, 0)
        return [
            list(map(Fraction, *line))
            for line in zip(changed(votes).tolist(), divisors.tolist(), strict=True)
        ]

    return Solver(score=lambda votes, size: (sum(votes), len(votes) * size), mixed=scores)


# fmt: off
MISTAKES: list[Mistake[Dataset]] = catalogue({
    "A class has a row for each of its objects with each object of any other class. The row holds the terms "
    "that the first has and the second lacks.": [
        ("either-way", "lets a term separate a pair whichever of the two holds it",
         Solver(row=lambda own, other: own ^ other)),
        ("pairs-reversed", "takes the terms that the other object has and the class's own lacks",
         Solver(row=lambda own, other: other & ~own)),
        ("next-class-only", "separates a class from the next one alone",
         Solver(rivals=lambda label, other, c: other == (label + 1) % c)),
        ("64-rows", "loses the pairs past the 64th, as a 64-bit set of rows does",
         Solver(covers=lambda rows: minimum_covers(rows[:64]))),
        ("last-pair-skipped", "ignores a class's last pair",
         Solver(covers=lambda rows: minimum_covers(rows[:-1]))),
        ("first-pair-skipped", "ignores a class's first pair",
         Solver(covers=lambda rows: minimum_covers(rows[1:]))),
    ],
    "A cover is a set of terms. It may hold several values of a feature, and more than n terms.": [
        ("one-value-a-feature", "takes at most one value of a feature into a cover", _one_value_a_feature),
        ("depth-n", "tries no cover of more than n terms",
         lambda d: Solver(covers=lambda rows: [u for u in minimum_covers(rows) if len(u) <= d.n])(d)),
        ("no-single-terms", "misses the covers of one term",
         Solver(covers=lambda rows: [u for u in minimum_covers(rows) if len(u) > 1])),
    ],
    "Find every cover of the least size, each once, and let just those vote.": [
        ("greedy-cover", "builds one cover greedily", Solver(covers=greedy_cover)),
        ("first-cover-only", "stops at the first minimum cover",
         Solver(covers=lambda rows: minimum_covers(rows)[:1])),
        ("repeats-covers", "counts a cover once for each order in which it finds it",
         Solver(covers=_with_repeats)),
        ("bars-whole-row", "takes no second term from a row that it branched on",
         Solver(covers=partial(minimum_covers, search=Search(barred_below=lambda row, column: row)))),
        ("all-irreducible", "counts all irreducible covers, and votes with them",
         Solver(covers=_irreducible)),
        ("one-cover-votes", "counts the minimum covers, but votes with one of them",
         Solver(score=lambda votes, size: share(votes[:1], size))),
    ],
    "An object votes when the query holds every term of the cover that the object holds.": [
        ("equal-responses", "wants the query and the object to hold the same terms of the cover",
         Solver(against=lambda own, query: own ^ query)),
        ("vote-reversed", "wants the object to hold the cover's terms that the query holds",
         Solver(against=lambda own, query: query & ~own)),
        ("whole-cover", "wants the query to hold the whole cover",
         Solver(against=lambda own, query: ~query)),
        ("one-vote-a-cover", "gives a cover one vote if any object gives one",
         Solver(score=lambda votes, size: share([count > 0 for count in votes], 1))),
        ("drops-duplicates", "lets equal objects vote once",
         Solver(read=lambda data: replace(data, x=data.x[(kept := first_of_each(data.x))], y=data.y[kept]))),
    ],
    "Divide a class's votes by both its number of objects and its number of minimum covers.": [
        ("raw-votes", "compares the numbers of votes", Solver(score=lambda votes, size: sum(votes))),
        ("class-size-ignored", "does not divide by the size of the class",
         Solver(score=lambda votes, size: share(votes, 1))),
        ("cover-count-ignored", "does not divide by the number of covers",
         Solver(score=lambda votes, size: Fraction(sum(votes), size))),
        ("integer-division", "divides the votes in integers",
         Solver(score=lambda votes, size: sum(votes) // (len(votes) * size))),
        ("divisors-added", "divides by the sum of the class's size and its number of covers",
         Solver(score=lambda votes, size: Fraction(sum(votes), len(votes) + size))),
        ("times-covers", "multiplies by the number of covers instead of dividing",
         Solver(score=lambda votes, size: Fraction(sum(votes) * len(votes), size))),
    ],
    "Compare scores exactly, by cross-multiplying in 64-bit integers.": [
        ("floats-by-cover", "adds up each cover's share in floating point, and tests for a tie with ==",
         Solver(score=lambda votes, size: total(np.array([0, *votes]) / size) / len(votes))),
        ("floats-by-vote", "adds up each vote's weight in floating point, and tests for a tie with ==",
         Solver(score=lambda votes, size: total(np.array([0] + [1 / (size * len(votes))] * sum(votes))))),
        ("divides-twice", "divides twice in floating point, and tests for a tie with ==",
         Solver(score=lambda votes, size: sum(votes) / size / len(votes))),
        ("32-bit-products", "cross-multiplies in 32-bit integers", _narrow_products),
        ("whole-percents", "rounds the scores to whole percents",
         Solver(score=lambda votes, size: round(100 * share(votes, size)))),
    ],
    "Print -1 exactly when two or more classes have the top score, even if that is 0.": [
        ("first-of-tied", "gives a tie to the first class",
         Solver(decide=lambda scores: scores.index(max(scores)))),
        ("last-of-tied", "gives a tie to the last class",
         Solver(decide=lambda scores: len(scores) - 1 - scores[::-1].index(max(scores)))),
        ("refuses-zeros-only", "refuses only where every score is 0",
         Solver(decide=lambda scores: scores.index(max(scores)) if any(scores) else REFUSAL)),
        ("zeros-to-class-0", "answers 0 where every score is 0",
         Solver(decide=lambda scores: winner(scores) if any(scores) else 0)),
        ("tie-never-forgotten", "refuses after a tie that a later class beats",
         Solver(decide=_tie_never_forgotten)),
        ("refuses-all-equal-only", "refuses only where all the classes tie",
         Solver(decide=lambda scores: scores.index(max(scores)) if len(set(scores)) > 1 else REFUSAL)),
        ("refuses-any-tie", "refuses where any two classes have equal scores, even below the top",
         Solver(decide=lambda scores: winner(scores) if len(set(scores)) == len(scores) else REFUSAL)),
        ("least-score-wins", "gives the query to the class with the least score",
         Solver(decide=lambda scores: winner([-score for score in scores]))),
    ],
    "A term is a feature with a value of up to two digits. A query's value may occur in no object.": [
        ("ten-values", "numbers a term as 10 * feature + value",
         Solver(term=lambda feature, value: 10 * feature + value)),
        ("feature-forgotten", "takes equal values of different features for one term",
         Solver(term=lambda feature, value: value)),
        ("unseen-crashes", "crashes on a value that no object has",
         lambda data: Solver()(data) if _is_seen(data).all() else None),
        ("unseen-as-first", "reads a value that no object has as the feature's first value",
         Solver(read=lambda data: replace(data, queries=np.where(_is_seen(data), data.queries, data.x[0])))),
        ("terms-without-first-object", "lists the terms without the first object", _terms_of(slice(1, None))),
        ("terms-without-last-object", "lists the terms without the last object", _terms_of(slice(-1))),
    ],
    "Count the votes from 0 for each query and each class. [[0] * c] * t is one list, not t of them.": [
        ("votes-run-over-classes", "does not clear the votes between classes",
         _votes_changed(lambda votes: votes.cumsum(axis=0))),
        ("votes-run-over-queries", "does not clear the votes between queries",
         _votes_changed(lambda votes: votes.cumsum(axis=1))),
        ("votes-aliased", "has one list of votes for all the queries",
         _votes_changed(lambda votes: np.broadcast_to(votes.sum(axis=1, keepdims=True), votes.shape))),
    ],
    "Class 0 and value 0 are like any others. Mark what is missing with None or -1, and test for that.": [
        ("class-0-as-refusal", "takes a win of class 0 for a refusal",
         Solver(decide=lambda scores: winner(scores) or REFUSAL)),
        ("class-0-as-no-class", "takes class 0 for no best class yet, so that it never wins",
         Solver(decide=lambda scores: REFUSAL if (best := winner(scores[1:])) == REFUSAL else best + 1)),
        ("query-zeros-missing", "takes the value 0 in a query for a missing one",
         Solver(read=lambda data: replace(data, queries=np.where(data.queries, data.queries, -1)))),
    ],
    "Classes keep their numbers, and there may be more than two.": [
        ("classes-as-met", "numbers the classes in the order in which it meets them",
         Solver(read=lambda data: replace(data, y=np.argsort(data.y[first_of_each(data.y)])[data.y]))),
        ("two-classes", "takes every class but 0 for class 1",
         Solver(read=lambda data: replace(data, y=data.y.clip(max=1)))),
        ("classes-without-first-object", "counts the classes without the first object",
         _classes_of(slice(1, None))),
        ("classes-without-last-object", "counts the classes without the last object", _classes_of(slice(-1))),
    ],
})
