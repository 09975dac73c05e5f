import pytest
from hypothesis import given

from rulejudge_reference import covers
from tests.matrices import KNOWN_COUNTS, matching, matrices

IRREDUCIBLE = [covers.irreducible_covers, covers.irreducible_covers_by_brute_force]
MINIMUM = [covers.minimum_covers, covers.minimum_covers_by_brute_force]


@pytest.mark.parametrize(("irreducible", "minimum"), list(zip(IRREDUCIBLE, MINIMUM, strict=True)))
def test_a_star_is_covered_by_its_centre_or_by_all_its_ends(irreducible, minimum):
    matrix = [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]]
    assert irreducible(matrix) == [(0,), (1, 2, 3)]
    assert minimum(matrix) == [(0,)]


@pytest.mark.parametrize("find", IRREDUCIBLE + MINIMUM)
def test_a_zero_row_leaves_no_cover_and_no_rows_leave_the_empty_one(find):
    assert find([[1, 1], [0, 0]]) == []
    assert find([]) == [()]


@given(matrices())
def test_the_plain_methods_agree_with_brute_force(matrix):
    assert covers.irreducible_covers(matrix) == covers.irreducible_covers_by_brute_force(matrix)
    assert covers.minimum_covers(matrix) == covers.minimum_covers_by_brute_force(matrix)


@pytest.mark.parametrize("name", KNOWN_COUNTS)
def test_known_families(name):
    matrix, count = KNOWN_COUNTS[name]
    assert len(covers.irreducible_covers(matrix)) == count


@pytest.mark.parametrize("find", [covers.irreducible_covers, covers.minimum_covers])
def test_a_tick_can_stop_a_search_with_too_many_covers(find):
    steps = iter(range(100))

    def tick(_):
        if next(steps, None) is None:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        find(matching(100), tick)
