"""The inputs that the shared generator cannot draw: symmetric, stored and real ones."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from rulejudge.arithmetic.stream import Stream
from rulejudge.datasets import tic_tac_toe
from rulejudge.generation.recipes import draw_input
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.runtime.files import read_text

HARD = Path(__file__).parent / "hard"
"""The folder of inputs that were costly to find."""
KINDS: dict[str, Callable[..., Dataset]] = {
    "mirrored": lambda stream, **options: permuted(_mirrored(draw_input(Dataset, stream, **options)), stream),
    "idle": lambda stream, **options: permuted(_idle(draw_input(Dataset, stream, **options)), stream),
    "hard": lambda stream, name: permuted(Dataset.parse(read_text(HARD / f"{name}.in")), stream),
    "tic-tac-toe": lambda stream, percent, k: _boards(stream, percent, k),
}


def permuted(data: Dataset, stream: Stream) -> Dataset:
    """The same input with its rows, features and values in another order. Equal features stay equal."""
    renamed = {column.tobytes(): stream.permutation(column.max() + 1)[column] for column in data.columns}
    columns = np.array([renamed[column.tobytes()] for column in data.columns])
    rows = stream.permutation(data.m)
    return Dataset(columns[stream.permutation(data.n)].T[rows], data.y[rows], data.k)


def _mirrored(half: Dataset, level: int = 1) -> Dataset:
    """The input with a twin for each row.

    Each row gets a twin of the other class, with its values reflected but for the first `level` features.

    Twins have opposite residuals in every round, so a feature in which they agree has leaves of exactly 0.
    """
    twins = np.where(np.arange(half.n) < level, half.x, half.x.max(axis=0) - half.x)
    return Dataset(np.vstack([half.x, twins]), np.concatenate([half.y, 1 - half.y]), half.k)


def _idle(half: Dataset) -> Dataset:
    """An input with three level features, two of them tilted by a row that grows ever more certain."""
    x = half.x + (sloped := np.arange(half.n) >= 3)
    # Values of its own make the last row's score grow by about 1 a round.
    whole = _mirrored(Dataset(np.vstack([x, (x.max(axis=0) + 1) * sloped]), np.append(half.y, 1), half.k), 3)
    whole.x[-1, :2] = 1
    return whole


def _boards(stream: Stream, percent: int, k: int) -> Dataset:
    table = np.array([(*board, won) for board, won in tic_tac_toe()], dtype=np.int64)
    table = table[stream.permutation(len(table))[: len(table) * percent // 100]]
    return Dataset(table[:, :-1], table[:, -1], k)
