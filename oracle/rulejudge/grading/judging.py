"""Each submission is built, run on the tests of a pack and diagnosed."""

import math
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from rulejudge.define import Problem
from rulejudge.define.diagnosis.records import Diagnosis
from rulejudge.errors import InputError
from rulejudge.files import StrPath, cache_folder, read_bytes
from rulejudge.grading.cache import ResultCache
from rulejudge.grading.gradebook import Grade, Gradebook, Result, count_mistakes
from rulejudge.grading.submissions import find_submissions
from rulejudge.grading.tasks import diagnose_results, run_tests, try_build
from rulejudge.packs.auditing import Finding, audited, check_request, is_foreign
from rulejudge.packs.manifest import Pack, open_pack
from rulejudge.packs.voiding import with_unfair_tests_void
from rulejudge.running.languages import Language, load_languages
from rulejudge.running.programs import CompileError, Program
from rulejudge.running.results import JudgeConfig, Test
from rulejudge.running.scheduling import Job, Task, interleave, warm_up
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.running.sources import read_source
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import Verdict
from rulejudge.workers import Progress, core_count, no_progress, workers_for

MAX_TESTS_PER_TASK = 128


def judge(
    pack: StrPath | Pack,
    submissions: StrPath | Iterable[StrPath],
    *,
    problem: str | Problem[Any] | None = None,
    tolerance: Decimal | float | str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    io: str = "either",
    command: str | None = None,
    languages: StrPath | None = None,
    sandbox: bool = True,
    fresh: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Gradebook:
    """Run source files, or folders of them, on every test of a pack.

    Results are kept in the user's cache, and used again while nothing that they depend on has changed,
    unless `fresh`. With an `executor`, `jobs` says how many tasks it can run at once.

    With a `problem`, the pack may be a setter's own set. Its fair tests count, with proven answers.
    """
    root = Path(pack.root if isinstance(pack, Pack) else pack)
    named = [submissions] if isinstance(submissions, str | os.PathLike) else list(submissions)
    known = load_languages(languages, command)
    paths, ignored = find_submissions(named, known)
    settings = make_settings(limits, io, sandbox, hidden=[root, cache_folder(), *named])
    cores = jobs or core_count()
    with ExitStack() as stack:
        findings: list[Finding] = []
        if is_foreign(root, problem) and problem:
            opened, findings = stack.enter_context(
                audited(root, problem, tolerance, executor, cores, progress)
            )
            names = {test.name: test.case for test in opened.tests}
        else:
            check_request(opened := open_pack(root), problem, tolerance)
            opened, names = with_unfair_tests_void(opened, executor, cores), {}
        if not opened.scored:
            raise InputError(f"{root} holds no fair test; `rulejudge verify` says why")
        files = {test.name: (opened.input_path(test), opened.answer_path(test)) for test in opened.scored}
        tests = [
            Test(names.get(test.name, test.name), test.group, *map(read_bytes, files[test.name]))
            for test in opened.scored
        ]

    config = JudgeConfig(opened.problem, opened.tolerance, settings)
    judging = _JudgeRun(config, opened.manifest(), tests, known, fresh, len(paths), cores, progress)
    judging.count(0)
    with workers_for(executor, cores) as workers:
        interleave(workers, map(judging.grade, paths), width=2 * cores)

    grades = [replace(judging.grades[judging.twins.get(path, path)], submission=str(path)) for path in paths]
    return Gradebook(
        str(root),
        opened.problem.name,
        opened.tolerance,
        limits,
        len(tests),
        {group: len(tests) for group, tests in opened.groups().items()},
        grades,
        count_mistakes(grades),
        ignored,
        judging.reused,
        {names.get(name, name): reason for name, reason in opened.void.items()},
        findings,
    )


@dataclass
class _JudgeRun:
    """This is one call of `judge`, as it goes."""

    config: JudgeConfig
    manifest: bytes
    tests: Sequence[Test]
    languages: Sequence[Language]
    fresh: bool
    submissions: int
    cores: int
    progress: Progress
    grades: dict[Path, Grade] = field(default_factory=dict)
    firsts: dict[str, Path] = field(default_factory=dict)
    """The keys are the names in the cache."""
    twins: dict[Path, Path] = field(default_factory=dict)
    """A submission that is identical to an earlier one shares its grade."""
    done: int = 0
    reused: int = 0

    @property
    def spread(self) -> int:
        """A class keeps the cores busy by its numbers, but a lone submission needs them all."""
        return math.ceil(self.cores / self.submissions)

    def count(self, tests: int) -> None:
        self.done += tests
        self.progress(self.done, self.submissions * len(self.tests))

    def grade(self, path: Path) -> Job:
        try:
            source = read_source(path, self.languages)
        except InputError as error:
            self.grades[path] = Grade(
                str(path), "", Verdict.JURY_FAILURE, str(error).removeprefix(f"{path}: ")
            )
            self.count(len(self.tests))
            return
        language = source.language.name
        cached = ResultCache(self.manifest, source, self.config.settings)
        if self.firsts.setdefault(cached.name, path) != path:
            self.twins[path] = self.firsts[cached.name]
            self.count(len(self.tests))
            return
        if not self.fresh:
            cached.load()
        if cached.results:
            self.reused += len(cached.results)
            self.count(len(cached.results))

        if cached.diagnosis is None:
            built: list[Program | CompileError | JuryError] = []
            idle = [Task(partial(warm_up, self.config), warm_up)] * (self.spread - 1)
            yield [Task(partial(try_build, source, self.config.settings), built.append), *idle]
            if not isinstance(built[0], Program):
                self.grades[path] = _unbuilt(path, language, built[0])
                self.count(len(self.tests) - len(cached.results))
                return
            yield from self._test(built[0], cached)
            yield from self._diagnose(built[0], cached)
        results = [cached.results[test.name] for test in self.tests]
        self.grades[path] = Grade.of(str(path), language, results, cached.diagnosis or Diagnosis())

    def _test(self, program: Program, cached: ResultCache) -> Job:
        def record(results: list[Result]) -> None:
            known = len(cached.results)
            cached.add_results(results)
            self.count(len(cached.results) - known)

        # An endless loop would otherwise cost the time limit on every test.
        trial = _spread_over(self.tests)
        others = [test for test in self.tests if test not in trial]
        while True:
            timed_out = {name for name, result in cached.results.items() if result.verdict is Verdict.TIME}
            if all(test.name in timed_out for test in trial):
                reason = f"not run, after time-outs on all of {', '.join(test.name for test in trial)}"
                record([Result(test.name, test.group, Verdict.SKIPPED, reason) for test in others])
            left = [test for test in (*trial, *others) if test.name not in cached.results]
            if not left:
                return
            shares = [left[lane :: self.spread][:MAX_TESTS_PER_TASK] for lane in range(self.spread)]
            # A fork's time-out is run again in a fresh process, so a slow program is better off without.
            yield [
                Task(partial(run_tests, self.config, program, share, not timed_out), record)
                for share in shares
                if share
            ]

    def _diagnose(self, program: Program, cached: ResultCache) -> Job:
        results = [cached.results[test.name] for test in self.tests]
        if all(result.verdict is Verdict.ACCEPTED for result in results):
            cached.add_diagnosis(Diagnosis([], []))
            return
        work = partial(diagnose_results, self.config, program, self.tests, results)
        yield [Task(work, cached.add_diagnosis)]


def _spread_over(tests: Sequence[Test], most: int = 4) -> Sequence[Test]:
    """It takes the first, and a few more at even steps."""
    return tests[:: math.ceil(len(tests) / most)]


def _unbuilt(path: Path, language: str, error: CompileError | JuryError) -> Grade:
    if isinstance(error, CompileError):
        return Grade(str(path), language, Verdict.COMPILE_ERROR, str(error), compiler_log=error.log)
    return Grade(str(path), language, Verdict.JURY_FAILURE, str(error))
