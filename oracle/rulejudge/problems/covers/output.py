"""The layout of an answer."""

from collections.abc import Iterable, Sequence


def as_lines(rows: Iterable[Iterable[int]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def layout(covers: Sequence[Sequence[int]]) -> str:
    return as_lines([[len(covers)], *([len(cover), *cover] for cover in covers)])


def name_token(line: int, position: int, last: bool) -> str:
    if line == 0:
        return "the number of covers"
    return f"cover {line}, " + ("a column" if position else "its size")
