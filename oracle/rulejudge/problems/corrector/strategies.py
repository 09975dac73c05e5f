"""Hypothesis strategies that construct legal inputs."""

import numpy as np
from hypothesis import strategies as st

from rulejudge.define.strategies import sometimes, spanning, streams
from rulejudge.problems.corrector.data import Dataset
from rulejudge.problems.corrector.limits import LIMITS
from rulejudge.problems.corrector.recipes import Random

OBJECTS, FEATURES, QUERIES, CLASSES, TERMS, VALUES = (LIMITS[name] for name in "mntcpx")


def strategies() -> dict[str, st.SearchStrategy[Dataset]]:
    return {
        "rows": row_by_row(),
        "small": st.builds(Random.draw, recipes(most_objects=14, most_queries=8), streams()),
        "large": st.builds(Random.draw, recipes(OBJECTS.most, QUERIES.most), streams()),
    }


@st.composite
def row_by_row(
    draw: st.DrawFn, most_objects: int = 8, most_features: int = 5, most_queries: int = 5
) -> Dataset:
    """Objects take the values 0 to 2, and queries also 3."""
    n = draw(spanning(FEATURES.least, most_features))
    item, query = (st.tuples(*[st.integers(0, largest)] * n) for largest in (2, 3))
    objects = draw(st.lists(item, min_size=OBJECTS.least, max_size=most_objects, unique=True))
    c = draw(st.integers(CLASSES.least, min(CLASSES.most, len(objects))))
    classes = draw(st.permutations([*range(c), *(draw(st.integers(0, c - 1)) for _ in objects[c:])]))
    queries = draw(st.lists(query, min_size=QUERIES.least, max_size=most_queries))
    return Dataset(np.array(objects), np.array(classes), np.array(queries))


@st.composite
def recipes(draw: st.DrawFn, most_objects: int, most_queries: int) -> Random:
    first = draw(st.integers(2, 4) | st.integers(2, TERMS.most))
    counts = [first]
    for _ in range(draw(spanning(FEATURES.least, FEATURES.most)) - 1):
        count = draw(st.sampled_from([2, 2, 2, 3, 3, 4, 1]))
        if sum(counts) + count <= TERMS.most:
            counts.append(count)
    # Copies take the features in turn, for as long as the limits allow.
    totals = np.cumsum((counts * FEATURES.most)[: FEATURES.most])
    return Random(
        m=draw(spanning(OBJECTS.least, most_objects)),
        t=draw(spanning(QUERIES.least, most_queries)),
        c=draw(st.integers(*CLASSES)),
        value_counts=counts,
        copies=draw(st.integers(0, int((totals <= TERMS.most).sum()) - len(counts))),
        largest=draw(st.sampled_from([0, 0, 15, VALUES.most])),
        skew=draw(sometimes(4)),
        by_rule=draw(st.booleans()),
        duplicates_percent=draw(sometimes(70)),
        known_percent=draw(sometimes(50)),
        unseen_percent=draw(sometimes(40)),
    )
