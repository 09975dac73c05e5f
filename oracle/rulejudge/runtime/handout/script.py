"""The student's script: it builds a solution, runs it on the practice tests and checks each output."""

from __future__ import annotations

import argparse
import io
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rulejudge.runtime.errors import CompileError, InputError
from rulejudge.runtime.failures import Failure
from rulejudge.runtime.handout.checker import Checker, launch_of
from rulejudge.runtime.handout.config import HandoutConfig
from rulejudge.runtime.handout.processes import Launch, own_command
from rulejudge.runtime.handout.summary import question_summary
from rulejudge.runtime.printable import printable
from rulejudge.runtime.shipped_questions import calls_of
from rulejudge.runtime.wording import excerpt, failure_text


def check(arguments: argparse.Namespace, tests: Path, scratch: Path, config: HandoutConfig) -> int:
    names = chosen_tests(arguments, tests, config)
    launch = (
        Launch(arguments.command) if arguments.command else launch_of(arguments.solution, scratch, config)
    )
    checker, say = (
        Checker(config._replace(seconds=arguments.time_limit), tests, launch, scratch),
        config.wording,
    )
    if calls_of(config.questions):
        return check_functions(checker, names, arguments.all)
    if failure := first_failure(checker, names, arguments.all, lists_tests=True):
        print("\n" + failure_text(failure, say))
        return 1
    print("\n" + say("Practice tests passed: {count} of {count}.", count=len(names)))
    return 0


def check_functions(checker: Checker, names: Sequence[str], runs_all: bool) -> int:
    """Check each question, whatever became of the others, and return the exit status."""
    groups, status = checker.config.tests, 0
    for question in dict.fromkeys(groups[name] for name in names):
        own = [name for name in names if groups[name] == question]
        failure = first_failure(
            checker, own if runs_all else checker.screen(own), runs_all, lists_tests=runs_all
        )
        print(question_summary(question, failure, len(own), checker.config.wording), end="\n\n", flush=True)
        if failure:
            status = 1
    return status


def first_failure(
    checker: Checker, names: Sequence[str], runs_all: bool, lists_tests: bool
) -> Failure | None:
    first = None
    for name in names:
        failure = checker.failure(name)
        if lists_tests:
            print(name, checker.config.wording.name(failure.verdict if failure else "accepted"), flush=True)
        first = first or failure
        if failure and not runs_all:
            break
    return first


def chosen_tests(arguments: argparse.Namespace, folder: Path, config: HandoutConfig) -> list[str]:
    say = config.wording
    names = [name for question in arguments.question for name in config.tests_of(question)]
    names += [name.zfill(2) for name in arguments.test]
    for name in names or config.tests:
        if name not in config.tests:
            raise InputError(say("There is no practice test {name}.", name=name))
        if not (folder / f"{name}.in").is_file() or not (folder / f"{name}.ans").is_file():
            raise InputError(
                say("Test {name} is missing. Unpack the whole archive, then run this.", name=name)
            )
    return list(dict.fromkeys(names or config.tests))


def parsed(config: HandoutConfig) -> argparse.Namespace:
    say = config.wording
    parser = argparse.ArgumentParser(description=say("Run your solution on the practice tests."))
    add = parser.add_argument
    parser.set_defaults(command=None, question=[])
    if calls_of(config.questions):
        add("solution", nargs="*", type=Path, help=say("the module or the notebook"))
        add("--question", action="append", metavar="NAME", help=say("check only this question"))
    else:
        files = say("the source files, the main one first, or a built program")
        add("solution", nargs="*", type=Path, help=files)
        add("--command", type=own_command, help=say("run this command instead"))
    add("--test", action="append", default=[], metavar="NAME", help=say("run only this test"))
    add("--all", action="store_true", help=say("go on after a failed test"))
    add("--time-limit", type=float, default=config.seconds, metavar="S", help=say("seconds for one test"))
    arguments = parser.parse_args()
    if bool(arguments.solution) == bool(arguments.command):
        parser.error(say("name your solution, as in: python check.py solution.py"))
    return arguments


def main(library: str) -> int:
    """Run `check.py`, given the folder of the handout that holds this package."""
    config = HandoutConfig.read(Path(library))
    say = config.wording
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console's encoding may lack some letters.
    arguments = parsed(config)
    scratch = Path(tempfile.mkdtemp()).resolve()
    try:
        return check(arguments, Path(library).with_name("tests"), scratch, config)
    except CompileError as error:
        print(
            say("Your solution does not compile."),
            excerpt(error.log or say.translate(error.message)),
            sep="\n\n",
        )
        return 1
    except InputError as error:
        print(printable(say.translate(error.message)), file=sys.stderr)
    except OSError as error:
        cause = f"{error.filename or ''} {error.strerror}".strip()
        print(
            say("Cannot go on: {cause}. Is the compiler on PATH? If not, use --command.", cause=cause),
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        return 130
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return 2
