import tracemalloc
from collections import deque
from itertools import islice, takewhile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.examples.hitman import Hitman

import cover_families as samples
from rulejudge_fast import covers as fast
from rulejudge_fast.covers import alkor, batched, bitsets, graphs, tall, weighted
from rulejudge_reference import correctors as definitions
from rulejudge_reference import covers as reference
from tests.matrices import KNOWN_COUNTS, matrices, own_and_others, random_matrix, training_sets

irreducible_methods = pytest.mark.parametrize("method", fast.IRREDUCIBLE_METHODS)
minimum_methods = pytest.mark.parametrize("method", fast.MINIMUM_METHODS)


def hitman(matrix, minimum):
    with Hitman(bootstrap_with=[np.flatnonzero(row).tolist() for row in matrix], htype="sorted") as solver:
        least = len(solver.get())
        covers = takewhile(lambda cover: not minimum or len(cover) == least, solver.enumerate())
        return sorted(tuple(sorted(cover)) for cover in covers)


@irreducible_methods
@given(matrices(), st.none() | st.integers(0, 4))
def test_irreducible_covers_agree_with_brute_force(method, matrix, max_size):
    every = reference.irreducible_covers_by_brute_force(matrix)
    found = fast.irreducible_covers(np.array(matrix, dtype=bool), method, max_size=max_size)
    assert sorted(found) == [cover for cover in every if max_size is None or len(cover) <= max_size]


@given(matrices(most_rows=14), st.integers(1, 8))
def test_the_search_for_tall_matrices_agrees_with_brute_force(matrix, max_size):
    every = reference.irreducible_covers_by_brute_force(matrix)
    found = tall.tall_search(np.array(matrix, dtype=bool), max_size, bitsets.no_tick)
    assert sorted(found) == [cover for cover in every if len(cover) <= max_size]


@given(
    st.lists(st.sets(st.integers(0, 8), min_size=2, max_size=2), min_size=1, max_size=30), st.integers(1, 9)
)
def test_the_searches_for_graphs_agree_with_brute_force(edges, max_size):
    matrix = samples.from_sets(edges, 9)
    graph = graphs.Graph(np.array(matrix, dtype=bool), bitsets.no_tick)
    every = reference.irreducible_covers_by_brute_force(matrix)
    assert sorted(graph.irreducible_covers(max_size)) == [cover for cover in every if len(cover) <= max_size]
    assert sorted(graph.minimum_covers()) == [cover for cover in every if len(cover) == min(map(len, every))]


@pytest.mark.parametrize("edges", [40, 70, 110, 400])
def test_hitman_finds_the_same_minimum_covers_of_a_graph(edges):
    matrix = np.array(samples.random_graph(40, edges, seed=edges), dtype=bool)
    assert sorted(fast.minimum_covers(matrix)) == hitman(matrix, minimum=True)


@pytest.mark.parametrize(
    ("find", "matrix", "most_nodes"),
    [
        (fast.irreducible_covers, samples.threshold(100), 200),
        (fast.irreducible_covers, samples.self_dual_threshold(62), 400),
        (fast.minimum_covers, samples.threshold(60), 200),
    ],
)
def test_forced_columns_need_no_nodes_of_their_own(find, matrix, most_nodes):
    nodes = []
    assert list(find(np.array(matrix, dtype=bool), tick=nodes.append))
    assert sum(nodes) <= most_nodes


@minimum_methods
@given(matrices())
def test_minimum_covers_agree_with_brute_force(method, matrix):
    found = fast.minimum_covers(np.array(matrix, dtype=bool), method)
    assert sorted(found) == reference.minimum_covers_by_brute_force(matrix)


@given(training_sets(most_objects=4, most_features=3))
def test_alkor_finds_the_correct_covers_of_the_integer_matrix(training):
    integer = definitions.integer_matrix(*own_and_others(*training[:2], 0))
    found = alkor.alkor(np.array(integer), len(integer), bitsets.no_tick)
    assert sorted(found) == definitions.correct_covers(integer)


@given(training_sets())
def test_folding_gives_a_column_for_each_feature(training):
    own, others = own_and_others(*training[:2], 0)
    terms = [((feature, value),) for feature in range(len(own[0])) for value in range(3)]
    boolean = np.array(definitions.boolean_matrix(terms, own, others), dtype=bool)
    folded, _ = alkor.fold(boolean, [feature for ((feature, _),) in terms])
    assert folded.tolist() == definitions.integer_matrix(own, others)


@given(matrices(), st.lists(st.integers(0, 2), min_size=8, max_size=8))
def test_no_grouping_of_columns_changes_what_alkor_finds(matrix, features):
    cells, features = np.array(matrix, dtype=bool), features[: len(matrix[0])]
    assert sorted(fast.irreducible_covers(cells, "alkor", features=features)) == reference.irreducible_covers(
        matrix
    )
    assert sorted(fast.minimum_covers(cells, "alkor+", features=features)) == reference.minimum_covers(matrix)


