from collections import Counter

import numpy as np
import pytest
from hypothesis import Phase, find, settings

from campaign import examples
from rulejudge.datasets import tic_tac_toe
from rulejudge.generation.strategies import strategies
from rulejudge.problems.onerule import QUESTION

pytestmark = pytest.mark.filterwarnings("ignore:Generating overly large repr")
STRATEGIES = strategies(QUESTION.input)


def counts(data):
    return [np.bincount(column) for column in data.columns]


def purity(column, target):
    """The share of rows whose target is the commonest in their group."""
    return sum(np.bincount(target[column == value]).max() for value in np.unique(column)) / len(column)


def neighbours(data):
    return [purity(a, b) for a, b in zip(data.columns, data.columns[1:], strict=False)]


TRAITS = {
    "own s": lambda d: len(set(d.value_counts)) > 5,
    "skewed values": lambda d: (
        d.m > 500 and any(c.min() > 1 and c.max() > 8 * np.median(c) / 3 for c in counts(d))
    ),
    "rare ones": lambda d: d.m > 500 and d.y.mean() < 0.03,
    "rare zeros": lambda d: d.m > 500 and d.y.mean() > 0.97,
    "informative": lambda d: d.m > 500 and 0.3 < d.y.mean() < 0.7 and purity(d.columns[0], d.y) > 0.85,
    "correlated": lambda d: d.m > 500 and any(0.9 < share < 1 for share in neighbours(d)),
    "duplicate features": lambda d: d.m > 500 and len(np.unique(d.columns, axis=0)) < d.n,
    "duplicate rows": lambda d: d.n > 30 and np.unique(d.columns, axis=1).shape[1] < d.m * 0.7,
    "singleton groups": lambda d: d.m > 500 and any((c == 1).sum() > 10 for c in counts(d)),
}


def reachable(condition):
    return find(
        STRATEGIES["large"], condition, settings=settings(max_examples=10_000, phases=[Phase.generate])
    )


@pytest.mark.parametrize("trait", TRAITS)
def test_recipes_cover(trait):
    assert not reachable(TRAITS[trait]).violations


@pytest.mark.parametrize("bound", QUESTION.sample().bounds_reached)
def test_recipes_reach(bound):
    assert not reachable(lambda data: data.bounds_reached[bound]).violations


@pytest.mark.slow
def test_rows_are_legal_and_shrink_to_the_least_size_that_fails():
    assert not any(data.violations for data in examples(STRATEGIES["rows"], 100, seed=0))
    least = find(
        STRATEGIES["rows"], lambda data: data.m > 12, settings=settings(phases=[Phase.generate, Phase.shrink])
    )
    assert (least.m, least.n, least.k) == (13, 5, 4)


def test_tic_tac_toe_has_its_known_counts():
    assert Counter(won for _, won in set(tic_tac_toe())) == {1: 626, 0: 332}
