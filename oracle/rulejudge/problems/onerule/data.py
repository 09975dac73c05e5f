"""An input, as text and as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.parsing import Reader, integer_table

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: Integers
    """One row a feature."""
    classes: Integers
    k: int
    header_line: int = 1

    @property
    def m(self) -> int:
        return len(self.classes)

    @property
    def n(self) -> int:
        return len(self.columns)

    @cached_property
    def value_counts(self) -> list[int]:
        """Each feature's s."""
        counts: list[int] = (self.columns.max(axis=1) + 1).tolist()
        return counts

    def __repr__(self) -> str:
        """So that a failing example can be pasted."""
        return f"parse({render(self)!r})"


def parse(text: str) -> Dataset:
    reader = Reader(text, "m", "n", "k")
    m, n, k = reader.header
    lines = reader.rows(m, n)
    table = integer_table(lines, n + 1, f"{n} features and a class").T
    reader.finish()
    if table[n].max() > 1:
        row = int((table[n] > 1).argmax())
        raise lines[row].error(f"the class is {table[n, row]}, not 0 or 1")
    return Dataset(np.ascontiguousarray(table[:n]), table[n].copy(), k, reader.header_line.number)


def render(data: Dataset) -> str:
    rows = [[data.m, data.n, data.k], *np.vstack([data.columns, data.classes]).T.tolist()]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def renumbered(columns: Integers) -> Integers:
    """Close the gaps in each feature's values, keeping their order."""
    return np.array([np.unique(column, return_inverse=True)[1] for column in columns], dtype=np.int64)
