from typing import Any

import click

from rulejudge.cli.classes import class_options
from rulejudge.cli.display import print_json, print_table, say_wrapped, showing_progress
from rulejudge.cli.options import (
    json_option,
    note,
    say,
    set_problem_option,
    tolerance_option,
    workers_options,
)
from rulejudge.cli.running import running_options, say_diagnosis, say_traceback
from rulejudge.grading.gradebook import Grade, Gradebook
from rulejudge.grading.judge import judge
from rulejudge.packs.opening import read_manifest
from rulejudge.packs.voids import void_note
from rulejudge.packs.weakness import weakness_note
from rulejudge.precision.figures import counted
from rulejudge.problems import find_problem
from rulejudge.reports.feedback import claim_folder, write_feedback
from rulejudge.reports.pages import claim_page, write_gradebook_page
from rulejudge.reports.translations import LANGUAGES
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import RejectedError, RulejudgeError

LOG_LINES = 12


@click.command("judge")
@click.argument("submissions", metavar="SUBMISSION...", nargs=-1, required=True)
@click.option("--pack", metavar="DIR", required=True, help="The pack, or with --problem your own tests.")
@class_options
@set_problem_option
@tolerance_option
@running_options
@click.option("--fresh", is_flag=True, help="Run every test again, whatever is known from earlier runs.")
@click.option("--verbose", "-v", is_flag=True, help="Show the result of every test.")
@click.option("--csv", "as_csv", is_flag=True, help="Report as CSV, a row a submission.")
@click.option("--html", metavar="FILE", help="Also write the gradebook as a page.")
@click.option(
    "--worksheet", metavar="FILE", help="Fill in a copy of this sheet of grades from Moodle or Canvas."
)
@click.option("--column", metavar="NAME", help="The worksheet's column, where several could be meant.")
@click.option("--feedback", metavar="DIR", help="Write a page for each student, which is safe to send.")
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    help="The feedback's language.  [default: the problem's first]",
)
@json_option
@workers_options
def command(
    submissions: tuple[str, ...],
    pack: str,
    verbose: bool,
    as_csv: bool,
    html: str | None,
    feedback: str | None,
    language: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Run source files, folders of them, or a Moodle or Canvas download on a pack.

    Each program runs isolated and under limits. A download, zipped or not, gives a row a student.

    The suffix gives the language: Python, C, C++, C#, Java, JavaScript, Rust, Go, R or Pascal. An
    interrupted run goes on from where it stopped when you repeat the command.

    \b
    Examples:
      rulejudge judge --pack course mine.cpp
      rulejudge judge --pack course class/ --csv > grades.csv
      rulejudge judge --pack course submissions.zip --worksheet grades.csv --feedback pages
    """
    if as_csv and as_json:
        raise click.UsageError("choose one of --csv and --json")
    if language and feedback is None:
        raise click.UsageError("--language is that of --feedback; a table of compilers goes to --languages")
    if html:
        claim_page(html)
    if feedback is not None:
        claim_folder(feedback)
    with showing_progress("judging") as progress:
        gradebook = judge(pack, submissions, practice=feedback is not None, progress=progress, **options)
    for line in gradebook.ignored:
        note(f"ignored {line}")
    for line in gradebook.notes:
        note(line)
    for each in gradebook.findings:
        remedy = "the proven answer is used" if each.is_of_answer else "left out of the score"
        note(f"{each.file}: {each.fault}, so {remedy}: {each.reason}")
    if gradebook.void and not gradebook.findings:
        note(void_note(gradebook.void))
    for grades in gradebook.identical:
        note(f"identical work: {', '.join(grade.name for grade in grades)}")
    if unrun := [grade.name for grade in gradebook.grades if grade.verdict is Verdict.NOT_RUN]:
        note(f"not run, and so without a score: {', '.join(unrun)}")
    if gradebook.reused:
        note(f"{counted(gradebook.reused, 'result')} from an earlier run; --fresh runs every test again")

    if as_json:
        print_json(gradebook)
    elif as_csv:
        # The mark tells spreadsheets that names are in UTF-8.
        text = gradebook.csv()
        click.echo(text.encode("utf-8" if text.isascii() else "utf-8-sig"), nl=False)
    else:
        _show(gradebook, verbose)
    if html:
        write_gradebook_page(gradebook, html)
    if feedback is not None:
        problem = find_problem(options["problem"] or read_manifest(pack).problem)
        pages = write_feedback(gradebook, problem, feedback, language)
        note(f"wrote {counted(len(pages), 'feedback page')} in {feedback}")

    if sheet := gradebook.worksheet:
        for line in sheet.notes:
            note(f"worksheet: {line}")
        filled = counted(sheet.filled, "grade")
        note(f"wrote {sheet.path}, with {filled} out of {sheet.maximum} in {sheet.column!r}")
        note(sheet.advice)

    if gradebook.weaknesses:
        say_wrapped(f"warning: {weakness_note(gradebook.weaknesses)}", write=note)
    if unjudged := sum(grade.verdict is Verdict.JURY_FAILURE for grade in gradebook.grades):
        everyone = counted(len(gradebook.grades), "submission")
        raise RulejudgeError(f"{unjudged} of {everyone} could not be judged here")
    if not gradebook.all_accepted:
        raise SystemExit(RejectedError.exit_status)


def _show(gradebook: Gradebook, verbose: bool) -> None:
    rows = [
        [f"{grade.name}, late" if grade.late else grade.name, grade.verdict, *_figures(grade, gradebook)]
        for grade in gradebook.grades
    ]
    who = "student" if any(grade.student for grade in gradebook.grades) else "submission"
    headings = [who, "verdict", "passed", "points", *gradebook.groups, "CPU s", "MB"]
    groups_shown = print_table(headings, rows, optional=range(4, len(headings) - 2))
    for grade in gradebook.grades:
        if verbose or grade.verdict is not Verdict.ACCEPTED:
            say("")
            _show_grade(grade, gradebook, not groups_shown, verbose)
    if gradebook.mistakes and len(gradebook.grades) > 1:
        descriptions = {
            match.name: match.description for grade in gradebook.grades for match in grade.mistakes
        }
        say("")
        counts = [[count, descriptions[name]] for name, count in gradebook.mistakes.items()]
        print_table(["submissions", "match a solution that"], counts)


def _figures(grade: Grade, gradebook: Gradebook) -> list[str]:
    if not grade.scored:
        return ["-"] * (len(gradebook.groups) + 4)
    scores = [gradebook.score_in(grade, group) for group in gradebook.groups]
    usage = [f"{grade.cpu_seconds:.2f}", f"{grade.memory_mb:.0f}"] if grade.results else ["-", "-"]
    points = f"{grade.points:g}/{gradebook.total_points:g}" if gradebook.questions else f"{grade.points:g}"
    return [f"{grade.passed}/{gradebook.tests}", points, *scores, *usage]


def _show_grade(grade: Grade, gradebook: Gradebook, with_scores: bool, verbose: bool) -> None:
    who = f"{grade.name}, {grade.entry}" if grade.entry and grade.student else grade.name
    if gradebook.questions and grade.scored and (failures := grade.first_failures()):
        say_wrapped(f"{who}:")
        for each in failures:
            say_wrapped(f"{each.group}: {each.verdict} on test {each.test}: {each.message}", "  ")
            say_traceback(each.traceback, "    ")
    else:
        _show_verdict(who, grade)
    say_diagnosis(grade.diagnosis, "  ")
    if with_scores and grade.passed and grade.scored:
        scores = (f"{group} {gradebook.score_in(grade, group)}" for group in gradebook.groups)
        say_wrapped(f"{'points' if gradebook.questions else 'passed'}: {', '.join(scores)}", "  ")
    if verbose and grade.results:
        headings = [
            "test",
            "question" if gradebook.questions else "group",
            "verdict",
            "message",
            "CPU s",
            "MB",
        ]
        print_table(headings, [result[: len(headings)] for result in grade.results], optional=[1])


def _show_verdict(who: str, grade: Grade) -> None:
    where = f" on test {grade.failing_test}" if grade.failing_test else ""
    say_wrapped(f"{who}: {grade.verdict}{where}")
    log = grade.compiler_log.expandtabs(4).splitlines()[:LOG_LINES]
    if grade.message in map(str.strip, log):
        for line in filter(None, log):
            say(f"  {line}")
    else:
        say_wrapped(grade.message, "  ")
    say_traceback(grade.traceback, "    ")
    if skipped := [result for result in grade.results if result.verdict is Verdict.SKIPPED]:
        say_wrapped(f"{counted(len(skipped), 'test')} {skipped[0].message}", "  ")
