"""The planned cases that every problem writes in the same way."""

from typing import Any

from rulejudge.define.questions import Case
from rulejudge.schema.input import Input
from rulejudge.schema.shapes import covering_shapes, orders
from rulejudge.schema.traits import FIRST, LAST, Traits

FAMILIES: dict[str, dict[str, Any]] = {
    "rows": {"power": 0.35, "least_span": 4},
    "small": {"power": 0.5, "least_span": 8},
    "medium": {"power": 0.75, "least_span": 16},
    "large": {"power": 1, "least_span": 0},
}
"""The scales of the random inputs that `stress` and the Hypothesis strategies draw."""


def family_case(family: str) -> Case:
    recipe = {"kind": "drawn", "mixed": True, **FAMILIES[family]}
    return Case(family, "random", "It has random sizes and traits.", recipe)


def drawn_recipe(**options: Any) -> dict[str, Any]:
    """A recipe for the shared generator. An option is a trait, or else names a field of the input.

    A field takes its one value, as in `m=12`, or its least and its most, as in `x=(3, 5)`.
    """
    recipe: dict[str, Any] = {"kind": "drawn", "bounds": []}
    for name, value in options.items():
        if name in ("kind", "reach", *vars(Traits())):
            recipe[name] = value
        else:
            least, most = value if isinstance(value, tuple) else (value, value)
            recipe["bounds"].append([name, least, most])
    return recipe


def drawn_case(group: str, name: str, why: str, catches: str = "", **options: Any) -> Case:
    return Case(name, group, why, drawn_recipe(**options), catches)


def lone_row_cases(mistakes: str, **options: Any) -> list[Case]:
    """Three small cases each for the first and the last row, which catch `mistakes` with that word for {}."""
    return [
        drawn_case(
            "small",
            f"lone-{end}-{number}",
            f"The {end} row has a value that no other has.",
            mistakes.format(end),
            lone_row=row,
            **options,
        )
        for end, row in [("first", FIRST), ("last", LAST)]
        for number in (1, 2, 3)
    ]


def shape_cases(kind: type[Input]) -> list[Case]:
    return [
        Case(
            "shape-" + "-".join(map(str, shape.values())),
            "limits",
            f"The sizes stand as {', '.join(sorted(orders(shape)))}.",
            {"kind": "drawn", "power": 0.3, "reach": [f"{size} = {value}" for size, value in shape.items()]},
        )
        for shape in covering_shapes(kind)
    ]


def hard_cases(
    group: str, goal: str, why: str, catches: str, inputs: int = 3, perturbed: bool = True
) -> list[Case]:
    """Three cases, from the inputs in `hard/` that a search found for one goal. `inputs` counts those."""
    recipes = [{"kind": "hard", "name": f"{goal}-{number % inputs + 1}"} for number in range(3)]
    return [
        Case(f"{goal}-{number}", group, why, recipe, catches, tuned=True, perturbed=perturbed)
        for number, recipe in enumerate(recipes, start=1)
    ]
