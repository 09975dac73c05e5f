"""Dividing a pack's points among its groups, so that they add up whichever groups it has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated

import msgspec

from rulejudge.define.options import MAX_POINTS, is_points
from rulejudge.define.questions import SAMPLE_GROUP
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.scoring import TOTAL_POINTS

POINTS = msgspec.Meta(ge=0, le=MAX_POINTS)


@dataclass(frozen=True)
class GroupPoints:
    points: Annotated[int, POINTS] | Annotated[float, POINTS]
    all_or_nothing: bool = True


def allotted(groups: Collection[str], stored: Mapping[str, GroupPoints]) -> dict[str, GroupPoints]:
    """The points of just these groups. Stored ones keep their proportions, and a new one gets their mean.

    Groups count, not tests, so that more random tests do not shift the weight. The sample gets nothing
    unless it is given points or stands alone.
    """
    known = {group: each.points for group, each in stored.items()}
    # An even division stays even, whichever groups its rounding favoured.
    if known == _divided(TOTAL_POINTS, dict.fromkeys(known, Fraction(0))):
        known = {}
    paid = [known[group] for group in groups if known.get(group)]
    mean = Fraction(sum(paid)) / len(paid) if paid else Fraction(1)
    weights = {group: Fraction(known.get(group, mean * (group != SAMPLE_GROUP))) for group in groups}
    return {
        group: replace(stored.get(group, GroupPoints(0)), points=points)
        for group, points in _divided(TOTAL_POINTS, weights).items()
    }


def with_points(current: Mapping[str, GroupPoints], points: Mapping[str, float]) -> dict[str, GroupPoints]:
    """Give the named groups these points. The others divide the rest as they did the whole."""
    _check_groups(current, points)
    for group, value in points.items():
        if not isinstance(value, int) or not 0 <= value <= TOTAL_POINTS:
            raise RulejudgeError(f"{group} takes a whole number of 0 to {TOTAL_POINTS} points, not {value}")
    rest = TOTAL_POINTS - int(sum(points.values()))
    others = {group: Fraction(each.points) for group, each in current.items() if group not in points}
    if rest < 0 or (rest and others.keys() <= {SAMPLE_GROUP} and not any(others.values())):
        cause = ", and no other group can take the rest" if rest > 0 else ""
        raise RulejudgeError(f"the points add up to {TOTAL_POINTS - rest}, not {TOTAL_POINTS}{cause}")
    given = {**_divided(rest, others), **points}
    return {group: replace(each, points=given[group]) for group, each in current.items()}


def with_points_of_questions(
    current: Mapping[str, GroupPoints], points: Mapping[str, float]
) -> dict[str, GroupPoints]:
    """Give the named function questions these points. The others keep theirs."""
    _check_groups(current, points)
    for name, value in points.items():
        if not is_points(value):
            raise RulejudgeError(
                f"{name} takes 0 to {MAX_POINTS} points, with at most two decimals, not {value}"
            )
    return {name: replace(each, points=points.get(name, each.points)) for name, each in current.items()}


def with_rules(current: Mapping[str, GroupPoints], rules: Mapping[str, bool]) -> dict[str, GroupPoints]:
    _check_groups(current, rules)
    return {
        group: replace(each, all_or_nothing=bool(rules.get(group, each.all_or_nothing)))
        for group, each in current.items()
    }


def _check_groups(groups: Collection[str], named: Collection[str]) -> None:
    if unknown := [group for group in named if group not in groups]:
        raise RulejudgeError(f"no test of a group {unknown[0]!r} counts; the groups are {', '.join(groups)}")


def _divided(total: int, weights: Mapping[str, Fraction]) -> dict[str, int]:
    """Divide `total` into whole numbers, in proportion to the weights.

    What rounding down leaves goes to the largest remainders, and among equals to the later groups.

    Without any weight, the division is even.
    """
    if not any(weights.values()):
        weights = {group: Fraction(group != SAMPLE_GROUP or len(weights) == 1) for group in weights}
    exact = {group: total * weight / sum(weights.values()) for group, weight in weights.items()}
    ranked = sorted(exact, key=lambda group: exact[group] % 1)[::-1]
    raised = ranked[: total - sum(map(int, exact.values()))]
    return {group: int(share) + (group in raised) for group, share in exact.items()}
