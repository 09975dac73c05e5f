"""Matrices and training sets for the tests of covers and correctors."""

import numpy as np
from hypothesis import strategies as st

from cover_families import dual_matching, from_sets, matching, self_dual_fano, self_dual_threshold, threshold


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


def random_matrix(seed, height, width, density):
    return np.random.RandomState(seed).random_sample((height, width)) < density


KNOWN_COUNTS = {
    "M(20)": (matching(20), 2**10),
    "DM(10)": (dual_matching(10), 5),
    "TH(40)": (threshold(40), 21),
    "SDTH(22)": (self_dual_threshold(22), 112),
    "SDFP(16)": (self_dual_fano(2), 64),
}
