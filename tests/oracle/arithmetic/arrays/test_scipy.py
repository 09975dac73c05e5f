"""Distances and distributions against the real SciPy, in each arithmetic."""

import pytest

from tests.oracle.arithmetic.arrays.shaped import agrees_on_generated_arrays

IMPORT = (
    "from scipy.spatial.distance import cdist, pdist; from scipy.stats import norm, multivariate_normal; "
)
METRICS = "('sqeuclidean', 'cityblock', 'chebyshev')"


@pytest.mark.parametrize(
    "code",
    [
        f"cdist(x, x[:2] + 0.125), [cdist(x, x, each) for each in {METRICS}]",
        "cdist(x + 20, x - 30, metric='cosine'), pdist(x, 'cityblock')",
        "norm.pdf(x), norm.logpdf(x, 1, 2.5), norm.cdf(x, loc=x[0], scale=3), norm.sf(0.5)",
        "c = x.T @ x + np.eye(x.shape[1]); multivariate_normal.logpdf(x, x[0], c)",
        "multivariate_normal.pdf(x[-1], mean=x[0], cov=2), multivariate_normal.pdf(x, x[0], 1 + x[0] ** 2)",
    ],
)
def test_a_function_agrees_with_scipy(code):
    agrees_on_generated_arrays(IMPORT + code)
