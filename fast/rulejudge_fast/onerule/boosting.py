"""The rounds of OneRule boosting, with an estimate of their own error.

Error bounds carried from round to round grow too fast to be of use. Instead, a shadow copy of the scores
goes through the same rounds while being shaken far harder than rounding shakes the real ones. How far the
shadow strays is taken as the error.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge_fast.errors import PrecisionError
from rulejudge_fast.onerule.candidates import Candidates
from rulejudge_fast.onerule.ties import TieTest

Floats = NDArray[np.float64]

SHAKE = 2.0**-46
SMALLEST_WEIGHT = 1e-290
SMALLEST_NORM = 1e-140
MAX_OVERSHOOT = 709


class Model(NamedTuple):
    start: float
    features: list[int]
    leaves: list[Floats]


@np.errstate(all="ignore")
def fit(
    columns: NDArray[np.integer],
    classes: NDArray[np.integer],
    rounds: int,
    accuracy: float | None,
    learning_rate: float = 1,
    sample_weight: Floats | None = None,
) -> Model:
    """Fit to one row of `columns` a feature, with values 0..s-1, and both classes.

    An exact tie goes to the lowest feature. Raises PrecisionError where a choice is in doubt, or where a
    leaf may be further than `accuracy` from the truth. With no accuracy it refuses only a Newton step that
    overshoots, and a close call goes to the lowest feature.

    The test for ties knows only the plain model, so a learning rate or sample weights need no accuracy.
    The weights are above 0 and at most 1, so that they lengthen no error.
    """
    m = len(classes)
    zeros, ones = np.bincount(classes, sample_weight).tolist()
    model = Model(math.log(ones / zeros), [], [])
    candidates = Candidates(columns, sample_weight)
    ties = TieTest(columns, classes)
    centred = classes - 0.5
    # Row 0 is real, and row 1 the shadow.
    scores = np.full((2, m), model.start)
    shakes = 1 + SHAKE * np.cos(np.arange(m + rounds, dtype=np.float64) ** 2)
    groups = np.empty((2, m), dtype=np.intp)

    for index in range(rounds):
        _refuse_overshoot(scores[0], centred, index)
        scores[1] *= shakes[index : index + m]
        wholes, tails, weights = _derivatives(scores, centred)

        best = candidates.contenders(*_residuals_and_doubt(wholes + tails))
        if len(best) > 1 and accuracy is not None and not ties.all_equal(best, model.features):
            raise PrecisionError(
                f"round {index + 1}: float64 cannot tell features {best[0]} and {best[1]} apart"
            )
        feature = best[0]
        candidates.remove(feature)

        count = candidates.value_counts[feature]
        groups[0] = columns[feature]
        np.add(groups[0], count, out=groups[1])
        if sample_weight is not None:
            wholes, tails, weights = (part * sample_weight for part in (wholes, tails, weights))
        whole, tail, weight = (np.bincount(groups.ravel(), part.ravel()) for part in (wholes, tails, weights))
        leaves = (whole + tail) / weight
        if accuracy is None:
            # 0 / 0 comes from rows that are all fitted past float64's reach, which no leaf would change.
            leaves = learning_rate * np.nan_to_num(leaves)
        else:
            sound = (np.abs(leaves[count:] - leaves[:count]) <= accuracy) & (weight[:count] > SMALLEST_WEIGHT)
            if not sound.all():
                raise PrecisionError(
                    f"round {index + 1}, feature {feature}: float64 cannot give the leaf for value "
                    f"{sound.argmin()} to within {accuracy:g}"
                )
        scores += leaves.take(groups, mode="wrap")
        model.features.append(feature)
        model.leaves.append(leaves[:count])
    if accuracy is None:
        _refuse_overshoot(scores[0], centred, rounds)
    return model


def _refuse_overshoot(scores: Floats, centred_classes: Floats, rounds_done: int) -> None:
    # The sum of squares costs a third as much, and nearly always settles it.
    if scores.dot(scores) > MAX_OVERSHOOT**2 and (scores * centred_classes).min() < -MAX_OVERSHOOT / 2:
        raise PrecisionError(f"round {rounds_done}: the Newton step overshoots float64's range")


def _derivatives(scores: Floats, centred_classes: Floats) -> tuple[Floats, Floats, Floats]:
    """The residuals y - F in two parts, and the weights F(1 - F), none of which cancels.

    A residual is a whole number plus the smaller of F and 1 - F, with a sign.
    """
    tails = np.abs(scores)
    np.exp(tails, out=tails)
    tails += 1
    np.reciprocal(tails, out=tails)
    weights = 1 - tails
    weights *= tails
    return centred_classes - np.copysign(0.5, scores), np.copysign(tails, scores, out=tails), weights


def _residuals_and_doubt(copies: Floats) -> tuple[Floats, float]:
    """The real residuals, and how far from the truth they may be, as a Euclidean distance."""
    residuals, strays = copies[0], copies[1] - copies[0]
    doubt = math.sqrt(strays.dot(strays)) + SHAKE * math.sqrt(residuals.dot(residuals))
    return residuals, doubt + SMALLEST_NORM
