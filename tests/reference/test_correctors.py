from fractions import Fraction
from functools import cache
from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from rulejudge_reference import correctors as ref
from rulejudge_reference.covers import irreducible_covers_by_brute_force, is_cover
from tests.matrices import own_and_others, training_sets

orders = st.sampled_from([ref.equality, lambda feature, first, second: first <= second])


@cache
def monotone_functions(arity):
    """Each as the set of points at which it is 1."""
    points = list(product([False, True], repeat=arity))
    sets = (set(ones) for size in range(len(points) + 1) for ones in combinations(points, size))
    return [ones for ones in sets if all(b in ones for a in ones for b in points if ref.is_at_most(a, b))]


def draw_classifiers(data, width):
    terms = st.dictionaries(st.integers(0, width - 1), st.integers(0, 2), min_size=1, max_size=2)
    return data.draw(st.lists(terms.map(lambda one: tuple(one.items())), min_size=1, max_size=3))


def test_there_are_as_many_monotone_functions_as_dedekind_counted():
    assert [len(monotone_functions(arity)) for arity in range(4)] == [2, 3, 6, 20]


@given(training_sets(most_objects=4), orders, st.data())
def test_statement_1_a_monotone_function_exists_just_when_every_pair_is_separated(training, order, data):
    own, others = own_and_others(*training[:2], 0)
    classifiers = draw_classifiers(data, len(own[0]))
    ours, theirs = ({ref.response(item, classifiers, order) for item in side} for side in (own, others))
    exists = any(ours <= ones and not theirs & ones for ones in monotone_functions(len(classifiers)))
    assert ref.is_monotone_correct(classifiers, own, others, order) == exists
    assert is_cover(ref.boolean_matrix(classifiers, own, others, order), range(len(classifiers))) == exists


@given(training_sets(most_objects=4), orders, st.data())
def test_correct_sets_are_the_covers_of_the_matrix_of_differences(training, order, data):
    own, others = own_and_others(*training[:2], 0)
    classifiers = draw_classifiers(data, len(own[0]))
    matrix = ref.boolean_matrix(classifiers, own, others, order, monotone=False)
    assert ref.is_correct(classifiers, own, others, order) == is_cover(matrix, range(len(classifiers)))


def both_matrices(objects, classes):
    own, others = own_and_others(objects, classes, 0)
    columns = ref.rank_one_classifiers(own, ref.values_seen(objects))
    return (
        [term for (term,) in columns],
        ref.boolean_matrix(columns, own, others),
        ref.integer_matrix(own, others),
    )


@given(training_sets(most_objects=6))
def test_statement_2_cells_are_compatible_in_both_matrices_or_in_neither(training):
    terms, boolean, integer = both_matrices(*training[:2])
    ones = [(i, j) for i, row in enumerate(boolean) for j, cell in enumerate(row) if cell]
    assert len(ones) == sum(map(bool, (cell for row in integer for cell in row)))
    assert all(integer[i][terms[j][0]] == terms[j][1] + 1 for i, j in ones)
    for (i, j), (k, m) in combinations(ones, 2):
        diagonal = [boolean[i][m], boolean[k][j]] == [0, 0]
        assert ref.are_compatible(boolean, (i, j), (k, m)) == diagonal
        assert ref.are_compatible(integer, (i, terms[j][0]), (k, terms[m][0])) == diagonal


@given(training_sets(most_objects=4, most_features=3))
def test_correct_covers_of_the_integer_matrix_are_the_irreducible_covers_of_the_boolean_one(training):
    terms, boolean, integer = both_matrices(*training[:2])
    covers = irreducible_covers_by_brute_force(boolean)
    assert ref.correct_covers(integer) == [tuple((terms[j][0], terms[j][1] + 1) for j in c) for c in covers]


def test_a_nonzero_cell_in_a_chosen_column_is_not_enough_to_cover_a_row():
    own, others = [(0, 0, 0), (0, 1, 1), (1, 1, 1)], [(0, 1, 0), (0, 0, 1)]
    terms = [(0, 1), (1, 0), (1, 1), (2, 0)]
    integer = ref.integer_matrix(own, others)
    assert all(any(row[feature] for feature, _ in terms) for row in integer)
    assert not ref.is_monotone_correct([(term,) for term in terms], own, others)
    assert tuple((feature, value + 1) for feature, value in terms) not in ref.correct_covers(integer)


def test_a_minimum_cover_can_have_more_terms_than_there_are_features():
    found = ref.mkor([(0,), (1,), (2,)], [0, 0, 1], [])
    assert found.covers == [[((0, 0), (0, 1))], [((0, 2),)]]


def test_votes_worked_by_hand():
    found = ref.mkor([(0, 0), (1, 1), (2, 2)], [0, 0, 1], [(0, 0), (0, 2), (0, 1), (3, 3)])
    # Class 0 has four covers, a term for each of its objects; class 1 has two, of one term.
    assert list(map(len, found.covers)) == [4, 2]
    half = Fraction(1, 2)
    assert found.scores == [[half, 0], [Fraction(1, 4), half], [half, 0], [0, 0]]
    assert found.decisions == [0, 1, 0, ref.REFUSAL]


def test_representative_classifiers_worked_by_hand():
    own, others = [(0, 0), (0, 1), (2, 0)], [(1, 0), (2, 1)]
    found = ref.representative_classifiers(own, others)
    assert found == [((0, 0),), ((0, 2), (1, 0))]
    assert ref.representative_classifiers(own, others, max_rank=1) == found[:1]
    assert ref.representative_score((0, 5), found, own) == Fraction(2, 3)


def test_under_an_order_only_the_widest_representative_classifier_is_irredundant():
    assert ref.representative_classifiers([(0,), (1,)], [(2,)], lambda _, a, b: a <= b) == [((0, 1),)]


@given(training_sets())
def test_mkor_makes_no_error_on_its_training_set(training):
    objects, classes, _ = training
    assert ref.mkor(objects, classes, objects).decisions == classes
