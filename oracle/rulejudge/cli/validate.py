import click

from rulejudge.answers import validate
from rulejudge.cli.display import print_json
from rulejudge.cli.options import (
    json_option,
    note,
    problem_option,
    question_option,
    read_input,
    say,
    source_name,
)
from rulejudge.runtime.errors import InputError, RejectedError
from rulejudge.runtime.files import error_prefix


@click.command("validate")
@click.argument("paths", metavar="INPUT...", nargs=-1, required=True)
@problem_option
@question_option
@json_option
def command(paths: tuple[str, ...], problem: str, question: str | None, as_json: bool) -> None:
    """Name each limit that an INPUT breaks.

    \b
    Example:
      rulejudge validate mine/*.in
    """
    reports = []
    status = 0
    for path in paths:
        name, violations, unreadable = source_name(path), [], None
        try:
            text = read_input(path)
            with error_prefix(name):
                violations = validate(text, problem, question=question)
        except InputError as error:
            unreadable, status = str(error), error.exit_status
            note(f"error: {error}")
        if violations:
            status = status or RejectedError.exit_status
        legal = not violations and not unreadable
        reports.append({"input": name, "legal": legal, "violations": violations, "error": unreadable})
        if not as_json:
            for line in ["legal"] if legal else violations:
                say(f"{name}: {line}")
    if as_json:
        print_json({"inputs": reports})
    raise SystemExit(status)
