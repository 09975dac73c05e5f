"""An input, as text and as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.parsing import Reader, integer_table
from rulejudge.problems.covers.output import as_lines

Integers = NDArray[np.int64]
Term = tuple[int, int]
"""A feature and a value."""


@dataclass(frozen=True, eq=False)
class Dataset:
    objects: Integers
    classes: Integers
    queries: Integers
    header_line: int = 1

    @property
    def m(self) -> int:
        return len(self.objects)

    @property
    def n(self) -> int:
        return len(self.objects.T)

    @property
    def t(self) -> int:
        return len(self.queries)

    @property
    def c(self) -> int:
        return int(self.classes.max()) + 1

    @cached_property
    def p(self) -> int:
        """How many different terms the training objects hold."""
        return sum(len(np.unique(column)) for column in self.objects.T)

    def __repr__(self) -> str:
        return f"parse({render(self)!r})"


def parse(text: str) -> Dataset:
    reader = Reader(text, "m", "n", "t")
    m, n, t = reader.header
    table = integer_table(reader.rows(m, n), n + 1, f"{n} values and a class")
    queries = integer_table(reader.rows(t, n), n, "the values of a query") if t else table[:0, :n]
    reader.finish()
    return Dataset(table[:, :n], table[:, n], queries, reader.header_line.number)


def render(data: Dataset) -> str:
    table = np.column_stack([data.objects, data.classes])
    return as_lines([[data.m, data.n, data.t], *table.tolist(), *data.queries.tolist()])
