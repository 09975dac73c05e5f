"""Which inputs are fair where a teacher's code factorizes a matrix."""

from functools import reduce
from itertools import combinations
from operator import xor

import numpy as np
import pytest

import rulejudge
from rulejudge.arithmetic.arrays.linalg.noise import runs_for_signs
from rulejudge.arithmetic.noisy import Hazard, Noisy
from rulejudge.define import measured_fairness
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.prover import Prover
from rulejudge.diagnosis.naive_formulas import naive_formulas
from rulejudge.problems import find_problem
from tests.oracle.arithmetic.arrays.expressions import run
from tests.oracle.define.files import column, problem_file

FORMAT = '[Line(m=Int(1, 40)), Rows("m", x=Real(-1000, 1000, decimals=6))]'
IMPORTS = "import numpy as np\nfrom numpy.linalg import *\nfrom scipy.special import *"
STABLE = "@question(stable=True)"
DISTINCT = [[4, 1, 0.5, 0], [1, 3, 1, 0.2], [0.5, 1, 2, 1], [0, 0.2, 1, 7]]
REPEATED = [[2, 1, 1], [1, 2, 1], [1, 1, 2]]
"""Its eigenvalues are 1, 1 and 4."""
RANK_ONE = [[1, 2, 3], [2, 4, 6], [3, 6, 9]]
TALL = [[1, 2], [3, 5], [4, 1], [0, 2]]


@pytest.fixture(autouse=True)
def fewest_runs(monkeypatch):
    """Every input gets as few noisy runs as a large one does."""
    monkeypatch.setattr(measured_fairness, "NOISY_STEPS", 0)


def matrix_file(folder, code, width, before=""):
    *statements, value = code.split("; ")
    body = [f"a = np.array(x).reshape(-1, {width})", *statements, f'yield reals("it", np.ravel({value}))']
    return problem_file(folder, "\n".join(body), FORMAT, before=f"{IMPORTS}\n{before}")


def assess(folder, code, matrix, before=""):
    path = matrix_file(folder, code, len(matrix[0]), before)
    return rulejudge.assess(column(*(f"{value:.6f}" for value in np.ravel(matrix))), path, "0.001")


@pytest.mark.parametrize(
    ("code", "matrix"),
    [
        *((f"eigh(a)[1][:, {k}]", DISTINCT) for k in range(4)),
        *((f"v = eigh(a)[1]; v[:, {i}] * v[:, {j}]", DISTINCT) for i, j in combinations(range(4), 2)),
        ("det(eigh(a[:3, :3])[1])", DISTINCT),
        ("eigh(a)[1][:, 0] @ eigh(a @ a)[1][:, 0]", DISTINCT),
        ("abs(eigh(a)[1][:, 0])", REPEATED),
        ("abs(eigh(a)[1])", np.eye(2)),
        ("abs(eigh(a)[1])", np.zeros((2, 2))),
        *((f"eigvals(a[:3, :3])[{k}]", DISTINCT) for k in range(3)),
        ("svd(a)[2][0]", TALL),
        ("abs(svd(a)[0])", TALL),
        ("abs(svd(a)[2][1])", REPEATED),
        ("abs(svd(a)[2][2])", RANK_ONE),
        ("u, _, v = svd(a[:2, :2]); u @ v", RANK_ONE),
        ("qr(a, 'r')", TALL),
        ("abs(qr(a, 'complete')[0])", TALL),
    ],
)
def test_an_answer_that_depends_on_a_sign_or_a_basis_is_tied(tmp_path, code, matrix):
    found = assess(tmp_path, code, matrix)
    assert found.status == "tied"
    assert "a sign, a basis" in found.reason and "up_to_sign" in found.cure


@pytest.mark.parametrize(
    ("code", "matrix"),
    [
        ("abs(eigh(a)[1])", DISTINCT),
        ("v = eigh(a)[1]; v * np.sign(v[0])", DISTINCT),
        ("w, v = eig(np.cov(a.T)); abs(v[:, np.argsort(w)])", TALL),
        ("eigh(a)[0]", REPEATED),
        ("abs(eigh(a)[1][:, -1])", REPEATED),
        ("v = eigh(a)[1][:, :2]; v @ v.T", REPEATED),
        ("w, v = eigh(a); v * np.sqrt(w) @ v.T", REPEATED),
        ("u, _, v = svd(a); u @ v", REPEATED),
        ("u, s, v = svd(a); u * s @ v", RANK_ONE),
        ("abs(svd(a)[2][0])", RANK_ONE),
        ("u = svd(a)[0][:, 2:]; u @ u.T", TALL),
        ("q, r = qr(a); r * np.sign(np.diag(r))[:, None]", TALL),
        ("q, r = qr(a); q @ r", TALL),
        ("matrix_rank(a)", RANK_ONE),
        ("det(a)", RANK_ONE),
        ("matrix_rank(a)", DISTINCT),
        ("matrix_rank(a, tol=1e-8)", RANK_ONE),
        ("pinv(a, 1e-8)", RANK_ONE),
        ("pinv(a.T)", TALL),
        ("lstsq(a.T, [1, 2], 1e-8)[0]", TALL),
        ("lstsq(a, [1, 2, 3, 4])[0]", TALL),
        ("np.linalg.solve(a * [1e-6, 1, 1e6], [1, 2, 3]) * [1e-6, 1, 1e6]", REPEATED),
        ("np.percentile(a, [0, 50, 100])", REPEATED),
        ("np.sum(a > np.median(a))", [[1, 7, 4]]),
        ("np.histogram(a, 3)[0]", RANK_ONE),
    ],
)
def test_an_answer_that_every_library_gives_is_fair(tmp_path, code, matrix):
    assert assess(tmp_path, code, matrix).status == "fair"


