"""The functions that are composed from the core, against real NumPy and SciPy, in each arithmetic."""

import pytest

from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.signals import Misuse, Undetermined
from tests.oracle.arithmetic.arrays.expressions import agrees, run
from tests.oracle.arithmetic.arrays.shaped import agrees_on_generated_arrays

SPECIAL = "from scipy.special import *; "
KNOTS = "knots = np.cumsum(abs(v) + 1) - 3; "
SPREAD = "f = x + 7 * np.arange(x.size).reshape(x.shape); "
GAPS = "g = np.where(j == 1, np.nan, x); "

ANY_SIZE = [
    "x.var(), t.var(1), np.var(j, axis=0, keepdims=True), np.var(t, (0, 2))",
    "np.average(x), np.average(x, 1, i + 1), np.average(t, 1, w * w + 1, True), np.average(x, weights=j + 1)",
    "np.average(t, (2, 1), j.T + 1, keepdims=True)",
    "np.median(u), np.median(j), np.median(t, 1), np.median(t, (0, 2), keepdims=True)",
    "np.quantile(u, 0.3), np.quantile(t, [0, 0.25, 1], axis=1), np.percentile(j, [10, 50], 0, keepdims=True)",
    "np.percentile(u, 37, method='lower'), np.quantile(x, [0.37, 0.93], 0, method='higher')",
    "np.quantile(u, 0.37, method='nearest'), np.quantile(u, 0.37, method='midpoint')",
    GAPS + "np.nansum(g), np.nanmean(g, 0), np.nanvar(g, 1), np.median(g, 0)",
    GAPS + "np.nanmax(g), np.nanmin(g, axis=0, keepdims=True), np.nanmax(j, 1), np.nanmedian(g, 0)",
    "np.bincount(i), np.bincount(i, u), np.bincount(i, minlength=7), np.bincount(i > 1), np.bincount(i, i)",
    "np.digitize(x, [-1, 0, 0.5]), np.digitize(j, [1, 3], right=True), np.digitize(j, [3, 1])",
    "np.histogram(j, [0, 1, 3]), np.histogram(x, 3, (-1.005, 2.005))",
    "np.histogram(u, [-3, 0.5, 3], weights=v)",
    "np.histogram(np.append(u, [-3.001, 3.002]), 4, density=True), np.histogram(np.ones(3), 3)",
    "np.diff(u), np.diff(t, 2, 1), np.diff(j, axis=0), np.diff(j > 1), np.diff(x, prepend=0, append=y)",
    "np.trapezoid(u), np.trapezoid(x, u), np.trapezoid(t, dx=0.1, axis=1), np.trapezoid(x, y, axis=0)",
    KNOTS + "np.interp(x, knots, u), np.interp(0.5, knots, i), np.interp(w + 0.001, knots, u, -7, 7)",
    "np.convolve(u, w), np.convolve(u, w, 'same'), np.convolve(u, w, 'valid'), np.convolve(i, [1, 2])",
    "np.correlate(u, w), np.correlate(u, w, 'same'), np.correlate(u, w, 'full')",
    "np.pad(x, 1), np.pad(j, ((0, 1), (2, 0)), constant_values=-1)",
    "np.pad(u, (1, 2), constant_values=(3, 0.5))",
    "np.pad(x, 2, 'edge'), np.pad(u, 6, 'reflect'), np.pad(x, (1, 3), 'symmetric'), np.pad(u, 3, 'wrap')",
    "np.outer(u, x), np.outer(i, i), np.inner(u, v), np.inner(t, x), np.inner(2, u), np.vdot(x, y)",
    "np.trace(x), x.trace(1), np.trace(t, 0, 1, 2), np.trace(j), np.kron(x, a), np.kron(i, j)",
    "np.tensordot(t, x), np.tensordot(x, a, 1), np.tensordot(u, w, 0), np.tensordot(t, x, ([2, 1], [1, 0]))",
    "np.cross(w[:, None] * [1, 2, 3] + 1, [0.5, 2, -1]), np.cross([1, 2, 3], [[4], [5], [7]], axis=0)",
    "np.einsum('ij,jk', x, a), np.einsum('ji', x), np.einsum('ii', a), np.einsum('kii->ik', s)",
    "np.einsum('i, ij, j ->', w, x, u), np.einsum('bij,bkj->bik', t, s, optimize=True)",
    "np.einsum('ij->j', j), np.einsum('i->', i > 1)",
    "np.einsum('...j,...j', t, x), np.einsum('i...,i', t.mT.T, w), np.einsum(',i', 2, u)",
    "np.vander(u), np.vander(i, 3, increasing=True), np.polyval(u, x), np.polyval(i, 2)",
    "np.polyval([1, 2], u), np.polyder(u), np.polyder(i, 2), np.polyint(i)",
    SPECIAL
    + "expit(x), expit(0), log_expit(30 * x), logit((j + 1) / 6), xlogy(j, j), xlogy(0.5, abs(u) + 1)",
    SPECIAL + "softmax(x), softmax(30 * t, axis=1), log_softmax(x, -1), softmax(i)",
    SPECIAL + "logsumexp(x), logsumexp(t, (0, 2), keepdims=True), logsumexp(x, 1, i + 1), logsumexp(1.5)",
    SPECIAL + "erf(x), erfc(u), gammaln(i + 1), gamma(abs(u) + 0.5)",
]
THREE_OR_MORE = [
    SPREAD + "x.var(ddof=1), f.std(), np.std(f, 1, ddof=2, keepdims=True), np.nanstd(f, 0, ddof=1)",
    "np.cov(x), np.cov(x, rowvar=False), np.cov(u), np.cov(u, v, bias=True), np.cov(x, y, False, ddof=2)",
    SPREAD + "np.corrcoef(f), np.corrcoef(f, rowvar=False), np.corrcoef(f[0], f[1]), np.corrcoef(f[0])",
    KNOTS + "np.gradient(u), np.gradient(x, 0.5), np.gradient(x, 2, knots), np.gradient(j, axis=0)",
    KNOTS + "np.gradient(u, knots, edge_order=2), np.gradient(t, 0.1, axis=(0, 2), edge_order=2)",
    KNOTS + "np.polyfit(knots, u, 2), np.polyfit(knots, x.T, 1), np.polyfit(knots, u, 1, w=i + 1)",
]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy warns of a row of NaN.
@pytest.mark.parametrize("code", ANY_SIZE + THREE_OR_MORE)
def test_a_function_agrees_with_numpy(code):
    agrees_on_generated_arrays(code, least_size=3 if code in THREE_OR_MORE else 1)


