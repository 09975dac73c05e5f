"""Matrices and training sets for the tests of covers and correctors."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

FANO_LINES = [(0, 1, 2), (0, 3, 4), (0, 5, 6), (1, 3, 5), (1, 4, 6), (2, 3, 6), (2, 4, 5)]


@st.composite
def matrices(draw, most_rows=10, most_columns=8):
    """Mostly without a row of zeros, which would leave nothing to find."""
    width = draw(st.integers(1, most_columns))
    ones = st.sets(st.integers(0, width - 1), min_size=draw(st.sampled_from([1, 2, 2, 3, 0])) % (width + 1))
    return from_sets(draw(st.lists(ones, min_size=1, max_size=most_rows)), width)


@st.composite
def training_sets(draw, most_objects=7, most_features=4, most_values=3, most_classes=3):
    """Distinct objects, their classes from 0, and some queries."""
    width = draw(st.integers(2, most_features))
    item = st.tuples(*[st.integers(0, most_values - 1)] * width)
    objects = draw(st.lists(item, min_size=2, max_size=most_objects, unique=True))
    count = draw(st.integers(2, min(most_classes, len(objects))))
    classes = [*range(count), *(draw(st.integers(0, count - 1)) for _ in objects[count:])]
    return objects, classes, draw(st.lists(item, min_size=1, max_size=5))


def own_and_others(objects, classes, label):
    pairs = list(zip(objects, classes, strict=True))
    return [item for item, its in pairs if its == label], [item for item, its in pairs if its != label]


def from_sets(rows, width):
    return [[int(column in row) for column in range(width)] for row in rows]


def random_matrix(seed, height, width, density):
    return np.random.RandomState(seed).random_sample((height, width)) < density


# The families below, and their counts, are from Murakami and Uno, arXiv 1102.3813.


def matching(n):
    return from_sets([(i, i + 1) for i in range(0, n, 2)], n)


def threshold(n):
    return from_sets(_threshold_rows(n), n)


def self_dual_threshold(n):
    inner = n - 2
    covers = [[*range(first), *range(first + 2, inner, 2)] for first in range(1, inner, 2)]
    return _self_dual(_threshold_rows(inner), [*covers, range(1, inner, 2)], n)


def self_dual_fano(planes):
    """A Fano plane's irreducible covers are its lines."""
    lines = [[tuple(7 * plane + point for point in line) for line in FANO_LINES] for plane in range(planes)]
    covers = [()]
    for choices in lines:
        covers = [cover + line for cover in covers for line in choices]
    return _self_dual([line for plane in lines for line in plane], covers, 7 * planes + 2)


def _threshold_rows(n):
    return [(i, j) for i, j in combinations(range(n), 2) if j % 2]


def _self_dual(rows, covers, n):
    return from_sets([(n - 2, n - 1), *((*row, n - 2) for row in rows), *((*c, n - 1) for c in covers)], n)


KNOWN_COUNTS = {
    "M(20)": (matching(20), 2**10),
    "TH(40)": (threshold(40), 21),
    "SDTH(22)": (self_dual_threshold(22), 112),
    "SDFP(16)": (self_dual_fano(2), 64),
}
