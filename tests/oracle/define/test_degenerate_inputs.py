"""Singular matrices are fair only where correct solutions agree, although `solve` gives them a constant."""

import math
import random

import numpy as np
import pytest

import rulejudge
from tests.oracle.define.files import column, problem_file

MATRIX = '[Line(n=Int(1, 10)), Rows("n", A=Real(-100, 100, decimals=2, count="n"))]'
DETERMINANT = """
    det = 1
    for j in range(n):
        p = max(range(j, n), key=lambda i: abs(A[i][j]))
        if {is_singular}:
            det = 0
            break
        if p != j:
            A[p], A[j], det = A[j], A[p], -det
        det *= A[j][j]
        for i in range(j + 1, n):
            f = A[i][j] / A[j][j]
            A[i] = [a - f * b for a, b in zip(A[i], A[j])]
    yield reals("det", det)
"""
TESTS_FOR_ZERO = ["A[p][j] == 0", "abs(A[p][j]) < 1e-12", "1e-9 > abs(A[p][j])"]


def by_givens(matrix):
    a = matrix.copy()
    for j in range(len(a)):
        for i in range(j + 1, len(a)):
            if radius := math.hypot(a[j, j], a[i, j]):
                c, s = a[j, j] / radius, a[i, j] / radius
                a[j], a[i] = c * a[j] + s * a[i], c * a[i] - s * a[j]
    return np.diag(a).prod()


SOLUTIONS = [
    by_givens,
    np.linalg.det,
    lambda a: np.linalg.det(a.T),
    lambda a: np.diag(np.linalg.qr(a)[1]).prod(),
]


def singular_matrix(seed):
    chance = random.Random(seed)
    size, scale = chance.randint(2, 8), chance.choice([100, 1000, 5000])
    cents = np.array([[chance.randint(-scale, scale) for _ in range(size)] for _ in range(size)])
    target, *others = chance.sample(range(size), min(size, chance.choice([2, 3])))
    cents[target] = cents[others].sum(axis=0)
    return chance.choice([cents, cents.T]) / 100


def text_of(matrix):
    return f"{len(matrix)}\n" + "".join(" ".join(f"{value:.2f}" for value in row) + "\n" for row in matrix)


def determinant_file(folder, is_singular):
    return problem_file(folder, DETERMINANT.format(is_singular=is_singular), MATRIX, parameters="n, A")


@pytest.mark.slow
@pytest.mark.parametrize("is_singular", TESTS_FOR_ZERO)
def test_no_correct_solution_fails_a_fair_singular_matrix(tmp_path, is_singular):
    path, fair, failed = determinant_file(tmp_path, is_singular), set(), set()
    for seed in range(150):
        matrix = singular_matrix(seed)
        if rulejudge.assess(text_of(matrix), path).status == "fair":
            fair.add(seed)
        if any(abs(solution(matrix)) > 0.0005 for solution in SOLUTIONS):
            failed.add(seed)
    assert not fair & failed
    assert len(fair) > 75 and len(failed) > 3


@pytest.mark.parametrize("is_singular", TESTS_FOR_ZERO)
@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 1, 3], [2, 2, 5], [7, 7, 4]],
        [[1, 2, 3], [4, 5, 6], [7, 8, 9]],
        [[0.1, 0.2, 0.3], [0.1, 0.2, 0.3], [0.1, 0.2, 0.3]],
        [[0, 1], [0, 2]],
        50 * np.eye(9),
    ],
    ids=["equal columns", "dependent rows", "rank 1", "zero column", "scaled identity"],
)
def test_small_degenerate_matrices_are_fair(tmp_path, is_singular, matrix):
    assert rulejudge.assess(text_of(matrix), determinant_file(tmp_path, is_singular)).status == "fair"


@pytest.mark.parametrize(
    ("is_zero", "status"), [("spread < 1e-9", "fair"), ("spread == 0", "tied")], ids=["threshold", "equality"]
)
@pytest.mark.parametrize("output", ["0 if {} else (x[0] - mean) / spread", "int({})"])
def test_a_threshold_that_is_a_rule_makes_a_constant_column_fair(tmp_path, output, is_zero, status):
    body = f"""
        mean = sum(x) / m
        spread = max(abs(value - mean) for value in x)
        yield reals("it", {output.format(is_zero)})
    """
    assert rulejudge.assess(column(0.1, 0.1, 0.1), problem_file(tmp_path, body)).status == status
