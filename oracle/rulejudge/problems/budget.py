"""What stops an exponential search on an input outside the limits."""

import time
from collections.abc import Iterable
from itertools import islice

from rulejudge.runtime.errors import NoAnswerError
from rulejudge_fast.covers.bitsets import Cover

MAX_SECONDS = 10
MAX_COVERS = 200_000
"""The most covers to collect.

This is above the 184,756 sets of 10 columns among 20, the most that a legal input has (Sperner).
"""


class Budget:
    """The limits on a search's time and covers.

    The clock never stops a legal input, so that a pack is the same on a slow machine.
    """

    def __init__(self, legal: bool, advice: str) -> None:
        self._deadline = None if legal else time.thread_time() + MAX_SECONDS
        self._advice = advice

    def tick(self, nodes: int) -> None:
        if self._deadline is not None and time.thread_time() > self._deadline:
            raise self.refusal(f"the search used up its {MAX_SECONDS} seconds")

    def collect(self, covers: Iterable[Cover]) -> list[Cover]:
        kept = list(islice(covers, MAX_COVERS + 1))
        if len(kept) > MAX_COVERS:
            raise self.refusal(f"it has more than {MAX_COVERS:,} covers")
        return kept

    def refusal(self, cause: str) -> NoAnswerError:
        return NoAnswerError(f"the input is outside the limits, and {cause}; {self._advice}")
