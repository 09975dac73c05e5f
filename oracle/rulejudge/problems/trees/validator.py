"""The rules of an input for boosted trees."""

from __future__ import annotations

from rulejudge.define.validator import Reader

MAX_PLACES = 30


def validate(reader: Reader) -> None:
    m, n, t, d = header = reader.integers(4)
    reader.require(m >= 1 and n >= 1 and t >= 0 and d >= 0, "the header holds too small a number")
    for name, value in zip("mntd", header):
        reader.limit(name, value)

    for _ in range(m):
        *features, target = reader.tokens(n + 1)
        for token in features:
            reader.limit("x", reader.integer(token))
        reader.limit("y", reader.decimal(target, MAX_PLACES))
        reader.limit("decimals", len(target.partition(b".")[2]))
