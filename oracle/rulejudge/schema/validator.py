"""The judges' validator. It holds the limits, and takes only single spaces, LF and one form of a number.

This file runs inside judge systems, so it keeps to the standard library and to Python 3.7.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any, Mapping

from rulejudge.schema.fields.base import Field, TokenError
from rulejudge.schema.format import Format, Rows, blocks
from rulejudge.schema.limits import LimitCheck


class InvalidInputError(Exception):
    """An input that the statement does not allow."""


def validate(format: Format, data: bytes, sample: bool) -> None:
    """Raise `InvalidInputError` unless the input is valid.

    A sample may break the limits, but the algorithm must be defined on it.
    """
    lines, count = data.split(b"\n"), 0
    fields: dict[str, Any] = {}
    first_lines = {}
    for block in blocks(format):
        table: dict[str, list[Any]] = {name: [] for name in block.fields}
        first_lines.update(dict.fromkeys(block.fields, count + 1))
        for _ in range(block.height(fields)):
            count += 1
            try:
                for name, value in _row(_tokens(lines, count), block, fields).items():
                    table[name].append(value)
            except InvalidInputError as error:
                raise InvalidInputError(f"line {count} {error}") from None
        fields.update({name: block.value_of(rows) for name, rows in table.items()})
    if lines[count:] != [b""]:
        raise InvalidInputError(f"line {count + 1} follows the end of the input")
    for violation in LimitCheck(format, fields, first_lines).violations:
        if violation.fatal or not sample:
            raise InvalidInputError(violation.message)


def _tokens(lines: list[bytes], number: int) -> list[bytes]:
    if number >= len(lines):
        raise InvalidInputError("is missing or has no line end")
    tokens = lines[number - 1].split(b" ")
    if not all(tokens):
        raise InvalidInputError("is blank or has a spare space")
    return tokens


def _row(tokens: list[bytes], block: Rows, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """What each field has on one line."""
    row: dict[str, Any] = {}
    end = 0
    for name, field in block.fields.items():
        width = field.width({**earlier, **row})
        if width < (0 if block.counters_of(name) else 1):
            raise InvalidInputError(f"would have {width} values of {name}")
        start, end = end, end + width
        if end > len(tokens):
            raise InvalidInputError(f"has {len(tokens)} tokens, which leaves {name} short")
        values = [_value(token, field) for token in tokens[start:end]]
        row[name] = values[0] if field.count is None else values
    if end < len(tokens):
        raise InvalidInputError(f"has {len(tokens)} tokens, not {end}")
    return row


def _value(token: bytes, field: Field) -> Any:
    try:
        return field.read_strictly(token)
    except TokenError as expected:
        raise InvalidInputError(f"has {token[:32]!r} in place of {expected}") from None


def main(format: Format, valid: int, invalid: int) -> int:
    """Run the validator's command line, `[FILE] [--group NAME]`. With no file it reads standard input."""
    parser = argparse.ArgumentParser()
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--group")
    parser.add_argument("--testset")  # Polygon passes it.
    arguments = parser.parse_args()
    data = arguments.file.read_bytes() if arguments.file else sys.stdin.buffer.read()
    try:
        validate(format, data, sample=arguments.group == "sample")
    except InvalidInputError as error:
        print(error, file=sys.stderr)
        return invalid
    return valid
