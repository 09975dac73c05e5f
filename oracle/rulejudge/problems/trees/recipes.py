"""The inputs that the shared generator cannot draw."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import draw_input
from rulejudge.problems.trees.formats import Dataset


def _plateau(stream: Stream, **options: Any) -> Dataset:
    """A draw whose lower half of rows, by the first feature, share a target near the upper limit."""
    data = draw_input(Dataset, stream, **options)
    is_low = data.columns[0] < np.sort(data.columns[0])[data.m // 2]
    level: Any = Decimal(stream.between(9900, 10_000)) / 100
    return replace(data, y=np.where(is_low, level, data.y))


KINDS = {"plateau": _plateau}