@pytest.mark.parametrize(
    ("code", "matrix"),
    [
        ("matrix_rank(a / 3)", RANK_ONE),
        ("q, r = qr(a); q @ r", RANK_ONE),
        ("pinv(a, 1e-15)", RANK_ONE),
        ("lstsq(a, [1, 2, 3], 1e-15)[0]", RANK_ONE),
        ("slogdet(a)[0]", RANK_ONE),
        ("det(a) == 0", RANK_ONE),
        ("abs(qr(a)[0])", RANK_ONE),
        ("abs(qr(a)[0])", [[0, 1], [0, 2]]),
        ("inv(a @ a)", [[1, 1], [1, 1.000001]]),
        ("np.histogram(a, 4)[0]", RANK_ONE),
    ],
)
def test_an_answer_that_rounding_decides_is_unfair(tmp_path, code, matrix):
    assert assess(tmp_path, code, matrix).status in ("tied", "fragile")


@pytest.mark.parametrize("code", ["np.linalg.solve(a, a[0])", "inv(a)", "cholesky(a)"])
def test_a_singular_matrix_is_unfair_and_no_fault_of_the_file(tmp_path, code):
    found = assess(tmp_path, code, RANK_ONE)
    assert found.status == "divergent"
    assert "the matrix is" in found.reason and "structure=" in found.cure


@pytest.mark.parametrize("code", ["pinv(a)", "lstsq(a, [0, 0, 0])[0]", "lstsq(a[:1], [1], rcond=None)[0]"])
def test_the_shortest_of_many_solutions_must_be_asked_for(tmp_path, code):
    found = assess(tmp_path, code, RANK_ONE)
    assert found.status == "divergent" and "rcond=" in found.reason


@pytest.mark.parametrize("axis", ["eigh(c.T @ c)[1][:, -1]", "svd(c)[2][0]"])
@pytest.mark.parametrize("row", [[0, -1], [-1, 0], [0, 0.1], [0, 0, 700.3]])
def test_equal_rows_have_no_principal_axis(tmp_path, axis, row):
    assert assess(tmp_path, f"c = a - a.mean(axis=0); abs({axis})", [row] * 3).status != "fair"


def test_eig_has_no_answer_where_an_eigenvalue_repeats(tmp_path):
    assert "an eigenvalue repeats" in assess(tmp_path, "np.sort(eigvals(a))", REPEATED).reason


@pytest.mark.parametrize("function", ["inv", "cholesky"])
def test_a_caught_error_is_fair_only_if_every_library_raises_it(tmp_path, function):
    helper = f"def works(a):\n try: {function}(a)\n except LinAlgError: return 0\n return 1"
    matrices = [[2, 1], [1, 2]], [[1, 0], [0, 0]], [[1, 2], [2, 4]], [[0.1, 0.3], [0.3, 0.9]], RANK_ONE
    are_fair = [assess(tmp_path, "works(a)", matrix, helper).status == "fair" for matrix in matrices]
    assert are_fair == [True, True, False, False, False]


@pytest.mark.parametrize(
    "code", ["lstsq(a, a @ [1, 2])[0]", "pinv(a) @ a", "np.polyfit(a[:, 1], a[:, 1], 1)"]
)
def test_least_squares_allows_for_the_normal_equations_unless_the_question_is_stable(tmp_path, code):
    nearly_parallel = [[100, 100], [100, 100.00002], [100, 99.99999]]
    assert assess(tmp_path, code, nearly_parallel).status == "fragile"
    assert assess(tmp_path, code, nearly_parallel, STABLE).status == "fair"


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 13])
def test_the_runs_flip_each_vector_and_each_pair_apart_and_the_determinant(size):
    """A vector's code has a bit for each run that flips it."""
    codes = np.zeros(size, int)
    for number in range(runs_for_signs(size)):
        noisy = Noisy("seed", number=number, hazards=Hazard.BASIS)
        flips = run(f"np.diag(np.linalg.eigh(np.diag(np.arange({size})))[1]) < 0", noisy).tolist()
        codes += np.array(flips) << number
    assert (codes % 4).all(), "the first two runs flip every vector"
    assert len(set(codes)) == size and reduce(xor, codes)


@pytest.mark.parametrize(
    ("code", "row", "mistake"),
    [
        ("softmax(a)", [900, 899], "exp-overflow"),
        ("softmax(a)", [-900, -899], "exp-underflow"),
        ("logsumexp(a)", [900, 899], "exp-overflow"),
        ("log_softmax(a)", [900, -900], "log-of-probability"),
        ("expit(a)", [-900, 900], "exp-of-either-sign"),
        ("log_expit(a)", [-900, 900], "exp-of-either-sign"),
        ("np.var(a + 1e9)", [1, 2], "expanded-product"),
        ("np.cov(a + 1e9)", [1, 2], "expanded-product"),
    ],
)
def test_the_naive_form_of_a_stable_function_is_a_mistake(tmp_path, code, row, mistake):
    path = matrix_file(tmp_path, code, len(row), STABLE)
    assert rulejudge.assess(column(*row), path, "0.001").status == "fair"
    problem = find_problem(path)
    question, prover = problem.question(), Prover(Algorithm(problem.loaded.source))
    data = question.load(column(*row))
    [naive] = [each for each in naive_formulas(prover) if each.name == mistake]
    assert question.comparator.error(naive.run(data), prover.prove(data).floats, data) > 1
