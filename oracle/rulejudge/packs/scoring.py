"""The points and the rules of a pack's groups, from those that it had and those that are asked for."""

from collections.abc import Mapping
from dataclasses import replace

from rulejudge.packs.manifest import Pack
from rulejudge.packs.points import GroupPoints, allotted, with_points, with_points_of_questions, with_rules


def with_scoring(
    pack: Pack, earlier: Pack | None, points: Mapping[str, float], rules: Mapping[str, bool]
) -> Pack:
    """The pack with its points.

    A group that is wholly void keeps its own, for when a test is restored, until others are given.
    """
    stored = earlier.points if earlier else {}
    if pack.problem.calls:
        current = with_points_of_questions(_points_kept(pack, earlier), points)
    elif points:
        current = with_points(allotted(pack.groups(), stored), points)
    else:
        groups = dict.fromkeys(test.group for test in pack.tests if not test.void or test.group in stored)
        current = allotted(groups, stored)
    return replace(pack, points=with_rules(current, rules))


def _points_kept(pack: Pack, earlier: Pack | None) -> dict[str, GroupPoints]:
    """Each function question's points and rule as stored, unless its file now gives other points."""
    stored = earlier.points_of_questions() if earlier else {}
    declared = {each.name: each.points for each in earlier.questions} if earlier else {}
    kept = {}
    for question in pack.questions:
        old = stored.get(question.name, GroupPoints(question.points))
        is_edited = declared.get(question.name) != question.points
        kept[question.name] = replace(old, points=question.points) if is_edited else old
    return kept
