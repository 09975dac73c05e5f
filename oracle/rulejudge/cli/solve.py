import click

from rulejudge.answers import solve
from rulejudge.cli.options import problem_option, read_input, source_name
from rulejudge.files import error_prefix


@click.command("solve")
@click.argument("path", metavar="[INPUT]", default="-")
@click.option("--fast", is_flag=True, help="Use the fast path, which refuses what it cannot get right.")
@click.option("--digits", type=int, metavar="N", help="Decimals to print.  [default: 9]")
@problem_option
def command(path: str, fast: bool, digits: int | None, problem: str) -> None:
    """Print the answer to INPUT, or to standard input, with every digit proven.

    \b
    Example:
      rulejudge solve pack/tests/001.in --digits 50
    """
    text = read_input(path)
    with error_prefix(source_name(path)):
        click.echo(solve(text, problem, fast, digits), nl=False)
