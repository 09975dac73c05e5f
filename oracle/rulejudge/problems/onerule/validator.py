"""The rules of a OneRule input."""

from __future__ import annotations

from rulejudge.define.validator import Reader


def validate(reader: Reader) -> None:
    m, n, k = reader.integers(3)
    reader.require(1 <= k <= n, f"k = {k} is outside 1..n")
    reader.limit("m", m)
    reader.limit("n", n)
    reader.restrict(3 * n <= 4 * k, f"k = {k} is below 3n/4")

    rows = [reader.integers(n + 1) for _ in range(m)]
    reader.require({row[n] for row in rows} == {0, 1}, "the classes are not 0 and 1, both present")
    for feature in range(n):
        values = {row[feature] for row in rows}
        reader.require(values == set(range(len(values))), f"the values of feature {feature} are not 0..s-1")
        reader.limit("s", len(values))
