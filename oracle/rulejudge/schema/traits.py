"""The traits of a drawn input, which are those that break programs."""

import math
from dataclasses import dataclass
from typing import Any

from rulejudge.arithmetic.stream import Stream

FEW_DECIMALS = {"decimals_lost": 30}
TRAITS: dict[str, tuple[str, dict[str, Any]]] = {
    "repeated-rows": ("Many rows repeat another.", {"repeated_rows": 40}),
    "equal-values": ("Columns have few different values.", {"units": 4, "most_values": 4, **FEW_DECIMALS}),
    "zeros": ("Many values are 0.", {"zeros": 40}),
    "negatives": ("All values are negative.", {"sign": -1}),
    "constant-columns": ("Some columns never vary.", {"odd_columns": 40}),
    "copied-rows": ("Rows of a later table equal those of an earlier one.", {"copied_rows": 60}),
    "clusters": ("Rows gather about a few points.", {"clusters": 3}),
    "skew": ("Values crowd at one end, and classes are unequal.", {"skew": 4, "ones": 12}),
    "outliers": ("A few values lie far from all the others.", {"narrowing": 50, "outliers": 2}),
    "related-columns": ("Columns rise and fall with each other.", {"followers": 80, "strength": 85}),
    "sorted-rows": ("Rows come in the order of their last field.", {"order": 1}),
    "close-values": ("Values differ only in their last digits.", {"units": 30}),
    "one-value": ("All the values of a field are equal.", {"units": 0}),
    "extremes": ("Nearly every value is at an end of its range.", {"outliers": 2000}),
    "far-from-zero": ("Values lie close together, far from 0.", {"narrowing": 50, "offset": 1}),
}
MIXTURE: dict[str, list[Any]] = {
    "ones": [10, 30, 70, 90],
    "skew": [1, 3],
    "most_values": [2, 3, 5],
    "offset": [-1, 1],
    "decimals_lost": [1, 2, 30],
    "followers": [50, 100],
    "strength": [80, 95],
    "odd_columns": [10, 30],
    "repeated_rows": [20, 50],
    "outliers": [1, 3],
    "narrowing": [10, 10, 100, 1000],
    "units": [2, 5, 20, 1000],
    "sign": [-1, 1],
    "zeros": [10, 50],
    "clusters": [2, 3, 5],
    "distinct": [True],
    "order": [-1, 1],
    "copied_rows": [30, 100],
}


@dataclass(frozen=True)
class Traits:
    """How one input's tables are filled. Each figure that is a share is in percent."""

    power: float = 1
    """Sizes pass their least by up to this power of their range, or by `least_span` if that is more."""
    least_span: int = 3
    ones: int = 50
    """This share of a flag's values are 1."""
    skew: int = 0
    """A value's rank is the least of so many more uniform draws than one."""
    most_values: float = math.inf
    """No column has more different values."""
    spread: float = math.inf
    """Integers and reals lie at most so far apart."""
    offset: int = 0
    """They lie about 0 or, for -1 or 1, against that end of their range."""
    decimals_lost: int = 0
    followers: int = 0
    """This share of the columns rise or fall with another, in a share `strength` of the rows."""
    strength: int = 50
    odd_columns: int = 0
    """This share of the columns have one value, or one row for nearly each of their categories."""
    repeated_rows: int = 0
    outliers: int = 0
    """So many cells of each field are at the ends of its range."""
    zero_rows: bool = False
    """Whether a row of flags may be all zeros."""
    narrowing: int = 1
    """A wide range is divided by this."""
    units: float = math.inf
    """Values lie at most so many units of their last decimal apart."""
    sign: int = 0
    """Where the range allows, values have this sign."""
    zeros: int = 0
    """This share of the values are 0, where the range allows."""
    clusters: int = 0
    """Rows gather about so many points or, if the target has few values, about one point for each."""
    distinct: bool = False
    """Whether values avoid each other, as far as the range allows."""
    order: int = 0
    """Rows rise or fall in their last field."""
    copied_rows: int = 0
    """This share of the rows are those of an earlier table, as when a query equals a training row."""

    @classmethod
    def mixed(cls, stream: Stream) -> "Traits":
        """A few traits at once, chosen at random."""
        options: dict[str, Any] = {
            name: stream.choice(values) for name, values in MIXTURE.items() if stream.between(1, 4) == 1
        }
        return cls(zero_rows=True, **options)

    def largest_size(self, least: int, most: int) -> int:
        """The most that a size with these bounds may be in an input of this scale."""
        return min(least + max(math.floor((most - least) ** self.power + 0.5), self.least_span), most)
