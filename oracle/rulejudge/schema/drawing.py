"""Filling the tables of a block from a seeded stream."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.stream import Stream
from rulejudge.schema.arrange import with_drawn_structure
from rulejudge.schema.bounds import evaluate
from rulejudge.schema.fields.base import Field
from rulejudge.schema.format import Rows
from rulejudge.schema.input import Integers
from rulejudge.schema.patterns import put_patterns
from rulejudge.schema.ragged import Ragged, row_lengths
from rulejudge.schema.structures import STRUCTURES
from rulejudge.schema.traits import Traits


@dataclass
class Vocabulary:
    """The words of one input, which all its fields share. A field adds those that it needs."""

    words: list[str] = field(default_factory=list)
    percent: int | None = None
    """The number of words, as a percentage of the cells of the largest field. The first field draws it."""
    has_near_misses: bool = False
    """Whether many words are misspellings of others. The first field draws this too."""


@dataclass(frozen=True)
class Drawing:
    """All that a field draws its values from."""

    traits: Traits
    fields: Mapping[str, Any]
    """The values drawn so far."""
    stream: Stream
    vocabulary: Vocabulary
    leaders: list[Integers] = field(default_factory=list)
    """The ranks of the block's columns so far, which later ones may follow."""

    def is_odd_column(self) -> bool:
        return self.stream.between(1, 100) <= self.traits.odd_columns

    def flags(self, height: int) -> Integers:
        return self._following(self.stream.chances(self.traits.ones, height).astype(np.int64), 2)

    def ranks(self, count: int, height: int, among: int) -> Integers:
        """A column of ranks below `count`. Unless it follows another, they are below `among` too."""
        return self._following(self.stream.skewed(min(count, among), height, self.traits.skew), count)

    def _following(self, ranks: Integers, count: int) -> Integers:
        stream, leaders = self.stream, self.leaders
        if leaders and stream.between(1, 100) <= self.traits.followers:
            leader = leaders[0] if stream.between(0, 1) else stream.choice(leaders)
            follows = stream.chances(self.traits.strength, len(ranks))
            ranks = np.where(follows, (leader * count + ranks) // (leader.max() + 1), ranks)
        leaders.append(ranks)
        return ranks


def draw_block(block: Rows, drawing: Drawing) -> dict[str, Any]:
    """The fields of a block that are not yet drawn."""
    traits, fields, stream = drawing.traits, drawing.fields, drawing.stream
    rest = {name: kind for name, kind in block.fields.items() if name not in fields}
    if not (count := block.height(fields)):
        return {name: _empty(block, name, fields) for name in rest}
    fewest = [kind.fewest_distinct_rows(fields) for kind in rest.values()]
    distinct = min(max([count - count * traits.repeated_rows // 100, *fewest]), count)
    rows = stream.with_repeats(distinct, count)
    clusters = stream.integers(traits.clusters, distinct) if traits.clusters else None
    counters = {
        name: _draw_lengths(kind, drawing, distinct)
        for name, kind in rest.items()
        if block.is_row_length(name)
    }
    tables: dict[str, Any] = {}
    # A target is declared last, and is drawn first so that features can follow it.
    for name, kind in reversed(rest.items()):
        if name in counters:
            continue
        own = drawing
        # Rows that each avoid repeats, such as baskets, still share values with each other.
        if kind.structure and STRUCTURES[kind.structure].has_no_repeats and block.is_column(name):
            own = replace(drawing, traits=replace(traits, distinct=True))
        if block.is_ragged(name):
            lengths = row_lengths(block, name, {**fields, **counters})
            tables[name] = Ragged(_draw_run(kind, own, lengths), lengths).take(rows)
            continue
        width = kind.width(fields)
        if block.is_line or block.is_one_run(name, fields):
            table = _draw_run(kind, own, [width] * distinct).reshape(distinct, width)
            if traits.order and block.is_line:
                table = np.sort(table)[:, :: traits.order]
        else:
            codes = kind.draw_table(own, distinct, width)
            if clusters is not None and not tables and kind.is_label(fields):
                clusters = codes[:, 0] - codes.min()
            if traits.order and not tables:
                rows = rows[np.argsort(traits.order * codes[rows, 0], kind="stable")]
            table = kind.finish_table(own, codes, clusters)
        if kind.symbol in fields and np.shape(fields[kind.symbol])[1:] == table.shape[1:]:
            table = _like(fields[kind.symbol], table, stream)
        tables[name] = table[rows, 0] if kind.count is None else table[rows]
        if traits.copied_rows:
            _copy_rows(tables[name], kind, drawing)
    tables |= {name: lengths[rows] for name, lengths in counters.items()}
    return _finished(block, {name: block.value_of(table) for name, table in tables.items()}, drawing)


def choose_block(block: Rows, drawing: Drawing, between: Callable[[int, int], int]) -> dict[str, Any]:
    """The fields of a block that are not yet drawn, from a choice for each cell."""
    fields, height = drawing.fields, block.height(drawing.fields)
    tables: dict[str, Any] = {}
    for name, kind in block.fields.items():
        if name in fields:
            continue
        value = _empty(block, name, fields)
        if block.is_row_length(name):
            least, most = _whole_bounds(kind, fields)
            value[:] = [between(least, drawing.traits.largest_size(least, most)) for _ in range(height)]
        elif block.is_ragged(name):
            lengths = row_lengths(block, name, {**fields, **tables})
            cells = (
                kind.choose_table(_for_a_run(drawing), sum(lengths), 1, between)
                if any(lengths)
                else value.cells
            )
            value = Ragged(cells.ravel(), lengths)
        elif value.size:
            value = kind.choose_table(drawing, height, kind.width(fields), between).reshape(value.shape)
        tables[name] = value
    return _finished(block, tables, drawing)


def _finished(block: Rows, values: Mapping[str, Any], drawing: Drawing) -> dict[str, Any]:
    """The values with the traits' patterns, and then with their structures."""
    put_patterns(block, values, drawing.fields, drawing.traits, drawing.stream)
    return {
        name: with_drawn_structure(block.fields[name], value, drawing.fields, drawing.stream)
        for name, value in values.items()
    }


def has_room(block: Rows, name: str, kind: Field, fields: Mapping[str, Any]) -> bool:
    """Whether the earlier fields leave a field of the block some legal content."""
    count, fewest_columns = block.height(fields), 0 if block.counters_of(name) else 1
    return (
        min(extreme_widths(block, name, fields)) >= fewest_columns
        and kind.has_values(count, fields)
        and count >= 0
        and length_without_room(block, name, fields) is None
    )


def extreme_widths(block: Rows, name: str, fields: Mapping[str, Any]) -> list[int]:
    """A field's width or, if it is ragged, its width at each bound of the fields that count it."""
    counters = block.counters_of(name) if block.is_ragged(name) else []
    ends = product(*(_whole_bounds(block.fields[counter], fields) for counter in counters))
    return [block.fields[name].width({**fields, **dict(zip(counters, own, strict=True))}) for own in ends]


def length_without_room(block: Rows, name: str, fields: Mapping[str, Any]) -> int | None:
    """A length that the field's vectors or matrix can have, and at which its bounds forbid its structure."""
    kind = block.fields[name]
    if kind.structure is None:
        return None
    lengths = [block.height(fields)] if kind.count is None else extreme_widths(block, name, fields)
    return next((each for each in lengths if not kind.fits(STRUCTURES[kind.structure], each, fields)), None)


def _whole_bounds(kind: Field, fields: Mapping[str, Any]) -> tuple[int, int]:
    return math.ceil(evaluate(kind.least, fields)), math.floor(evaluate(kind.most, fields))


def _empty(block: Rows, name: str, fields: Mapping[str, Any]) -> Any:
    dtype = block.fields[name].dtype
    return Ragged.of([], dtype) if block.is_ragged(name) else np.empty(block.shape(name, fields), dtype)


def _draw_lengths(kind: Field, drawing: Drawing, height: int) -> Integers:
    """A column of row lengths. They are sizes, so they keep to the scale of the input."""
    stream, traits = drawing.stream, drawing.traits
    least, most = _whole_bounds(kind, drawing.fields)
    lengths = least + stream.skewed(traits.largest_size(least, most) - least + 1, height, traits.skew)
    if drawing.is_odd_column():
        lengths[:] = lengths[0]
    for end in [least, most][: traits.outliers]:
        lengths[stream.between(0, height - 1)] = end
    return lengths


def _for_a_run(drawing: Drawing) -> Drawing:
    """The drawing for a run, which is drawn as one column, in which a flag of 0 is no row of zeros."""
    return replace(drawing, traits=replace(drawing.traits, zero_rows=True))


def _draw_run(kind: Field, drawing: Drawing, lengths: Sequence[int]) -> NDArray[Any]:
    """The values of rows with these lengths, end to end."""
    if not any(lengths):
        return np.empty(0, kind.dtype)
    run = replace(_for_a_run(drawing), leaders=[np.repeat(each, lengths) for each in drawing.leaders])
    return kind.finish_table(run, kind.draw_table(run, sum(lengths), 1), None).ravel()


def _copy_rows(table: NDArray[Any], kind: Field, drawing: Drawing) -> None:
    """Replace some rows by those of the first earlier table that is like this one."""
    for earlier in drawing.fields.values():
        if (
            isinstance(earlier, np.ndarray)
            and earlier.size
            and earlier.shape[1:] == table.shape[1:]
            and not kind.has_own_columns
            and kind.can_copy(earlier, drawing.fields)
        ):
            places = np.flatnonzero(drawing.stream.chances(drawing.traits.copied_rows, len(table)))
            table[places] = earlier[drawing.stream.integers(len(earlier), len(places))]
            return


def _like(earlier: NDArray[Any], fresh: NDArray[Any], stream: Stream) -> NDArray[Any]:
    """Queries that mostly hold the values of the earlier table, some of them whole rows of it."""
    count, width = fresh.shape
    rows = stream.integers(len(earlier), count * width).reshape(count, width)
    rows = np.where(stream.chances(25, count)[:, np.newaxis], rows[:, :1], rows)
    unseen = stream.chances(stream.choice([0, 10, 30]), count * width).reshape(count, width)
    return np.where(unseen, fresh, np.take_along_axis(earlier, rows, axis=0))
