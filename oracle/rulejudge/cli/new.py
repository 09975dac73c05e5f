import shlex

import click

from rulejudge.cli.options import say
from rulejudge.define.template import new


@click.command("new")
@click.argument("name")
@click.option("--functions", is_flag=True, help="Ask for NumPy functions and classes, and not for a program.")
def command(name: str, functions: bool) -> None:
    """Write NAME.py, a whole problem in one file, to edit into your own.

    \b
    Examples:
      rulejudge new means
      rulejudge new week4 --functions
    """
    path = new(name, "functions" if functions else "program")
    parts = "statement and questions" if functions else "statement, INPUT and solve"
    say(f"{path}: a working problem; edit its {parts}, and then run")
    say("  " + shlex.join(["rulejudge", "pack", f"{path.stem}-pack", "--problem", str(path)]))
