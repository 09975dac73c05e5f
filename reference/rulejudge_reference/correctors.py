"""Logical correctors and voting by representative classifiers, after Genrikhov and Djukova.

An object is a sequence of integer values, one for each feature. `own` are the training objects of a class K,
and `others` are the rest. docs/library/correctors-paper.md lists our repairs to the paper's text.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from rulejudge_reference.covers import Cover, Matrix, Tick, minimum_covers, no_tick

Object = Sequence[int]
Order = Callable[[int, int, int], bool]
"""Whether the first of two values of a feature precedes or equals the second, given the feature and both."""

Classifier = tuple[tuple[int, int], ...]
"""An elementary classifier: a conjunction of (feature, value) terms, as many as its rank."""

Cell = tuple[int, int]
"""A row and a column."""

REFUSAL = -1


def equality(feature: int, first: int, second: int) -> bool:
    return first == second


def contains(item: Object, classifier: Classifier, order: Order = equality) -> bool:
    return all(order(feature, item[feature], value) for feature, value in classifier)


def response(item: Object, classifiers: Iterable[Classifier], order: Order = equality) -> tuple[bool, ...]:
    return tuple(contains(item, classifier, order) for classifier in classifiers)


def is_at_most(first: Sequence[bool], second: Sequence[bool]) -> bool:
    return all(a <= b for a, b in zip(first, second, strict=True))


def is_correct(
    classifiers: Sequence[Classifier],
    own: Sequence[Object],
    others: Sequence[Object],
    order: Order = equality,
) -> bool:
    """Whether some Boolean function of the response is 1 on the class and 0 on the others."""
    ones = {response(item, classifiers, order) for item in own}
    return not any(response(item, classifiers, order) in ones for item in others)


def is_monotone_correct(
    classifiers: Sequence[Classifier],
    own: Sequence[Object],
    others: Sequence[Object],
    order: Order = equality,
) -> bool:
    """Whether a monotone function does it. If any does, the least one that is 1 on the class does."""
    ones = {response(item, classifiers, order) for item in own}
    return not any(is_at_most(one, response(item, classifiers, order)) for item in others for one in ones)


def values_seen(objects: Sequence[Object]) -> list[list[int]]:
    return [sorted(set(column)) for column in zip(*objects, strict=True)]


def rank_one_classifiers(
    objects: Sequence[Object], values: Sequence[Sequence[int]], order: Order = equality
) -> list[Classifier]:
    """The terms that an object contains, given each feature's values. Those of `own` are L_K's columns."""
    candidates = [((feature, value),) for feature, column in enumerate(values) for value in column]
    return [one for one in candidates if any(contains(item, one, order) for item in objects)]


def boolean_matrix(
    classifiers: Sequence[Classifier],
    own: Sequence[Object],
    others: Sequence[Object],
    order: Order = equality,
    monotone: bool = True,
) -> list[list[int]]:
    """L_K, whose covers are the monotone correct sets; or its like for all correct sets."""
    ours = [response(item, classifiers, order) for item in own]
    theirs = [response(item, classifiers, order) for item in others]
    return [
        [int(a > b if monotone else a != b) for a, b in zip(first, second, strict=True)]
        for first, second in product(ours, theirs)
    ]


def integer_matrix(own: Sequence[Object], others: Sequence[Object]) -> list[list[int]]:
    """M_K under equality, for values from 0: the rows of L_K, with one column for each feature."""
    return [
        [a + 1 if a != b else 0 for a, b in zip(first, second, strict=True)]
        for first, second in product(own, others)
    ]


def are_compatible(matrix: Matrix, first: Cell, second: Cell) -> bool:
    """Whether neither nonzero cell's value is repeated in the other's row. This serves both L_K and M_K."""
    (row_1, column_1), (row_2, column_2) = first, second
    return (
        0 != matrix[row_1][column_1] != matrix[row_2][column_1]
        and 0 != matrix[row_2][column_2] != matrix[row_1][column_2]
    )


def correct_covers(matrix: Matrix) -> list[tuple[tuple[int, int], ...]]:
    """The sets of (column, value) that compatible cells of M_K give and every row meets, by brute force."""
    cells = [(i, j) for i, row in enumerate(matrix) for j, value in enumerate(row) if value]
    found = set()
    for size in range(len(matrix) + 1):
        for chosen in combinations(cells, size):
            if all(are_compatible(matrix, *pair) for pair in combinations(chosen, 2)):
                terms = sorted((j, matrix[i][j]) for i, j in chosen)
                if all(any(row[j] == value for j, value in terms) for row in matrix):
                    found.add(tuple(terms))
    return sorted(found)


def correct_sets(
    own: Sequence[Object],
    others: Sequence[Object],
    find_covers: Callable[[Matrix], list[Cover]] = minimum_covers,
    order: Order = equality,
    monotone: bool = True,
) -> list[tuple[Classifier, ...]]:
    """The correct sets of rank-1 classifiers that vote for a class."""
    everyone = [*own, *others]
    columns = rank_one_classifiers(own if monotone else everyone, values_seen(everyone), order)
    covers = find_covers(boolean_matrix(columns, own, others, order, monotone))
    return [tuple(columns[column] for column in cover) for cover in covers]


def corrector_score(
    item: Object,
    sets: Sequence[Sequence[Classifier]],
    own: Sequence[Object],
    order: Order = equality,
    monotone: bool = True,
    tick: Tick = no_tick,
) -> Fraction:
    """The fraction of pairs (correct set, object of the class) that vote for the item; 0 without any."""
    used = {one for classifiers in sets for one in classifiers}
    new, *precedents = ({one for one in used if contains(each, one, order)} for each in [item, *own])
    votes = 0
    for chosen in map(set, sets):
        tick(1)
        for known in precedents:
            votes += chosen & known <= chosen & new if monotone else chosen & known == chosen & new
    return Fraction(votes, len(sets) * len(own)) if sets else Fraction(0)


def representative_classifiers(
    own: Sequence[Object], others: Sequence[Object], order: Order = equality, max_rank: int | None = None
) -> list[Classifier]:
    """The irredundant representative classifiers, by brute force.

    In each, no term can be dropped, or its value moved up the order.
    """
    values = values_seen([*own, *others])
    candidates = [
        tuple(zip(features, chosen, strict=True))
        for rank in range(len(values) + 1)
        for features in combinations(range(len(values)), rank)
        for chosen in product(*(values[feature] for feature in features))
    ]
    representative = [
        one
        for one in candidates
        if any(contains(item, one, order) for item in own)
        and not any(contains(item, one, order) for item in others)
    ]
    return sorted(
        one
        for one in representative
        if (max_rank is None or len(one) <= max_rank)
        and not any(other != one and _implies(one, other, order) for other in representative)
    )


def _implies(narrow: Classifier, wide: Classifier, order: Order) -> bool:
    known = dict(narrow)
    return all(feature in known and order(feature, known[feature], value) for feature, value in wide)


def representative_score(
    item: Object, classifiers: Iterable[Classifier], own: Sequence[Object], order: Order = equality
) -> Fraction:
    """GTP's score: each classifier in the item gives a vote for each object of the class that has it too."""
    held = [classifier for classifier in classifiers if contains(item, classifier, order)]
    return Fraction(sum(contains(precedent, one, order) for one in held for precedent in own), len(own))


