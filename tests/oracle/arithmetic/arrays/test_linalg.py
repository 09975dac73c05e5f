"""`numpy.linalg` against the real one, in each arithmetic."""

import hashlib
from itertools import repeat
from operator import length_hint

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from rulejudge.arithmetic.arrays.linalg.balls import BallKernels
from rulejudge.arithmetic.exact import TIE_RADIUS, Exact
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.rounded import Rounded
from rulejudge.arithmetic.signals import Imprecise, Misuse, Undetermined
from tests.oracle.arithmetic.arrays.expressions import ARITHMETICS, agrees, run
from tests.oracle.arithmetic.arrays.shaped import agrees_on_generated_arrays

IMPORT = "from numpy.linalg import *; "
REGULAR = "e = 20 * np.eye(len(a))[::-1]; "
"""Adding `e` makes a matrix regular, and its rows need swapping."""
FULL_RANK = "f = x + 20 * np.eye(*x.shape); "
WHOLE_MATRICES = arrays(
    np.int64, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-3, 3)
)
"""They are often of low rank, and have repeated singular values."""


@pytest.mark.parametrize(
    "code",
    [
        REGULAR + "solve(a + e, u), solve(a + e, x.T), solve(s + e, u), solve(s + e, x.T), inv(s + e)",
        REGULAR + "det(a), det(s), det(j.T @ j), slogdet(s + e), slogdet(a + e).logabsdet",
        "p = s @ s.mT + np.eye(len(a)); cholesky(p + np.triu(a, 1)), cholesky(np.triu(p), upper=True)",
        "eigvalsh(a), eigvalsh(s, 'U'), eigh(a).eigenvalues",
        "values, q = eigh(s); q * values[:, None] @ q.mT, q.mT @ q",
        "abs(eigh(a + np.diag(30 * np.arange(len(a))), UPLO='U').eigenvectors)",
        "p = a + a.T + np.diag(50 * np.arange(len(a))); e, q = eig(p); q * e @ q.T, np.sort(eigvals(p))",
        "left, _, right = svd(x); left.T @ left, right @ right.T, abs(left.T @ x @ right.T)",
        "svd(j, compute_uv=False) ** 2, svdvals(t) ** 2",
        FULL_RANK + "abs(qr(f).Q), abs(qr(f, 'r'))",
        FULL_RANK + "lstsq(f, w, 1e-9), lstsq(f, y, rcond=1e-9), pinv(f), matrix_rank(f)",
        FULL_RANK + "tall = f[:, : len(f)]; lstsq(tall, w), lstsq(tall, y, -1)",
        "pinv(j, 1e-6), pinv(np.stack([j, 2 * j]), rtol=1e-6), lstsq(j, w, 1e-6), matrix_rank(j, tol=1e-6)",
        "norm(u), norm(t), norm(t, axis=1), norm(t, keepdims=True), norm(j, axis=(1, 0), keepdims=True)",
        "norm(u, 0), norm(u, 1), norm(u, 2), norm(u, 3), norm(u, 1.5), norm(u, np.inf), norm(u, -np.inf)",
        "norm(x, 1), norm(x, -1), norm(x, 2), norm(x, np.inf), norm(x, 'fro')",
        "norm(t, 1, (2, 0), True), norm(t, np.inf, axis=1, keepdims=True), norm(t, 2, axis=(1, 2))",
        REGULAR + "cond(s + e), cond(a + e, -2), cond(s + e, 1), cond(a + e, np.inf), cond(a + e, 'fro')",
        REGULAR + "matrix_power(s, 0), matrix_power(a, 5), matrix_power(a + e, -2), matrix_power(j.T @ j, 2)",
        "multi_dot([w, x, a, u]), multi_dot([x, a, b]), multi_dot([u, a])",
    ],
)
def test_a_function_agrees_with_numpy(code):
    agrees_on_generated_arrays(IMPORT + code)


@pytest.mark.parametrize(
    "code",
    [
        "left, values, right = svd(t, full_matrices=False); values, left * values[:, None] @ right",
        "svd(j, compute_uv=False), svdvals(t), norm(x, -2), norm(x, 'nuc')",
        "q, r = qr(t); q @ r, q.mT @ q, np.tril(r, -1)",
        "q, r = qr(x, mode='complete'); q @ r, q @ q.T, np.tril(r, -1)",
    ],
)
def test_a_factorization_of_any_rank_agrees_with_numpy(code):
    """The noisy run of an ordinary question errs there on purpose, as A'A and Gram-Schmidt do."""
    arithmetics = {name: make for name, make in ARITHMETICS.items() if name != "noisy"}
    agrees_on_generated_arrays(IMPORT + code, arithmetics=arithmetics)


def test_empty_matrices_agree_with_numpy():
    code = "e = x[:, :0]; lstsq(e, x[:, 0]), pinv(e), det(e.T @ e), inv(e.T @ e), inv(np.zeros((0, 2, 2)))"
    agrees(IMPORT + code, x=np.ones((3, 2)))


