"""The safe window of a pack: the tolerances that pass every correct solution and no known wrong one."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rulejudge.arithmetic.digits import jury_digits
from rulejudge.define.questions import Question, Status, StepNumerics
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR, JURY_ROUNDING
from rulejudge.generation.strength import Weakness, limits_reached
from rulejudge.packs.audit import AuditFinding
from rulejudge.packs.error_matrix import ErrorMatrix, ProvenTest
from rulejudge.packs.extremes import Extremes, Ranges, extremes_over, ranges_on
from rulejudge.packs.manifest import Pack
from rulejudge.packs.weakness import STAGE, first_fault, pack_weaknesses, paid_groups
from rulejudge.precision.allowance import Allowance, ErrorOnTest, allowance, error_on_test
from rulejudge.precision.figures import MEASURED, counted, figure
from rulejudge.precision.lazy_end import first_lazy_pass
from rulejudge.precision.printing import Printing, printed_error
from rulejudge.runtime.answer import Answer, Test
from rulejudge.runtime.errors import RejectedError
from rulejudge.runtime.files import error_prefix
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.input import Data
from rulejudge.workers import Progress, begin_stage, map_in_order

if TYPE_CHECKING:
    from rulejudge.precision.submission import BuiltSubmission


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


class _Measured(NamedTuple):
    summary: TestReport
    is_bounded: bool
    steps: Sequence[StepNumerics]
    answer: Answer
    ranges: Ranges
    submitted: ErrorOnTest | None


def measure_pack(
    pack: Pack,
    question: Question[Any],
    decimals: int | None,
    submission: BuiltSubmission | None,
    workers: Executor,
    progress: Progress,
    hardest: int | None = None,
    caught_elsewhere: Collection[str] = (),
) -> PackReport:
    """The window about the question's tolerance. By default, solutions print what the statement asks.

    A mistake that passes these tests is left out if it is `caught_elsewhere`, by another question.
    """
    tolerance, scale = question.tolerance, float(question.tolerance.scale)
    printing = None if question.call else Printing.of(pack.tolerance, decimals)
    contents = [(test.case, pack.read_test(test)) for test in pack.scored]
    work = partial(_measure, question, pack.question, printing, submission)
    begin_stage(progress, "bounding the error on each test")
    with error_prefix(pack.root):
        measured = map_in_order(workers, work, contents, progress)
    by_name = {each.summary.name: each for each in measured}
    tests = [each.summary for each in measured]

    stored, paid = [test for _, test in contents], paid_groups(pack)
    proven = [ProvenTest(test, each.answer) for test, each in zip(stored, measured, strict=True)]
    mistakes = _catches(question, ErrorMatrix(question, proven, workers, progress), hardest)
    mistakes = [each for each in mistakes if each.tests or each.name not in caught_elsewhere]

    tightest = _highest({test.name: test.printed_error for test in tests})
    loosest = End(math.inf)
    if mistakes and mistakes[0].worst_error < math.inf:
        loosest = End(mistakes[0].worst_error, mistakes[0].worst_test, mistakes[0].name)
    begin_stage(progress, STAGE)
    weak = pack_weaknesses(replace(pack, questions=(question,)))
    if (lazy := first_lazy_pass(question, stored, paid, weak)) and lazy.error * scale < loosest.tolerance:
        loosest = End(lazy.error * scale, lazy.test, lazy=lazy.name, group=lazy.group)
    objections = _objections(tolerance, printing, tightest, tests, mistakes, weak)
    submitted = [each.submitted for each in measured if each.submitted]
    return PackReport(
        str(pack.root),
        pack.problem.name,
        tolerance.abs,
        tolerance.rel,
        not objections,
        _verdict(question, tightest, loosest, objections) + (MEASURED if question.is_measured else ""),
        printing.decimals if printing else None,
        printing.significant_digits if printing else None,
        tightest,
        _highest({test.name: test.bound for test in tests}),
        loosest,
        max(test.bound for test in tests) if all(each.is_bounded for each in measured) else None,
        tests,
        pack.question.step_name,
        _worst_steps([each.steps for each in measured]),
        limits_reached(pack.question, stored),
        mistakes,
        allowance(submission.name, submitted, tolerance, list(by_name)) if submission else None,
        measured=pack.question.is_measured,
        extremes=extremes_over({name: each.ranges for name, each in by_name.items()}),
        weaknesses=weak,
    )


def _measure(
    question: Question[Data],
    as_stored: Question[Data],
    printing: Printing | None,
    submission: BuiltSubmission | None,
    contents: tuple[str, Test],
) -> _Measured:
    case, test = contents
    text, digits = test.input.decode(), jury_digits(as_stored.tolerance)
    with error_prefix(f"test {test.name}"):
        data = question.load(text)
        found = question.assess(data, digits)
        # The digits that a problem file keeps of a tiny value depend on the tolerance.
        stored = (
            as_stored.jury().solve(data, digits) if found.answer and question.is_measured else found.answer
        )
        if (answer := found.answer) is None or stored is None or stored.encode() != test.answer:
            raise RejectedError("its answer is not the reference's")
    error = max((step.bound for step in found.steps), default=0.0)
    if question.comparator.check:
        printed = 0.0  # Fairness has put the printed values through the check.
    elif printing is None:
        printed = error
    else:
        # The stored answer is itself up to half a digit off.
        rounding = (
            10.0**-digits / 2 if question.tolerance.abs else JURY_ROUNDING * float(as_stored.tolerance.scale)
        )
        printed = printed_error(answer, error + rounding, printing, question.tolerance)
    return _Measured(
        TestReport(test.name, case, found.status, found.reason, error, printed, found.choice_margin),
        found.bound is not None,
        found.steps,
        answer,
        ranges_on(question, data) if found.status == Status.FAIR else {},
        error_on_test(question, submission.attempt(text), answer, text) if submission else None,
    )


def _catches(question: Question[Any], matrix: ErrorMatrix, hardest: int | None) -> list[Catch]:
    """What the pack does to every mistake, or to at least that many of the hardest, the hardest first."""
    mistakes, catches = question.jury().mistakes, []
    if hardest is None:
        matrix.fill()
    else:
        names = matrix.fill_hardest(hardest)
        mistakes = [each for each in mistakes if each.name in names]
    for mistake in mistakes:
        errors = matrix.row(mistake.name)
        worst = max(errors, key=errors.__getitem__)
        catching = [test for test, error in errors.items() if error > CAUGHT_ERROR]
        worst_error = errors[worst] * float(question.tolerance.scale)
        catches.append(Catch(mistake.name, mistake.description, worst_error, worst, catching))
    return sorted(catches, key=lambda catch: (catch.worst_error, len(catch.tests)))


def _highest(errors: Mapping[str, float]) -> End:
    test = max(errors, key=errors.__getitem__)
    return End(errors[test], test if errors[test] else None)


def _worst_steps(tests: Sequence[Sequence[StepNumerics]]) -> list[StepNumerics]:
    worst = []
    for index in range(max(map(len, tests))):
        steps = [steps[index] for steps in tests if index < len(steps)]
        closest = min(steps, key=lambda step: step.margin)
        worst.append(
            closest._replace(
                largest_score=max(step.largest_score for step in steps),
                bound=max(step.bound for step in steps),
            )
        )
    return worst


def _objections(
    tolerance: Tolerance,
    printing: Printing | None,
    tightest: End,
    tests: Sequence[TestReport],
    mistakes: Sequence[Catch],
    weak: Sequence[Weakness],
) -> list[str]:
    found = []
    if printing and tightest.tolerance > float(tolerance.scale):
        found.append(f"a correct solution that prints {printing} can fail test {tightest.test}")
    if unfair := [test for test in tests if test.status != Status.FAIR]:
        found.append(f"test {unfair[0].name} is {unfair[0].status}{_and_others(unfair)}")
    if passing := [mistake for mistake in mistakes if not mistake.tests]:
        found.append(f"the mistake {passing[0].name} passes{_and_others(passing)}")
    if weak:
        found.append(first_fault(weak))
    return found


def _and_others(items: Sequence[object]) -> str:
    return f", like {counted(len(items) - 1, 'other')}" if items[1:] else ""


def _verdict(question: Question[Any], tightest: End, loosest: End, objections: Sequence[str]) -> str:
    tolerance = question.tolerance
    if objections:
        return f"A tolerance of {tolerance} is not safe for this pack: {'; '.join(objections)}."
    if question.comparator.check:
        return "The check decides, and no named mistake passes it. The tolerance only sets what to print."
    if (tightest.tolerance, loosest.tolerance) == (0, math.inf):
        return "The tolerance plays no part in this pack: nothing is rounded, and no named mistake passes."
    window = span(tightest, loosest)
    if tolerance.abs and tolerance.rel:
        window += " for the absolute part, with the relative part in proportion"
    return f"A tolerance of {tolerance} is safe for this pack: the window is {window}."


def span(tightest: End, loosest: End) -> str:
    """The window in words, rounded inwards."""
    if tightest.tolerance >= loosest.tolerance:
        return "empty"
    least = figure(tightest.tolerance, ROUND_CEILING)
    if math.isinf(loosest.tolerance):
        return f"from {least} up"
    return f"from {least} to {figure(loosest.tolerance, ROUND_FLOOR)}"


def describe_ends(report: PackReport) -> dict[str, str]:
    """A sentence on what sets each bound of the window."""
    tightest, unrounded, loosest = report.tightest, report.tightest_unrounded, report.loosest
    ends = {
        "tightest": "No real number is compared within the tolerance.",
        "loosest": "No tolerance lets a mistake pass.",
    }
    if not report.mistakes:
        ends["loosest"] = "The problem names no mistake, and no tolerance lets a lazy solution pass."
    if tightest.test:
        printing = Printing(report.decimals, report.significant_digits)
        ends["tightest"] = (
            f"A correct solution that prints {printing} errs by up to "
            f"{figure(tightest.tolerance, ROUND_CEILING)}, on test {tightest.test}."
        )
    if unrounded.test:
        ends["tightest"] += (
            f" Before printing, it errs by up to {figure(unrounded.tolerance)}, on test {unrounded.test}."
        )
    if loosest.mistake:
        shown = f"errs by only {figure(loosest.tolerance, ROUND_FLOOR)}, on test {loosest.test}"
        ends["loosest"] = (
            f"The mistake {loosest.mistake} {shown if loosest.tolerance else 'shows on no test'}. "
            f"It is a solution that {report.mistakes[0].description}."
        )
    if loosest.lazy:
        where = f"on the group {loosest.group}" if loosest.group else "on any test"
        error = (
            f"errs by at most {figure(loosest.tolerance, ROUND_CEILING)}"
            if loosest.tolerance
            else "never errs"
        )
        ends["loosest"] = f"A solution that {loosest.lazy} {error} {where}."
    return ends
