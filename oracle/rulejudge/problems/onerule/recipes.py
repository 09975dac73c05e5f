"""Turning a stored recipe into an input. A released recipe must give the same input for ever."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rulejudge.datasets import tic_tac_toe
from rulejudge.define.problem import Recipe
from rulejudge.files import read_text
from rulejudge.numerics.stream import Stream
from rulejudge.problems.onerule.data import Dataset, Integers, parse

HARD = Path(__file__).parent / "hard"
"""Inputs that were costly to find."""

SAMPLE = """\
10 4 4
2 0 0 0 1
1 2 0 0 0
2 2 0 1 1
0 2 1 0 1
2 0 1 0 1
0 2 0 0 1
0 1 1 0 1
0 2 0 1 0
1 0 0 0 0
1 0 0 1 0
"""


def expand(recipe: Recipe, stream: Stream) -> Dataset:
    options = {key: value for key, value in recipe.items() if key != "kind"}
    match recipe["kind"]:
        case "sample":
            return parse(SAMPLE)
        case "tic-tac-toe":
            return _boards(stream, **options)
        case "random":
            return Random(**options).draw(stream)
        case "mirrored":
            return permuted(_mirrored(Random(**options).draw(stream)), stream)
        case "idle":
            return permuted(_idle(Random(**options).draw(stream)), stream)
        case "hard":
            return permuted(parse(read_text(HARD / f"{options['name']}.in")), stream)
    raise ValueError(f"unknown kind of recipe: {recipe['kind']!r}")


def permuted(data: Dataset, stream: Stream) -> Dataset:
    """The same input with its rows, features and values in another order. Equal features stay equal."""
    renamed = {column.tobytes(): stream.permutation(column.max() + 1)[column] for column in data.columns}
    columns = np.array([renamed[column.tobytes()] for column in data.columns])
    rows = stream.permutation(data.m)
    return Dataset(columns[stream.permutation(data.n)][:, rows], data.classes[rows], data.k)


def _mirrored(half: Dataset, level: int = 1) -> Dataset:
    """Each row gets a twin of the other class, with its values reflected but for the first `level` features.

    Twins have opposite residuals in every round, so a feature in which they agree has leaves of exactly 0.
    """
    twins = half.columns.max(axis=1, keepdims=True) - half.columns
    twins[:level] = half.columns[:level]
    return Dataset(np.hstack([half.columns, twins]), np.concatenate([half.classes, 1 - half.classes]), half.k)


def _idle(half: Dataset) -> Dataset:
    """Mirrored with three level features, two of them tilted by a row that grows ever more certain."""
    columns = half.columns.copy()
    columns[3:] += 1
    # Values of its own make the row's score grow by about 1 a round.
    loner = columns.max(axis=1) + 1
    loner[:3] = 0
    whole = _mirrored(Dataset(np.column_stack([columns, loner]), np.append(half.classes, 1), half.k), level=3)
    whole.columns[:2, -1] = 1
    return whole


def _boards(stream: Stream, percent: int, k: int) -> Dataset:
    table = np.array([(*board, won) for board, won in tic_tac_toe()], dtype=np.int64)
    table = table[stream.permutation(len(table))[: len(table) * percent // 100]].T
    return Dataset(table[:-1], table[-1], k)


@dataclass(frozen=True)
class Random:
    """An input with dense values and both classes, whatever the options."""

    m: int
    n: int
    k: int
    s_least: int
    s_most: int
    """Some feature takes each end of the range, as far as the distinct rows allow."""
    ones_percent: int = 50
    skew: int = 0
    """A value is the least of so many more uniform draws than one."""
    informative: int = 0
    """Features that follow the class, in `strength` percent of the rows."""
    correlated: int = 0
    """Features that follow another feature, in `strength` percent of the rows."""
    strength: int = 50
    singletons: int = 0
    """Features whose values, but for two, have one row each."""
    duplicate_features: int = 0
    duplicate_rows_percent: int = 0

    def draw(self, stream: Stream) -> Dataset:
        distinct = max(self.m - self.m * self.duplicate_rows_percent // 100, min(self.s_least, self.m))
        ones = min(max(distinct * self.ones_percent // 100, 1), distinct - 1)
        classes = (stream.permutation(distinct) < ones).astype(np.int64)
        counts = [
            self.s_most,
            self.s_least,
            *(stream.between(self.s_least, self.s_most) for _ in range(self.n)),
        ]

        roles = ["informative"] * self.informative + ["singletons"] * self.singletons
        roles += ["correlated"] * self.correlated + ["duplicate"] * self.duplicate_features
        roles = (["plain"] * max(self.n - len(roles), 1) + roles)[: self.n]
        columns: list[Integers] = []
        for role, s in zip(roles, counts, strict=False):
            columns.append(self._column(stream, role, min(s, distinct), classes, columns))

        rows = np.concatenate([np.arange(distinct), stream.integers(distinct, self.m - distinct)])
        rows = rows[stream.permutation(self.m)]
        return Dataset(np.array(columns)[stream.permutation(self.n)][:, rows], classes[rows], self.k)

    def _column(
        self, stream: Stream, role: str, s: int, classes: Integers, earlier: list[Integers]
    ) -> Integers:
        m = len(classes)
        if role == "duplicate":
            return stream.choice(earlier)
        column = (
            stream.integers(2 if role == "singletons" else s, m * (1 + self.skew)).reshape(-1, m).min(axis=0)
        )
        if role == "informative":
            column = np.where(stream.chances(self.strength, m), (column // 2 * 2 + classes) % s, column)
        elif role == "correlated":
            column = np.where(stream.chances(self.strength, m), stream.choice(earlier) % s, column)
        column[stream.permutation(m)[:s]] = np.arange(s)
        renamed: Integers = stream.permutation(s)[column]
        return renamed
