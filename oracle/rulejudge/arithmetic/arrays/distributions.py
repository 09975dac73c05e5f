"""`scipy.stats`: the normal distributions."""

from typing import Any

from rulejudge.arithmetic.arrays.module import Numpy, provides


@provides("scipy.stats.norm.logpdf")
def log_density(np: Numpy, x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    z = (np.asarray(x, float) - loc) / scale
    return -(z * z + np.log(2 * np.pi)) / 2 - np.log(scale)


@provides("scipy.stats.norm.pdf")
def density(np: Numpy, x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return np.exp(log_density(np, x, loc, scale))


@provides("scipy.stats.norm.sf")
def upper_tail(np: Numpy, x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return np.elementary("erfc", (np.asarray(x, float) - loc) / scale / np.sqrt(2)) / 2


@provides("scipy.stats.norm.cdf")
def lower_tail(np: Numpy, x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return upper_tail(np, loc, np.asarray(x, float), scale)


@provides("scipy.stats.multivariate_normal.logpdf")
def joint_log_density(np: Numpy, x: Any, mean: Any, cov: Any = 1) -> Any:
    """The logarithm of the density at each point.

    As in SciPy, the covariance may be a number or a diagonal, and the result has no axis of length 1.
    """
    mean, x, cov = np.atleast_1d(np.asarray(mean, float)), np.asarray(x, float), np.asarray(cov, float)
    size = len(mean)
    lower = np.linalg.cholesky(cov if cov.ndim == 2 else cov * np.eye(size))
    points = x[..., None] if size == 1 and x.ndim < 2 else x
    z = np.linalg.solve(lower, (points - mean).reshape(-1, size).T)
    logs = -(np.sum(z * z, axis=0) + size * np.log(2 * np.pi)) / 2 - np.sum(np.log(np.diag(lower)))
    return np.squeeze(logs.reshape(points.shape[:-1]))[()]


@provides("scipy.stats.multivariate_normal.pdf")
def joint_density(np: Numpy, x: Any, mean: Any, cov: Any = 1) -> Any:
    return np.exp(joint_log_density(np, x, mean, cov))
