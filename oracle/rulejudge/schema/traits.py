"""The traits of a drawn input, which are those that break programs.

`TABLE` is their one list. A pack's named cases, its mixed draws, `stress` and the Hypothesis strategies all
take their traits from it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.input import Input

ALL_DECIMALS = 30
FEW_DECIMALS = {"decimals_lost": ALL_DECIMALS}
FIRST, LAST = 0, -1


class Needs(Enum):
    """What a format must have for a trait to show."""

    TABLE = auto()
    TWO_TABLES = auto()
    TWO_COLUMNS = auto()
    NUMBERS = auto()
    NEGATIVES = auto()
    REALS = auto()
    CLASSES = auto()
    UNLISTED_CLASSES = auto()
    """Some class may have no row, which a `Category` forbids."""
    FLAG_ROWS = auto()


class Trait:
    """A row of the table. Each setting is a field of `Traits`, with the values that it may take.

    A named case takes the first value of each. `percent` of the mixed draws have the trait, with any values.
    """

    def __init__(self, why: str, needs: Needs, percent: int, **settings: list[Any]) -> None:
        self.why, self.needs, self.percent, self.settings = why, needs, percent, settings


# Where two traits of a mixed draw have the same setting, the later one decides.
# fmt: off
TABLE = {
    "repeated-rows": Trait("Many rows repeat another.", Needs.TABLE, 25, repeated_rows=[40, 20, 70]),
    "equal-values": Trait("Columns have few different values.", Needs.TABLE, 15, units=[4, 2, 9],
                          most_values=[4, 3, 10], decimals_lost=[ALL_DECIMALS, 1]),
    "few-values": Trait("Columns have only two or three values, from anywhere in their range.", Needs.TABLE,
                        15, most_values=[3, 2], most_reals=[3, 2, math.inf, math.inf]),
    "distinct-values": Trait("No value repeats, as far as the range allows.", Needs.TABLE, 15,
                             distinct=[True]),
    "short-decimals": Trait("Reals have fewer decimals than they may.", Needs.REALS, 25,
                            decimals_lost=[1, 2, ALL_DECIMALS]),
    "small-values": Trait("Values keep to the part of their range that is nearest to 0.", Needs.NUMBERS, 25,
                          narrowing=[10, 10, 100, 1000]),
    "many-magnitudes": Trait("Values have many orders of magnitude.", Needs.NUMBERS, 20, magnitudes=[True]),
    "zeros": Trait("Many values are 0.", Needs.NUMBERS, 20, zeros=[40, 10]),
    "negatives": Trait("All values are negative.", Needs.NEGATIVES, 10, sign=[-1]),
    "positives": Trait("All values are positive.", Needs.NEGATIVES, 10, sign=[1]),
    "large-values": Trait("All values are near the top of their range.", Needs.NUMBERS, 8,
                          offset=[1], narrowing=[4, 10]),
    "large-negatives": Trait("All values are near the bottom of their range.", Needs.NEGATIVES, 8,
                             offset=[-1], narrowing=[4, 10]),
    "far-from-zero": Trait("Values lie close together, far from 0.", Needs.NUMBERS, 8,
                           narrowing=[50, 1000], offset=[1, -1]),
    "close-values": Trait("Values differ only in their last digits.", Needs.NUMBERS, 15, units=[30, 5, 1000]),
    "one-value": Trait("All the values of a field are equal.", Needs.NUMBERS, 1, units=[0]),
    "outliers": Trait("A few values lie far from all the others.", Needs.NUMBERS, 20,
                      narrowing=[50, 1], outliers=[2, 1, 4]),
    "extremes": Trait("Nearly every value is at a bound of its range.", Needs.NUMBERS, 2, outliers=[2000]),
    "skew": Trait("Values crowd at one end.", Needs.TABLE, 25, skew=[4, 1, 2]),
    "unequal-classes": Trait("One class is far more common than another.", Needs.TABLE, 30,
                             ones=[12, 2, 30, 70, 90, 98], skew=[2, 0, 0]),
    "empty-class": Trait("No row has one of the classes.", Needs.UNLISTED_CLASSES, 8, empty_class=[True]),
    "one-class": Trait("All the rows have one class.", Needs.CLASSES, 3, one_class=[True]),
    "clusters": Trait("Rows gather about a few points.", Needs.NUMBERS, 20, clusters=[3, 2, 5]),
    "constant-columns": Trait("Some columns never vary.", Needs.TABLE, 20, odd_columns=[40, 10]),
    "related-columns": Trait("Columns rise and fall with each other.", Needs.TWO_COLUMNS, 30,
                             followers=[80, 30, 100], strength=[85, 50, 95, 98]),
    "equal-columns": Trait("Two columns are equal.", Needs.TWO_COLUMNS, 8, equal_columns=[1]),
    "opposite-columns": Trait("One column falls exactly as another rises.", Needs.TWO_COLUMNS, 4,
                              opposite_columns=[1]),
    "copied-rows": Trait("Rows of a later table equal those of an earlier one.", Needs.TWO_TABLES, 25,
                         copied_rows=[60, 30, 100]),
    "sorted-rows": Trait("Rows come in the order of their last field.", Needs.TABLE, 20, order=[1, -1]),
    "lone-first": Trait("The first row has a value that no other has.", Needs.TABLE, 8, lone_row=[FIRST]),
    "lone-last": Trait("The last row has a value that no other has.", Needs.TABLE, 8, lone_row=[LAST]),
    "no-zero-rows": Trait("Every row of flags has a 1.", Needs.FLAG_ROWS, 75, zero_rows=[False]),
}
# fmt: on
TRAITS: dict[str, tuple[str, dict[str, Any]]] = {
    name: (trait.why, {setting: values[0] for setting, values in trait.settings.items()})
    for name, trait in TABLE.items()
}
"""Each trait's reason, and the options with which a case has it."""


