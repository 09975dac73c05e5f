"""Training and voting for logical correctors.

Objects come as Boolean tables: a row for each object, a column for each rank-1 classifier, true where the
object contains it. So the order on the values is the caller's affair. `own` is the table of a class K.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulejudge_fast.covers import minimum_covers
from rulejudge_fast.covers.bitsets import (
    Cover,
    Matrix,
    Tick,
    essential_rows,
    intersect,
    members,
    no_tick,
    to_bitsets,
)
from rulejudge_fast.covers.runc import runc_m

Voting = Literal["monotone", "non-monotone", "representative"]

REFUSAL = -1
CELLS_AT_ONCE = 1 << 23
WORDS_AT_ONCE = 1 << 16


def pair_rows(own: Matrix, others: Matrix, monotone: bool = True) -> Iterator[Matrix]:
    """L_K in blocks of rows, in the order of the pairs (own object, other object)."""
    step = max(1, CELLS_AT_ONCE // max(1, others.size))
    for start in range(0, len(own), step):
        block = own[start : start + step, None]
        cells = block > others if monotone else block != others
        yield cells.reshape(len(block) * len(others), own.shape[1])


def inseparable_pairs(own: Matrix, others: Matrix, monotone: bool = True) -> Iterator[tuple[int, int]]:
    """The pairs (own object, other object) whose row of L_K is all zeros."""
    if not monotone:
        own, others = np.hstack([own, ~own]), np.hstack([others, ~others])
    holders = to_bitsets(others.T)
    for number, terms in enumerate(to_bitsets(own)):
        for other in members(intersect(holders, terms, (1 << len(others)) - 1)):
            yield number, other


def representative_classifiers(
    own: Matrix,
    others: Matrix,
    features: Sequence[int],
    wider: Sequence[Sequence[int]],
    max_rank: int | None = None,
    tick: Tick = no_tick,
) -> Iterator[Cover]:
    """The irredundant conjunctions that some own object contains and no other object does, each once.

    A conjunction has one term for a feature at most. `wider` lists, for each term, those that follow it.
    An own object's conjunctions need not exclude the others that are inseparable from it.
    """
    found: set[Cover] = set()
    for item in own:
        rows = item > others
        rows = essential_rows(rows[rows.any(axis=1)], tick)
        for terms in runc_m(rows, max_rank or len(rows), tick, wider) if len(rows) else ():
            if terms not in found and len({features[term] for term in terms}) == len(terms):
                found.add(terms)
                yield terms


def count_votes(
    rules: Sequence[Cover], own: Matrix, queries: Matrix, voting: Voting, tick: Tick = no_tick
) -> NDArray[np.int64]:
    """For each query, how many pairs (rule, own object) vote for the class."""
    holders, lackers = _words(own.T), _words(~own.T)
    everyone = holders | lackers
    # The own objects that a term leaves free to vote, where the query lacks it and where it has it.
    if_lacking, if_having = {
        "monotone": (lackers, everyone),
        "non-monotone": (lackers, holders),
        "representative": (np.zeros_like(holders), holders),
    }[voting]
    votes = np.zeros(len(queries), dtype=np.int64)
    by_size = [np.array(list(same), dtype=np.intp) for _, same in groupby(sorted(rules, key=len), key=len)]
    query_step = max(1, CELLS_AT_ONCE // 8 // max(1, holders.size))
    for first in range(0, len(queries), query_step):
        block = slice(first, first + query_step)
        free = np.where(queries[block].T[:, :, None], if_having[:, None], if_lacking[:, None])
        step = max(1, WORDS_AT_ONCE // max(1, free[:1].size))
        for terms in by_size:
            for start in range(0, len(terms), step):
                tick(0)
                # Masking keeps the padding out of the count where a rule has no term.
                voters = np.bitwise_and.reduce(free[terms[start : start + step].T]) & everyone[0]
                votes[block] += np.bitwise_count(voters).sum(axis=(0, 2), dtype=np.int64)
    return votes


def _words(matrix: Matrix) -> NDArray[np.uint64]:
    padded = np.pad(matrix, [(0, 0), (0, -matrix.shape[1] % 64)])
    return np.packbits(np.ascontiguousarray(padded), axis=1).view(np.uint64)


def shares(votes: Sequence[NDArray[np.int64]], totals: Sequence[int]) -> list[list[Fraction]]:
    """For each query, each class's votes over its total. A class that has no voters scores 0."""
    return [
        [Fraction(count, total or 1) for count, total in zip(row, totals, strict=True)]
        for row in np.column_stack(votes).tolist()
    ]


def decide(scores: Sequence[Fraction]) -> int:
    first, *rest = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    return REFUSAL if rest and scores[rest[0]] == scores[first] else first


class Mkor(NamedTuple):
    covers: list[list[tuple[tuple[int, int], ...]]]
    """For each class, its minimum covers as (feature, value) terms, all in ascending order."""
    scores: list[list[Fraction]]
    """For each query, each class's score."""
    decisions: list[int]


def mkor(
    objects: ArrayLike,
    classes: ArrayLike,
    queries: ArrayLike,
    tick: Tick = no_tick,
    collect: Callable[[Iterator[Cover]], list[Cover]] = list,
) -> Mkor:
    """MKOR by minimum covers under equality. Classes count from 0, and each has an object.

    `collect` gathers a class's covers. Like `tick`, it may raise to stop.
    """
    objects, classes = np.asarray(objects), np.asarray(classes)
    terms = [(j, value) for j, column in enumerate(objects.T) for value in np.unique(column).tolist()]
    features, values = np.transpose(terms)
    known = objects[:, features] == values
    asked = np.reshape(queries, (-1, objects.shape[1]))[:, features] == values
    covers, votes, totals = [], [], []
    for label in range(classes.max() + 1):
        own, others = known[classes == label], known[classes != label]
        matrix = np.concatenate([essential_rows(block, tick) for block in pair_rows(own, others)])
        found = sorted(collect(minimum_covers(matrix, tick=tick)))
        covers.append([tuple(terms[column] for column in cover) for cover in found])
        votes.append(count_votes(found, own, asked, "monotone", tick))
        totals.append(len(found) * len(own))
    scores = shares(votes, totals)
    return Mkor(covers, scores, [decide(row) for row in scores])
