"""Checking a pack against the teacher's other solutions: right ones must pass, and wrong ones should not."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rulejudge.define import Answer, Input, Mistake
from rulejudge.define.questions import ADDED_GROUP, Question, question_of
from rulejudge.generation.candidates import Candidates
from rulejudge.generation.draw import Draft
from rulejudge.generation.search import Search, Target
from rulejudge.packs.manifest import Pack
from rulejudge.running.programs import Runner, build
from rulejudge.running.results import JudgeConfig, TestResult, judge_run
from rulejudge.running.settings import Settings
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.errors import CompileError, InputError, RejectedError
from rulejudge.runtime.files import (
    StrPath,
    cache_folder,
    error_prefix,
    sha256,
    write_to_cache,
)
from rulejudge.runtime.functions.calls import call_text
from rulejudge.runtime.functions.launch import asked_names
from rulejudge.runtime.language import Language, language_of
from rulejudge.runtime.notebooks import is_notebook
from rulejudge.submissions.assemble import read_program
from rulejudge.workers import Progress, map_in_order

MAX_LINES_SHOWN = 20
MAX_FAILURES = 10
SEARCH_STEPS = 5_000_000


class Solution(NamedTuple):
    path: str
    program: Program


class Solutions(NamedTuple):
    accepted: Sequence[Solution]
    wrong: Sequence[Solution]
    settings: Settings

    @classmethod
    def built(
        cls,
        accepted: Iterable[StrPath],
        wrong: Iterable[StrPath],
        languages: Sequence[Language],
        settings: Settings,
        workers: Executor,
    ) -> "Solutions":
        right, others = (_built(paths, languages, settings, workers) for paths in (accepted, wrong))
        return cls(right, others, settings)

    def search_for_wrong(
        self, pack: Pack, files: Mapping[Path, bytes], workers: Executor, progress: Progress
    ) -> tuple[list[Draft], list[str]]:
        """Search for tests that catch the wrong solutions. Return them, and the solutions that still pass."""
        results = map_in_order(
            workers, partial(_search, pack, self.settings, _tests(pack, files)), self.wrong, progress
        )
        survivors = [each.path for each, found in zip(self.wrong, results, strict=True) if found == []]
        return [draft for found in results for draft in found or ()], survivors

    def check_accepted(
        self, pack: Pack, files: Mapping[Path, bytes], workers: Executor, progress: Progress
    ) -> None:
        config = JudgeConfig(pack.questions, self.settings)
        results = map_in_order(
            workers, partial(_failures, config, _tests(pack, files), MAX_FAILURES), self.accepted, progress
        )
        if failures := {
            each.path: found for each, found in zip(self.accepted, results, strict=True) if found
        }:
            raise _dispute(pack, failures)


def _tests(pack: Pack, files: Mapping[Path, bytes]) -> list[Test]:
    return [
        Test(each.name, each.group, *(files[path] for path in pack.hashes_of(each))) for each in pack.scored
    ]


def _built(
    paths: Iterable[StrPath], languages: Sequence[Language], settings: Settings, workers: Executor
) -> list[Solution]:
    """Build the solutions at these paths. A folder stands for the source files in it."""
    files: list[Path] = []
    for path in map(Path, paths):
        inside = [
            each
            for each in sorted(path.glob("[!.]*"))
            if each.is_file() and (language_of(each, languages) or is_notebook(each.name))
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path}: it holds no source file")
        files += inside or [path]
    names = asked_names(settings.calls)
    builds = [workers.submit(build, read_program(file, languages, names), settings) for file in files]
    solutions = []
    for file, future in zip(files, builds, strict=True):
        try:
            with error_prefix(file):
                solutions.append(Solution(str(file), future.result()))
        except CompileError as error:
            raise InputError(f"{error}; a solution must compile to tell anything") from None
    return solutions


def _search(pack: Pack, settings: Settings, tests: Sequence[Test], wrong: Solution) -> list[Draft] | None:
    """Return new tests that catch a wrong solution, or None where the pack catches it already."""
    if _failures(JudgeConfig(pack.questions, settings), tests, 1, wrong):
        return None
    with error_prefix(wrong.path), Runner(wrong.program, settings, forking=True) as runner:
        searches = (_catching_tests(question, pack.seed, runner) for question in pack.questions)
        return next(filter(None, searches), [])


def _catching_tests(question: Question[Any], seed: int, runner: Runner) -> list[Draft]:
    def output_on(data: Input) -> Answer | None:
        run = runner.run(str(data).encode())
        return None if run.fault else question.comparator.read_output(run.output)

    name = "a wrong solution of the setter's"  # Its file's name might give away what the test is for.
    targets = [Target.of(question, Mistake(name, run=output_on))]
    for way in (Search.by_errors, Search.by_small_gaps):
        if found := way(Search(Candidates(question, SEARCH_STEPS, seed, "wrong"), targets, ADDED_GROUP)):
            return found
    return []


def _dispute(pack: Pack, failures: Mapping[str, Sequence[tuple[Test, TestResult]]]) -> RejectedError:
    solution, [(test, result), *_] = next(iter(failures.items()))
    error = RejectedError(
        f"the accepted solution {solution} fails test {test.name}, which we call fair: "
        f"{result.verdict}, {result.message}"
    )
    call = question_of(pack.questions, test.input).call
    lines = (call_text(call, test.input) if call else test.input.decode()).splitlines()
    for line in ["Its input is:", *(f"    {line}" for line in lines[:MAX_LINES_SHOWN])]:
        error.add_note(line)
    if len(lines) > MAX_LINES_SHOWN:
        error.add_note(f"and {len(lines) - MAX_LINES_SHOWN} more lines")
    if write_to_cache(path := cache_folder() / "disputed" / f"{sha256(test.input)[:12]}.in", test.input):
        error.add_note(f"It is saved as {path}")
    for solution, found in failures.items():
        if len(failures) > 1 or len(found) > 1:
            more = " and perhaps more" if len(found) == MAX_FAILURES else ""
            error.add_note(f"{solution} fails {', '.join(sorted(test.name for test, _ in found))}{more}.")
    error.add_note("Either the solution or our rule of fairness is wrong, so nothing was written.")
    error.add_note(
        f'To void the test, repeat the command with: --seed {pack.seed} --void {test.name} "REASON"'
    )
    return error


def _failures(
    config: JudgeConfig, tests: Sequence[Test], most: int, solution: Solution
) -> list[tuple[Test, TestResult]]:
    """Return up to `most` tests that a solution fails, with their results, trying the smallest first."""
    failures = []
    with error_prefix(solution.path), Runner(solution.program, config.settings, forking=True) as runner:
        for test in sorted(tests, key=lambda test: len(test.input)):
            run = runner.run(test.input)
            if judge_run(config, run, test).verdict is not Verdict.ACCEPTED:
                run = run if run.import_seconds is None else runner.confirm(test.input, run)
                if (result := judge_run(config, run, test)).verdict is not Verdict.ACCEPTED:
                    failures.append((test, result))
            if len(failures) == most or run.fault is Verdict.TIME:
                break
    return failures
