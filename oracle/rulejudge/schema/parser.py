"""Reading an input as users write it, by its format, with errors that name the line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.runtime.errors import InputError
from rulejudge.schema.bounds import evaluate, names_in
from rulejudge.schema.fields.base import Field, TokenError
from rulejudge.schema.format import Format, Rows, blocks, plural
from rulejudge.schema.ragged import Ragged

MAX_ROWS = 200_000
MAX_CELLS = 20_000_000
MAX_SPARE_TOKENS = 1_000
"""The most surplus tokens that are counted on a line."""

_FILLED_LINE = re.compile(r"\S.*")
_Layout = tuple[Sequence[slice], Mapping[str, Any]]
"""Where each field stands among the tokens of a line, and the values that decide that."""


@dataclass(slots=True)
class _Line:
    """A line that is not blank."""

    match: re.Match[str]

    @property
    def number(self) -> int:
        return 1 + self.match.string.count("\n", 0, self.match.start())

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    def token_error(self, position: int, fault: str) -> InputError:
        token = self.match.group().split(maxsplit=position + 1)[position]
        shown = token if len(token) <= 20 else token[:20] + "..."
        return InputError(f"line {self.number}, token {position + 1}: {shown!r} {fault}")

    def tokens(self, count: int, block: Rows, fields: Mapping[str, Any]) -> list[str]:
        tokens = self.match.group().split(maxsplit=count + MAX_SPARE_TOKENS)
        if len(tokens) == count:
            return tokens
        found = f"over {len(tokens) - 1}" if len(tokens) > count + MAX_SPARE_TOKENS else len(tokens)
        is_joined = re.search("[,;]", tokens[0]) or (len(tokens), len(tokens[0])) == (1, count)
        hint = "; separate them with spaces" if is_joined else ""
        noun = "values" if any(field.value_type is str for field in block.fields.values()) else "numbers"
        raise self.error(f"expected {count} {noun} ({_meaning(block, fields)}), found {found}{hint}")

    def read(self, field: Field, tokens: Sequence[str], span: slice) -> Any:
        try:
            return field.read_row(tokens[span])
        except TokenError as error:
            raise self.token_error(span.start + error.position, str(error)) from None


def read_fields(
    text: str, format: Format, size_limits: Sequence[tuple[str, int]], needs_rows: bool
) -> tuple[dict[str, Any], dict[str, int]]:
    """Return each field's value, and the line on which it starts.

    Nothing is allocated just because the header announces it.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    rest = map(_Line, _FILLED_LINE.finditer(text.removeprefix("\ufeff")))
    first, *later = blocks(format)
    if (header := next(rest, None)) is None:
        raise InputError(f"line 1: the input is empty; expected {_meaning(first, {})}")

    fields = _read_block(first, [header], {})
    starts, last = dict.fromkeys(fields, header.number), header
    for expression, most in size_limits:
        if (value := evaluate(expression, fields)) > most:
            raise header.error(f"{expression} = {value:,} is past the size limit of {most:,}")
    for block in later:
        count = _checked_count(header, block, fields, may_be_empty=block is not later[0] or not needs_rows)
        lines = _next_lines(rest, count, last)
        fields |= _read_block(block, lines, fields)
        if lines:
            starts |= dict.fromkeys(block.fields, lines[0].number)
            last = lines[-1]
    if extra := next(rest, None):
        raise extra.error("more rows than the header announces")
    return fields, starts


