"""`scipy.special`, by the stable formulas that a teacher would write, so that their naive forms follow."""

from functools import partial
from typing import Any

from rulejudge.arithmetic.arrays.module import Numpy, provides


@provides("scipy.special.expit")
def expit(np: Numpy, x: Any) -> Any:
    x = np.asarray(x, float)
    return np.exp(np.minimum(x, 0)) / (1 + np.exp(-abs(x)))


@provides("scipy.special.log_expit")
def log_expit(np: Numpy, x: Any) -> Any:
    x = np.asarray(x, float)
    return np.minimum(x, 0) - np.log1p(np.exp(-abs(x)))


@provides("scipy.special.logit")
def logit(np: Numpy, p: Any) -> Any:
    p = np.asarray(p, float)
    return np.log(p / (1 - p))


@provides("scipy.special.softmax")
def softmax(np: Numpy, x: Any, axis: Any = None) -> Any:
    x = np.asarray(x, float)
    powers = np.exp(x - _shift(np, x, axis))
    return powers / np.sum(powers, axis=axis, keepdims=True)


@provides("scipy.special.log_softmax")
def log_softmax(np: Numpy, x: Any, axis: Any = None) -> Any:
    x = np.asarray(x, float)
    shifted = x - _shift(np, x, axis)
    return shifted - np.log(np.sum(np.exp(shifted), axis=axis, keepdims=True))


@provides("scipy.special.logsumexp")
def logsumexp(np: Numpy, a: Any, axis: Any = None, b: Any = None, keepdims: bool = False) -> Any:
    a = np.atleast_1d(np.asarray(a, float))
    if b is not None:
        a = np.where(np.asarray(b) == 0, -np.inf, a)  # A term with no weight must not set the shift.
    shift = _shift(np, a, axis)
    powers = np.exp(a - shift)
    total = np.sum(powers if b is None else powers * b, axis=axis, keepdims=keepdims)
    return np.log(total) + shift.reshape(total.shape)


def _shift(np: Numpy, x: Any, axis: Any) -> Any:
    largest = np.max(x, axis=axis, keepdims=True)
    return np.where(np.isfinite(largest), largest, 0)


@provides("scipy.special.xlogy")
def xlogy(np: Numpy, x: Any, y: Any) -> Any:
    return x * np.log(np.where(np.asarray(x) == 0, 1, y))


def _elementary(name: str, np: Numpy, x: Any) -> Any:
    return np.elementary(name, x)


for _name, _in_math in {"erf": "erf", "erfc": "erfc", "gamma": "gamma", "gammaln": "lgamma"}.items():
    provides(f"scipy.special.{_name}")(partial(_elementary, _in_math))
