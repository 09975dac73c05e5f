"""The traits of an input's fields, by which failed tests may differ from passed ones."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from rulejudge.define.diagnostics import Clue
from rulejudge.schema.bounds import evaluate
from rulejudge.schema.fields.base import Field
from rulejudge.schema.format import Rows
from rulejudge.schema.input import Input
from rulejudge.schema.ragged import cells_of

MIN_FRACTION_EXPLAINED = 0.8
"""The fraction of the passed tests that must lack a trait."""
MIN_FRACTION_EXPLAINED_BY_PARAMETER = 0.5
"""The same for a parameter. Parameters are few, and a solution names them, so they are likelier causes."""
MAX_FRACTION_FAILED = 0.6
"""The largest fraction of the tests that may fail.

Where more of the tests fail, those with plain data pass only because they are trivial.
"""


class Trait(NamedTuple):
    phrase: Clue
    """The trait in words. It names a number, or states something that is true or false."""
    value: float | bool
    least_explained: float = MIN_FRACTION_EXPLAINED
    most_failed: float = MAX_FRACTION_FAILED
    key: str = ""
    """What tells apart traits that have one phrase."""


def traits_of_field(data: Input, block: Rows, name: str, field: Field) -> Iterator[Trait]:
    value = getattr(data, name)
    cells = cells_of(value)
    if block.is_alone(name) and field.choices:
        phrase = Clue.of("{name} is {value}", name=name, value=value)
        yield _parameter(phrase, True)
    elif block.is_alone(name) and field.is_whole:
        yield _parameter(Clue.of("{name}", name=name), float(value))
        yield _parameter(Clue.of("{name} is odd", name=name), value % 2 == 1)
        yield _parameter(Clue.of("{name} is even", name=name), value % 2 == 0)
    elif block.is_alone(name) and field.is_number:
        # Any error grows with a real such as a learning rate, so a bound on one would blame it for them all.
        for special in (0, 1):
            yield _parameter(Clue.of("{name} is {value}", name=name, value=special), value == special)
            yield _parameter(Clue.of("{name} is not {value}", name=name, value=special), value != special)
        yield _parameter(Clue.of("{name} is negative", name=name), value < 0)
    elif cells.size:
        table = _as_floats(cells, field).reshape(len(np.atleast_1d(cells)), -1)
        yield from _traits_of_values(name, field, cells, table)
        if field.is_whole and field.holds_classes and field.is_label(data.fields()):
            yield from _traits_of_groups(name, field, data, cells)
        if block.is_ragged(name):
            has_repeats = any(len(set(row)) < len(row) for row in value.tolist())
            yield Trait(Clue.of("some row of {name} holds a value twice", name=name), has_repeats)
        elif not block.is_line:
            yield from _traits_of_rows(name, table)


def _parameter(phrase: Clue, value: float | bool) -> Trait:
    return Trait(phrase, value, MIN_FRACTION_EXPLAINED_BY_PARAMETER, most_failed=1)


def _as_floats(cells: Any, field: Field) -> Any:
    """Floats that are equal where the values are. No word is taken for a zero."""
    if field.value_type is str:
        return 1.0 + np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
    return cells.astype(float)


def _traits_of_values(name: str, field: Field, cells: Any, table: Any) -> Iterator[Trait]:
    if not field.is_flag:
        of_noun = Clue.of("the most different values of any {noun}", noun=field.noun)
        of_name = Clue.of("the most different values in a column of {name}", name=name)
        yield Trait(of_noun if field.noun else of_name, max(_value_counts(table)))
        if field.is_number:
            yield from extremes(Clue.of("the values of {name}", name=name), table)
    if (decimals := field.decimals_in(cells)) is not None:
        yield Trait(Clue.of("the number of decimals in {name}", name=name), decimals)
    if (letters := field.letters_in(cells)) is not None:
        yield from extremes(Clue.of("the lengths in {name}", name=name), letters)
    if field.is_number and not field.is_flag:
        yield Trait(Clue.of("some value of {name} is {value}", name=name, value=0), not table.all())
        yield Trait(Clue.of("two values of {name} are equal", name=name), np.unique(table).size < table.size)
    for token in field.choices:
        yield Trait(Clue.of("some value of {name} is {value}", name=name, value=token), token in cells)


def _traits_of_groups(name: str, field: Field, data: Input, cells: Any) -> Iterator[Trait]:
    """The traits of a column whose values, such as classes, split the rows into groups."""
    sizes = np.unique(cells, return_counts=True)[1]
    least, most = (evaluate(bound, data.fields()) for bound in (field.least, field.most))
    yield Trait(
        Clue.of("a group is empty: {name} lacks one of its possible values", name=name),
        len(sizes) <= most - least,
    )
    yield Trait(Clue.of("{name} lacks its greatest possible value", name=name), bool(cells.max() < most))
    yield Trait(Clue.of("some value of {name} occurs only once", name=name), bool(sizes.min() == 1))
    yield Trait(Clue.of("the groups of {name} differ in size", name=name), bool(sizes.min() < sizes.max()))


def _traits_of_rows(name: str, table: Any) -> Iterator[Trait]:
    yield Trait(Clue.of("some column of {name} is constant", name=name), min(_value_counts(table)) == 1)
    yield Trait(Clue.of("some row of {name} holds only zeros", name=name), not table.any(axis=1).all())
    yield Trait(Clue.of("two rows of {name} are equal", name=name), _has_repeats(table))
    yield Trait(Clue.of("two columns of {name} are equal", name=name), _has_repeats(table.T))


def _value_counts(table: Any) -> list[int]:
    return [len(set(column)) for column in table.T.tolist()]


def extremes(name: Clue, values: Any) -> list[Trait]:
    return [
        Trait(Clue.of("the maximum of {name}", name=name), float(values.max())),
        Trait(Clue.of("the minimum of {name}", name=name), float(values.min())),
    ]


def _has_repeats(table: Any) -> bool:
    return len({row.tobytes() for row in table}) < len(table)


def traits_of_pairs(data: Input) -> Iterator[Trait]:
    """Which of two single reals is the greater, and whether one single integer divides another."""
    alone = {
        name: field for block, name, field in data.declared() if block.is_alone(name) and field.is_number
    }
    for first, second in permutations(alone, 2):
        a, b = getattr(data, first), getattr(data, second)
        names = {"first": first, "second": second}
        if alone[first].is_whole and alone[second].is_whole:
            yield Trait(Clue.of("{first} is not a multiple of {second}", **names), bool(b and a % b))
        elif not alone[first].is_whole and not alone[second].is_whole:
            yield Trait(Clue.of("{first} > {second}", **names), a > b)
