"""The rules of a corrector input."""

from __future__ import annotations

from rulejudge.define.validator import Reader


def validate(reader: Reader) -> None:
    m, n, t = reader.integers(3)
    reader.limit("m", m)
    reader.limit("n", n)
    reader.limit("t", t)

    class_of: dict[tuple[int, ...], int] = {}
    for number in range(1, m + 1):
        *values, label = reader.integers(n + 1)
        first = class_of.setdefault(tuple(values), label)
        reader.require(first == label, f"object {number} equals an object of another class")
    classes = set(class_of.values())
    reader.require(classes == set(range(len(classes))), "the classes are not 0..c-1, all present")
    reader.limit("c", len(classes))
    reader.limit("p", len({term for item in class_of for term in enumerate(item)}))

    for row in [*class_of, *(tuple(reader.integers(n)) for _ in range(t))]:
        for value in row:
            reader.limit("x", value)
