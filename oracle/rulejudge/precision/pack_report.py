"""The report of `tolerance` on a pack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from rulejudge.define.questions import Status, StepNumerics
from rulejudge.generation.strength import Weakness
from rulejudge.packs.audit import AuditFinding
from rulejudge.packs.extremes import Extremes
from rulejudge.precision.allowance import Allowance


class End(NamedTuple):
    """One bound of the window, and what sets it."""

    tolerance: float
    test: str | None = None
    mistake: str | None = None
    lazy: str | None = None
    """The words that complete "a solution that ...", where a lazy solution sets the bound."""
    group: str | None = None
    """The group whose points the lazy solution earns from this bound up. With None, it earns them all."""


class TestReport(NamedTuple):
    name: str
    case: str
    status: Status
    reason: str
    bound: float
    """The most that a correct solution errs by. It is infinite where nothing is proven."""
    printed_error: float
    """The bound once the values are rounded for printing."""
    choice_margin: float | None


class Catch(NamedTuple):
    """What a pack does to one mistake."""

    name: str
    description: str
    worst_error: float
    worst_test: str
    tests: Sequence[str]
    """The tests that catch it at the tolerance in question."""


@dataclass(frozen=True)
class PackReport:
    """A pack's safe window, and the measurements behind it.

    Errors and bounds are in units of `Tolerance.scale`, and the other part keeps in proportion.
    """

    name: str
    problem: str
    tolerance: Decimal
    relative_tolerance: Decimal
    safe: bool
    verdict: str
    decimals: int | None
    """The number of decimals that correct solutions print or, where it is None, of significant digits.

    A function prints nothing, and has neither.
    """
    significant_digits: int | None
    tightest: End
    """The lower bound: from here up, every correct solution that prints those digits passes."""
    tightest_unrounded: End
    """The tightest bound for solutions that print all their digits."""
    loosest: End
    """The bound below which every catalogued mistake and lazy solution is caught.

    It is infinite if none can pass.
    """
    bound: float | None
    """The most that a correct solution errs by on any test, before it rounds for printing."""
    tests: Sequence[TestReport]
    step_name: str
    steps: Sequence[StepNumerics]
    """Each step's largest bound and smallest gap over all the tests."""
    bounds: Mapping[str, Sequence[str]]
    """The tests that reach each bound of each limit."""
    mistakes: Sequence[Catch]
    """What the pack does to each mistake, the hardest to catch first. `hardest` shortens the list."""
    submission: Allowance | None
    findings: Sequence[AuditFinding] = ()
    """The faults in the tests of a setter's own set."""
    measured: bool = False
    """Whether the statuses and the bounds are measured, and not proven."""
    unused: Sequence[str] = ()
    """The files of a setter's own set that are no part of a test, and do not look like one."""
    extremes: Mapping[str, Extremes] = field(default_factory=dict)
    """The least and the most, over the fair tests, of each quantity that a solution works out."""
    weaknesses: Sequence[Weakness] = ()
    """The lazy solutions that earn points at the tolerance in question, which is then not safe."""

    @property
    def is_printed(self) -> bool:
        return (self.decimals, self.significant_digits) != (None, None)

    @property
    def ok(self) -> bool:
        return self.safe and (self.submission is None or self.submission.passes)
