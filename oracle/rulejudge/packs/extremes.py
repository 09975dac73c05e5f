"""The least and the most that each quantity of a solution is in a pack's tests."""

from collections.abc import Mapping
from typing import NamedTuple

from rulejudge.define.questions import Question
from rulejudge.schema.input import Data

Ranges = Mapping[str, tuple[float, float]]


class Extremes(NamedTuple):
    least: float
    least_test: str
    most: float
    most_test: str


def ranges_on(question: Question[Data], data: Data) -> Ranges:
    """Each quantity's least and most value on a fair input."""
    quantities = question.jury().quantities(data)
    return {name: (min(values), max(values)) for name, values in quantities.items() if values}


def extremes_over(ranges_by_test: Mapping[str, Ranges]) -> dict[str, Extremes]:
    found: dict[str, list[tuple[float, str]]] = {}
    for test, ranges in ranges_by_test.items():
        for name, ends in ranges.items():
            found.setdefault(name, []).extend((float(end), test) for end in ends)
    return {name: Extremes(*min(values), *max(values)) for name, values in found.items()}
