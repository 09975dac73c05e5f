"""Drawing from a Hypothesis strategy outside a test."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from tempfile import TemporaryDirectory

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.strategies import SearchStrategy

from rulejudge.define.problem import Data


class _Enough(BaseException):
    """Not an Exception, which Hypothesis would take for a failure and replay."""


def visit_examples(
    strategy: SearchStrategy[Data], most: int, seed: int, is_last: Callable[[Data], object]
) -> None:
    """Show examples until `is_last`. A seed repeats them only under the same version of Hypothesis."""
    numbers = count()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=most + 1,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def visit(example: Data) -> None:
        # The first is the simplest example, whatever the seed.
        if next(numbers) > 0 and is_last(example):
            raise _Enough

    # Hypothesis would otherwise leave a cache in the user's folder.
    with TemporaryDirectory() as home, suppress(_Enough):
        set_hypothesis_home_dir(home)
        try:
            visit()
        finally:
            set_hypothesis_home_dir(None)


def examples(strategy: SearchStrategy[Data], most: int, seed: int) -> list[Data]:
    drawn: list[Data] = []
    visit_examples(strategy, most, seed, drawn.append)
    return drawn