def decide(scores: Sequence[Fraction]) -> int:
    """The class with the top score, or REFUSAL where several have it."""
    top = max(scores)
    return scores.index(top) if scores.count(top) == 1 else REFUSAL


class Mkor(NamedTuple):
    covers: list[list[tuple[tuple[int, int], ...]]]
    """Each class's minimum covers as (feature, value) terms, all in ascending order."""
    scores: list[list[Fraction]]
    """Each query's score for each class."""
    decisions: list[int]


def mkor(
    objects: Sequence[Object], classes: Sequence[int], queries: Sequence[Object], tick: Tick = no_tick
) -> Mkor:
    """MKOR by minimum covers under equality. Classes count from 0, and each has an object."""
    covers, voters = [], []
    for label in range(max(classes) + 1):
        own = [item for item, its in zip(objects, classes, strict=True) if its == label]
        others = [item for item, its in zip(objects, classes, strict=True) if its != label]
        sets = correct_sets(own, others, partial(minimum_covers, tick=tick))
        covers.append([tuple(term for (term,) in classifiers) for classifiers in sets])
        voters.append((sets, own))
    scores = [[corrector_score(item, sets, own, tick=tick) for sets, own in voters] for item in queries]
    return Mkor(covers, scores, [decide(row) for row in scores])
