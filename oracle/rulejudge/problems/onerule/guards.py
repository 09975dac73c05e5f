"""Mistakes that come in sizes: epsilons, clips, stops and roundings that the statement lacks."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from rulejudge.arithmetic.floats import Floats
from rulejudge.problems.onerule.formats import Output
from rulejudge.problems.onerule.plain import Solver, sigmoid

Clipping = Callable[[float, float], Solver]


class Guard(NamedTuple):
    name: str
    description: str
    """The id of a message, whose one argument is `size`."""
    solver: Callable[[float], Solver]
    sizes: str
    """The sizes in the catalogue, the coarsest first. The default pack must catch even the last."""


def _scan(beats: Callable[[float, float], bool]) -> Solver:
    """A solver that chooses in one pass, keeping the best error so far."""
    return Solver(choose=lambda e: reduce(lambda at, j: j if beats(e[j], e[at]) else at, range(len(e))))


def _rounded(x: Floats, step: float) -> Floats:
    return np.asarray(np.rint(x / step) * step)


def _clips(name: str, what: str, clipping: Clipping, both: str, low: str, high: str) -> list[Guard]:
    """The three forms of a clip: on both sides, and on either alone."""
    return [
        Guard(
            f"{name}-within", f"keeps {what} between -{{size}} and {{size}}", lambda x: clipping(-x, x), both
        ),
        Guard(f"{name}-above-minus", f"keeps {what} above -{{size}}", lambda x: clipping(-x, np.inf), low),
        Guard(f"{name}-below", f"keeps {what} below {{size}}", lambda x: clipping(-np.inf, x), high),
    ]


def _clipped_chances(low: float, high: float) -> Solver:
    return Solver(sigmoid=lambda scores: sigmoid(scores).clip(low, high))


def _printing(spec: str) -> Solver:
    return Solver(write=lambda rows: Output(rows).rounded(spec))


# fmt: off
FAMILIES = {
    "Compare the errors as they are, with <: the least is unique, and may win by very little.": [
        Guard("better-by", "takes a later feature only if its error is less by {size}",
              lambda x: _scan(lambda error, best: error < best - x), "1e-3 1e-4 1e-6 1e-9"),
        Guard("no-worse-by", "takes a later feature unless its error is greater by {size}",
              lambda x: _scan(lambda error, best: error < best + x), "1e-6 1e-9"),
        Guard("better-by-share", "takes a later feature only if its error is less by a fraction {size}",
              lambda x: _scan(lambda error, best: error < best * (1 - x)), "1e-5 1e-6 1e-9"),
        Guard("no-worse-by-share", "takes a later feature unless its error is greater by a fraction {size}",
              lambda x: _scan(lambda error, best: error < best * (1 + x)), "1e-6 1e-9"),
        Guard("errors-rounded-to", "rounds the errors to {size} before it compares them",
              lambda x: Solver(errors=lambda now: _rounded(now.errors, x)), "1e-2 1e-3 1e-4 1e-6 1e-9"),
    ],
    "Start the search for the least error from infinity: after an overshoot, every error can be large.": [
        Guard("best-error-starts-at", "finds no feature unless its error is below {size}",
              lambda x: Solver(choose=lambda errors: errors.argmin() if errors.min() < x else None),
              "0.25 0.5 0.7"),
    ],
    "Divide by the sum of F(1-F) as it is: it can be tiny, and in these tests it is never 0.": [
        Guard("denominator-plus", "adds {size} to a leaf's denominator",
              lambda x: Solver(leaf=lambda sums, weights, _: sums / (weights + x)),
              "1 1e-2 1e-3 1e-4 1e-5 1e-6 1e-7 1e-8 1e-9"),
        Guard("denominator-at-least", "raises a leaf's denominator to at least {size}",
              lambda x: Solver(leaf=lambda sums, weights, _: sums / np.maximum(weights, x)),
              "1e-6 1e-8"),
        Guard("no-leaf-if-denominator-below", "makes a leaf 0 where its denominator is below {size}",
              lambda x: Solver(leaf=lambda sums, weights, _: np.where(weights < x, 0, sums / weights)),
              "1e-6 1e-8"),
        Guard("no-leaf-if-numerator-below", "makes a leaf 0 where its residuals sum to less than {size}",
              lambda x: Solver(leaf=lambda sums, weights, _: np.where(abs(sums) < x, 0, sums / weights)),
              "1e-6 1e-9"),
        Guard("weight-at-least", "raises each row's F(1-F) to at least {size}",
              lambda x: Solver(weight=lambda f, _: np.maximum(f * (1 - f), x)), "1e-6 1e-9"),
    ],
    "Leave the probabilities and residuals unclipped: the tiny ones decide some leaves.": [
        Guard("chances-clipped-by", "keeps F between {size} and 1 - {size}",
              lambda x: _clipped_chances(x, 1 - x), "1e-2 1e-3 1e-4 1e-5 1e-6 1e-7 1e-8 1e-9"),
        Guard("chances-above", "keeps F above {size}", lambda x: _clipped_chances(x, 1), "1e-6 1e-9"),
        Guard("chances-short-of-1-by", "keeps F below 1 - {size}", lambda x: _clipped_chances(0, 1 - x),
              "1e-6 1e-9"),
        Guard("residuals-short-of-1-by", "keeps the residuals below 1 - {size}",
              lambda x: Solver(residual=lambda y, f: (y - f).clip(max=1 - x)),
              "1e-3 1e-6 1e-9"),
        Guard("residuals-short-of-minus-1-by", "keeps the residuals above -1 + {size}",
              lambda x: Solver(residual=lambda y, f: (y - f).clip(min=x - 1)),
              "1e-3 1e-6 1e-9"),
    ],
    "Leave the scores unclipped: in these tests, exp does not overflow.": [
        *_clips("exponents", "the sigmoid's argument",
                lambda low, high: Solver(sigmoid=lambda scores: sigmoid(scores.clip(low, high))),
                both="5 10 15 20", low="20", high="20"),
        *_clips("scores", "the stored scores",
                lambda low, high: Solver(update=lambda scores, steps: (scores + steps).clip(low, high)),
                both="10 50 100", low="200", high="200"),
    ],
    "Leave the leaves unclipped: a Newton step can be in the hundreds.": _clips(
        "leaves", "the leaves",
        lambda low, high: Solver(leaf=lambda sums, weights, _: (sums / weights).clip(low, high)),
        both="1 2 3 4 5 10 100", low="500", high="500",
    ),
    "Run all k rounds, however little is left to learn.": [
        Guard("stops-at-error", "stops once the least error is below {size}",
              lambda x: Solver(stop_after=lambda now, _: now.errors.min() < x), "1e-6 1e-9"),
        Guard("stops-at-residuals", "stops once all residuals are below {size}",
              lambda x: Solver(stop=lambda now, _: abs(now.residuals).max() < x), "1e-3 1e-6"),
        Guard("stops-at-gain", "stops where the best feature lowers the error by less than {size}",
              lambda x: Solver(stop=lambda now, _: now.gains.max() < x), "1e-4 1e-9 1e-30"),
        Guard("stops-at-leaves", "stops where all of a rule's leaves are below {size}",
              lambda x: Solver(stop=lambda _, leaves: abs(leaves).max() < x), "1e-12"),
        Guard("stops-after-leaves", "stops after a rule whose leaves are all below {size}",
              lambda x: Solver(stop_after=lambda _, leaves: abs(leaves).max() < x), "1e-3 1e-4"),
    ],
    "Round only what you print: later rounds can magnify an error a million times.": [
        Guard("steps-rounded-to", "rounds each leaf to {size} before adding it to the scores",
              lambda x: Solver(update=lambda scores, steps: scores + _rounded(steps, x)),
              "1e-2 1e-3 1e-4 1e-6"),
        Guard("first-score-rounded-to", "starts the scores from h0 rounded to {size}",
              lambda x: Solver(first_scores=lambda starts: _rounded(starts, x)), "1e-3 1e-6"),
        Guard("chances-rounded-to", "rounds F to {size}",
              lambda x: Solver(sigmoid=lambda scores: _rounded(sigmoid(scores), x)),
              "1e-2 1e-3 1e-4 1e-6 1e-9"),
        Guard("residuals-rounded-to", "rounds the residuals to {size}",
              lambda x: Solver(residual=lambda y, f: _rounded(y - f, x)), "1e-6 1e-9"),
    ],
    "Print at least three digits after the point; six are safe.": [
        Guard("decimals", "prints too few decimals, only {size}",
              lambda x: _printing(f".{x:.0f}f"), "1 2"),
        Guard("significant-digits", "prints only {size} significant digits",
              lambda x: _printing(f".{x:.0f}g"), "3 4 5"),
    ],
}
"""The guards, under the advice that they share."""
# fmt: on

GUARDS = {guard.name: guard for guards in FAMILIES.values() for guard in guards}
