"""The default pack of a problem that has no plan written, derived from its format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Case, Input
from rulejudge.generation.cases import shape_cases
from rulejudge.schema.traits import FEW_DECIMALS, TRAITS

SMALL, MEDIUM, LARGE = 0.3, 0.55, 0.85
"""Sizes pass their least by up to these powers of their range."""
NEED_NUMBERS = "zeros", "clusters", "outliers", "close-values", "one-value", "extremes", "far-from-zero"


def derived_plan(kind: type[Input], has_rule_for_ties: bool) -> list[Case]:
    small: list[dict[str, Any]] = [
        FEW_DECIMALS | {"units": 9},
        {"decimals_lost": 1, "narrowing": 10},
        {},
        {"mixed": True},
    ]
    plan = [
        Case("sample", "sample", "The statement's example.", {"kind": "sample"}),
        *(
            _case("small", f"small-{n}", "It can be followed by hand.", 0, **each)
            for n, each in enumerate(small, 1)
        ),
        *_trait_cases(kind, has_rule_for_ties),
        *_limit_cases(kind),
        *(
            _case(
                "random", f"random-{number}", "It has random sizes and traits.", power, mixed=number % 2 == 0
            )
            for number, power in enumerate([MEDIUM] * 4 + [0.7] * 4 + [LARGE] * 2, start=1)
        ),
    ]
    for block, name, field in kind.declared():
        if field.choices and block.is_alone(name):
            plan = _with_choices_dealt(plan, name, field.choices)
    return plan


def _with_choices_dealt(plan: Sequence[Case], name: str, choices: Sequence[str]) -> list[Case]:
    """The cases get a field's values in shuffled rounds.

    Left to chance, the tests would favour the values that are oftenest fair, or that have most branches.
    """
    stream, dealt = Stream("choices", name), []
    left: list[str] = []
    for case in plan:
        if case.recipe["kind"] == "contested":
            left = left or [choices[index] for index in stream.permutation(len(choices))]
            reach = [*case.recipe.get("reach", ()), f"{name} = {left.pop()}"]
            case = replace(case, recipe={**case.recipe, "reach": reach})
        dealt.append(case)
    return dealt


def _case(group: str, name: str, why: str, power: float | None, **options: Any) -> Case:
    return Case(
        name, group, why, {"kind": "drawn" if group == "limits" else "contested", "power": power, **options}
    )


def _trait_cases(kind: type[Input], has_rule_for_ties: bool) -> Iterator[Case]:
    tables = [
        (block, field)
        for block, name, field in kind.declared()
        if not block.is_alone(name) and not block.is_row_length(name)
    ]
    numbers = [field for _, field in tables if field.is_number]
    applies = {
        "negatives": any(not field.is_unsigned for field in numbers),
        "copied-rows": len({id(block) for block, _ in tables}) > 1,
        **dict.fromkeys(NEED_NUMBERS, bool(numbers)),
    }
    for name, (why, options) in TRAITS.items():
        for size, power in [("small", SMALL), ("medium", MEDIUM)] if applies.get(name, bool(tables)) else []:
            yield _case("traits", f"{name}-{size}", why, power, **options)
    for units in (1, 2, 3) if has_rule_for_ties else ():
        why = "It is full of the ties that the statement rules on."
        yield _case(
            "traits", f"ties-{units}", why, MEDIUM, units=units, most_values=units + 1, **FEW_DECIMALS
        )


def ends(kind: type[Input], end: str) -> list[str]:
    """All the sizes at their least or their most. A category's number of values is only at its least."""
    goals = []
    for block, name, field in kind.declared():
        goal = f"{field.symbol_for(name)} = {getattr(field, end)}"
        if block.is_row_length(name):
            goals.append(f"every {name} = {getattr(field, end)}")
        elif field.is_whole if block.is_alone(name) else field.is_size(is_alone=False) and end == "least":
            goals.append(goal)
    return goals


def _limit_cases(kind: type[Input]) -> Iterator[Case]:
    yield _case(
        "limits", "least-everything", "Every size is the least.", 0, reach=ends(kind, "least"), mixed=True
    )
    for block, name, field in kind.declared():
        for goal in field.goals(name, block):
            yield _case("limits", goal.name, goal.why, None, reach=[goal.end])
    if any(field.value_type is Decimal for *_, field in kind.declared()):
        yield _case("limits", "whole-numbers", "No real has a decimal point.", SMALL, **FEW_DECIMALS)
    yield from shape_cases(kind)
    yield _case("limits", "most-everything", "Every size is the most.", LARGE, reach=ends(kind, "most"))
