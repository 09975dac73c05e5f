from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from rulejudge_fast import correctors as fast
from rulejudge_reference import correctors as reference
from tests.matrices import random_matrix, training_sets


@given(training_sets())
def test_mkor_agrees_with_the_reference(training):
    assert fast.mkor(*training) == reference.mkor(*training)


@pytest.mark.parametrize("queries", [[], [(0, 0), (1, 1), (1, 0)]])
def test_a_class_with_an_inseparable_object_has_no_cover(queries):
    training = [(0, 0), (0, 0), (1, 1)], [0, 1, 2], queries
    assert fast.mkor(*training) == reference.mkor(*training)
    assert [len(covers) for covers in fast.mkor(*training).covers] == [0, 0, 2]


def test_scores_that_float64_cannot_tell_apart_are_no_tie():
    third = Fraction(1, 3)
    assert fast.decide([third, third + Fraction(1, 10**30)]) == 1
    assert fast.decide([third, Fraction(0), Fraction(2, 6)]) == fast.REFUSAL


@pytest.mark.parametrize(
    ("voting", "votes"),
    [
        ("monotone", lambda known, new: (known <= new).all()),
        ("non-monotone", lambda known, new: (known == new).all()),
        ("representative", lambda known, new: (known & new).all()),
    ],
)
def test_votes_across_words_and_blocks(voting, votes, monkeypatch):
    monkeypatch.setattr(fast, "CELLS_AT_ONCE", 300)
    monkeypatch.setattr(fast, "WORDS_AT_ONCE", 12)
    own, queries = random_matrix(0, 130, 6, 0.6), random_matrix(1, 7, 6, 0.6)
    rules = [(0, 1), (), (2,), (1, 3), (0, 2, 5), (4, 5), (3, 4)]
    expected = [sum(votes(item[list(r)], new[list(r)]) for r in rules for item in own) for new in queries]
    assert fast.count_votes(rules, own, queries, voting).tolist() == expected


@pytest.mark.parametrize("monotone", [True, False])
def test_inseparable_pairs_are_the_zero_rows(monotone, monkeypatch):
    monkeypatch.setattr(fast, "CELLS_AT_ONCE", 100)
    own, others = random_matrix(0, 9, 4, 0.5), random_matrix(1, 11, 4, 0.5)
    matrix = np.concatenate(list(fast.pair_rows(own, others, monotone)))
    expected = [divmod(row, 11) for row in np.flatnonzero(~matrix.any(axis=1))]
    assert expected
    assert list(fast.inseparable_pairs(own, others, monotone)) == expected
