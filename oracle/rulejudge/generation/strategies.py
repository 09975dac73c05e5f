"""Hypothesis strategies for legal inputs, derived from their format."""

from dataclasses import replace
from functools import cache
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.cases import FAMILIES
from rulejudge.schema.drawing import Drawing, Vocabulary, choose_block, draw_block, has_room
from rulejudge.schema.format import blocks
from rulejudge.schema.input import Data
from rulejudge.schema.traits import Traits

MAX_EVEN_RANGE = 5000


def strategies(kind: type[Data]) -> dict[str, st.SearchStrategy[Data]]:
    """A strategy for each family, the smallest inputs first.

    In `rows` every cell is a draw of its own, so that Hypothesis can shrink it. A larger table has more cells
    than one example has draws, so only its sizes, its traits and a seed are drawn.
    """
    return {family: _inputs(kind, family).filter(lambda data: not data.violations) for family in FAMILIES}


@cache
def _evenly(least: int, most: int) -> st.SearchStrategy[int]:
    """Integers that are even over the range, and often at its upper bound. Hypothesis' own lean low."""
    if most - least > MAX_EVEN_RANGE:
        return st.integers(least, most)
    return st.sampled_from([*range(least, most + 1), *[most] * ((most - least) // 8)])


@st.composite
def _inputs(draw: st.DrawFn, kind: type[Data], family: str) -> Data:
    def between(least: int, most: int) -> int:
        return draw(st.integers(least, most))

    def size(least: int, most: int) -> int:
        return draw(_evenly(least, most))

    traits, stream = replace(Traits.chosen(size), **FAMILIES[family]), Stream(between(0, 2**32))
    fields: dict[str, Any] = {}
    vocabulary = Vocabulary()
    for block in blocks(kind.FORMAT):
        drawing = Drawing(traits, fields, stream, vocabulary)
        for name, field in block.fields.items():
            assume(has_room(block, name, field, fields))
            if block.is_alone(name):
                fields[name] = field.choose_parameter(drawing, between, size)
        fields |= choose_block(block, drawing, between) if family == "rows" else draw_block(block, drawing)
    return kind.of(fields).repaired()
