"""The rules of a covers input."""

from __future__ import annotations

from rulejudge.define.validator import Reader


def validate(reader: Reader) -> None:
    m, n = reader.integers(2)
    reader.limit("m", m)
    reader.limit("n", n)
    for row in range(1, m + 1):
        reader.require(set(reader.integers(n)) <= {0, 1}, f"row {row} holds a number other than 0 and 1")
