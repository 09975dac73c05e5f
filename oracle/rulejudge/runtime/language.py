"""The record of one language. The table that fills it is `running/languages.toml`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

Command = tuple[str, ...]


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    """The suffixes of its files. A user's command has none, and takes any file."""
    run: Command
    compile: Command = ()
    keep: str = ""
    """The pattern of the compiler's products. Without one, the program is the source."""
    locate: Command = ()
    """A command that prints the toolchain's folder, where tools on PATH may be stand-ins like rustup's."""
    paths: tuple[str, ...] = ()
    """The patterns of what else the toolchain must read."""
    environment: tuple[tuple[str, str], ...] = ()
    probe: str = ""
    """A program that does nothing. If it fails too, the toolchain is at fault and not the submission."""
    fallbacks: tuple[Command, ...] = ()
    """The commands to try in turn where `compile` fails, since judges differ in their dialects."""
    files: tuple[tuple[str, str], ...] = ()
    """The files that lie beside the source during the build."""
    imports: str = ""
    """A regular expression whose groups find the libraries that a source names."""
    import_probe: str = ""
    """A program that only loads `{library}`. If it fails, the machine lacks that."""
    main: str = ""
    """A regular expression for the sign that a file is meant to be started."""
    uses: str = ""
    """A regular expression for the statements that load another file, where any file can be started."""
    links: tuple[str, ...] = ()
    """The suffixes of the files that are built with the main one."""
    with_others: Command = ()
    """The words that follow `{source}` in a build, for each linked file, `{other}`, or each `{folder}`."""
    companions: tuple[str, ...] = ()
    """The names of files that belong to their folder, though no source names them."""


def language_of(path: PurePath, languages: Sequence[Language]) -> Language | None:
    """The language that claims a file by its suffix, if any does.

    The case of a suffix matters only where the table has it both ways, as with .c and .C.
    """
    suffix = path.suffix.lower()
    claims = [each for each in languages if suffix in map(str.lower, each.suffixes) or not each.suffixes]
    exact = [each for each in claims if path.suffix in each.suffixes]
    plain = [each for each in claims if suffix in each.suffixes]
    return next(iter(exact + plain + claims), None)
