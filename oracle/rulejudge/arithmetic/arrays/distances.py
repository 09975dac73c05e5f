"""`scipy.spatial.distance`: the distances between the rows of tables."""

from collections.abc import Callable
from typing import Any

from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Misuse


def _squared(np: Numpy, u: Any, v: Any) -> Any:
    differences = u - v
    return np.sum(differences * differences, axis=-1)


def _cosine(np: Numpy, u: Any, v: Any) -> Any:
    return 1 - np.sum(u * v, axis=-1) / np.sqrt(np.sum(u * u, axis=-1) * np.sum(v * v, axis=-1))


METRICS: dict[str, Callable[[Numpy, Any, Any], Any]] = {
    "euclidean": lambda np, u, v: np.sqrt(_squared(np, u, v)),
    "sqeuclidean": _squared,
    "cityblock": lambda np, u, v: np.sum(abs(u - v), axis=-1),
    "chebyshev": lambda np, u, v: np.max(abs(u - v), axis=-1),
    "cosine": _cosine,
}


def _distances(np: Numpy, u: Any, v: Any, metric: str) -> Any:
    if metric not in METRICS:
        raise Misuse(f"the metric {metric!r} is not covered; use one of {', '.join(METRICS)}")
    if u.shape[-1] != v.shape[-1]:
        raise ValueError("the two tables must have the same number of columns")
    return METRICS[metric](np, u, v)


@provides("scipy.spatial.distance.cdist")
def cdist(np: Numpy, XA: Any, XB: Any, metric: str = "euclidean") -> Any:
    return _distances(np, np.asarray(XA, float)[:, None, :], np.asarray(XB, float)[None, :, :], metric)


@provides("scipy.spatial.distance.pdist")
def pdist(np: Numpy, X: Any, metric: str = "euclidean") -> Any:
    X = np.asarray(X, float)
    first, second = np.triu_indices(len(X), 1)
    return _distances(np, X[first, :], X[second, :], metric)
