from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulejudge_reference import trees

TEXTBOOK = [
    Fraction(y) for y in ("5.56", "5.70", "5.91", "6.40", "6.80", "7.05", "8.90", "8.70", "9.00", "9.05")
]


def error(residuals, rows):
    mean = sum(residuals[row] for row in rows) / len(rows)
    return sum((residuals[row] - mean) ** 2 for row in rows)


def all_splits(columns, residuals, rows):
    """Each split's error and sides, by feature and then by threshold."""
    for column in columns:
        for below in sorted({column[row] for row in rows})[:-1]:
            sides = [[row for row in rows if (column[row] > below) == right] for right in (False, True)]
            yield sum(error(residuals, side) for side in sides), sides


def leaves(columns, residuals, rows, depth):
    splits = list(all_splits(columns, residuals, rows))
    if depth == 0 or len({residuals[row] for row in rows}) == 1 or not splits:
        return [rows]
    _, sides = min(splits, key=lambda split: split[0])
    return [leaf for side in sides for leaf in leaves(columns, residuals, side, depth - 1)]


@st.composite
def tables(draw):
    m = draw(st.integers(1, 9))
    columns = draw(st.lists(st.lists(st.integers(-2, 3), min_size=m, max_size=m), min_size=1, max_size=3))
    # The tiny parts make races that the leading bits cannot decide.
    target = st.builds(
        lambda a, b: Fraction(a, 10) + Fraction(b, 10**25), st.integers(-4, 4), st.integers(0, 2)
    )
    return columns, draw(st.lists(target, min_size=m, max_size=m))


@settings(max_examples=200)
@given(tables(), st.integers(0, 4), st.integers(0, 3))
def test_every_node_is_as_the_definition_has_it(table, count, depth):
    columns, targets = table
    model = trees.fit(columns, targets, count, depth)
    residuals = list(targets)
    for tree, squares in zip(model.trees, model.errors, strict=True):
        for node in tree.nodes:
            assert node.error == error(residuals, node.rows)
            if node.best:
                splits = list(all_splits(columns, residuals, node.rows))
                least, *others = sorted({split_error for split_error, _ in splits})
                ways = {frozenset(map(frozenset, sides)) for e, sides in splits if e == least}
                assert (node.error - node.gain(node.best[0]), len(node.best)) == (least, len(ways))
                assert others[:1] == ([node.error - node.gain(node.runner_up)] if node.runner_up else [])
        for leaf in leaves(columns, residuals, range(len(targets)), depth):
            mean = sum(residuals[row] for row in leaf) / len(leaf)
            for row in leaf:
                residuals[row] -= mean
        assert squares == sum(r * r for r in residuals)
    assert model.fitted == [y - r for y, r in zip(targets, residuals, strict=True)]


def test_the_textbooks_six_stumps():
    model = trees.fit([range(1, 11)], TEXTBOOK, 6, 1)
    splits = [tree.nodes[0].best[0] for tree in model.trees]
    assert [(split.below + split.above) / 2 for split in splits] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    assert [round(float(e), 4) for e in model.errors] == [1.9300, 0.8007, 0.4780, 0.3056, 0.2289, 0.1722]


@pytest.mark.parametrize(("picks", "fitted"), [([], [0, 1, 1]), ([1], [1, 1, 0])])
def test_picks_break_a_tie(picks, fitted):
    assert trees.fit([[1, 2, 3]], [Fraction(y) for y in (0, 2, 0)], 1, 1, picks).fitted == fitted
