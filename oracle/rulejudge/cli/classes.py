"""The options for a class's work, which `judge` and `stress` share."""

from collections.abc import Callable

import click


def class_options(command: Callable[..., None]) -> Callable[..., None]:
    per_folder = click.option("--per-folder", is_flag=True, help="Take each subfolder as one student's work.")
    entry = click.option(
        "--entry",
        multiple=True,
        metavar="NAME",
        help="Where a student has several programs, the one to run; may be repeated.",
    )
    return per_folder(entry(command))
