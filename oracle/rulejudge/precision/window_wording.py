"""The sentences that describe a pack's safe window."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from typing import Any

from rulejudge.define.questions import Question, Status
from rulejudge.generation.strength import Weakness
from rulejudge.packs.weakness import first_fault
from rulejudge.precision.figures import counted, figure
from rulejudge.precision.pack_report import Catch, End, PackReport, TestReport
from rulejudge.precision.printing import Printing
from rulejudge.runtime.tolerance import Tolerance


def objections_to(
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


def verdict_on(question: Question[Any], tightest: End, loosest: End, objections: Sequence[str]) -> str:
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