def applicable_traits(kind: type[Input]) -> list[str]:
    """The names of the traits that can show in a kind of input."""
    tables = [
        (block, name, field)
        for block, name, field in kind.declared()
        if not block.is_alone(name) and not block.is_row_length(name)
    ]
    fields = [field for *_, field in tables]
    matrices = [field for block, name, field in tables if len(block.axes(name)) == 2]
    classes = [field for block, name, field in tables if block.is_column(name) and field.holds_classes]
    has = {
        Needs.TABLE: bool(tables),
        Needs.TWO_TABLES: len({id(block) for block, *_ in tables}) > 1,
        Needs.TWO_COLUMNS: len(tables) > 1 or bool(matrices),
        Needs.NUMBERS: any(field.is_number for field in fields),
        Needs.NEGATIVES: any(field.is_number and not field.is_unsigned for field in fields),
        Needs.REALS: any(field.is_number and not field.is_whole for field in fields),
        Needs.CLASSES: bool(classes),
        Needs.UNLISTED_CLASSES: any(not field.has_own_columns for field in classes),
        Needs.FLAG_ROWS: any(field.is_number and field.is_flag for field in matrices),
    }
    return [name for name, trait in TABLE.items() if has[trait.needs]]


@dataclass(frozen=True)
class Traits:
    """How one input's tables are filled. Each figure that is a fraction is in percent."""

    power: float = 1
    """The power of their range by which sizes may pass their least, or by `least_span` if that is more."""
    least_span: int = 3
    ones: int = 50
    """The percentage of a flag's values that are 1."""
    skew: int = 0
    """The lean to low ranks: a value's rank is the least of `skew + 1` uniform draws."""
    most_values: float = math.inf
    """The most different values in a column. Reals are apart, as few of them make ties."""
    most_reals: float = math.inf
    offset: int = 0
    """Where numbers lie: about 0 or, for -1 or 1, against that bound of their range."""
    decimals_lost: int = 0
    followers: int = 0
    """The percentage of columns that rise or fall with another, in `strength` percent of the rows."""
    strength: int = 50
    odd_columns: int = 0
    """The percentage of columns that have one value, or one row for nearly each of their categories."""
    equal_columns: int = 0
    """The number of columns of each table that repeat another, as far as their bounds allow."""
    opposite_columns: int = 0
    """The number that hold another's values in the opposite order: the greatest for the least, and so on."""
    repeated_rows: int = 0
    outliers: int = 0
    """The number of cells of each field that are at the bounds of its range."""
    zero_rows: bool = True
    """Whether a row of flags may be all zeros."""
    narrowing: int = 1
    """The divisor of a wide range."""
    units: float = math.inf
    """The most that values lie apart, in units of their last decimal."""
    magnitudes: bool = False
    """Whether the sizes of numbers are about log-uniform. Parameters have this trait too."""
    sign: int = 0
    """The sign of the values, where the range allows."""
    zeros: int = 0
    """The percentage of values that are 0, where the range allows."""
    clusters: int = 0
    """The number of points about which rows gather. If the target has few values, each has one point."""
    distinct: bool = False
    """Whether values avoid each other, as far as the range allows."""
    order: int = 0
    """The direction in which rows rise or fall in their last field."""
    copied_rows: int = 0
    """The percentage of rows that are those of an earlier table, as when a query equals a training row."""
    lone_row: int | None = None
    """The row that alone has the greatest or the least value in some columns."""
    empty_class: bool = False
    one_class: bool = False

    @classmethod
    def mixed(cls, stream: Stream) -> "Traits":
        """A few traits at once, chosen at random."""
        return cls.chosen(stream.between)

    @classmethod
    def chosen(cls, between: Callable[[int, int], int]) -> "Traits":
        """A few traits at once, from even choices of integers. The least choices give no trait."""
        options: dict[str, Any] = {}
        for trait in TABLE.values():
            if between(1, 100) > 100 - trait.percent:
                options |= {name: each[between(0, len(each) - 1)] for name, each in trait.settings.items()}
        return cls(**options)

    def largest_size(self, least: int, most: int) -> int:
        """The most that a size with these bounds may be in an input of this scale."""
        return min(least + max(math.floor((most - least) ** self.power + 0.5), self.least_span), most)