def test_infinities_agree_with_scipy():
    code = (
        "z = np.array([[-np.inf, 0, 1], [-np.inf] * 3]); logsumexp(z, 1), softmax(z[0]), expit(z), expit(-z)"
    )
    agrees(SPECIAL + code)
    agrees(SPECIAL + "logit([0, 1]), logsumexp([1, 900], b=[2, 0])")


@pytest.mark.parametrize(
    "code",
    [
        "np.polyfit([1, 1, 2], [1, 2, 3], 2)",
        "np.interp(1, [0, 2, 1], [1, 2, 3])",
        "np.cov([[1, 2, 3]], rowvar=False)",
    ],
)
def test_a_result_that_numpy_does_not_define_is_undetermined(code):
    with pytest.raises(Undetermined):
        run(code, Arithmetic())


@pytest.mark.parametrize(
    "code",
    [
        "np.pad([1], 1, 'mean')",
        "np.histogram([1], 'auto')",
        "np.quantile([1], 0.5, method='hazen')",
        "np.cross([1, 2], [3, 4])",
        "np.einsum([1], [0])",
        "np.cov([1, 2], fweights=[1, 2])",
    ],
)
def test_an_option_that_is_not_covered_is_refused(code):
    with pytest.raises(Misuse):
        run(code, Arithmetic())