@pytest.mark.parametrize("make", ARITHMETICS.values(), ids=ARITHMETICS)
@pytest.mark.parametrize(
    "code", ["inv(np.zeros((2, 2)))", "cholesky(-np.eye(2))", "eigh([[np.inf]])", "svd([[np.nan]])"]
)
def test_a_breakdown_is_a_linalg_error_that_leaves_the_answer_undetermined(code, make):
    with pytest.raises(Undetermined) as caught:
        run(IMPORT + code, make())
    assert isinstance(caught.value, run("np.linalg.LinAlgError", make()))


@pytest.mark.parametrize("code", ["inv(x)", "det(x[0])", "solve(x.T @ x, x)", "lstsq(x, x[0])", "norm(x, 3)"])
def test_a_wrong_shape_is_a_fault_of_the_code(code):
    with pytest.raises(ValueError) as caught:
        run(IMPORT + code, Arithmetic(), x=np.eye(3, 2))
    assert not isinstance(caught.value, Undetermined)


@pytest.mark.parametrize("make", ARITHMETICS.values(), ids=ARITHMETICS)
def test_eig_refuses_a_matrix_that_is_not_symmetric(make):
    with pytest.raises(Misuse, match="only for a symmetric matrix"):
        run("np.linalg.eig([[1, 2], [3, 4]])", make())


def _encloses(number, truth):
    with ctx.workprec(2000):
        ball = arb(number.value)
        return ball.rad() < TIE_RADIUS and ball.overlaps(arb(mpmath.nstr(truth, 400), "1e-390"))


@settings(max_examples=25)
@given(WHOLE_MATRICES)
def test_the_balls_are_narrow_and_hold_the_true_values(j):
    code = "g = j.T @ j / 7; eigvalsh(g), svdvals(j / 7), det(g), inv(g + np.eye(len(g))).ravel()"
    found = run(IMPORT + code, Exact(768, False), j=j)
    with mpmath.workdps(420):
        gram = mpmath.matrix((j.T @ j).tolist()) / 7
        values = sorted(mpmath.eigsy(gram, eigvals_only=True))
        singular = sorted(mpmath.svd_r(mpmath.matrix(j.tolist()) / 7, compute_uv=False), reverse=True)
        inverse = mpmath.inverse(gram + mpmath.eye(len(gram)))
        truths = values, singular, [mpmath.fprod(values)], list(inverse)
        for ours, truth in zip(found, truths, strict=True):
            assert all(map(_encloses, ours.reshape(-1).tolist(), truth))


@pytest.mark.parametrize("gap", ["1", "1e-30", "1e-100"])
def test_the_eigenvectors_hold_for_every_matrix_in_the_balls(gap):
    """The off-diagonal ball has its midpoint at 0, so only the perturbation bound can cover its ends."""
    exact = Exact(768, False)
    with exact.precision():
        coupling = arb(0, "1e-130")
        _, vectors = BallKernels(exact).eigh([[arb(1), coupling], [coupling, 1 + arb(gap)]])
        angle = (2 * arb("1e-130") / arb(gap)).atan() / 2
        assert vectors[1][0].contains(angle.sin()) and vectors[1][0].rad() < 10 * angle


@pytest.mark.parametrize("kernel", ["eigh", "pivots", "cholesky"])
def test_wide_balls_are_not_taken_for_a_tie(kernel):
    exact = Exact(768, False)
    with exact.precision(), pytest.raises(Imprecise):
        wide = arb(0, "1e-100")
        getattr(BallKernels(exact), kernel)([[wide, arb(0)], [arb(0), wide]])


def test_long_floats_keep_their_bits():
    error = run("np.linalg.eigvalsh([[0, 1], [1, 1]])[1] - (1 + np.sqrt(5)) / 2", arithmetic := Rounded(200))
    assert abs(arithmetic.approximate(error.item())) < 1e-55


def test_floats_have_the_same_bits_on_every_machine():
    code = "g = x.T @ x; *eigh(g), *svd(x), *qr(x), inv(g), cholesky(g), det(g), lstsq(x, x[:, 0] ** 2)[0]"
    results = run(IMPORT + code, Arithmetic(), x=(np.arange(24).reshape(6, 4) ** 3 % 17 - 8) / 10)
    text = repr([each.tolist() for each in results])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "7f7265bf0d6fe2ee"


@pytest.mark.parametrize("name", ["inv", "det", "cholesky", "qr", "eigh", "svd", "pinv"])
def test_the_steps_grow_with_the_work(name):
    def steps(shape):
        left = repeat(True, 10**7)
        run(f"np.linalg.{name}(a)", Arithmetic(), left, a=np.broadcast_to(np.eye(shape[-1]), shape))
        return 10**7 - length_hint(left)

    assert steps((40, 40)) > 6 * steps((20, 20))
    assert steps((10, 20, 20)) > 8 * steps((20, 20))
