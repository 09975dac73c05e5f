import click

from rulejudge.answers import NO_VERDICT, examine, question_for, reference_seconds
from rulejudge.cli.display import print_json, say_wrapped
from rulejudge.cli.options import (
    json_option,
    problem_option,
    question_option,
    read_data,
    read_input,
    say,
    source_name,
    tolerance_option,
)
from rulejudge.cli.running import say_diagnosis
from rulejudge.cli.waiting import showing_time
from rulejudge.problems import find_problem
from rulejudge.runtime.errors import NoAnswerError, RejectedError
from rulejudge.runtime.files import error_prefix


@click.command("check")
@click.argument("input_path", metavar="INPUT")
@click.argument("output_path", metavar="OUTPUT")
@tolerance_option
@problem_option
@question_option
@json_option
def command(
    input_path: str,
    output_path: str,
    tolerance: str | None,
    relative_tolerance: str | None,
    problem: str,
    question: str | None,
    as_json: bool,
) -> None:
    """Judge OUTPUT, which may be "-" for standard input, as an answer to INPUT.

    Any optimal choice is accepted. On an input where a correct float64 solution can go wrong, a differing
    output gets no verdict. A wrong output is diagnosed. A function's result is JSON or a Python literal.

    \b
    Example:
      python mine.py < test.in | rulejudge check test.in -
    """
    found, name = find_problem(problem), source_name(input_path)
    text = read_input(input_path)
    with error_prefix(name):
        asked = question_for(text, found, question)
    asked = asked.overridden(tolerance, relative_tolerance)
    output = read_data(output_path)
    with error_prefix(name), showing_time("checking", reference_seconds(text, found, question=question)):
        ruling, diagnose = examine(text, output, asked)
    if not as_json:
        say(f"{ruling.verdict}: {ruling.message}")
    with showing_time("diagnosing", 0):
        diagnosis = diagnose()
    if as_json:
        print_json(ruling._asdict() | diagnosis._asdict())
    else:
        say_diagnosis(diagnosis)
        if diagnosis.mistakes:
            say_wrapped("On one input, different mistakes can print the same; `rulejudge stress` tries many.")
    if not ruling.accepted:
        raise SystemExit((NoAnswerError if ruling.verdict == NO_VERDICT else RejectedError).exit_status)
