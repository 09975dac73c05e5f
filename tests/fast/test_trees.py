from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulejudge_fast import trees
from rulejudge_reference import trees as reference


@settings(max_examples=400)
@given(st.data())
def test_it_is_right_or_refuses_among_ties_offsets_and_tiny_gaps(draws):
    m = draws.draw(st.integers(1, 12))
    column = st.lists(st.integers(0, 4), min_size=m, max_size=m)
    columns = draws.draw(st.lists(column, min_size=1, max_size=3))
    offset, nudge = draws.draw(st.sampled_from([0, 10**6])), Fraction(1, 10 ** draws.draw(st.integers(2, 18)))
    target = st.builds(
        lambda a, b: offset + Fraction(a, 10) + b * nudge, st.integers(0, 9), st.integers(0, 9)
    )
    targets = draws.draw(st.lists(target, min_size=m, max_size=m))
    count, depth = draws.draw(st.integers(1, 30)), draws.draw(st.integers(0, 3))
    accuracy = draws.draw(st.sampled_from([1e-5, 1e-9, 1e-13]))
    try:
        model = trees.fit(np.array(columns), np.array(targets, dtype=float), count, depth, accuracy)
    except trees.PrecisionError:
        return
    truth = reference.fit(columns, targets, count, depth)
    pairs = zip([*model.errors, *model.fitted], [*truth.errors, *truth.fitted], strict=True)
    assert max(abs(Fraction(found) - value) for found, value in pairs) <= accuracy


def test_a_tie_is_refused_by_its_place_unless_no_accuracy_is_asked():
    columns, targets = np.array([[0, 1, 2, 3]]), np.array([9, 0, 2, 0.0])
    with pytest.raises(trees.PrecisionError, match="tree 1, node R: float64 cannot tell"):
        trees.fit(columns, targets, 1, 2, 1e-5)
    assert trees.fit(columns, targets, 1, 2, None).fitted.tolist() == [9, 0, 1, 1]


def test_mirrored_splits_and_residuals_that_are_only_rounding_are_answered():
    columns = np.array([[0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0]])
    targets = np.array([0.1, 0.1, 0.1, 0.7, 0.7, 0.7])
    model = trees.fit(columns, targets, 200, 3, 1e-12)
    assert model.fitted == pytest.approx(targets, abs=1e-12)
    assert trees.predict(model.trees, columns) == pytest.approx(targets, abs=1e-12)


def test_a_sum_of_squares_too_large_for_the_accuracy_is_refused():
    with pytest.raises(trees.PrecisionError, match="to within 1e-05"):
        trees.fit(np.array([[0, 0]]), np.array([-1e6, 1e6]), 1, 1, 1e-5)


@pytest.mark.parametrize("power", [1, 8, 40])
def test_weighted_splits_are_the_best_however_far_apart_the_weights_are(power):
    random = np.random.RandomState(power)
    columns, targets, weights = (
        random.randint(60, size=(3, 200)),
        random.randn(200),
        random.rand(200) ** power,
    )

    def error(rows):
        return weights[rows] @ (residuals[rows] - np.average(residuals[rows], weights=weights[rows])) ** 2

    def check(tree, rows):
        if isinstance(tree, trees.Split):
            cuts = [column <= value for column in columns for value in np.unique(column[rows])[:-1]]
            left = columns[tree.feature] <= tree.threshold
            *others, chosen = (error(rows & cut) + error(rows & ~cut) for cut in [*cuts, left])
            assert chosen == pytest.approx(min(others), abs=1e-10)
            check(tree.left, rows & left)
            check(tree.right, rows & ~left)

    model = trees.fit(columns, targets, 4, 3, None, 0.5, weights)
    for number, tree in enumerate(model.trees):
        residuals = targets - trees.predict(model.trees[:number], columns)
        assert isinstance(tree, trees.Split)
        check(tree, np.ones(200, dtype=bool))
