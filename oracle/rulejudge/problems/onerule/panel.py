"""Correct float64 solutions, written as differently as people write them."""

import numpy as np

from rulejudge.define.problem import FLOAT32
from rulejudge.numerics.floats import ULP, Floats, exp, total
from rulejudge.problems.onerule.plain import Round, Solver, keeping, sigmoid


def _direct(now: Round) -> Floats:
    return now.loss(now.sums / now.sizes) / now.data.m


def _shortcut(now: Round) -> Floats:
    squares: float = total(now.residuals * now.residuals)
    return (squares - now.over_groups(now.sums * now.sums, now.sizes)) / now.data.m


def _mirrored(h: Floats) -> Floats:
    """Like (1 + tanh) / 2, this cancels at negative scores, where the plain sigmoid does not."""
    return 1 - 1 / (1 + exp(h))


def _derivative(f: Floats, h: Floats) -> Floats:
    """This is more accurate than F(1 - F), so its rounding does not cancel that of the residual."""
    return (small := exp(-np.abs(h))) / ((1 + small) * (1 + small))


BACKWARDS = keeping(lambda data: slice(None, None, -1))
BY_CLASS = keeping(lambda data: np.argsort(data.y, kind="stable"))
"""This is the worst order: all the negative residuals, then all the positive ones."""

# fmt: off
PANEL = {
    "plain": Solver(errors=_direct),
    "shortcut error": Solver(BACKWARDS, errors=_shortcut, weight=lambda f, _: f - f * f),
    "stable sigmoid": Solver(BY_CLASS, errors=_direct,
                             sigmoid=lambda h: np.where(h < 0, small := exp(-abs(h)), 1) / (1 + small)),
    "odds sigmoid": Solver(BY_CLASS, errors=_shortcut, sigmoid=lambda h: (odds := exp(h)) / (1 + odds)),
    "mirrored sigmoid": Solver(BACKWARDS, errors=_direct, sigmoid=_mirrored),
    "derivative weight": Solver(errors=_direct, weight=_derivative),
    "mirrored, derivative": Solver(errors=_shortcut, sigmoid=_mirrored, weight=_derivative),
    "sigmoid an ulp low": Solver(errors=_direct, sigmoid=lambda h: sigmoid(h) * (1 - ULP)),
    "exp 4 ulps high": Solver(BACKWARDS, errors=_direct, sigmoid=lambda h: 1 / (1 + exp(-h) * (1 + 4 * ULP))),
    # Its exp is up to three ulps off either way, and like any library's the same for the same argument.
    "erratic exp": Solver(errors=_shortcut,
                          sigmoid=lambda h: 1 / (1 + exp(-h) * (1 + ((-h).view(np.int64) % 7 - 3) * ULP))),
    FLOAT32: Solver(first_scores=np.float32, sigmoid=lambda h: 1 / (1 + np.float32(exp(-h))),
                    residual=lambda y, f: np.float32(y) - f),
}
