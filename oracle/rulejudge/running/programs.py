"""Building a submission once, and running it on inputs.

    with Runner(build(read_source("student.cpp"), Settings()), Settings()) as runner:
        run = runner.run(b"...")

A source and a program are plain values, so they can be sent to another machine.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rulejudge.errors import InputError, RejectedError
from rulejudge.files import StrPath, decode, read_bytes
from rulejudge.running.java import java_names
from rulejudge.running.languages import Language, language_of, load_languages
from rulejudge.running.sandbox import Outcome, Sandbox
from rulejudge.running.settings import MB, Channel, Limits, Settings
from rulejudge.running.toolchains import JuryError, find_toolchain
from rulejudge.running.verdicts import Verdict, fault_of

MAX_SOURCE_BYTES = 32 * MB
BUILD_LIMITS = Limits(seconds=60, memory_mb=2048, output_mb=128)
INPUT_FILE = "input.txt"
OUTPUT_FILE = "output.txt"
COMMAND_NOT_RUN = (126, 127)


class CompileError(RejectedError):
    """Its message is one line; `log` is what the compiler printed."""

    log = ""


@dataclass(frozen=True)
class Source:
    language: Language
    suffix: str
    content: bytes


@dataclass(frozen=True)
class Program:
    language: Language
    files: Mapping[str, bytes]
    names: Mapping[str, str]
    """What `{source}` and `{class}` stand for in the language's commands."""


class Run(NamedTuple):
    fault: Verdict | None
    """None if the program ended well, and so its output is to be judged."""
    message: str
    output: bytes
    cpu_seconds: float
    memory_mb: float


def read_source(path: StrPath, languages: Sequence[Language] | None = None) -> Source:
    file = Path(path)
    if not file.is_file():
        raise InputError(f"{path}: {'not a file' if file.exists() else 'no such file'}")
    language = language_of(file, languages or load_languages())
    if not language:
        raise InputError(f"{path}: no language has the suffix {file.suffix!r}; use --command or --languages")
    if file.stat().st_size > MAX_SOURCE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_SOURCE_BYTES // MB} MB")
    content = read_bytes(file)
    # Compilers refuse UTF-16 and stray bytes in comments. A user's command may be given a binary, though.
    return Source(language, file.suffix.lower(), decode(content).encode() if language.suffixes else content)


def build(source: Source, settings: Settings) -> Program:
    """Raises CompileError for the submission's fault, and JuryError for this machine's."""
    try:
        return _compile(source, settings)
    except CompileError:
        _check_toolchain(source.language, settings)
        raise


def _compile(source: Source, settings: Settings) -> Program:
    language, toolchain = source.language, find_toolchain(source.language)
    # Never the student's own name for the file, which may look like an option or hide a library.
    stem, main_class = java_names(decode(source.content)) if source.suffix == ".java" else ("main", "main")
    name = stem + source.suffix
    program = Program(language, {name: source.content}, {"source": f"./{name}", "class": main_class})
    if not language.compile:
        return program
    with Sandbox(toolchain.visible, settings) as sandbox:
        outcome = _execute(sandbox, toolchain.compile, program, b"", language.keep or name, BUILD_LIMITS)
    fault = fault_of(outcome, BUILD_LIMITS)
    if not fault and outcome.files:
        return replace(program, files=outcome.files)
    if fault and fault[0] is Verdict.JURY_FAILURE:
        raise JuryError(fault[1])
    log = (outcome.errors + outcome.output[:4000]).decode(errors="replace").strip()
    error = CompileError(f"the compiler {fault[1]}" if fault and outcome.exceeded else _first_error(log))
    error.log = log
    raise error


def _first_error(log: str) -> str:
    lines = [line.strip() for line in log.splitlines() if line.strip() and not line.startswith("#")]
    telling = [line for line in lines if re.search(r"(?i)(error|fatal)(\[\w+\])?:|undefined reference", line)]
    return (telling or lines or ["the compiler made no program"])[0][:200]


@cache
def _check_toolchain(language: Language, settings: Settings) -> None:
    """Before a submission is blamed: a program that does nothing must build, and run within the limits."""
    if not language.probe:
        return
    try:
        program = _compile(Source(language, language.suffixes[0], language.probe.encode()), settings)
    except CompileError as error:
        raise JuryError(f"even an empty {language.name} program does not compile here: {error}") from None
    with Runner(program, settings) as runner:
        run = runner.attempt(b"")
    if run.fault:
        raise JuryError(f"even an empty {language.name} program fails here: {run.message}")


class Runner(Sandbox):
    """Runs one program on one input after another. Nothing is left of one run for the next."""

    def __init__(self, program: Program, settings: Settings) -> None:
        self._toolchain = find_toolchain(program.language)
        self._program = program
        super().__init__(self._toolchain.visible, settings)

    def run(self, given: bytes) -> Run:
        """Raises JuryError where a failure is this machine's fault."""
        run = self.attempt(given)
        if run.fault:
            _check_toolchain(self._program.language, self._settings)
        return run

    def attempt(self, given: bytes) -> Run:
        program, io, limits = self._program, self._settings.io, self._settings.limits
        if io != Channel.STREAMS:
            program = replace(program, files={**program.files, INPUT_FILE: given})
        piped = b"" if io == Channel.FILES else given
        outcome = _execute(self, self._toolchain.run, program, piped, OUTPUT_FILE, limits)

        written = outcome.files.get(OUTPUT_FILE, b"")
        output = {Channel.STREAMS: outcome.output, Channel.FILES: written}.get(io, written or outcome.output)
        fault, message = fault_of(outcome, limits) or (None, "")
        if fault is Verdict.JURY_FAILURE:
            raise JuryError(message)
        if outcome.status in COMMAND_NOT_RUN and not program.language.probe:
            raise JuryError(f"the command does not start ({message}); if it is a shim, name the real program")
        return Run(
            fault, message, output, round(outcome.used["cpu"], 3), round(outcome.used["memory"] / MB, 1)
        )


def _execute(
    sandbox: Sandbox, command: Sequence[str], program: Program, given: bytes, keep: str, limits: Limits
) -> Outcome:
    # A collected heap must stay clear of the limit, or garbage alone would break it.
    names = {**program.names, "heap": str(limits.memory_mb * 3 // 4)}

    def filled(word: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda match: names.get(match[1], match[0]), word)

    environment = {key: filled(value) for key, value in find_toolchain(program.language).environment.items()}
    return sandbox.execute(
        [filled(word) for word in command], environment, program.files, given, keep, limits
    )
