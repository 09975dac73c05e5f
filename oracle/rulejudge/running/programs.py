"""Building a submission once, and running it on any number of inputs.

    with Runner(build(read_source("student.cpp"), Settings()), Settings()) as runner:
        run = runner.run(b"...")

A source and a program are plain values, so they can be sent to another machine.
"""

import glob
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rulejudge.running.functions import FunctionServer
from rulejudge.running.sandbox import Outcome, Request, Sandbox
from rulejudge.running.settings import MB, Channel, Limits, Settings
from rulejudge.running.toolchains import JuryError, find_toolchain
from rulejudge.running.verdicts import Verdict, fault_of, traceback_of
from rulejudge.runtime.building.commands import Program, build_attempts, compile_error, filled, program_of
from rulejudge.runtime.building.sources import Source, is_code
from rulejudge.runtime.errors import CompileError
from rulejudge.runtime.functions.driver import BATCH_SEPARATOR
from rulejudge.runtime.ipython_code import NO_IPYTHON_STATUS, START_FILE
from rulejudge.runtime.language import Language
from rulejudge.runtime.messages import Message

BUILD_LIMITS = Limits(seconds=60, memory_mb=2048, output_mb=128)
INPUT_FILE = "input.txt"
OUTPUT_FILE = "output.txt"
COMMAND_NOT_RUN = (126, 127)
LOGIC_ERROR = re.compile(
    r"[\w.]*\b(Assertion|Attribute|Axis|EOF|Index|Key|LinAlg|Name|Overflow|Type|UnboundLocal|Value|ZeroDivision)"
    r"Error\b"
)
MAX_LIBRARY_PROBES = 8
MISSING_MODULE = re.compile(r"No module named '(\w+)'", re.ASCII)
COURSE_LIBRARIES = {"numpy", "scipy", "sklearn", "pandas", "matplotlib", "seaborn", "sympy", "numba", "tqdm"}
"""The libraries that a course's functions may use.

A function that needs one of these may be right, so it gets no mark where that is not installed.
"""
FORK_SERVER = Path(__file__).with_name("forkserver.py")
FORKABLE = ("{python}", "{source}")


class Run(NamedTuple):
    fault: Verdict | None
    """Why the run failed, or None if the program ended well, and so its output is to be judged."""
    message: str
    """The fault's message or, without a fault, what to add if the output is wrong."""
    output: bytes
    cpu_seconds: float
    memory_mb: float
    traceback: str = ""
    output_file: str = ""
    """The file that held the output. It is empty where the output is the standard one."""
    import_seconds: float | None = None
    """The CPU time that a fork is charged for imports without spending it. A fresh process has None."""


def build(source: Source, settings: Settings) -> Program:
    """Build a source. CompileError is the submission's fault, and JuryError is this machine's."""
    if settings.calls:
        program = program_of(source, settings.calls)
        find_toolchain(source.language)
        return program
    try:
        return _compile(source, settings)
    except CompileError as error:
        _check_toolchain(source.language, settings)
        _check_libraries(source.language, _mentioned(source.libraries(), str(error)), settings)
        raise


def _compile(source: Source, settings: Settings) -> Program:
    language, toolchain = source.language, find_toolchain(source.language)
    program = replace(program_of(source), libraries=source.libraries())
    if not toolchain.builds:
        return program
    data = {each: content for each, content in source.others.items() if not is_code(each, language)}
    logs = []
    with Sandbox(toolchain.visible, replace(settings, limits=BUILD_LIMITS)) as sandbox:
        for command, given in build_attempts(source, program, toolchain.builds, toolchain.run):
            request = _request(command, program, language.keep or glob.escape(program.main), BUILD_LIMITS)
            outcome = sandbox.execute(request._replace(files=given))
            fault = fault_of(outcome, BUILD_LIMITS, program.own_files)
            if not fault and outcome.files:
                kept = data if language.keep else {name: given[name] for name in program.files}
                return replace(program, files={**kept, **outcome.files})
            if fault and fault[0] is Verdict.JURY_FAILURE:
                raise JuryError(fault[1])
            if source.runs_in_ipython and outcome.status == NO_IPYTHON_STATUS:
                raise JuryError(outcome.errors.decode(errors="replace").strip())
            if fault and outcome.exceeded:
                raise CompileError(Message("the compiler {fault}", fault=fault[1]))
            logs.append((outcome.errors + outcome.output[:4000]).decode(errors="replace").strip())
    raise compile_error(logs)


