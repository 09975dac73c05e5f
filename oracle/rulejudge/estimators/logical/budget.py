"""What stops an exponential search, and tells of it while it runs."""

import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.printable import printable
from rulejudge_fast.covers.bitsets import Cover

SECONDS_BETWEEN_NOTES = 5
MAX_CELLS = 50_000_000
"""The most cells in the table of objects and terms, and in L_K without the rows that decide nothing."""
WORK_OF_A_RULE = 10_000
"""The work that one rule counts for. A unit of work is very roughly a nanosecond."""


class BudgetError(NoAnswerError):
    """A fit ran out of time or room."""


@dataclass
class Budget:
    max_seconds: float | None
    max_rules: int | None
    verbose: bool
    stage: str = "the training data"
    rules: int = 0
    nodes: int = 0
    work_left: int | None = None
    # Worker processes read these too, so the clock is the one that all processes share.
    started: float = field(default_factory=time.time)
    last_note: float = field(default_factory=time.time)

    def tick(self, nodes: int = 0, work_of_a_node: int = 0) -> None:
        self.nodes += nodes
        self.charge(nodes * work_of_a_node)
        now = time.time()
        if self.max_seconds is not None and now - self.started > self.max_seconds:
            raise self._spent(f"used up max_seconds={self.max_seconds}")
        if self.verbose and now - self.last_note >= SECONDS_BETWEEN_NOTES:
            self.last_note = now
            limit = "" if self.max_seconds is None else f" of {self.max_seconds}"
            counts = f"{self.nodes:,} nodes, {self.rules:,} rules"
            note = f"searching {self.stage}: {now - self.started:.0f} s{limit}, {counts}"
            print(printable(note), file=sys.stderr, flush=True)

    def collect(self, rules: Iterable[Cover]) -> list[Cover]:
        kept = []
        for rule in rules:
            kept.append(rule)
            self.rules += 1
            self.charge(WORK_OF_A_RULE)
            if self.max_rules is not None and self.rules > self.max_rules:
                raise self._spent(f"found more than max_rules={self.max_rules} rules")
        return kept

    def charge(self, work: int) -> None:
        if self.work_left is not None:
            self.work_left -= work
            if self.work_left < 0:
                raise self._spent("is out of reach")

    def check_cells(self, cells: int) -> None:
        if cells > MAX_CELLS:
            raise self._spent(f"needs a matrix of more than {MAX_CELLS:,} cells")

    def for_task(self) -> "Budget":
        """The same deadline, with counts of its own."""
        return replace(self, rules=0, nodes=0, last_note=time.time())

    def _spent(self, cause: str) -> BudgetError:
        return BudgetError(
            f"the search {cause}, at {self.stage}, so no model was made. Try the stochastic form, by "
            'draws="auto" or a lower max_features; give features fewer values; or raise the limit.'
        )
