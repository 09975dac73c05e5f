"""From what rounding does to each step, to an input's assessment."""

from collections.abc import Sequence
from decimal import Decimal

from rulejudge.define.problem import FLOAT32, SAFETY_MARGIN, Assessment, Status, StepNumerics

ULP = 2.0**-52


def assess_steps(
    steps: Sequence[StepNumerics],
    answer: str,
    tolerance: Decimal,
    *,
    fault: str | None,
    tie: str | None = None,
) -> Assessment:
    """`tie` names the first tie, and `fault` the first place where float64 has too little room."""
    errors = [error for step in steps for name, error in step.errors.items() if name != FLOAT32]
    return Assessment(
        Status.TIED if tie else Status.FRAGILE if fault else Status.FAIR,
        tie or fault or f"float64 reaches the one right answer with a {SAFETY_MARGIN}-fold margin",
        answer,
        value_margin=float(tolerance) / max([*errors, ULP]),
        choice_margin=min((step.gap / step.noise for step in steps if step.gap is not None), default=None),
        steps=steps,
    )
