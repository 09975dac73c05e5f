"""The rounds, with an estimate of their own error.

Error bounds carried from round to round grow too fast to be of use. Instead, shadow copies of the scores
go through the same rounds while being shaken far harder than rounding shakes the real ones. How far the
shadows stray is taken as the error.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge_fast.onerule.candidates import Candidates
from rulejudge_fast.onerule.ties import TieTest

Floats = NDArray[np.float64]

COPIES = 3
SHAKE = 2.0**-46
SMALLEST_WEIGHT = 1e-290
SMALLEST_NORM = 1e-140
LARGEST_OVERSHOOT = 709


class Model(NamedTuple):
    start: float
    features: list[int]
    leaves: list[Floats]


class PrecisionError(ArithmeticError):
    """Float64 cannot vouch for the model."""


@np.errstate(all="ignore")
def fit(columns: NDArray[np.integer], classes: NDArray[np.integer], rounds: int, accuracy: float) -> Model:
    """Fit to one row of `columns` a feature, with values 0..s-1, and both classes.

    An exact tie goes to the lowest feature. Raises PrecisionError where a choice is in doubt, or where a
    leaf may be further than `accuracy` from the truth.
    """
    m = len(classes)
    ones = int(classes.sum())
    model = Model(math.log(ones / (m - ones)), [], [])
    candidates = Candidates(columns)
    ties = TieTest(columns, classes)
    scores = np.full((COPIES, m), model.start)
    centred = classes - 0.5
    copy_numbers = np.arange(COPIES)[:, None]
    shakes = SHAKE * np.cos(np.arange(COPIES * (m + rounds), dtype=np.float64) ** 2).reshape(COPIES, -1)
    shakes[0] = 0

    for index in range(rounds):
        if (scores[0] * centred).min() < -LARGEST_OVERSHOOT / 2:
            raise PrecisionError(f"round {index}: the Newton step overshoots float64's range")
        # The residual y - F is a whole number plus the smaller of F and 1 - F, with a sign. Kept apart,
        # neither part cancels, and nor does the weight.
        sizes = np.abs(scores)
        sizes += (sizes + 1) * shakes[:, index : index + m]
        tails = 1 / (1 + np.exp(sizes))
        weights = tails - tails * tails
        tails = np.copysign(tails, scores)
        wholes = centred - np.copysign(0.5, scores)

        best = candidates.contenders(*_residuals_and_doubt(wholes + tails))
        if len(best) > 1 and not ties.all_equal(best, model.features):
            raise PrecisionError(
                f"round {index + 1}: float64 cannot tell features {best[0]} and {best[1]} apart"
            )
        feature = best[0]
        candidates.remove(feature)

        count = candidates.value_counts[feature]
        groups = (columns[feature] + count * copy_numbers).ravel()
        whole, tail, weight = (np.bincount(groups, part.ravel()) for part in (wholes, tails, weights))
        leaves = (whole + tail) / weight
        scores += leaves.take(groups).reshape(COPIES, m)

        copies = leaves.reshape(COPIES, count)
        sound = (np.abs(copies - copies[0]) <= accuracy) & (weight[:count] > SMALLEST_WEIGHT)
        if not sound.all():
            raise PrecisionError(
                f"round {index + 1}, feature {feature}: float64 cannot give the leaf for value "
                f"{sound.all(axis=0).argmin()} to within {accuracy:g}"
            )
        model.features.append(feature)
        model.leaves.append(copies[0])
    return model


def _residuals_and_doubt(copies: Floats) -> tuple[Floats, float]:
    """The real residuals, and how far from the truth they may be, as a Euclidean distance."""
    residuals = copies[0]
    strays = (copies[1:] - residuals).ravel()
    return residuals, math.sqrt(strays @ strays) + SHAKE * math.sqrt(residuals @ residuals) + SMALLEST_NORM