@cache
def _check_toolchain(language: Language, settings: Settings) -> None:
    """Raise JuryError unless a program that does nothing builds, and runs within the limits.

    This is checked before a submission is blamed.
    """
    if language.probe and (failure := _probe(language, language.probe, settings)):
        raise JuryError(f"even an empty {language.name} program {failure}")


def _mentioned(libraries: Iterable[str], failure: str) -> list[str]:
    """The libraries that a failure mentions. It is not about any other, as where the import is optional."""
    found = (name for name in libraries if re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", failure))
    return list(islice(found, MAX_LIBRARY_PROBES))


def _check_libraries(language: Language, libraries: Iterable[str], settings: Settings) -> None:
    """Raise JuryError if one of the libraries does not load.

    A student can forge any error message, so only a program of ours shows that a library is missing.
    """
    for name in libraries if language.import_probe else ():
        if _probe(language, language.import_probe.replace("{library}", name), settings):
            raise JuryError(Message("the library {name} is not installed here, or does not load", name=name))


def _probe(language: Language, text: str, settings: Settings) -> str | None:
    """Build and run a program of ours, and say how it failed, if it did."""
    settings = replace(settings, calls=())
    try:
        program = _compile(Source(language, language.suffixes[0], text.encode()), settings)
    except CompileError as error:
        return f"does not compile here: {error}"
    with Runner(program, settings) as runner:
        run = runner.attempt(b"")
    return run.fault and f"fails here: {run.message}"


class Runner(Sandbox):
    """Runs one program on one input after another. Nothing is left of one run for the next.

    While `forking`, a Python program's libraries are imported once. Every fault is still one that a fresh
    process has shown, but only the caller knows a wrong output, and should `confirm` it.

    Functions are always loaded once, and each of their tests is a fork that needs no confirming.
    """

    def __init__(self, program: Program, settings: Settings, forking: bool = False) -> None:
        self._toolchain = find_toolchain(program.language)
        self._program = program
        self.forking = forking and program.language.run == FORKABLE and sys.platform == "linux"
        self._server: Outcome | None = None
        # Runtimes reserve far more than they use, and so does each thread for its stack.
        self._address_space = (8 * settings.limits.memory_mb + 4096) * MB
        self._probed: set[str] = set()
        self._confirmed_bugs: set[str] = set()
        super().__init__(self._toolchain.visible, settings)
        self._functions: FunctionServer | None = None
        if settings.calls:
            request = _request(self._toolchain.run, program, "", settings.limits)
            request = request._replace(address_space=self._address_space)
            self._functions = FunctionServer(self, request, settings.limits)

    def run(self, given: bytes, fresh: bool = False) -> Run:
        """Run the program on one input. A failure that is this machine's fault raises JuryError."""
        run = self.attempt(given, fresh)
        if self._functions and (run.traceback or run.fault is Verdict.MISSING):
            suspects = sorted(
                COURSE_LIBRARIES.intersection(MISSING_MODULE.findall(run.message)) - self._probed
            )
            _check_libraries(self._program.language, suspects, self._settings)
            self._probed.update(suspects)
        elif run.fault:
            _check_toolchain(self._program.language, self._settings)
            libraries = list(self._program.libraries)
            if START_FILE in self._program.files:  # A magic's imports do not show in the source.
                libraries += MISSING_MODULE.findall(run.message)
            unprobed = [name for name in dict.fromkeys(libraries) if name not in self._probed]
            suspects = _mentioned(unprobed, f"{run.message}\n{run.traceback}")
            _check_libraries(self._program.language, suspects, self._settings)
            self._probed.update(suspects)
        return run

    def run_many(self, inputs: Sequence[bytes]) -> list[bytes | None]:
        """The results of function tests that share one fork and one test's limits, with None for a failure.

        One call may affect the next, so this only screens.
        """
        run = self.attempt(b"".join(BATCH_SEPARATOR + given for given in inputs)) if inputs else None
        outputs = run.output.split(BATCH_SEPARATOR)[1:] if run and not run.fault else []
        return [each or None for each in outputs] if len(outputs) == len(inputs) else [None] * len(inputs)

    def confirm(self, given: bytes, fork: Run) -> Run:
        """Repeat a fork's run in a fresh process, and return that. If the outputs differ, stop forking."""
        run = self.run(given, fresh=True)
        self.forking &= run.output == fork.output
        return run

    def attempt(self, given: bytes, fresh: bool = False) -> Run:
        if self._functions:
            return self._call(self._functions, given)
        program, io, limits = self._program, self._settings.io, self._settings.limits
        request = _request(self._toolchain.run, program, OUTPUT_FILE, limits)
        request = request._replace(address_space=self._address_space)
        test = request._replace(
            files={**program.files, **({} if io == Channel.STREAMS else {INPUT_FILE: given})},
            input=b"" if io == Channel.FILES else given,
        )
        server = self._ready_server(request) if self.forking and not fresh else None
        outcome = self.execute(test._replace(start="fork" if server else "fresh"))
        if server and not outcome.forked:
            server = self._server = None
        if server and (outcome.exceeded or _near_a_limit(outcome, server, limits)):
            self.forking, server, outcome = False, None, self.execute(test)
        if outcome.status and not outcome.exceeded and (self._address_space or server):
            if (bug := self._bug_in(outcome)) in self._confirmed_bugs:
                return self._as_run(outcome, server)
            # Only memory in use may decide a verdict, and not memory that was asked for.
            server, outcome = None, self.execute(test._replace(address_space=0))
            if not outcome.status:
                self.forking, self._address_space = False, 0
            elif bug and bug == self._bug_in(outcome):
                self._confirmed_bugs.add(bug)
        return self._as_run(outcome, server)

    def _bug_in(self, outcome: Outcome) -> str | None:
        """A crash's traceback without its numbers, if its error is one that no lack of memory would cause."""
        traceback = traceback_of(outcome.errors, self._program.own_files)
        return re.sub(r"\d+", "", traceback) if LOGIC_ERROR.match(traceback.rpartition("\n")[2]) else None

    def _call(self, functions: FunctionServer, given: bytes) -> Run:
        outcome = functions.call(given)
        fault, message, traceback = functions.fault_of(outcome) or (None, "", "")
        if fault is Verdict.JURY_FAILURE:
            raise JuryError(message)
        usage = round(outcome.used["cpu"], 3), round(outcome.used["memory"] / MB, 1)
        return Run(fault, message, b"" if fault else outcome.output, *usage, traceback)

    def _ready_server(self, request: Request) -> Outcome | None:
        if not self._server:
            paths = filter(None, [".preload", request.environment.get("PYTHONPATH")])
            outcome = self.execute(
                request._replace(
                    files={**request.files, ".preload/sitecustomize.py": FORK_SERVER.read_bytes()},
                    environment={**request.environment, "PYTHONPATH": os.pathsep.join(paths)},
                    start="server",
                )
            )
            self.forking = not (outcome.status or outcome.exceeded)
            self._server = outcome if self.forking else None
        return self._server

    def _as_run(self, outcome: Outcome, server: Outcome | None) -> Run:
        io, own_files = self._settings.io, self._program.own_files
        fault, message = fault_of(outcome, self._settings.limits, own_files) or (None, self._program.doubt)
        if fault is Verdict.JURY_FAILURE:
            raise JuryError(message)
        if outcome.status in COMMAND_NOT_RUN and not self._program.language.probe:
            raise JuryError(f"the command does not start ({message}); if it is a shim, name the real program")
        written = outcome.files.get(OUTPUT_FILE, b"")
        from_file = io == Channel.FILES or (io == Channel.EITHER and written)
        return Run(
            fault,
            message,
            written if from_file else outcome.output,
            round(outcome.used["cpu"], 3),
            round(max(outcome.used["memory"], server.used["memory"] if server else 0) / MB, 1),
            traceback_of(outcome.errors, own_files) if fault and not outcome.exceeded else "",
            OUTPUT_FILE if from_file else "",
            server.used["cpu"] if server else None,
        )


def _near_a_limit(fork: Outcome, server: Outcome, limits: Limits) -> bool:
    """Whether a fork and its server together pass the limit on time or memory.

    A fork shares the libraries' pages and skips their teardown, which cost less than the server did.
    """
    bounds = {"cpu": limits.seconds, "memory": limits.memory_mb * MB}
    return any(fork.used[name] + server.used[name] > bound for name, bound in bounds.items())


def _request(command: Sequence[str], program: Program, keep: str, limits: Limits) -> Request:
    fill = partial(filled, names=program.names, memory_mb=limits.memory_mb)
    environment = {key: fill(value) for key, value in find_toolchain(program.language).environment.items()}
    return Request(list(map(fill, command)), environment, dict(program.files), keep)
