"""How long a search goes on, and how its batches are shared among the workers."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rulejudge.fuzzing.search import BATCH_INPUTS, Batch, BatchResult
from rulejudge.running.scheduler import Job
from rulejudge.workers import Progress

DEFAULT_SECONDS = 30
MIN_REDUCING_SECONDS = 60


@dataclass
class SearchBudget:
    """The limits and the progress of a running search. Each lane keeps one worker busy."""

    seconds: float | None
    tests: int | None
    progress: Progress
    searches: int = 1
    """The number of searches that share the seconds, which is one for each question."""
    started: float = field(default_factory=time.monotonic)
    tested: Counter[str] = field(default_factory=Counter)
    unfair: int = 0
    promised: int = 0
    """The most that the batches under way may still judge."""
    complete: bool = False
    cut_short: bool = False
    is_done: bool = False
    """Whether no program is left to break."""

    @property
    def reducing_seconds(self) -> float:
        return max(self.seconds or 0, MIN_REDUCING_SECONDS)

    @property
    def _own_seconds(self) -> float:
        return (self.seconds or DEFAULT_SECONDS) / self.searches

    def lane(self, plan: Iterator[Batch], try_batch: Callable[[Batch, int, float], Job]) -> Job:
        """A job that tries the batches in turn, each with the most inputs and seconds that it may take."""
        for batch in plan:
            self.complete |= batch.cycle > 0 and not self.cut_short
            seconds, share = self._seconds_left(), self._share()
            if self.is_done or seconds <= 0 or share <= 0:
                self.cut_short = True
                return
            self.promised += share
            yield from try_batch(batch, share, seconds)
            self.promised -= share
            self._show_progress()

    def count(self, result: BatchResult) -> None:
        self.tested[result.family] += result.judged
        self.unfair += result.unfair

    def _seconds_left(self) -> float:
        if self.seconds is None and (self.tests or not self.complete):
            return math.inf
        return self._own_seconds - (time.monotonic() - self.started)

    def _share(self) -> int:
        return (
            min(BATCH_INPUTS, self.tests - self.tested.total() - self.promised)
            if self.tests
            else BATCH_INPUTS
        )

    def _show_progress(self) -> None:
        if self.tests:
            self.progress(self.tested.total(), self.tests)
        else:
            elapsed = int(time.monotonic() - self.started)
            self.progress(elapsed, max(elapsed + 1, math.ceil(self._own_seconds)))
