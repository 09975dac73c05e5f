"""The catalogue of rules, each a kind of mistake that can be made in any solution's code."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulejudge.define.source import Edit, ProblemSource
from rulejudge.diagnosis.rules import arrays, conditions, formulas, guards, statements, updates, variables
from rulejudge.diagnosis.rules.sites import Change, Inputs, Rule, Site, merged
from rulejudge.runtime.messages import Message

CATALOGUE = (
    arrays.REPEATED_INDEX,
    arrays.LOST_KEEPDIMS,
    arrays.WRONG_AXIS,
    arrays.DEGREES_OF_FREEDOM,
    arrays.NUMBER_FOR_IDENTITY,
    arrays.UNWEIGHTED,
    formulas.END_FOR_MIDDLE,
    formulas.MOVING_AVERAGE,
    formulas.MISPLACED_BRACKETS,
    arrays.SUM_FOR_MEAN,
    arrays.MEAN_FOR_SUM,
    arrays.TRANSPOSE,
    arrays.ELEMENTWISE_PRODUCT,
    variables.COMPLEMENTED_PARAMETER,
    variables.SWAPPED_PARAMETERS,
    formulas.SWAPPED_WEIGHTS,
    arrays.INTEGER_TYPE,
    updates.UPDATE_IN_PLACE,
    updates.OLD_VALUES,
    updates.OVERWRITTEN_SUM,
    updates.STUCK_COUNTER,
    statements.HOISTED_INITIALISER,
    updates.ALIAS_FOR_COPY,
    formulas.LOGARITHM_BASE,
    formulas.WRONG_NORM,
    formulas.MISSING_ROOT,
    formulas.MISSING_ABSOLUTE_VALUE,
    formulas.WRONG_SIGN,
    formulas.FACTOR_OF_TWO,
    conditions.FALSY_ZERO,
    conditions.BOUNDARY,
    conditions.WRONG_DIRECTION,
    conditions.OPPOSITE_CHOICE,
    variables.STATE_NOT_STORED,
    variables.IGNORED_PARAMETER,
    variables.POWER_OF_PARAMETER,
    conditions.SHORT_BATCH,
    variables.WRONG_SIZE,
    conditions.NOT_SORTED,
    conditions.REPEATS,
    conditions.MISSING_CASE,
    conditions.OTHER_FALLBACK,
    variables.EXTRA_PENALTY,
    formulas.FUNCTION_OF_SUM,
    statements.MISSING_STEP,
    statements.ORDER_OF_STEPS,
    statements.RESET_IN_LOOP,
    statements.COMPUTED_ONCE,
    variables.WRONG_INDEX,
    formulas.WRONG_START,
    conditions.OFF_BY_ONE,
    formulas.MISSING_FUNCTION,
    formulas.WRONG_POWER,
    formulas.DROPPED_TERM,
    formulas.DROPPED_FACTOR,
    variables.SCALED_PARAMETER,
    statements.INDENTED,
    statements.DEDENTED,
    variables.STALE_VARIABLE,
    variables.LATER_VALUE,
    variables.OVERWRITTEN_VARIABLE,
    variables.MIXED_UP_VARIABLES,
    formulas.WRONG_ROUNDING,
    formulas.WRONG_CONSTANT,
    formulas.WRONG_OPERATION,
    conditions.WRONG_CONDITION,
    guards.EPSILON,
    guards.CLIP,
    guards.EARLY_ROUNDING,
    guards.EARLY_STOP,
)
"""All the rules, the more telling ones first.

Of two rules that give the same outputs, the earlier one is named.
"""
MAX_REPEATS = 6
"""The most places in which a change may apply and still make a habit."""


class Mutation(NamedTuple):
    """A rule as it applies to some code."""

    rule: Rule
    edit: Edit
    description: Message


def mutations(
    source: ProblemSource, code: Sequence[ast.stmt], inputs: Inputs | None = None
) -> list[Mutation]:
    """Each different change that the rules make to some statements, in the order of the catalogue."""
    sites = Site(source, inputs or Inputs(), ast.Module(list(code), [])).inner
    found: dict[Edit, Mutation] = {}
    for rule in CATALOGUE:
        changes = [change for finder in rule.finders for site in sites for change in finder(site)]
        for change in [*changes, *_habits(source, changes)]:
            edit, names = merged(source, [change.edit, *change.further_edits]), change.names
            if edit.text != source.text[edit.start : edit.end]:
                mutation = Mutation(rule, edit, Message(rule.description, **names))
                found.setdefault(_trimmed(source, edit), mutation)
    return list(found.values())


def _habits(source: ProblemSource, changes: Sequence[Change]) -> Iterator[Change]:
    """Each change made in all the places where it can be."""
    by_habit = defaultdict(list)
    for change in changes:
        by_habit[change.habit].append(change)
    for habit, own in by_habit.items():
        if habit and 1 < len(own) <= MAX_REPEATS:
            edits = [_trimmed(source, edit) for each in own for edit in (each.edit, *each.further_edits)]
            yield Change(merged(source, edits), names=own[0].names)


def _trimmed(source: ProblemSource, edit: Edit) -> Edit:
    """The same edit, without the text at its ends that stays as it is."""
    old = source.text[edit.start : edit.end]
    head = _shared_length(old, edit.text)
    tail = _shared_length(old[head:][::-1], edit.text[head:][::-1])
    return Edit(edit.start + head, edit.end - tail, edit.text[head : len(edit.text) - tail])


def _shared_length(first: str, second: str) -> int:
    """The length of the start that two texts share."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(first), len(second)))
