"""Regrouping a pack's tests, so that no constant passes a whole group and earns its points."""

from collections.abc import Sequence
from typing import Any

from rulejudge.define.questions import ADDED_GROUP, SAMPLE_GROUP, Question
from rulejudge.generation.strength import free_groups, guessable_constants, passes
from rulejudge.runtime.answer import Test


def groups_without_free_points(question: Question[Any], tests: Sequence[Test]) -> list[str]:
    """The group that each test should have.

    A group that a constant passes takes the shortest test that it fails from a group that can spare one.
    If none can, it joins the group of such a test. The sample and the setter's own tests stay where they are.
    """
    moved = list(tests)
    paid = [group for group in dict.fromkeys(test.group for test in tests) if group != SAMPLE_GROUP]
    if not any(free_groups(question, tests, paid)):
        return [test.group for test in tests]
    catchers = [
        {index for index, test in enumerate(tests) if not passes(question, constant, test)}
        for constant in guessable_constants(question, tests)
    ]

    def members(group: str) -> set[int]:
        return {index for index, test in enumerate(moved) if test.group == group}

    def is_spare(index: int) -> bool:
        return all(members(moved[index].group) & each - {index} for each in catchers if index in each)

    for group in paid:
        for catching in catchers:
            if not members(group) or members(group) & catching:
                continue
            others = sorted(
                (index for index in catching if moved[index].group not in (SAMPLE_GROUP, ADDED_GROUP)),
                key=lambda index: (len(tests[index].input), index),
            )
            if spare := list(filter(is_spare, others)):
                changes = {spare[0]: group}
            elif others and group == ADDED_GROUP:
                changes = dict.fromkeys(members(moved[others[0]].group), group)
            else:
                changes = dict.fromkeys(members(group), moved[others[0]].group) if others else {}
            for index, new in changes.items():
                moved[index] = moved[index]._replace(group=new)
    return [test.group for test in moved]
