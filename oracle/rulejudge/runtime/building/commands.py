"""The files and commands with which a source is built and run, whoever starts the processes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path, PurePosixPath

from rulejudge.runtime.building.sources import READS_INPUT, Source, as_text
from rulejudge.runtime.errors import CompileError
from rulejudge.runtime.functions.calls import Call
from rulejudge.runtime.functions.launch import DRIVER_START, asked_names, driver_files
from rulejudge.runtime.ipython_code import START_FILE, runner_files
from rulejudge.runtime.java import java_names
from rulejudge.runtime.language import Command, Language
from rulejudge.runtime.messages import Message

ENCODING_ERROR = re.compile(r"(?i)utf-8|encoding|unmappable|multibyte|stray")
DEFINITION = re.compile(r"(?m)^(?:def|class) ")
NOTEBOOK_RUNNER = Path(__file__).parents[1] / "notebook_runner"


@dataclass(frozen=True)
class Program:
    language: Language
    files: Mapping[str, bytes]
    main: str
    """The name of the student's main file among the files, until it is compiled."""
    names: Mapping[str, str]
    """What stands for `{source}` and `{class}` in the language's commands."""
    own_files: Sequence[str]
    """The names by which a traceback calls the student's code."""
    libraries: Sequence[str] = ()
    doubt: str = ""
    """Why the work looks like no program at all, which would explain a wrong output."""


@cache
def notebook_runner_sources() -> Mapping[str, str]:
    """The text of each of the notebook runner's files, under its name."""
    return {path.name: path.read_text("utf-8") for path in sorted(NOTEBOOK_RUNNER.glob("*.py"))}


def program_of(source: Source, calls: Sequence[Call] = ()) -> Program:
    """The program as it is before any build. With `calls`, it is the driver of those, and needs no build."""
    # The student's own name for the file may look like an option, or hide a library.
    stem, main_class = java_names(source.text()) if source.suffix == ".java" else ("main", "main")
    main = source.path or stem + source.suffix
    files, names = {**source.others, main: source.content}, {"source": f"./{main}", "class": main_class}
    if calls:
        _check_has_functions(source, asked_names(calls))
        entry = source.launched or main
        files |= driver_files(calls, list(dict.fromkeys([entry, *source.code()])))
        names["source"] = f"./{DRIVER_START}"
    elif source.runs_in_ipython:
        files |= runner_files(notebook_runner_sources(), main, list(map(str, PurePosixPath(main).parents)))
        names["source"] = f"./{START_FILE}"
    own_files = [PurePosixPath(each).name for each in (main, *source.code())]
    return Program(source.language, files, main, names, own_files, doubt="" if calls else _doubt(source))


def _check_has_functions(source: Source, names: Sequence[str]) -> None:
    listed = ", ".join(f"`{name}`" for name in names)
    if source.suffix != ".py" or source.language.keep:
        raise CompileError(
            Message("this assignment asks for {names} in Python, and the work is not Python", names=listed)
        )
    text = source.all_text()
    if READS_INPUT.search(text) and set(names).isdisjoint(re.findall(r"\w+", text)):
        raise CompileError(
            Message(
                "this is a program that reads input, but the assignment asks to define {names}", names=listed
            )
        )


def _doubt(source: Source) -> str:
    if source.suffix != ".py" or not DEFINITION.search(text := source.all_text()) or READS_INPUT.search(text):
        return ""
    return Message(
        "the work defines functions and seems to read no input, but this assignment asks for a program "
        "that reads the input and prints the answer"
    )


def build_attempts(
    source: Source, program: Program, builds: Sequence[Command], run: Command
) -> Iterator[tuple[list[str], dict[str, bytes]]]:
    """The commands to try until one succeeds, each with the files of its folder.

    Each of the language's builds gets the source as it is, and only then with its stray bytes decoded.
    """
    if source.runs_in_ipython and builds:
        builds = [(*run, "--check")]
    files = {name: content.encode() for name, content in source.language.files} | dict(program.files)
    decoded = files | {name: as_text(files[name]).encode() for name in (program.main, *source.code())}
    for given in [files] if decoded == files else [files, decoded]:
        for command, linked in product(builds, source.links):
            yield _with_others(command, source, linked), given


def filled(word: str, names: Mapping[str, str], memory_mb: int) -> str:
    """A word of a language's command, with its `{heap}` and the given names filled in."""
    # A collected heap must stay clear of the limit, or garbage alone would break it.
    values = {**names, "heap": str(memory_mb * 3 // 4)}
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), word)


def compile_error(logs: Sequence[str]) -> CompileError:
    """The error for attempts that all failed. It has the first log that is not about the file's encoding."""
    log = min(logs, key=lambda log: bool(ENCODING_ERROR.search(_first_error(log))))
    error = CompileError(_first_error(log))
    error.log = log
    return error


def _with_others(command: Sequence[str], source: Source, linked: Sequence[str]) -> list[str]:
    folders = sorted({str(folder) for name in source.others for folder in PurePosixPath(name).parents})
    words = []
    for word in source.language.with_others if source.others else ():
        key, values = ("{other}", linked) if "{other}" in word else ("{folder}", folders)
        words += [word.replace(key, f"./{value}") for value in values] if key in word else [word]
    return [each for word in command for each in ([word, *words] if word == "{source}" else [word])]


def _first_error(log: str) -> str:
    lines = [line.strip() for line in log.splitlines() if line.strip() and not line.startswith("#")]
    telling = [
        line for line in lines if re.search(r"(?i)(error|fatal)(\W\w+\]?)?:|undefined reference", line)
    ]
    return (telling or lines)[0][:200] if lines else Message("the compiler made no program")