@irreducible_methods
@pytest.mark.parametrize("name", KNOWN_COUNTS)
def test_known_families(name, method):
    matrix, count = KNOWN_COUNTS[name]
    found = list(fast.irreducible_covers(np.array(matrix, dtype=bool), method))
    assert len(found) == len(set(found)) == count


@pytest.mark.parametrize(
    ("matrix", "count"), [(samples.self_dual_threshold(82), 1642), (samples.self_dual_fano(3), 365)]
)
def test_a_self_dual_family_is_covered_by_its_own_rows(matrix, count):
    rows = sorted(tuple(np.flatnonzero(row)) for row in matrix)
    assert len(rows) == count
    assert sorted(fast.irreducible_covers(np.array(matrix, dtype=bool))) == rows


@pytest.mark.parametrize("shape", [(20, 20, 0.5), (70, 14, 0.4), (6, 70, 0.1)])
def test_hitman_finds_the_same_irreducible_covers(shape):
    matrix = random_matrix(1, *shape)
    expected = hitman(matrix, minimum=False)
    assert len(expected) > 100
    for method in fast.IRREDUCIBLE_METHODS:
        assert sorted(fast.irreducible_covers(matrix, method)) == expected


@pytest.mark.parametrize("shape", [(20, 70, 0.2), (60, 30, 0.2), (600, 20, 0.5)])
def test_hitman_finds_the_same_minimum_covers(shape):
    matrix = random_matrix(1, *shape)
    expected = hitman(matrix, minimum=True)
    for method in fast.MINIMUM_METHODS:
        assert sorted(fast.minimum_covers(matrix, method)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_tiny_batches_and_few_weighed_rows_lose_nothing(seed, monkeypatch):
    monkeypatch.setattr(weighted, "WEIGHED_ROWS", 1 + seed)
    monkeypatch.setattr(weighted, "MAX_NODES_PER_BATCH", 3)
    monkeypatch.setattr(batched, "CELLS_IN_A_BATCH", 1000)
    monkeypatch.setattr(bitsets, "MAX_ABSORBING_ROWS", 4)
    matrix = random_matrix(seed, 40, 14, 0.35)
    assert sorted(fast.minimum_covers(matrix)) == reference.minimum_covers(matrix.tolist())
    assert sorted(fast.irreducible_covers(matrix)) == reference.irreducible_covers(matrix.tolist())


def test_a_bound_that_is_met_exactly_cuts_nothing_off():
    """Where covers partition the rows, their gains add up to the whole weight, but for rounding."""
    assert sum(1 for _ in fast.minimum_covers(np.array(samples.matching(26), dtype=bool))) == 2**13


def test_weights_cut_the_tree():
    matrix, plain, bounded = random_matrix(1, 80, 40, 0.15), [], []
    expected = sorted(fast.minimum_covers(matrix, "runc-m+", tick=plain.append))
    assert sorted(fast.minimum_covers(matrix, tick=bounded.append)) == expected
    assert sum(bounded) < sum(plain) / 10


def test_repeated_and_containing_rows_are_dropped():
    matrix = np.array([[1, 1, 1], [0, 1, 1], [1, 0, 0], [0, 1, 1], [1, 1, 0]], dtype=bool)
    assert bitsets.essential_rows(matrix).tolist() == [[1, 0, 0], [0, 1, 1]]


def test_repeated_rows_of_one_length_are_dropped():
    assert bitsets.essential_rows(np.tile(np.eye(3, dtype=bool), (2, 1))).tolist() == np.eye(3).tolist()


SEARCHES = [(fast.irreducible_covers, method) for method in fast.IRREDUCIBLE_METHODS]
SEARCHES += [(fast.minimum_covers, method) for method in fast.MINIMUM_METHODS]


@pytest.mark.parametrize(("find", "method"), SEARCHES)
def test_memory_does_not_grow_with_the_number_of_covers(find, method):
    """The matrix has 10 ** 12 covers, so this also shows that they come lazily."""
    covers = find(np.repeat(np.eye(12, dtype=bool), 10, axis=1), method)
    tracemalloc.start()
    try:
        peaks = []
        for count in 3000, 15_000:
            deque(islice(covers, count), maxlen=0)
            peaks.append(tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()
    # Keeping 15,000 covers would take 2 MB.
    assert peaks[1] - peaks[0] < 1_000_000


@pytest.mark.parametrize(("find", "method"), SEARCHES)
def test_a_cover_may_be_larger_than_the_recursion_limit(find, method):
    assert list(find(np.eye(1050, dtype=bool), method)) == [tuple(range(1050))]


@pytest.mark.parametrize(("find", "method"), SEARCHES)
def test_a_tick_can_stop_a_search(find, method):
    def stop_at_the_first_node(nodes):
        if nodes:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        next(find(random_matrix(0, 30, 30, 0.3), method, tick=stop_at_the_first_node))
