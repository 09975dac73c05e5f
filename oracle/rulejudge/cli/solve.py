import click

from rulejudge.answers import reference_seconds, solve
from rulejudge.cli.options import problem_option, question_option, read_input, source_name
from rulejudge.cli.waiting import showing_time
from rulejudge.runtime.files import error_prefix


@click.command("solve")
@click.argument("path", metavar="[INPUT]", default="-")
@click.option("--fast", is_flag=True, help="Use the fast path, which refuses what it cannot get right.")
@click.option(
    "--digits", type=int, metavar="N", help="Decimals to print.  [default: 9, or as the tolerance needs]"
)
@problem_option
@question_option
def command(path: str, fast: bool, digits: int | None, problem: str, question: str | None) -> None:
    """Print the answer to INPUT, or to standard input, with every digit proven.

    \b
    Example:
      rulejudge solve pack/tests/001.in --digits 50
    """
    text = read_input(path)
    with error_prefix(source_name(path)):
        expected = 0 if fast else reference_seconds(text, problem, digits, question)
        with showing_time("solving", expected, "; --fast is far quicker, for up to 12 digits"):
            answer = solve(text, problem, fast, digits, question=question)
    click.echo(answer, nl=False)
