from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from rulejudge.answers import reference_seconds
from rulejudge.cli.display import print_json, print_table, say_wrapped, showing_progress
from rulejudge.cli.options import (
    json_option,
    note,
    question_option,
    read_input,
    say,
    set_problem_option,
    tolerance_option,
    workers_options,
)
from rulejudge.cli.running import running_options
from rulejudge.cli.waiting import announce
from rulejudge.packs.layouts import is_set
from rulejudge.precision.figures import bound_figure, figure, sentence
from rulejudge.precision.inputs import InputReport
from rulejudge.precision.pack_report import PackReport
from rulejudge.precision.questions import QuestionsReport
from rulejudge.precision.window_wording import describe_ends, span
from rulejudge.reports.tolerance import tolerance
from rulejudge.runtime.errors import RejectedError, RulejudgeError

MISTAKES_SHOWN = 5


@click.command("tolerance")
@click.argument("source", metavar="INPUT_OR_PACK")
@tolerance_option
@click.option(
    "--decimals", type=int, metavar="N", help="The decimals that solutions print.  [default: the pack's]"
)
@set_problem_option
@question_option
@click.option("--html", metavar="FILE", help="Also write the report as a page, with plots.")
@click.option("--submission", metavar="FILE", help="Measure how much of the tolerance this program uses.")
@running_options
@click.option("--verbose", "-v", is_flag=True, help="Show every test and mistake of a pack.")
@workers_options
@json_option
def command(source: str, verbose: bool, as_json: bool, **options: Any) -> None:
    """Measure the tolerance that an input or a pack needs.

    For an input, or "-" for standard input: whether it is a fair test, how far a correct solution can err in
    each step, and the bits that it needs. For a pack: the window of tolerances that pass every correct
    solution, and no catalogued mistake or lazy solution. For functions: that window for each question.

    \b
    Examples:
      rulejudge tolerance test.in
      rulejudge tolerance course --html report.html
      rulejudge tolerance course --submission mine.cpp
    """
    with showing_progress("measuring") as progress:
        given = read_input(source) + "\n" if source == "-" else Path(source)
        with suppress(RulejudgeError):  # The call below reports it in full.
            if isinstance(given, str) or (given.is_file() and not is_set(given)):
                text = given if isinstance(given, str) else read_input(source)
                seconds = reference_seconds(
                    text, options["problem"] or "onerule", question=options["question"]
                )
                announce(seconds, ", and the rest longer")
        hardest = None if verbose or as_json else MISTAKES_SHOWN
        report = tolerance(given, hardest=hardest, progress=progress, **options)
    if as_json:
        print_json(report)
    elif isinstance(report, QuestionsReport):
        _show_questions(report, verbose)
    elif isinstance(report, PackReport):
        _show_pack(report, verbose)
    else:
        _show_input(report)
    if options["submission"] and isinstance(report, InputReport) and not report.submission:
        note("the submission was not run, since there is no answer to compare with")
    if options["html"]:
        note(f"wrote {options['html']}")

    if not report.ok:
        raise SystemExit(RejectedError.exit_status)


def _show_input(report: InputReport) -> None:
    say(report.verdict)
    say(sentence(report.reason))
    if report.tightest:
        say(f"It stays fair down to {report.tightest}.")
    if report.steps:
        say("")
        figures = ([step.bound, step.gap, step.noise, step.largest_score] for step in report.steps)
        rows: list[list[object]] = [
            [number, *map(bound_figure, each)] for number, each in enumerate(figures, 1)
        ]
        print_table([report.step_name, "bound", "gap", "noise", "largest score"], rows)
    if report.reruns:
        say("")
        rows = [[bits, figure(nearest), figure(random)] for bits, nearest, random in report.reruns]
        print_table(["bits", "error, rounding to nearest", "at random"], rows)
    say("")
    say(report.bits_verdict)
    if report.submission:
        say(report.submission.verdict)


def _show_questions(report: QuestionsReport, verbose: bool) -> None:
    say_wrapped(report.verdict)
    say("")
    rows = [[each.name, each.tightest or "-", each.loosest or "-"] for each in report.questions]
    print_table(["question", "tightest: the tests stay fair", "loosest: the mistakes are caught"], rows)
    for each in report.questions:
        say("")
        say_wrapped(f"{each.name} has {each.tolerance}. {sentence(each.remark)}")
        if each.details.weaknesses:
            say_wrapped(f"To do: {each.details.weaknesses[0].cure}.", "  ")
        if each.details.submission:
            say_wrapped(each.details.submission.verdict, "  ")
        if verbose:
            _show_details(each.details, verbose)


def _show_pack(report: PackReport, verbose: bool) -> None:
    say(report.verdict)
    if report.unused:
        note(f"not used, as no part of a test: {', '.join(report.unused)}")
    if report.findings:
        print_table(["test", "file", "fault", "reason"], report.findings)
    if not report.safe:
        say(f"The window is {span(report.tightest, report.loosest)}.")
    if report.weaknesses:
        say(f"To do: {report.weaknesses[0].cure}.")
    say("")
    for end, cause in describe_ends(report).items():
        say(f"{end}: {cause}")
    if report.submission:
        say(f"submission: {report.submission.verdict}")
    _show_details(report, verbose)


def _show_details(report: PackReport, verbose: bool) -> None:
    hardest = report.mistakes if verbose else report.mistakes[:MISTAKES_SHOWN]
    if hardest:
        say("")
        rows = [[each.name, figure(each.worst_error), each.worst_test, len(each.tests)] for each in hardest]
        print_table(["mistakes, hardest first", "worst error", "on test", "tests that catch it"], rows)
    if verbose:
        say("")
        _show_tests(report)


def _show_tests(report: PackReport) -> None:
    headings = ["test", "case", "status", "bound", "once printed", "least gap / noise"]
    rows = [
        [
            test.name,
            test.case,
            test.status,
            *map(bound_figure, [test.bound, test.printed_error, test.choice_margin]),
        ]
        for test in report.tests
    ]
    if report.submission:
        headings.append("submission's error")
        rows = [[*row, figure(report.submission.errors[row[0]])] for row in rows]
    if not report.is_printed:
        printed = headings.index("once printed")
        for line in [headings, *rows]:
            del line[printed]
    print_table(headings, rows)