def read_object(text: str) -> dict[str, Any]:
    """A test's JSON object, with each number and boolean as its token."""
    if len(text) > MAX_CELLS:
        raise InputError(f"the input is longer than the limit of {MAX_CELLS:,} characters")
    try:
        found = json.loads(text.removeprefix("\ufeff"), parse_float=str, parse_int=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: a function's input is a JSON object: {error.msg}") from None
    except RecursionError:
        raise InputError("the input's lists are nested too deeply") from None
    if not isinstance(found, dict):
        raise InputError('a function\'s input is a JSON object of its fields, such as {"x": [1.5, 2]}')
    return found


def _checked_count(header: _Line, block: Rows, fields: Mapping[str, Any], may_be_empty: bool) -> int:
    count = block.height(fields)
    even = [field for name, field in block.fields.items() if field.count and not block.counters_of(name)]
    columns = max((field.width(fields) for field in even), default=1)
    if columns < 1 or count < (0 if may_be_empty else 1):
        raise header.error("there must be at least one row and one column")
    if count > MAX_ROWS or count * columns > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows and {MAX_CELLS:,} cells"
        raise header.error(f"{count:,} x {columns:,} is past the size limit of {limit}")
    return count


def _next_lines(rest: Iterator[_Line], count: int, last: _Line) -> list[_Line]:
    lines = list(islice(rest, count))
    if len(lines) < count:
        raise (lines or [last])[-1].error(f"the input ends here, after {len(lines)} of {count} rows")
    return lines


def _meaning(block: Rows, fields: Mapping[str, Any]) -> str:
    """What a line holds, as "m n k" or "5 features and a class"."""
    if not any(field.noun or field.count for field in block.fields.values()):
        return " ".join(block.fields)
    parts = []
    for name, field in block.fields.items():
        if field.count is None:
            parts.append(f"a {field.noun}" if field.noun else name)
        else:
            noun = field.noun or f"{name} value"
            width = field.width(fields) if fields.keys() >= set(names_in(field.count)) else field.count
            parts.append(f"{width} {noun if width == 1 else plural(noun)}")
    return ("" if block.noun in ("row", "line") else f"each {block.noun} has ") + " and ".join(parts)


def _read_block(block: Rows, lines: Sequence[_Line], earlier: Mapping[str, Any]) -> dict[str, Any]:
    is_counted_on_line = any(map(block.counters_of, block.fields))
    tables = (_uneven_tables if is_counted_on_line else _even_tables)(block, lines, earlier)
    fields: dict[str, Any] = {}
    for (name, field), table in zip(block.fields.items(), tables, strict=True):
        if isinstance(table, Ragged):
            fields[name] = table
        else:
            rows = np.asfortranarray(table[:, 0] if field.count is None else table)
            fields[name] = rows.item() if block.is_alone(name) else block.value_of(rows)
    return fields


def _even_tables(block: Rows, lines: Sequence[_Line], earlier: Mapping[str, Any]) -> Iterator[NDArray[Any]]:
    """A table for each field of a block whose lines are all laid out alike."""
    kinds = block.fields.values()
    edges = np.cumsum([0, *(field.width(earlier) for field in kinds)]).tolist()
    spans = list(map(slice, edges, edges[1:]))
    whole = None
    if len(lines) > 1 and all(field.value_type is int for field in kinds):
        whole = _plain_table([line.match.group() for line in lines], edges[-1])
    if whole is None:
        columns = _read_lines(block, lines, [(spans, earlier)] * len(lines))
        tables = [
            cells.reshape(len(lines), span.stop - span.start)
            for cells, span in zip(columns, spans, strict=True)
        ]
    else:
        tables = [whole[:, span] for span in spans]
    for field, table, span in zip(kinds, tables, spans, strict=True):
        _refuse_unreadable(field, table, lines, repeat(span))
        yield table


def _uneven_tables(
    block: Rows, lines: Sequence[_Line], earlier: Mapping[str, Any]
) -> Iterator[NDArray[Any] | Ragged]:
    """The values of each field of a block whose lines say how long they are."""
    layouts = [_layout(block, line, earlier) for line in lines]
    columns = _read_lines(block, lines, layouts)
    for index, ((name, field), cells) in enumerate(zip(block.fields.items(), columns, strict=True)):
        spans = [own[index] for own, _ in layouts]
        _refuse_unreadable(field, cells, lines, spans)
        lengths = [span.stop - span.start for span in spans]
        if block.is_ragged(name):
            yield Ragged(cells, lengths)
        else:
            yield cells.reshape(len(lines), lengths[0] if lines else field.width(earlier))


def _layout(block: Rows, line: _Line, earlier: Mapping[str, Any]) -> _Layout:
    counters = {counter for name in block.fields for counter in block.counters_of(name)}
    known, spans, end = dict(earlier), [], 0
    for name, field in block.fields.items():
        if (width := field.width(known)) < 0:
            raise line.error(f"{field.count} = {width} cannot be the number of values of {name}")
        spans.append(slice(end, end := end + width))
        if name in counters:
            if len(tokens := line.match.group().split(maxsplit=min(end, MAX_CELLS))) < end:
                raise line.error(f"the line ends before {name}, which is its token {end}")
            known[name] = field.read_cells([line.read(field, tokens, spans[-1])]).item()
    if end > MAX_CELLS:
        raise line.error(f"{end:,} values are past the size limit of {MAX_CELLS:,}")
    return spans, known


def _read_lines(block: Rows, lines: Sequence[_Line], layouts: Sequence[_Layout]) -> list[NDArray[Any]]:
    """Each field's values end to end, from tokens in any usual notation."""
    kinds = block.fields.values()
    rows: list[list[Any]] = [[] for _ in kinds]
    for line, (spans, known) in zip(lines, layouts, strict=True):
        tokens = line.tokens(spans[-1].stop, block, known)
        for field, span, own in zip(kinds, spans, rows, strict=True):
            if span.stop > span.start:
                own.append(line.read(field, tokens, span))
    return [
        field.read_cells(own) if own else np.empty(0, field.dtype)
        for field, own in zip(kinds, rows, strict=True)
    ]


def _refuse_unreadable(
    field: Field, cells: NDArray[Any], lines: Sequence[_Line], spans: Iterable[slice]
) -> None:
    for wrong, fault in field.unreadable(cells):
        if wrong.any():
            index = int(wrong.argmax())
            for line, span in zip(lines, spans, strict=False):
                if span.start + index < span.stop:
                    raise line.token_error(span.start + index, fault)
                index -= span.stop - span.start


def _plain_table(rows: Sequence[str], width: int) -> NDArray[np.int64] | None:
    """Parse rows of short runs of digits, in half of np.loadtxt's time. Return None for any other rows."""
    text = "\n".join([*rows, ""]).encode(errors="replace")
    if text.translate(None, b"0123456789 \t\n"):
        return None
    digits = np.frombuffer(text, dtype=np.int8) - np.int8(ord("0"))
    places = np.flatnonzero((digits[:-1] >= 0) & (digits[1:] < 0))
    tokens_by_line_end = places.searchsorted(np.flatnonzero(digits == ord("\n") - ord("0")))
    if (np.diff(tokens_by_line_end, prepend=0) != width).any():
        return None
    values = digits.take(places).astype(np.int32)
    unfinished = np.ones(len(places), dtype=bool)
    for power in range(1, 9):
        places -= 1
        digit = digits.take(places, mode="wrap")
        unfinished &= digit >= 0
        if not unfinished.any():
            del places  # The table can then take its memory.
            return values.reshape(len(rows), width).astype(np.int64, order="F")
        values += np.multiply(digit * unfinished, 10**power, dtype=np.int32)
    return None
