"""Forward stagewise fitting of an additive model: f = start + the sum of coefficient * base."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Base = TypeVar("Base")
Score = TypeVar("Score", bound=Any)


@dataclass(frozen=True)
class Stage(Generic[Base, Score]):
    """One term of the model."""

    base: Base
    outputs: Sequence[Score]
    """The base function's value on each training row."""
    coefficient: Any = 1

    def added_to(self, scores: Sequence[Score]) -> list[Score]:
        steps = self.outputs if self.coefficient == 1 else [self.coefficient * h for h in self.outputs]
        return [score + step for score, step in zip(scores, steps, strict=True)]


def forward_stagewise(
    start: Sequence[Score],
    lower_loss: Callable[[Sequence[Score], Sequence[Stage[Base, Score]]], Stage[Base, Score]],
    count: int,
) -> Iterator[tuple[Stage[Base, Score], Sequence[Score]]]:
    """Yield each of `count` stages, with the model's scores on the training rows after it.

    `lower_loss` is given the scores and the stages so far, which stay fixed, and picks the base function
    and the coefficient that lower its loss. Scores are anything that can be added and scaled.
    """
    scores = start
    stages: tuple[Stage[Base, Score], ...] = ()
    for _ in range(count):
        stage = lower_loss(scores, stages)
        scores = stage.added_to(scores)
        stages += (stage,)
        yield stage, scores


def least_loss(
    loss: Callable[[Sequence[Score]], Any],
    candidates: Callable[[Sequence[Score]], Iterable[Stage[Base, Score]]],
) -> Callable[[Sequence[Score], object], Stage[Base, Score]]:
    """A `lower_loss` that tries each candidate for the present scores, and takes the first of the best."""
    return lambda scores, _: min(candidates(scores), key=lambda stage: loss(stage.added_to(scores)))
