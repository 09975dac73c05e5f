"""The input and the output."""

from collections.abc import Iterable, Iterator, Sequence, Sized

import numpy as np

from rulejudge.define import (
    Answer,
    Category,
    Input,
    Int,
    Integers,
    Line,
    Measure,
    Rows,
    Rule,
    Values,
    integers,
)
from rulejudge.runtime.messages import Message
from rulejudge.schema.input import renumbered

VALUE = Int(0, 99, count="n", noun=Message("feature"), symbol="x")
MAX_TERMS = 20


def count_terms(x: list[list[int]]) -> int:
    return sum(len(set(column)) for column in zip(*x))  # noqa: B905


def inseparable_pairs(x: list[list[int]], y: list[int]) -> Iterator[str]:
    firsts: dict[tuple[int, ...], int] = {}
    for second, item in enumerate(x):
        first = firsts.setdefault(tuple(item), second)
        if y[first] != y[second]:
            cause = f"they are equal, but of classes {y[first]} and {y[second]}"
            yield f"objects {first + 1} and {second + 1}: {cause}, so no cover exists"


class Dataset(Input):
    FORMAT = (
        Line(m=Int(2, 60), n=Int(1, 10), t=Int(1, 20)),
        Rows("m", "object", x=VALUE, y=Category(2, 5, noun=Message("class"), symbol="c")),
        Rows("t", "query", queries=VALUE),
        Measure(count_terms, Int(2, MAX_TERMS, noun="different term", symbol="p")),
        Rule(inseparable_pairs),
    )
    SIZE_LIMITS = (("n", 1000),)
    x: Integers
    y: Integers
    queries: Integers

    @property
    def c(self) -> int:
        return int(self.y.max()) + 1

    def repaired(self) -> "Dataset":
        """The input with few enough terms, and with equal objects in the first one's class.

        Each feature keeps its fraction of the terms.
        """
        x = self.x
        if count_terms(x.tolist()) > MAX_TERMS:
            x = np.array([np.unique(column)[renumbered(column) % (MAX_TERMS // self.n)] for column in x.T]).T
        _, firsts, equal_to = np.unique(x, axis=0, return_index=True, return_inverse=True)
        return Dataset(x, renumbered(self.y[firsts][equal_to.ravel()]), self.queries)


class Output(Answer):
    @classmethod
    def of(cls, covers: Iterable[Sequence[Sized]], decisions: Sequence[int]) -> "Output":
        summaries = ([min(map(len, own), default=0), len(own)] for own in covers)
        return cls(list(filter(None, [*summaries, decisions])))

    def label(self, line: int, row: Sequence[object]) -> list[Values]:
        if line == len(self.rows) - 1:
            return [integers(Message("the decision on query"), row, first=1)]
        step = Message("class {number}", number=line)
        return [
            integers(Message("{step}, the size of its minimum covers", step=step), row[:1]),
            integers(Message("{step}, the number of its minimum covers", step=step), row[1:]),
        ]
