"""The safe window of a pack: the tolerances that pass every correct solution and no known wrong one."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rulejudge.arithmetic.digits import jury_digits
from rulejudge.define.questions import Question, Status, StepNumerics
from rulejudge.diagnosis.mistakes import JURY_ROUNDING
from rulejudge.generation.strength import limits_reached
from rulejudge.packs.error_matrix import ErrorMatrix, ProvenTest
from rulejudge.packs.extremes import Ranges, extremes_over, ranges_on
from rulejudge.packs.manifest import Pack
from rulejudge.packs.weakness import STAGE, pack_weaknesses, paid_groups
from rulejudge.precision.allowance import ErrorOnTest, allowance, error_on_test
from rulejudge.precision.figures import MEASURED
from rulejudge.precision.lazy_end import first_lazy_pass
from rulejudge.precision.pack_report import Catch, End, PackReport, TestReport
from rulejudge.precision.printing import Printing, printed_error
from rulejudge.precision.window_wording import objections_to, verdict_on
from rulejudge.runtime.answer import Answer, Test
from rulejudge.runtime.errors import RejectedError
from rulejudge.runtime.files import error_prefix
from rulejudge.schema.input import Data
from rulejudge.workers import Progress, begin_stage, map_in_order

if TYPE_CHECKING:
    from rulejudge.precision.submission import BuiltSubmission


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
    objections = objections_to(tolerance, printing, tightest, tests, mistakes, weak)
    submitted = [each.submitted for each in measured if each.submitted]
    return PackReport(
        str(pack.root),
        pack.problem.name,
        tolerance.abs,
        tolerance.rel,
        not objections,
        verdict_on(question, tightest, loosest, objections) + (MEASURED if question.is_measured else ""),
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
        catching = matrix.catching(mistake.name)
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
