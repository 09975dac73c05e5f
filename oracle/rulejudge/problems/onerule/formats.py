"""The input and the output."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rulejudge.define import Answer, Category, Input, Int, Integers, Line, Rows, Values, integers, reals


class Dataset(Input):
    FORMAT = (
        Line(m=Int(10, 1750), n=Int(5, 60), k=Int("ceil(3 * n / 4)", "n")),
        Rows("m", x=Category(3, 49, count="n", noun="feature"), y=Category(2, 2, noun="class")),
    )
    x: Integers
    y: Integers
    k: int

    @cached_property
    def columns(self) -> Integers:
        return np.ascontiguousarray(self.x.T)

    @cached_property
    def value_counts(self) -> list[int]:
        return [int(most) + 1 for most in self.columns.max(axis=1)]


class Output(Answer):
    def label(self, line: int, row: Sequence[object]) -> list[Values]:
        if line == 0:
            return [reals("the starting score", row)]
        name = f"round {line}"
        return [integers(f"{name}, the feature", row[:1]), reals(f"{name}, leaf for value", row[1:], first=0)]
