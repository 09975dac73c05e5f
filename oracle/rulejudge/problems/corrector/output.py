"""The layout of an answer."""

from collections.abc import Iterable, Sequence, Sized

from rulejudge.problems.covers.output import as_lines


def summary(covers: Sequence[Sized]) -> list[int]:
    """The size and the number of a class's covers."""
    return [min(map(len, covers), default=0), len(covers)]


def layout(covers: Iterable[Sequence[Sized]], decisions: Sequence[int]) -> str:
    return as_lines(filter(None, [*map(summary, covers), decisions]))


def name_token(line: int, position: int, last: bool) -> str:
    if last:
        return f"the decision on query {position + 1}"
    return f"class {line}, the {'number' if position else 'size'} of its minimum covers"
