"""A matrix that is filled only in part gives the verdicts of the whole one, in fewer runs."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulejudge.define import Answer
from rulejudge.define.questions import Mistake
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR
from rulejudge.packs.error_matrix import BATCH_TESTS, ErrorMatrix, ProvenTest
from rulejudge.problems import find_problem
from rulejudge.runtime.answer import Test as StoredTest
from rulejudge.workers import no_progress
from tests.support import case, with_jury

TESTS = 4 * BATCH_TESTS
TOLERANCE = 0.001


def drawn_errors(seed):
    """Rows of errors of all sizes. Most are caught often, some by one test, and some by none."""
    draw, rows = random.Random(seed), {}
    for number in range(20):
        worst = draw.choice([math.inf, 10 ** draw.uniform(-1, 4), 10 ** draw.uniform(1, 6)])
        rate = draw.choice([0, 0.5])
        row = [worst if draw.random() < rate else min(worst, 3) * draw.random() ** 9 for _ in range(TESTS)]
        row[draw.randrange(TESTS)] = worst
        rows[f"mistake-{number}"] = row
    return rows


@pytest.fixture
def matrix_of():
    """Make a matrix whose mistakes err as the rows say, and a list of its runs. A test's m is its place."""
    first, *rows = case("sample.in").splitlines()
    _, *sizes = first.split()
    tests = []
    for place in range(TESTS):
        text = "\n".join([" ".join([str(len(rows) + place), *sizes]), *rows, *rows[:1] * place, ""])
        test = StoredTest(f"{place:03}", f"group-{place % 3}", text.encode(), b"0.0\n")
        tests.append(ProvenTest(test, Answer([[0.0]])))

    def make(errors):
        runs = []

        def mistake(name):
            def run(data):
                runs.append((name, data.m))
                error = errors[name][data.m - len(rows)]
                return Answer([[error * TOLERANCE]]) if error < math.inf else None

            return Mistake(name, "", "", run)

        question = with_jury(find_problem("onerule"), mistakes=list(map(mistake, errors))).question()
        return ErrorMatrix(question, tests, pool, no_progress), runs

    with ThreadPoolExecutor(1) as pool:
        yield make


def test_without_a_ceiling_every_cell_is_filled_in_the_order_of_the_tests(matrix_of):
    errors = drawn_errors(0)
    matrix, _ = matrix_of(errors)
    matrix.fill()
    for name, row in errors.items():
        assert list(matrix.row(name).values()) == pytest.approx(row, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_stopping_at_a_catch_leaves_the_same_survivors(matrix_of, seed):
    errors = drawn_errors(seed)
    matrix, runs = matrix_of(errors)
    matrix.fill(CAUGHT_ERROR)
    for name, row in errors.items():
        assert (max(matrix.row(name).values()) > CAUGHT_ERROR) == (max(row) > CAUGHT_ERROR)
    assert len(runs) < len(errors) * TESTS / 2


@pytest.mark.parametrize("count", [1, 5, 19, 30])
@pytest.mark.parametrize("seed", range(5))
def test_the_hardest_mistakes_are_those_of_the_whole_matrix(matrix_of, seed, count):
    errors = drawn_errors(seed)
    matrix, runs = matrix_of(errors)
    hardest = matrix.fill_hardest(count)
    assert len(hardest) >= min(count, len(errors))
    assert {len(matrix.row(name)) for name in hardest} == {TESTS}
    bar = max(CAUGHT_ERROR, *(max(errors[name]) for name in hardest))
    assert set(hardest) == {name for name, row in errors.items() if max(row) <= bar}
    assert len(runs) == len(set(runs))
