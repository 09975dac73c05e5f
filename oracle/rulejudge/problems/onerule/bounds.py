"""The most that a correct float64 solution can err in each round.

`docs/internals/onerule.md` has the argument.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from rulejudge.arithmetic import affine
from rulejudge.arithmetic.affine import AffineForms, Doubles
from rulejudge.arithmetic.floats import U, exp, total
from rulejudge.problems.onerule.formats import Dataset
from rulejudge_reference.enclosures import Enclosure
from rulejudge_reference.onerule import Model

GUARD = 1e-12
"""The largest epsilon that is part of a correct solution."""
HUGE = Fraction(10**300)  # A leaf may be larger than any float.


class RoundBound(NamedTuple):
    scores: Doubles
    """The true scores as the round starts, like the residuals, weights and leaves."""
    residuals: Doubles
    weights: Doubles
    leaves: Doubles
    leaf_errors: Doubles
    lead_errors: dict[int, float]
    """The most that a solution, with its epsilon, can misjudge the winner's lead over each feature."""


def formula_errors(scores: Doubles) -> Doubles:
    """The most that any implementation of F, of a residual or of a weight errs at the score that it takes.

    The second term is for exp(H - log(1 + e^H)), which rounds at the size of H before it cancels.
    """
    return U * (16 + 4 * np.clip(scores + 1, 0, 40))


def sum_error(count: Doubles) -> Doubles:
    """The error bound of a sum of `count` terms up to 1 in size.

    It holds in any order, even for a difference of two sums.
    """
    return 2 * U * count * count


def bounds(data: Dataset, model: Model, guard: float = GUARD) -> Iterator[RoundBound]:
    """The error bounds of each round.

    The bounds hold for a solution that has made the model's choices so far. Past 1 they are infinite.
    """
    m, counts = data.m, [np.bincount(column).astype(np.float64) for column in data.columns]
    forms = AffineForms(m, 1 + sum(len(rule.leaves) for rule in model.rules))
    forms.add(np.zeros(m, dtype=np.int64), np.zeros((1, 0)), start_error := np.array([(2 * m + 64) * U]))
    scores, shared = np.full(m, _near(model.start)), start_error.repeat(m)
    path, doubt = abs(scores), _width(model.start)

    for number, rule in enumerate(model.rules, start=1):
        # This covers our own rounding, and the distance of our floats from the true values.
        slack = 4 * (doubt + 1e-10 + number * U * path.max())
        f, rest = 1 / (1 + exp(-scores)), 1 / (1 + exp(scores))
        residuals, weights = np.where(data.y, rest, -f), f * rest
        unshared = forms.rest + (number + 8) * U * (path + shared) + slack * shared
        reach = np.where(shared + unshared <= 1, shared + unshared, np.inf)
        curvature = reach * reach * (0.5 + reach)
        clipped = np.minimum(f, rest) < 3 * guard
        row_errors = (
            weights * (unshared + slack * reach + curvature) + formula_errors(scores) + guard * clipped
        )
        moves = weights * shared + row_errors

        means = {
            j: (np.bincount(data.columns[j], residuals) / counts[j])[data.columns[j]] for j in rule.errors
        }
        common = total(moves * moves) / m + 16 * (m + 8) * U + guard
        apart = {j: abs(means[rule.feature] - means[j]) + 2 * slack for j in means}
        leads = {j: (1 + slack) * (2 * total(moves * apart[j]) / m + common) for j in means}

        column, count = data.columns[rule.feature], counts[rule.feature]
        by_group = partial(np.bincount, column)
        leaves, denominators = np.array(list(map(_near, rule.leaves))), by_group(weights)
        numerator_errors = by_group(row_errors) + sum_error(count)
        weight_errors = numerator_errors + (count + 1) * guard
        denominator_errors = by_group(weights * shared) + weight_errors
        slopes = -weights * (1 + leaves[column] * (rest - f)) / denominators[column]
        linear = forms.combine(slopes, column, len(leaves))
        inherited, least = affine.sizes(linear), (1 - slack) * denominators - denominator_errors
        own = (numerator_errors + abs(leaves) * weight_errors + inherited * denominator_errors) / least
        own += slack * (own + inherited) + 4 * U * abs(leaves)
        errors = np.where((least > guard) & (inherited + own <= 1), inherited + own, np.inf)

        finite = {j: float(x) if x < np.inf else np.inf for j, x in leads.items()}
        yield RoundBound(scores, residuals, weights, leaves, np.maximum(errors, start_error), finite)
        forms.add(column, linear, own)
        scores, path, shared = scores + leaves[column], path + abs(leaves[column]), shared + errors[column]
        doubt += max(map(_width, rule.leaves))


def _near(value: Enclosure) -> float:
    return float(min(max(value.middle, -HUGE), HUGE))


def _width(value: Enclosure) -> float:
    return float(min(value.high - value.low, HUGE))
