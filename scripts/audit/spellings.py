"""Many correct float64 implementations of OneRule, to test the error bound against."""

from dataclasses import replace

import numpy as np

from rulejudge.arithmetic.floats import Floats, U, total
from rulejudge.problems.onerule.bounds import GUARD
from rulejudge.problems.onerule.plain import Round, Solver, keeping


def _direct(now: Round) -> Floats:
    return now.loss(now.sums / now.sizes) / now.data.m


def _shortcut(now: Round) -> Floats:
    squares: float = total(now.residuals * now.residuals)
    return (squares - now.over_groups(now.sums * now.sums, now.sizes)) / now.data.m


def _plain(h: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-h)))


def _first_by_a_margin(errors: Floats, margin: float) -> int:
    best = 0
    for place, error in enumerate(errors):
        best = place if error < errors[best] - margin else best
    return best


SIGMOIDS = {
    "plain": _plain,
    "stable": lambda h: np.where(h < 0, small := np.exp(-abs(h)), 1) / (1 + small),
    "odds": lambda h: np.exp(h) / (1 + np.exp(h)),
    "mirrored": lambda h: 1 - 1 / (1 + np.exp(h)),
    "tanh": lambda h: (1 + np.tanh(h / 2)) / 2,
    "power of e": lambda h: 1 / (1 + np.e**-h),
    "logaddexp": lambda h: np.exp(-np.logaddexp(0, -h)),
    "score less logaddexp": lambda h: np.exp(h - np.logaddexp(0, h)),
    "exp 4 ulps high": lambda h: 1 / (1 + np.exp(-h) * (1 + 8 * U)),
}
WEIGHTS = {
    "product": lambda f, h: f * (1 - f),
    "difference": lambda f, h: f - f * f,
    "derivative": lambda f, h: np.exp(-abs(h)) / (1 + np.exp(-abs(h))) ** 2,
    "cosh": lambda f, h: 1 / (2 + 2 * np.cosh(h)),
}
ORDERS = {
    "forwards": keeping(lambda data: slice(None)),
    "backwards": keeping(lambda data: slice(None, None, -1)),
    "by class": keeping(lambda data: np.argsort(data.y, kind="stable")),
}
GUARDED = Solver(
    sigmoid=lambda h: _plain(h.clip(-30, 30)).clip(GUARD, 1 - GUARD),
    weight=lambda f, h: np.maximum(f * (1 - f), GUARD) + GUARD,
    leaf=lambda sums, weights, sizes: np.where(
        weights < GUARD, 0, sums / (np.maximum(weights, GUARD) + GUARD)
    ),
    choose=lambda errors: _first_by_a_margin(errors, GUARD),
)


def spellings(every: bool = False) -> dict[str, Solver]:
    """Return the implementations by name.

    Each sigmoid goes with each weight or, to save time, with two. Orders and errors take turns.
    """
    found = {"all guards": GUARDED}
    found["all guards, later wins"] = replace(
        GUARDED, choose=lambda errors: _first_by_a_margin(errors, -GUARD)
    )
    for i, (sigmoid_name, sigmoid) in enumerate(SIGMOIDS.items()):
        for j, (weight_name, weight) in enumerate(WEIGHTS.items()):
            if every or (i + j) % 2:
                order_name, order = list(ORDERS.items())[(i + j // 2) % 3]
                errors = (_direct, _shortcut)[j // 2]
                name = f"{sigmoid_name}, {weight_name}, {order_name}"
                found[name] = Solver(order, errors=errors, sigmoid=sigmoid, weight=weight)
    return found
