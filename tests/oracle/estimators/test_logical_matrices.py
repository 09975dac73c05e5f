"""The paper's Boolean and integer matrices."""

import pytest
from hypothesis import given, settings

import rulejudge
from rulejudge.estimators import (
    MonotoneCorrector,
    boolean_matrix,
    integer_matrix,
)
from rulejudge_reference import correctors as reference
from tests.matrices import own_and_others, training_sets
from tests.oracle.estimators.logical import FRUIT, NAMES, noise


@settings(max_examples=40)
@given(training_sets())
def test_the_papers_matrices_are_the_references(training):
    objects, classes, _ = training
    own, others = own_and_others(objects, classes, 1)
    terms = reference.rank_one_classifiers(own, reference.values_seen(objects))
    boolean, integer = boolean_matrix(objects, classes, 1), integer_matrix(objects, classes, 1)
    assert boolean.cells.tolist() == reference.boolean_matrix(terms, own, others)
    assert integer.cells.tolist() == reference.integer_matrix(own, others)
    assert [(objects[i], objects[j]) for i, j in integer.pairs] == [(a, b) for a in own for b in others]
    assert boolean.features == [feature for ((feature, _),) in terms]
    assert [str(integer.terms[j, value + 1]) for ((j, value),) in terms] == list(map(str, boolean.terms))


@pytest.mark.parametrize("order", ["equality", "frequency"])
def test_the_covers_of_the_boolean_matrix_are_the_correctors_rules(order):
    matrix = boolean_matrix(FRUIT, NAMES, "lemon", order=order)
    rules = [
        tuple(matrix.terms[j] for j in cover) for cover in sorted(rulejudge.minimum_covers(matrix.cells))
    ]
    assert rules == MonotoneCorrector(order=order).fit(FRUIT, NAMES).rules_["lemon"]


def test_the_integer_matrix_numbers_text_and_refuses_a_wrong_label_or_size():
    assert integer_matrix(FRUIT, NAMES, "lemon").cells.tolist() == [[3, 3], [3, 3], [3, 3]]
    with pytest.raises(ValueError, match=r"one of the classes .*'lemon'.*not 'pear'"):
        integer_matrix(FRUIT, NAMES, "pear")
    with pytest.raises(ValueError, match="9,000,000 rows"):
        boolean_matrix(*noise(6000, 4), 0)
