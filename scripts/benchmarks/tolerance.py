"""The whole analysis of a full-size input, bits needed included, against the reference alone."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import rulejudge
from benchmarks import Comparison, best_times
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.cases import drawn_recipe
from rulejudge.generation.draw import expand
from rulejudge.problems.onerule import QUESTION

RECIPES = {
    "fair": drawn_recipe(m=1750, n=60, k=60),
    "fragile": drawn_recipe(m=1750, n=60, k=60, x=(4, 49), followers=100, strength=99),
    "divergent": drawn_recipe(m=1750, n=60, k=60, x=49, ones=2, skew=3),
}


def measure() -> Iterator[Comparison]:
    for status, recipe in RECIPES.items():
        text = str(expand(QUESTION, recipe, Stream("benchmark")))
        ours, reference = best_times([partial(_analyse, text, status), partial(_solve, text)], 2)
        yield Comparison(f"Tolerance of a full-size {status} input", ours, "the reference", reference, 3)


def _analyse(text: str, status: str) -> None:
    if (found := getattr(rulejudge.tolerance(text), "status", None)) != status:
        raise ValueError(f"the input that should be {status} is {found}")


def _solve(text: str) -> None:
    with suppress(rulejudge.NoAnswerError):
        rulejudge.solve(text)
