"""Change a right Python SOLUTION in every small way, and print the mutants that pass the pack in DIR."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import click

from rulejudge.cli.display import print_table, showing_progress
from rulejudge.cli.options import workers_options
from rulejudge.define.source import ProblemSource
from rulejudge.diagnosis.rules import mutations
from rulejudge.packs.opening import open_pack
from rulejudge.running.programs import Runner, build
from rulejudge.running.results import JudgeConfig, judge_run
from rulejudge.running.settings import Limits, Settings
from rulejudge.running.sources import read_source
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.errors import RejectedError
from rulejudge.runtime.files import StrPath, read_bytes
from rulejudge.workers import Progress, map_in_order, no_progress, workers_for

PATIENT = Limits(seconds=60)
"""Generous limits, so that a mutant fails for its mistake and not for a busy machine."""


class Mutant(NamedTuple):
    line: int
    before: str
    after: str
    source: str


def mutants(text: str) -> list[Mutant]:
    """Each program that differs from the source in one operator, constant, bound, value or statement."""
    source = ProblemSource("", text)
    return [
        Mutant(source.line_at(edit.start), text[edit.start : edit.end], edit.text, source.edited(edit).text)
        for edit in sorted(each.edit for each in mutations(source, source.tree.body))
    ]


def survivors(
    solution: StrPath,
    directory: StrPath,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> tuple[list[Mutant], int]:
    """The mutants that pass every test of a pack, and how many there were in all."""
    pack, source = open_pack(directory), read_source(solution)
    config = JudgeConfig([pack.question], Settings(PATIENT))
    tests = [
        Test(test.name, test.group, read_bytes(pack.input_path(test)), read_bytes(pack.answer_path(test)))
        for test in pack.tests
    ]
    passes = partial(_passes, config, sorted(tests, key=lambda test: len(test.input)))
    program, changed = build(source, config.settings), mutants(source.content.decode())
    if not passes(program):
        raise RejectedError(f"{solution} fails the pack as it is, so its mutants would show nothing")
    programs = [replace(program, files=dict.fromkeys(program.files, one.source.encode())) for one in changed]
    with workers_for(executor, jobs) as workers:
        passed = map_in_order(workers, passes, programs, progress)
    return [mutant for mutant, alive in zip(changed, passed, strict=True) if alive], len(changed)


def _passes(config: JudgeConfig, tests: Sequence[Test], program: Program) -> bool:
    with Runner(program, config.settings) as runner:
        return all(
            judge_run(config, runner.run(test.input), test).verdict is Verdict.ACCEPTED for test in tests
        )


@click.command(help=__doc__)
@click.argument("directory", metavar="DIR")
@click.argument("solution", type=click.Path(exists=True, dir_okay=False))
@workers_options
def main(directory: str, solution: str, **workers: Any) -> None:
    with showing_progress("mutants") as progress:
        alive, count = survivors(solution, directory, progress=progress, **workers)
    print_table(["line", "was", "became"], [(mutant.line, mutant.before, mutant.after) for mutant in alive])
    click.echo(f"{len(alive)} of {count} mutants pass every test")


if __name__ == "__main__":
    main()
