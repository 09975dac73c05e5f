"""The default pack of a problem that has no plan written, derived from its format."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import cycle
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Case, Input
from rulejudge.define.questions import Question
from rulejudge.generation.budget import run_cost, weight_of_reals
from rulejudge.generation.cases import shape_cases
from rulejudge.generation.extents import ends, largest_input, past_half
from rulejudge.schema.bounds import names_in
from rulejudge.schema.fields.base import Field
from rulejudge.schema.input import counting_sizes
from rulejudge.schema.traits import FEW_DECIMALS, TRAITS, applicable_traits

SMALL, MEDIUM, LARGE = 0.3, 0.55, 0.85
"""The scales of the cases. Sizes pass their least by up to these powers of their range."""
SPREAD_TENTHS = (1, 6, 3, 8, 2, 5, 9, 4, 7)
LARGE_GROUP = "large"
LARGE_SHAPES: dict[str, tuple[str, dict[str, Any]]] = {
    "most-everything": ("Every size is the most, and values seldom repeat.", {"distinct": True}),
    "large-two-values": (
        "Each field has only its two greatest values.",
        {"offset": 1, "units": 1},
    ),
    "large-one-class": (
        "Rows have one class, and large values.",
        {"offset": 1, "narrowing": 4, "one_class": True},
    ),
    "large-sorted": ("Rows come in order, and a class is empty.", {"order": 1, "empty_class": True}),
    "large-extremes": ("Values are at both bounds of their range.", {"outliers": 1_000_000}),
    "large-negative": (
        "Values are at the low end, in falling order.",
        {"offset": -1, "narrowing": 10, "order": -1},
    ),
    "large-equal-columns": ("Two columns are equal.", {"equal_columns": 1, "distinct": True}),
    "large-few-values": ("Columns have three values.", {"most_values": 3, "most_reals": 3}),
    "large-clusters": ("Rows gather about a few points.", {"clusters": 3, "skew": 2}),
}
"""The large cases, which make a slow method slow or a 32-bit sum overflow. The likeliest come first."""
LARGE_STEPS, MAX_LARGE_STEPS = 750_000, 2_500_000
FEWEST_LARGE_CASES = 4


def derived_plan(
    kind: type[Input], has_rule_for_ties: bool, modes: Mapping[str, Sequence[str]]
) -> list[Case]:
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
            for number, power in enumerate([MEDIUM] * 4 + [0.7] * 2, start=1)
        ),
        *_spread_cases(kind),
        *_large_cases(kind, modes),
    ]
    for name, tokens in modes.items():
        plan = _with_choices_dealt(plan, name, tokens)
    return plan


def past_half_case(question: Question[Any]) -> Case:
    """One case against every solution that gives up at half of a limit, for a pack of few tests."""
    reach = past_half(question.input, question.jury().modes)
    return _case(
        "limits", "past-half", "Every size is past half of its limit.", LARGE, reach=reach, outliers=2
    )


def affordable(question: Question[Any], cases: Sequence[Case]) -> list[Case]:
    """The cases, less the later ones of great size where the largest input is costly to prove."""
    if not any(case.scale for case in cases) or (largest := largest_input(question.input)).broken_limits:
        return list(cases)
    cost = int(run_cost(question, largest, len(str(largest))) * weight_of_reals(question))
    fewest = FEWEST_LARGE_CASES + max(map(len, question.jury().modes.values()), default=0)
    kept = set()
    # The first few large shapes catch what nothing else can, so only a very costly problem goes without.
    allowance = {LARGE_GROUP: max(LARGE_STEPS, min(fewest * cost, MAX_LARGE_STEPS), cost)}
    for case in cases:
        if (left := allowance.get(case.group, LARGE_STEPS // 2) - int(case.scale * cost)) >= 0:
            allowance[case.group] = left
            kept.add(case.name)
    return [case for case in cases if case.name in kept]


def _with_choices_dealt(plan: Sequence[Case], name: str, choices: Sequence[str]) -> list[Case]:
    """The cases, with a field's values dealt to them in shuffled rounds.

    Left to chance, the tests would favour the values that are oftenest fair, or that have most branches.
    """
    stream, dealt = Stream("choices", name), []
    left: list[str] = []
    for case in plan:
        # Only the first few large cases may be afforded, so they start a round.
        left = [] if case.name == "large-two-values" else left
        if case.group not in ("sample", "limits"):
            left = left or [choices[index] for index in stream.permutation(len(choices))]
            reach = [*case.recipe.get("reach", ()), f"{name} = {left.pop()}"]
            case = replace(case, recipe={**case.recipe, "reach": reach})
        dealt.append(case)
    return dealt


def _case(group: str, name: str, why: str, power: float | None, scale: float = 0, **options: Any) -> Case:
    kind = "drawn" if group in ("limits", LARGE_GROUP) else "balanced"
    return Case(name, group, why, {"kind": kind, "power": power, **options}, scale=scale)


def _trait_cases(kind: type[Input], has_rule_for_ties: bool) -> Iterator[Case]:
    for name, power in zip(applicable_traits(kind), cycle([MEDIUM, SMALL])):
        why, options = TRAITS[name]
        # The search crosses each trait with other sizes.
        yield _case("traits", name, why, power, **options)
    for units in (1, 2, 3) if has_rule_for_ties else ():
        why = "It is full of the ties that the statement rules on."
        yield _case(
            "traits", f"ties-{units}", why, MEDIUM, units=units, most_values=units + 1, **FEW_DECIMALS
        )


def _limit_cases(kind: type[Input]) -> Iterator[Case]:
    yield _case(
        "limits", "least-everything", "Every size is the least.", 0, reach=ends(kind, "least"), mixed=True
    )
    for block, name, field in kind.declared():
        for goal in field.goals(name, block):
            # With one size, its most is that of the large cases.
            if _sizes(kind) != [name] or not goal.name.startswith("most"):
                yield _case("limits", goal.name, goal.why, None, reach=[goal.end])
    if any(field.value_type is Decimal for *_, field in kind.declared()):
        yield _case("limits", "whole-numbers", "No real has a decimal point.", SMALL, **FEW_DECIMALS)
    yield from shape_cases(kind)


def _spread_cases(kind: type[Input]) -> Iterator[Case]:
    """Cases whose sizes are spread over their ranges, since draws crowd at small sizes."""
    for number, tenths in enumerate(SPREAD_TENTHS, start=1):
        reach = [
            _part_of_range(name, field, tenths) for _, name, field in kind.declared() if name in _sizes(kind)
        ]
        why = f"Its sizes are {tenths} tenths of the way up their ranges."
        yield _case("random", f"spread-{number}", why, 1, tenths / 10, reach=reach, mixed=number % 2 == 0)


def _large_cases(kind: type[Input], modes: Collection[str]) -> Iterator[Case]:
    """The cases with the sizes at their most.

    At its most, a window or a number of neighbours leaves little to do, so all but one case have half.
    """
    most = [end for end in ends(kind, "most") if end.partition(" = ")[0] not in modes]
    halves = [
        _part_of_range(name, field, 5)
        for block, name, field in kind.declared()
        if block.is_alone(name)
        and field.is_whole
        and names_in(field.most)
        and name not in (*modes, *_sizes(kind))
    ]
    for name, (why, options) in LARGE_SHAPES.items():
        reach = most if name == "most-everything" else [*most, *halves]
        if name == "most-everything" or _sizes(kind):
            yield _case(LARGE_GROUP, name, why, LARGE, 1, reach=reach, **options)
    # A small step or window may be what makes the work long.
    for block, name, field in kind.declared():
        if block.is_alone(name) and field.is_whole and name not in (*modes, *_sizes(kind)):
            end = f"{field.symbol_for(name)} = {field.least}"
            yield _case(
                LARGE_GROUP, f"large-least-{name}", f"It is large, with {end}.", LARGE, 1, reach=[*most, end]
            )


def _sizes(kind: type[Input]) -> list[str]:
    return [
        name for block, name, _ in kind.declared() if block.is_alone(name) and name in counting_sizes(kind)
    ]


def _part_of_range(name: str, field: Field, tenths: int) -> str:
    return f"{field.symbol_for(name)} = ({field.least}) + (({field.most}) - ({field.least})) * {tenths} / 10"
