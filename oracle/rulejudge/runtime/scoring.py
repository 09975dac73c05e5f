"""The one rule for a mark."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

TOTAL_POINTS = 100


class Scoring(NamedTuple):
    """How one group of tests counts."""

    tests: int
    points: float
    all_or_nothing: bool
    """Whether every test must pass. Otherwise each test earns an equal fraction of the points."""

    def earned(self, passed: int) -> Fraction:
        if self.all_or_nothing and passed < self.tests:
            return Fraction(0)
        return Fraction(str(self.points)) * passed / self.tests


def mark(scoring: Mapping[str, Scoring], passed: Mapping[str, int]) -> float:
    """The points for the number of tests `passed` in each group, rounded once, to hundredths."""
    return float(round(sum(each.earned(passed.get(group, 0)) for group, each in scoring.items()), 2))
