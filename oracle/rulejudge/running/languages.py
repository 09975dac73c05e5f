"""Loading the table of languages: `languages.toml`, with a user's additions."""

import os
import re
import shlex
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import StrPath, error_prefix, read_text
from rulejudge.runtime.language import Command, Language

BUILT_IN = Path(__file__).with_name("languages.toml")

Text = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    """A language in the form that the table gives it."""

    suffixes: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]
    run: Text
    compile: Text | None = None
    keep: Text = ""
    locate: Text | None = None
    paths: tuple[Text, ...] = ()
    environment: dict[Text, Text] = msgspec.field(default_factory=dict)
    probe: Text = ""
    fallbacks: tuple[Text, ...] = ()
    files: dict[Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]{0,99}\Z")], str] = msgspec.field(
        default_factory=dict
    )
    imports: Text = ""
    import_probe: Text = ""
    main: Text = ""
    uses: Text = ""
    links: tuple[Text, ...] = ()
    with_others: Text | None = None
    companions: tuple[Text, ...] = ()


def load_languages(extra: StrPath | None = None, command: str | None = None) -> list[Language]:
    """The languages, in the order in which they claim a file."""
    if command is not None:
        words = _words("--command", command)
        if not any("{source}" in word for word in words):
            words += ("{source}",)
        # The command runs in another folder. A bare first word is looked up on PATH, as a shell would.
        tool = _own_file(words[0]) if "/" in words[0] else words[0]
        return [Language("command", (), (tool, *map(_own_file, words[1:])))]
    return (_read_table(extra) if extra else []) + _read_table(BUILT_IN)


def _own_file(word: str) -> str:
    return str(Path(word).absolute()) if os.path.isfile(word) else word  # noqa: PTH113


def _read_table(path: StrPath) -> list[Language]:
    text = read_text(path)
    with error_prefix(path):
        try:
            table = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"not TOML: {error}") from None
        return [_language(name, entry) for name, entry in table.items()]


def _language(name: str, table: object) -> Language:
    with error_prefix(name):
        try:
            entry = msgspec.convert(table, _Entry)
        except msgspec.ValidationError as error:
            raise InputError(
                f"{error}; a language is a table of {', '.join(_Entry.__struct_fields__)}"
            ) from None
        if not all(suffix.startswith(".") for suffix in entry.suffixes):
            raise InputError("each suffix starts with a dot")
        if entry.keep.startswith("/") or ".." in entry.keep:
            raise InputError("'keep' names files in the folder of the build")
        for key in ("imports", "main", "uses"):
            try:
                re.compile(getattr(entry, key))
            except (re.error, OverflowError, RecursionError) as error:
                raise InputError(f"{key!r} is not a regular expression: {error}") from None
        return Language(
            name,
            entry.suffixes,
            _words("run", entry.run),
            () if entry.compile is None else _words("compile", entry.compile),
            entry.keep,
            () if entry.locate is None else _words("locate", entry.locate),
            entry.paths,
            tuple(entry.environment.items()),
            entry.probe,
            tuple(_words("fallbacks", command) for command in entry.fallbacks),
            tuple(entry.files.items()),
            entry.imports,
            entry.import_probe,
            entry.main,
            entry.uses,
            entry.links,
            () if entry.with_others is None else _words("with_others", entry.with_others),
            entry.companions,
        )


def _words(name: str, command: str) -> Command:
    try:
        words = tuple(shlex.split(command))
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
    if not words:
        raise InputError(f"{name} is empty")
    return words
