"""One solution, built once, and run on the tests that lie beside the library."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.failures import Ending, Failure
from rulejudge.runtime.functions.driver import BATCH_SEPARATOR
from rulejudge.runtime.handout.config import HandoutConfig
from rulejudge.runtime.handout.processes import Launch, build, run, run_driver
from rulejudge.runtime.handout.solution import read_solution
from rulejudge.runtime.messages import Message
from rulejudge.runtime.notebooks import is_notebook
from rulejudge.runtime.shipped_questions import calls_of, question_for

BUILT_SUFFIXES = ("", ".exe", ".out")


class Checker(NamedTuple):
    config: HandoutConfig
    tests: Path
    launch: Launch
    scratch: Path

    def failure(self, name: str) -> Failure | None:
        """How the solution fails a test, if it does."""
        config, test = self.config, Test.read(self.tests, name)
        question = question_for(config.questions, test)
        if question.call:
            ending = run_driver(self.launch, test.input, self.scratch, config.seconds)
        else:
            ending = run(self.launch, test.input, self.scratch, config.seconds, config.uses_files)
        return question.failure(test, ending)

    def screen(self, names: Sequence[str]) -> list[str]:
        """The function tests that do not pass when all are called in one process, which is far quicker."""
        tests = [Test.read(self.tests, name) for name in names]
        batch = b"".join(BATCH_SEPARATOR + test.input for test in tests)
        ending = run_driver(self.launch, batch, self.scratch, self.config.seconds)
        outputs = ending.output.split(BATCH_SEPARATOR)[1:]
        if len(outputs) != len(tests):
            return list(names)
        return [
            test.name
            for test, output in zip(tests, outputs)
            if question_for(self.config.questions, test).failure(test, Ending(output))
        ]


def launch_of(solution: Sequence[Path], scratch: Path, config: HandoutConfig) -> Launch:
    """Build a solution from its files, the main one first."""
    for path in solution:
        if not path.is_file():
            raise InputError(Message("There is no file {name}.", name=path))
    paths, calls = [path.resolve() for path in solution], calls_of(config.questions)
    if paths[0].suffix.lower() == ".zip":
        raise InputError(Message("Unpack {name}, and name its main file.", name=paths[0].name))
    if calls and ".py" not in map(str.lower, paths[0].suffixes) and not is_notebook(paths[0].name):
        raise InputError(Message("{name} is neither a Python file nor a notebook.", name=paths[0].name))
    if paths[0].suffix.lower() in BUILT_SUFFIXES:
        return Launch([str(paths[0])])
    return build(read_solution(paths, config.languages), scratch, config.memory_mb, calls)
