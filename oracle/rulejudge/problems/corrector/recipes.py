"""The inputs that the shared generator cannot draw: exact ties, and the most covers."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from rulejudge.arithmetic.stream import Stream
from rulejudge.problems.corrector.formats import Dataset


def _given(stream: Stream, classes: Sequence[str], queries: str) -> Dataset:
    """The input with the given objects and queries.

    Each class's objects, and the queries, are words of digits. The stream only renames the values.
    """
    labels = [label for label, words in enumerate(classes) for _ in words.split()]
    digits = np.array([list(map(int, word)) for word in " ".join([*classes, queries]).split()])
    table = np.array([stream.permutation(10)[column] for column in digits.T]).T
    return Dataset(table[: len(labels)], np.array(labels), table[len(labels) :])


def _opposites(stream: Stream, others: int, t: int) -> Dataset:
    """An input with very many minimum covers.

    Class 0 is all zeros or all ones. Each other object spoils the most three-term covers of those.

    With none left, each of many four-term covers for the zeros goes with each of as many for the ones.
    """
    halves, triples = (
        np.array([[j in c for j in range(10)] for c in combinations(range(10), k)]) for k in (5, 3)
    )
    halves = halves[stream.permutation(len(halves))]
    spoils = np.hstack([(triples <= side[:, np.newaxis]).all(axis=2) for side in (halves, ~halves)])
    chosen: list[int] = []
    while len(chosen) < others and (left := ~spoils[chosen].any(axis=0)).any():
        chosen.append(int((spoils & left).sum(axis=1).argmax()))
    own = np.repeat([[0] * 10, [1] * 10], [(zeros := stream.between(10, 20)), 60 - others - zeros], axis=0)
    x = np.vstack([own, halves[np.resize(chosen, others)]])
    return Dataset(x, (np.arange(60) >= len(own)) * 1, stream.chances(25, 10 * t).reshape(t, 10) * 1)


KINDS: dict[str, Callable[..., Dataset]] = {"given": _given, "opposites": _opposites}
