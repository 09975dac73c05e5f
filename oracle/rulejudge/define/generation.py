"""Filling a format's tables from a seeded stream, with the traits that break programs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.formats import Category, Field, Real, Rows, evaluate
from rulejudge.define.inputs import Integers, as_decimals
from rulejudge.numerics.stream import Stream


@dataclass(frozen=True)
class Traits:
    """How one input's tables are filled. Each figure that is a share is in percent."""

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

    def fill(self, block: Rows, fields: Mapping[str, Any], stream: Stream) -> dict[str, NDArray[Any]]:
        """The fields of one block, given those before it."""
        count = int(evaluate(block.count, fields))
        categories = [evaluate(f.least, fields) for f in block.fields.values() if isinstance(f, Category)]
        distinct = min(max([count - count * self.repeated_rows // 100, *categories]), count)
        rows = stream.with_repeats(distinct, count)
        ranks: list[Integers] = []
        tables = {}
        # A target is declared last, and is drawn first so that features can follow it.
        for name, field in reversed(block.fields.items()):
            columns = [
                self._column(field, fields, distinct, ranks, stream) for _ in range(field.width(fields))
            ]
            table = self._finished(
                field, fields, np.array(columns)[stream.permutation(len(columns))].T, stream
            )
            if field.symbol in fields and np.shape(fields[field.symbol])[1:] == table.shape[1:]:
                table = _like(fields[field.symbol], table, stream)
            tables[name] = table[rows, 0] if field.count is None else table[rows]
        return tables

    def window(self, field: Field, fields: Mapping[str, Any]) -> tuple[int, int, int]:
        """The least and the most value to draw, in units of the last decimal, and the decimals."""
        places = max(field.decimals - self.decimals_lost, 0) if isinstance(field, Real) else 0
        least, most = _ends(field, fields, places)
        width = int(min(self.spread * 10**places, most - least))
        start = {-1: least, 0: min(max(-(width // 2), least), most - width), 1: most - width}[self.offset]
        return start, start + width, places

    def _column(
        self, field: Field, fields: Mapping[str, Any], m: int, earlier: list[Integers], stream: Stream
    ) -> Integers:
        is_odd = stream.between(1, 100) <= self.odd_columns
        if field.is_flag:
            s, ranks = 2, stream.chances(self.ones, m).astype(np.int64)
        else:
            s = self._value_count(field, fields, m, stream)
            ranks = stream.skewed(min(s, 1 + isinstance(field, Category)) if is_odd else s, m, self.skew)
        if earlier and stream.between(1, 100) <= self.followers:
            leader = earlier[0] if stream.between(0, 1) else stream.choice(earlier)
            ranks = np.where(
                stream.chances(self.strength, m), (leader * s + ranks) // (leader.max() + 1), ranks
            )
        if isinstance(field, Category):
            if len(np.unique(ranks)) < s:
                ranks[stream.permutation(m)[:s]] = np.arange(min(s, m))
            earlier.append(ranks)
            return ranks if field.is_flag else stream.permutation(s)[ranks]
        earlier.append(ranks)
        if field.is_flag:
            return ranks
        least, most, _ = self.window(field, fields)
        values = np.sort(least + stream.integers(most - least + 1, s))
        return (values if stream.between(0, 1) else values[::-1])[ranks]

    def _value_count(self, field: Field, fields: Mapping[str, Any], m: int, stream: Stream) -> int:
        if isinstance(field, Category):
            least = evaluate(field.least, fields)
            return stream.between(
                least, max(int(min(evaluate(field.most, fields), self.most_values, m)), least)
            )
        # Few values of a real make ties, and a tie tests little else.
        return int(min(4 * m, math.inf if isinstance(field, Real) else self.most_values))

    def _finished(
        self, field: Field, fields: Mapping[str, Any], table: Integers, stream: Stream
    ) -> NDArray[Any]:
        if isinstance(field, Category):
            return table
        if field.is_flag:
            if field.count is not None and not self.zero_rows:
                empty = np.flatnonzero(~table.any(axis=1))
                table[empty, stream.integers(table.shape[1], len(empty))] = 1
            return table
        *_, places = self.window(field, fields)
        table.flat[stream.integers(table.size, self.outliers)] = np.resize(
            _ends(field, fields, places), self.outliers
        )
        return as_decimals(table, places) if isinstance(field, Real) else table


def _ends(field: Field, fields: Mapping[str, Any], places: int) -> tuple[int, int]:
    least, most = (evaluate(bound, fields) * 10**places for bound in (field.least, field.most))
    return math.ceil(least), math.floor(most)


def _like(earlier: NDArray[Any], fresh: NDArray[Any], stream: Stream) -> NDArray[Any]:
    """Queries mostly hold the values of the table that they ask about, and some are whole rows of it."""
    count, width = fresh.shape
    rows = stream.integers(len(earlier), count * width).reshape(count, width)
    rows = np.where(stream.chances(25, count)[:, np.newaxis], rows[:, :1], rows)
    unseen = stream.chances(stream.choice([0, 10, 30]), count * width).reshape(count, width)
    return np.where(unseen, fresh, np.take_along_axis(earlier, rows, axis=0))
