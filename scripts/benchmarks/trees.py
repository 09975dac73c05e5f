"""Boosted trees: the fast path against scikit-learn, and the default pack against OneRule's."""

import tempfile
from collections.abc import Iterator
from functools import partial

from sklearn.ensemble import GradientBoostingRegressor

import rulejudge
from benchmarks import Comparison, best_time, best_times
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.cases import drawn_recipe
from rulejudge.generation.draw import expand
from rulejudge.problems.trees import QUESTION


def measure() -> Iterator[Comparison]:
    yield from fast_paths()
    with tempfile.TemporaryDirectory() as scratch:
        trees, onerule = (
            best_time(partial(rulejudge.pack, f"{scratch}/{name}", name, seed=1))
            for name in ("trees", "onerule")
        )
    yield Comparison("Trees default pack", trees, "OneRule's", onerule, 2)


def fast_paths() -> Iterator[Comparison]:
    """Ours runs from text to text, while scikit-learn only fits. Its sorts are quickest on few values."""
    witness = GradientBoostingRegressor(init="zero", learning_rate=1, n_estimators=50, max_depth=4)
    for m in 2000, 20_000:
        for values in 1_000_000, 10, 2:
            recipe = drawn_recipe(m=m, n=20, t=50, d=4, x=(0, values - 1), y=(-50, 50), followers=60)
            data = expand(QUESTION, recipe, Stream("benchmark"))
            solving = partial(rulejudge.solve, str(data), "trees", fast=True)
            ours, theirs = best_times([solving, partial(witness.fit, data.columns.T, data.floats)], 3)
            yield Comparison(f"Trees fast, {m:,} rows, {values:,} values", ours, "scikit-learn", theirs, 1)
