"""How wrong values stand to the right ones: by a factor, a shift or a function, or in another order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from rulejudge.arithmetic.floats import Floats
from rulejudge.define.diagnostics import Clue
from rulejudge.define.questions import Question
from rulejudge.diagnosis.behaviours import parsed
from rulejudge.diagnosis.faults import Fault, Part
from rulejudge.runtime.tokens import Value, value_of
from rulejudge.runtime.tolerance import Tolerance

MIN_FAULTS = 3
"""The fewest faults that make a clue. What fewer share is likely chance."""
MIN_FRACTION_IN_PART = 0.8
"""The fraction of the first faults that must lie in one part.

The others are those where it is right by luck.
"""
CLEARLY = 10
"""The number of tolerances by which values must be apart to count as different."""
SMALL_ERROR = 0.02
"""The largest error that counts as small.

It is a fraction of the right value or, if there is an absolute tolerance, of 1 where that is more.
"""
FACTORS: dict[str, Callable[[Floats], Floats]] = {
    "{0}": lambda size: size,
    "1 / {0}": lambda size: 1 / size,
    "{0} / ({0} - 1)": lambda size: size / (size - 1),
    "({0} - 1) / {0}": lambda size: (size - 1) / size,
    "({0} + 1) / {0}": lambda size: (size + 1) / size,
    "{0} / ({0} + 1)": lambda size: size / (size + 1),
}
FUNCTIONS: dict[Clue, Callable[[Floats], Floats]] = {
    Clue.of("the right one with the opposite sign"): np.negative,
    Clue.of("the absolute value of the right one"): np.abs,
    Clue.of("the square of the right one"): np.square,
    Clue.of("the square root of the right one"): np.sqrt,
    Clue.of("1 over the right one"): np.reciprocal,
    Clue.of("1 less the right one"): lambda due: 1 - due,
    Clue.of("the exponential of the right one"): np.exp,
    Clue.of("the logarithm of the right one"): np.log,
    Clue.of("the right one without its fractional part"): np.trunc,
}


def in_commonest_part(faults: Sequence[Fault]) -> list[Fault]:
    """The faults that first go wrong in one part, if nearly all do."""
    [(label, count)] = Counter(fault.part_label for fault in faults).most_common(1)
    is_shared = label and count >= MIN_FRACTION_IN_PART * len(faults)
    return [fault for fault in faults if fault.part_label == label] if is_shared else []


def rearrangement(faults: Sequence[Fault], tolerance: Tolerance) -> Clue | None:
    """A clue if one part always has the right values in other places."""
    own = [fault for fault in in_commonest_part(faults) if not fault.answer.freedoms]
    parts = [fault.wrong_part for fault in own if fault.wrong_part]
    if len(parts) < max(len(own), MIN_FAULTS):
        return None

    def agree(found: Sequence[Value], due: Sequence[Any]) -> bool:
        return max(tolerance.errors(found, due)) <= 1

    def is_transposed(part: Part) -> bool:
        widths = (width for width in range(2, len(part.due)) if len(part.due) % width == 0)
        orders = (np.arange(len(part.due)).reshape(-1, width).T.ravel() for width in widths)
        return any(agree(part.found, [part.due[index] for index in order]) for order in orders)

    label = parts[0].label
    if not all(agree(_in_order(part.found), _in_order(part.due)) for part in parts):
        return None
    if all(agree(part.found[::-1], part.due) for part in parts):
        return Clue.of("The values in “{label}” are the right ones, in reverse order.", label=label)
    if all(map(is_transposed, parts)):
        return Clue.of("The values in “{label}” are the right ones, transposed.", label=label)
    return Clue.of("The values in “{label}” are the right ones, in another order.", label=label)


def _in_order(values: Sequence[Any]) -> list[Any]:
    return sorted(values, key=lambda value: (0, value) if isinstance(value, str) else (1, value))


@np.errstate(all="ignore")
def relation(question: Question[Any], faults: Sequence[Fault]) -> Clue | None:
    """A clue if the first wrong values all follow from the right ones in one way."""
    own = in_commonest_part(faults)
    # Where a value is free, the one that is due is only the nearest of several.
    if len(own) < MIN_FAULTS or not all(_fits_floats(fault) and not fault.answer.freedoms for fault in own):
        return None
    found = np.array([fault.found for fault in own], dtype=float)
    due = np.array([float(fault.token.text) for fault in own if fault.token])
    allowed = np.array(
        [float(question.tolerance.allowed(value)) for value in np.maximum(abs(due), abs(found))]
    )
    is_varied = np.count_nonzero(np.diff(np.sort(due)) > CLEARLY * allowed.min()) + 1 >= MIN_FAULTS
    is_clear = np.count_nonzero(abs(found - due) > CLEARLY * allowed) >= MIN_FAULTS
    candidates = (
        [*_constant_relations(found, due), *_factors(question, own, due)] if is_varied and is_clear else []
    )
    for phrase, predicted in candidates:
        if (abs(found - predicted) <= allowed).all():
            return Clue.of(
                "In “{label}”, the first wrong value is always {what}.", label=own[0].part_label, what=phrase
            )
    return None


def _constant_relations(found: Floats, due: Floats) -> Iterator[tuple[Clue, Floats]]:
    """Each relation as a phrase, with the wrong values that it would give."""
    yield Clue.of("equal to {value}", value=found[0]), np.full_like(due, found[0])
    yield from ((phrase, function(due)) for phrase, function in FUNCTIONS.items())
    shift = (found - due)[abs(due).argmin()]
    yield Clue.of("off by {error}", error=f"{shift:+.4g}"), due + shift
    ratio = (found / due)[abs(due).argmax()]
    yield Clue.of("{ratio} times the right one", ratio=f"{ratio:.4g}"), ratio * due


def _factors(question: Question[Any], faults: Sequence[Fault], due: Floats) -> Iterator[tuple[Clue, Floats]]:
    """The factors that are made of one of the input's single numbers."""
    inputs = [parsed(question, fault.observation.test.input) for fault in faults]
    for block, name, field in question.input.declared():
        if block.is_alone(name) and field.is_number:
            values = np.array([float(getattr(data, name)) for data in inputs])
            for formula, function in FACTORS.items():
                factor, text = function(values), formula.format(name)
                yield Clue.of("{ratio} times the right one", ratio=text), factor * due
                yield Clue.of("{ratio} times the right one", ratio=f"√({text})"), np.sqrt(factor) * due


def small_error(faults: Sequence[Fault], tolerance: Tolerance) -> Clue | None:
    """A clue if the first wrong values are all close to the right ones."""
    if len(faults) < MIN_FAULTS or not all(
        fault.is_real and _fits_floats(fault) and not fault.answer.freedoms for fault in faults
    ):
        return None
    due = np.array([float(fault.token.text) for fault in faults if fault.token])
    errors = abs(np.array([fault.found for fault in faults], dtype=float) - due)
    if not (errors <= SMALL_ERROR * abs(due).clip(1 if tolerance.abs else 0)).all():
        return None
    return Clue.of(
        "The first wrong value is always close to the right one, within {error}. "
        "A slightly different formula or constant does that, and so does a rounding or lost precision.",
        error=float(f"{1.05 * errors.max():.2g}"),
    )


def _fits_floats(fault: Fault) -> bool:
    """Whether the output has a number at the fault, and floats keep it apart from the right one."""
    due = fault.token and value_of(fault.token.text)
    if isinstance(fault.found, int) and isinstance(due, int):
        return max(abs(fault.found), abs(due)) <= 2**53
    return isinstance(fault.found, float) and not isinstance(due, str)
