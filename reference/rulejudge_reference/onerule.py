"""Gradient boosting of one-feature rules under logistic loss, with every choice and digit proven."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from rulejudge_reference.enclosures import Arithmetic, Enclosure, Interval, Scaled
from rulejudge_reference.stagewise import Stage, forward_stagewise

Groups = Sequence[Sequence[int]]
"""For each value of a feature, the rows that hold it."""

FLOAT64_EXPONENT = 1024
BITS_LOST_A_ROUND = 3
SPARE_BITS = (64, 512, 2048)
"""The precisions tried, above what the rounds and the digits use up. The last is the ceiling."""


@dataclass(frozen=True)
class Rule:
    feature: int
    leaves: Sequence[Enclosure]
    errors: Mapping[int, Enclosure]
    """The mean squared error of each feature that was still unused."""
    best: Sequence[int]
    """The features with the least error; more than one is a tie."""


@dataclass(frozen=True)
class Model:
    start: Enclosure
    rules: Sequence[Rule]


class DivergenceError(ArithmeticError):
    """The Newton steps overshoot, so that no answer can be printed."""

    def __init__(self, message: str, model: Model) -> None:
        super().__init__(message)
        self.model = model
        """The rounds that were finished."""


class _OvershootError(Exception):
    """Divergence, as one round sees it."""


class _TooCoarseError(Exception):
    """The intervals are too wide to decide."""


def fit(
    columns: Sequence[Sequence[int]],
    classes: Sequence[int],
    rounds: int,
    digits: int,
    preferred: Mapping[int, int] | None = None,
) -> Model:
    """Fit to features with values 0..s-1 and both classes, deciding `digits` decimals of every value.

    A tie goes to the lowest feature, unless `preferred` names another of the best for that round, from 0.
    """
    groups = [_rows_by_value(column) for column in columns]

    def attempt(spare: int) -> Model:
        arithmetic = Arithmetic(spare + BITS_LOST_A_ROUND * rounds + 4 * digits)
        at_ceiling = spare == SPARE_BITS[-1]
        return _Boosting(groups, classes, preferred or {}, digits, arithmetic, at_ceiling).fit(rounds)

    for spare in SPARE_BITS[:-1]:
        with suppress(_TooCoarseError):
            return attempt(spare)
    return attempt(SPARE_BITS[-1])


def _rows_by_value(column: Sequence[int]) -> Groups:
    groups: list[list[int]] = [[] for _ in range(max(column) + 1)]
    for row, value in enumerate(column):
        groups[value].append(row)
    return groups


@dataclass(slots=True)
class _Score:
    """A score H, held as e^H so that a round takes an exponential a leaf instead of one a row."""

    odds: Scaled

    def __add__(self, other: "_Score") -> "_Score":
        return _Score(self.odds * other.odds)


@dataclass(frozen=True)
class _Boosting:
    """The algorithm at one precision."""

    groups: Sequence[Groups]
    classes: Sequence[int]
    preferred: Mapping[int, int]
    digits: int
    arithmetic: Arithmetic
    at_ceiling: bool

    def fit(self, rounds: int) -> Model:
        ones = sum(self.classes)
        odds = self.arithmetic.number(ones) / (len(self.classes) - ones)
        start = self.decided(self.arithmetic.log(odds), "the starting score")
        scores = [_Score(self.arithmetic.scaled(odds))] * len(self.classes)
        stages = forward_stagewise(scores, self.next_rule, rounds)
        rules = []
        try:
            for stage, _ in stages:
                rules.append(stage.base)
        except _OvershootError as error:
            raise DivergenceError(str(error), Model(start, rules)) from None
        return Model(start, rules)

    def next_rule(
        self, scores: Sequence[_Score], earlier: Sequence[Stage[Rule, _Score]]
    ) -> Stage[Rule, _Score]:
        if earlier:
            self.refuse_overshoot(scores, len(earlier), earlier[-1].base.feature)
        total = self.arithmetic.total
        residuals, weights = [], []
        for y, score in zip(self.classes, scores, strict=True):
            one_minus_f = score.odds.plus_one().inverse()
            f = score.odds * one_minus_f
            residuals.append(one_minus_f if y == 1 else -f)
            weights.append(f * one_minus_f)

        used = {stage.base.feature for stage in earlier}
        unused = {feature: groups for feature, groups in enumerate(self.groups) if feature not in used}
        errors = _mean_squared_errors(unused, residuals, self.arithmetic.bits)
        best = self.least(errors)
        wish = self.preferred.get(len(earlier))
        feature = wish if wish in best else best[0]

        leaves = []
        steps: dict[int, _Score] = {}
        for value, rows in enumerate(self.groups[feature]):
            leaf = total([residuals[row] for row in rows]) / total([weights[row] for row in rows])
            place = f"round {len(earlier) + 1}, feature {feature}: the leaf for value {value}"
            leaves.append(self.decided(leaf, place))
            steps |= dict.fromkeys(rows, _Score(self.arithmetic.scaled(self.arithmetic.exp(leaf))))
        return Stage(Rule(feature, leaves, errors, best), [steps[row] for row in range(len(scores))])

    def refuse_overshoot(self, scores: Sequence[_Score], number: int, feature: int) -> None:
        """Raise an error if a row's score is too far on the wrong side.

        The next step of a row that is H on the wrong side can be e^H, and so on in a tower.
        """
        for row, (y, score) in enumerate(zip(self.classes, scores, strict=True)):
            if score.odds.magnitude() * (1 - 2 * y) > FLOAT64_EXPONENT:
                value = next(value for value, rows in enumerate(self.groups[feature]) if row in rows)
                h = float(self.arithmetic.log(self.arithmetic.total([score.odds])).a)
                raise _OvershootError(
                    f"round {number}, feature {feature}, value {value}: the Newton step overshoots, giving "
                    f"row {row + 1}, of class {y}, a score of {h:.4g}, where exp leaves float64's range"
                )

    def least(self, errors: Mapping[int, Enclosure]) -> list[int]:
        bound = min(error.high for error in errors.values())
        best = [feature for feature, error in errors.items() if error.low <= bound]
        # Features that split the rows in the same way tie at any precision.
        partitions = {frozenset(map(tuple, self.groups[feature])) for feature in best}
        if len(partitions) > 1 and not self.at_ceiling:
            raise _TooCoarseError
        return best

    def decided(self, value: Interval, place: str) -> Enclosure:
        # Checking the width first keeps a wild interval away from exp, which would not finish.
        if value.delta.b * 10 ** (self.digits + 9) < 1:
            enclosure = self.arithmetic.enclose(value)
            if enclosure.decides(self.digits) or self.at_ceiling:
                return enclosure
        if self.at_ceiling:
            raise _OvershootError(
                f"{place} cannot be enclosed at {self.arithmetic.bits} bits, as the Newton steps overshoot"
            )
        raise _TooCoarseError


def _mean_squared_errors(
    features: Mapping[int, Groups], residuals: Sequence[Scaled], bits: int
) -> dict[int, Enclosure]:
    """The error of predicting each group's mean residual, for each feature.

    The sums are exact, over the residuals' lower bounds as integers. The root of a sum of squared errors
    is a distance from the residuals to a subspace, so it moves no further than they do.
    """
    bounds = [residual.fixed(bits) for residual in residuals]
    r = [low for low, _ in bounds]
    drift = isqrt(sum((high - low) ** 2 for low, high in bounds)) + 1
    squares = sum(x * x for x in r)
    unit = len(r) * 4**bits

    errors = {}
    for feature, groups in features.items():
        at_most = squares - sum(sum(map(r.__getitem__, rows)) ** 2 // len(rows) for rows in groups)
        at_least = max(at_most - len(groups), 0)
        low, high = max(isqrt(at_least) - drift, 0), isqrt(at_most) + 1 + drift
        errors[feature] = Enclosure(Fraction(low**2, unit), Fraction(high**2, unit))
    return errors
