"""The cells of a notebook's code or of an exported script, each with its place."""

from __future__ import annotations

import re
import tokenize
from pathlib import Path
from typing import Iterator, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

CELL_MARKER = re.compile(r"^#\f cell ([0-9]+)( may fail)?\n", re.MULTILINE)
PARAGRAPH_START = re.compile(r"(?<=\n\n)(?=(?:(?:#.*)?\n)*(?![\s#]|(?:else|elif|except|finally)\b))")
PLAIN_CELL_MAGICS = ("time", "prun", "python", "python3")
PREAMBLE = re.compile(rf"(?:[ \t]*(?:#.*|%%(?:{'|'.join(PLAIN_CELL_MAGICS)})\b.*)?\n)*")


class Cell(NamedTuple):
    text: str
    place: str
    """What a traceback calls the cell: its number, or its script's name."""
    lines_before: int = 0
    may_fail: bool = False

    def trimmed(self) -> Cell:
        """The cell from its first line of code on, since IPython drops blank lines without counting them."""
        preamble = PREAMBLE.match(self.text)
        assert preamble
        lines_before = self.lines_before + preamble[0].count("\n")
        return self._replace(text=self.text[preamble.end() :].rstrip() + "\n", lines_before=lines_before)


def cells_of(path: Path, transformer: TransformerManager, of_notebook: str = "") -> list[Cell]:
    with tokenize.open(path) as file:
        text = file.read()
    _, *parts = CELL_MARKER.split(text)
    marked = [
        Cell(code, f"Code cell {number}{of_notebook}", may_fail=bool(flag))
        for number, flag, code in zip(parts[::3], parts[1::3], parts[2::3])
    ]
    cells = map(Cell.trimmed, marked or _paragraphs(text, f'File "./{path.name}"', transformer))
    return [cell for cell in cells if cell.text.strip()]


def _paragraphs(script: str, place: str, transformer: TransformerManager) -> Iterator[Cell]:
    """The unmarked cells of a Colab script. One ends where a blank line follows a whole statement."""
    text, lines_before = "", 0
    for paragraph in PARAGRAPH_START.split(script):
        text += paragraph
        if transformer.check_complete(text)[0] != "incomplete":
            # Colab quotes a cell of text without escaping its backslashes.
            yield Cell("r" + text if text.startswith('"""') else text, place, lines_before)
            text, lines_before = "", lines_before + text.count("\n")
    yield Cell(text + "\n", place, lines_before)
