from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from rulejudge.answers import reference_seconds
from rulejudge.cli.display import print_json, print_table, showing_progress
from rulejudge.cli.options import json_option, note, read_input, say, tolerance_option, workers_options
from rulejudge.cli.running import running_options
from rulejudge.cli.waiting import announce
from rulejudge.define.problem import FLOAT32
from rulejudge.errors import RejectedError, RulejudgeError
from rulejudge.precision.figures import figure, sentence
from rulejudge.precision.inputs import InputReport
from rulejudge.precision.window import PackReport, describe_ends, span
from rulejudge.problems import PROBLEMS
from rulejudge.reports.tolerance import tolerance

MISTAKES_SHOWN = 5


@click.command("tolerance")
@click.argument("source", metavar="INPUT_OR_PACK")
@tolerance_option
@click.option("--decimals", type=int, metavar="N", help="That solutions print.  [default: the pack's]")
@click.option("--problem", type=click.Choice(list(PROBLEMS)), help="An input's problem.  [default: onerule]")
@click.option("--html", metavar="FILE", help="Also write the report as a page, with plots.")
@click.option("--submission", metavar="FILE", help="Measure how much of the tolerance this program uses.")
@running_options
@click.option("--verbose", "-v", is_flag=True, help="Show every formulation, or every test and mistake.")
@workers_options
@json_option
def command(source: str, verbose: bool, as_json: bool, **options: Any) -> None:
    """Measure numerical headroom.

    For an input, or "-" for standard input: whether it is a fair test, what rounding does to each step, and
    the bits that it needs. For a pack: the window of tolerances that pass every correct solution and no
    catalogued mistake.

    \b
    Examples:
      rulejudge tolerance test.in
      rulejudge tolerance course --html report.html
      rulejudge tolerance course --submission mine.cpp
    """
    with showing_progress("measuring") as progress:
        given = read_input(source) + "\n" if source == "-" else Path(source)
        with suppress(RulejudgeError):  # The call below reports it in full.
            if isinstance(given, str) or given.is_file():
                text = given if isinstance(given, str) else read_input(source)
                announce(reference_seconds(text, options["problem"] or "onerule"), ", and the rest longer")
        report = tolerance(given, progress=progress, **options)
    if as_json:
        print_json(report)
    elif isinstance(report, PackReport):
        _show_pack(report, verbose)
    else:
        _show_input(report, verbose)
    if options["submission"] and not report.submission:
        note("the submission was not run, since there is no answer to compare with")
    if options["html"]:
        note(f"wrote {options['html']}")

    if not report.ok:
        raise SystemExit(RejectedError.exit_status)


def _show_input(report: InputReport, verbose: bool) -> None:
    say(report.verdict)
    say(sentence(report.reason))
    if report.steps:
        names = [name for name in report.steps[0].errors if name != FLOAT32]
        rows = []
        for number, step in enumerate(report.steps, start=1):
            worst = max(names, key=step.errors.__getitem__)
            figures = map(figure, [step.gap, step.noise, step.largest_score, step.errors.get(FLOAT32)])
            each = [figure(step.errors[name]) for name in names]
            rows.append([number, *figures, *(each if verbose else [figure(step.errors[worst]), worst])])
        float64 = names if verbose else ["float64 error", "worst formulation"]
        say("")
        print_table([report.step_name, "gap", "noise", "largest score", "float32 error", *float64], rows)
    if report.reruns:
        say("")
        rows = [[bits, figure(nearest), figure(random)] for bits, nearest, random in report.reruns]
        print_table(["bits", "error, rounding to nearest", "at random"], rows)
    say("")
    say(report.bits_verdict)
    if report.submission:
        say(report.submission.verdict)


def _show_pack(report: PackReport, verbose: bool) -> None:
    say(report.verdict)
    if not report.safe:
        say(f"The window is {span(report.tightest, report.loosest)}.")
    say("")
    for end, cause in describe_ends(report).items():
        say(f"{end}: {cause}")
    if report.submission:
        say(f"submission: {report.submission.verdict}")

    hardest = report.mistakes if verbose else report.mistakes[:MISTAKES_SHOWN]
    if hardest:
        say("")
        rows = [[each.name, figure(each.worst_error), each.worst_test, len(each.tests)] for each in hardest]
        print_table(["mistakes, hardest first", "worst error", "on test", "tests that catch it"], rows)
    if verbose:
        say("")
        _show_tests(report)


def _show_tests(report: PackReport) -> None:
    headings = ["test", "case", "status", "float64 error", "once printed", "least gap / noise"]
    rows = [
        [
            test.name,
            test.case,
            test.status,
            *map(figure, [test.float64_error, test.printed_error, test.choice_margin]),
        ]
        for test in report.tests
    ]
    if report.submission:
        headings.append("submission's error")
        rows = [[*row, figure(report.submission.errors[row[0]])] for row in rows]
    print_table(headings, rows)
