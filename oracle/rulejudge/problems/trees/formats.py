"""The input and the output."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.define import Answer, Input, Int, Integers, Line, Real, Rows, Values, reals
from rulejudge.runtime.answer import DEFAULT_DIGITS
from rulejudge.runtime.messages import Message
from rulejudge.schema.input import Decimals

FEATURE = Int(-1_000_000, 1_000_000, count="n", noun=Message("feature"))
TARGET = Real(-100, 100, decimals=4, noun=Message("target"))
"""The field of a target.

Larger targets would give sums of squares that float64 cannot hold to the tolerance with room to spare.
"""


class Dataset(Input):
    FORMAT = Line(m=Int(2, 2000), n=Int(1, 20), t=Int(1, 50), d=Int(1, 4)), Rows("m", x=FEATURE, y=TARGET)
    # Exact denominators grow with every tree.
    SIZE_LIMITS = ("n", 1000), ("t", 1000), ("d", 32), ("m * t", 2_000_000)
    x: Integers
    y: Decimals
    t: int
    d: int

    @cached_property
    def columns(self) -> Integers:
        return np.ascontiguousarray(self.x.T)

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        return self.y.astype(np.float64)


class Output(Answer):
    @classmethod
    def of(cls, errors: Iterable[Any], fitted: Iterable[Any], digits: int = DEFAULT_DIGITS) -> "Output":
        return cls([*([error] for error in errors), list(fitted)], digits)

    def label(self, line: int, row: Sequence[object]) -> list[Values]:
        if line == len(self.rows) - 1:
            return [reals(Message("the fitted value of row"), row, first=1)]
        step = Message("tree {number}", number=line + 1)
        return [reals(Message("{step}, the sum of squared residuals", step=step), row)]
