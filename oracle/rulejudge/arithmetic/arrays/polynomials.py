"""Polynomials as lists of coefficients, the highest power first."""

from typing import Any

from rulejudge.arithmetic.arrays.linalg.least_squares import EPSILON
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Undetermined


@provides()
def vander(np: Numpy, x: Any, N: Any = None, increasing: bool = False) -> Any:
    x = np.asarray(x)
    if x.ndim != 1:
        raise ValueError("x must be a one-dimensional array or sequence.")
    powers = x[:, None] ** np.arange(len(x) if N is None else N)
    return powers if increasing else powers[:, ::-1]


@provides()
def polyval(np: Numpy, p: Any, x: Any) -> Any:
    x = np.asarray(x)
    value = np.zeros_like(x)
    for coefficient in np.asarray(p):
        value = value * x + coefficient
    return value


@provides()
def polyder(np: Numpy, p: Any, m: Any = 1) -> Any:
    p = np.asarray(p)
    for _ in range(m):
        p = p[:-1] * np.arange(len(p) - 1, 0, -1)
    return p


@provides()
def polyint(np: Numpy, p: Any) -> Any:
    p = np.asarray(p)
    return np.concatenate([p / np.arange(len(p), 0, -1), [0]])


@provides()
def polyfit(np: Numpy, x: Any, y: Any, deg: Any, rcond: Any = None, *, w: Any = None) -> Any:
    powers, y = vander(np, np.asarray(x, float), deg + 1), np.asarray(y, float)
    if w is not None:
        powers, y = (powers.T * w).T, (y.T * w).T
    lengths = np.linalg.norm(powers, axis=0)
    cutoff = len(powers) * EPSILON if rcond is None else rcond
    scaled, _, rank, _ = np.linalg.lstsq(powers / lengths, y, cutoff)
    if rank <= deg:
        # NumPy only warns, but which of the polynomials it returns depends on how it scales the columns.
        raise Undetermined("the points do not determine a polynomial of that degree")
    return (scaled.T / lengths).T
