"""An input, as text and as an array."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rulejudge.define.parsing import Reader, integer_table
from rulejudge.problems.covers.output import as_lines

Cells = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Matrix:
    cells: Cells
    header_line: int = 1

    @property
    def m(self) -> int:
        return len(self.cells)

    @property
    def n(self) -> int:
        return len(self.cells.T)

    def __repr__(self) -> str:
        return f"parse({render(self)!r})"


def parse(text: str) -> Matrix:
    reader = Reader(text, "m", "n")
    m, n = reader.header
    lines = reader.rows(m, n)
    table = integer_table(lines, n, "zeros and ones, with spaces between them")
    reader.finish()
    if table.max() > 1:
        row, column = divmod(int((table > 1).argmax()), n)
        raise lines[row].token_error(str(table[row, column]), column, "is not 0 or 1")
    return Matrix(table == 1, reader.header_line.number)


def render(data: Matrix) -> str:
    return as_lines([[data.m, data.n], *data.cells.astype(int).tolist()])
