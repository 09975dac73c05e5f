"""The input and the output."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulejudge.define import Answer, Input, Int, Integers, Line, Rows, Values, integers
from rulejudge.runtime.messages import Message

Cells = NDArray[np.bool_]


class Matrix(Input):
    FORMAT = Line(m=Int(1, 80), n=Int(1, 20)), Rows("m", x=Int(0, 1, count="n", noun="cell"))
    SIZE_LIMITS = (("n", 1000),)
    x: Integers

    @property
    def cells(self) -> Cells:
        return self.x.astype(np.bool_)

    def extra_cuts(self) -> Iterator["Matrix"]:
        """Inputs less a row that one column alone covers, and less that column.

        Such a row can often go only with its column.
        """
        for row in np.flatnonzero(self.x.sum(axis=1) == 1) if min(self.m, self.n) > 1 else ():
            yield Matrix(np.delete(self.x, row, axis=0)[:, self.x[row] == 0])


class Output(Answer):
    @classmethod
    def of(cls, covers: Sequence[Sequence[int]]) -> "Output":
        return cls([[len(covers)], *([len(cover), *cover] for cover in covers)])

    def label(self, line: int, row: Sequence[object]) -> list[Values]:
        if line == 0:
            return [integers(Message("the number of covers"), row)]
        step = Message("cover {number}", number=line)
        return [
            integers(Message("{step}, its size", step=step), row[:1]),
            integers(Message("{step}, a column", step=step), row[1:]),
        ]
