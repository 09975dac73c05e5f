"""One call of `judge` as it goes: each submission is built, run on what is new to it, and diagnosed."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import dropwhile
from typing import NamedTuple

from rulejudge.diagnosis.records import Diagnosis
from rulejudge.grading.cache import ResultCache, digest_of
from rulejudge.grading.gradebook import Grade, Result
from rulejudge.grading.practice import Practice, practise
from rulejudge.grading.public_search import PublicSearch, unexplained
from rulejudge.grading.tasks import Runs, diagnose_outputs, needs_output, rerun_tests, run_tests, try_build
from rulejudge.packs.practice import lines_digest
from rulejudge.running.results import JudgeConfig
from rulejudge.running.scheduler import Job, Task, warm_up
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.errors import CompileError, InputError
from rulejudge.runtime.messages import without_prefix
from rulejudge.runtime.observations import Observation
from rulejudge.submissions.find import Submission
from rulejudge.workers import Progress

MAX_TESTS_PER_TASK = 128
MAX_CALLS_PER_TASK = 1024
SEARCH_SECONDS = 10
"""The time for a search on a question that loses points and fails no practice test."""


class _Read(NamedTuple):
    """All that is kept of a source, so that memory does not grow with the class's files."""

    cache_name: str
    entry: str
    likeness: str


class Part(NamedTuple):
    """The tests of one question, of which an endless loop must not cost the time limit on every one."""

    tests: Sequence[Test]
    trial: Sequence[Test]
    """The few tests that go first.

    Time-outs on all of them end the question; with none, any time-out does.
    """

    def with_skipped(self, found: Mapping[str, Result]) -> dict[str, Result]:
        """The results so far, with one for each test that is not to be run."""
        known = {test.name: found[test.name] for test in self.tests if test.name in found}
        late = [name for name, result in known.items() if result.verdict is Verdict.TIME]
        trial = [test.name for test in self.trial]
        if not (late and set(late).issuperset(trial)):
            return known
        if trial:
            reason = f"not run, after time-outs on all of {', '.join(trial)}"
            skipped = [test for test in self.tests if test.name not in trial]
        else:
            reason = f"not run, after a time-out on {late[0]}"
            skipped = list(dropwhile(lambda test: test.name != late[0], self.tests))[1:]
        return known | {name: Result(name, group, Verdict.SKIPPED, reason) for name, group, *_ in skipped}


@dataclass
class JudgeRun:
    config: JudgeConfig
    tests: Sequence[Test]
    parts: Sequence[Part]
    pool: Sequence[Test]
    """The practice tests, which are run too if there are any."""
    submissions: Sequence[Submission]
    fresh: bool
    cores: int
    progress: Progress
    done: int = 0
    reused: int = 0
    _grades: dict[str, Grade] = field(default_factory=dict)
    """The grades by their names in the cache, so that identical programs share one."""
    _rows: dict[int, _Read | Grade] = field(default_factory=dict)
    """What was read of each submission, by its place. One that cannot be read has a grade of its own."""

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {test.name: digest_of(test.input, test.answer) for test in self.tests}

    @cached_property
    def _tests_key(self) -> str:
        return digest_of(
            repr([(test.name, test.group, self._keys[test.name]) for test in self.tests]).encode()
        )

    @cached_property
    def _pool_key(self) -> str:
        return digest_of(repr(list(self.pool)).encode())

    @property
    def _search_key(self) -> str:
        """The key of a practice after a search, which keeps clear of this pack's tests."""
        return self._pool_key + self._tests_key

    @cached_property
    def _secrets(self) -> frozenset[str]:
        return frozenset(lines_digest(test.input.decode()) for test in self.tests)

    @property
    def _spread(self) -> int:
        """The number of tasks among which one submission's tests are split.

        A class keeps the cores busy by its numbers, but a lone submission needs them all.
        """
        return math.ceil(self.cores / len(self.submissions))

    def count(self, tests: int) -> None:
        self.done += tests
        self.progress(self.done, len(self.submissions) * len(self.tests))

    def grades(self) -> list[Grade]:
        """Return the grades in the order of the submissions.

        Sets of identical work are numbered in that order too.
        """
        rows = [self._rows[place] for place in range(len(self.submissions))]
        counts = Counter(row.likeness for row in rows if not isinstance(row, Grade))
        numbers = {
            each: number for number, each in enumerate((each for each in counts if counts[each] > 1), 1)
        }
        grades = []
        for submission, row in zip(self.submissions, rows, strict=True):
            grade = (
                row
                if isinstance(row, Grade)
                else replace(
                    self._grades[row.cache_name], entry=row.entry, identical=numbers.get(row.likeness)
                )
            )
            owner = submission.owner._asdict() if submission.owner else {}
            grades.append(replace(grade, submission=submission.path, **owner))
        return grades

    def job(self, place: int) -> Job:
        submission = self.submissions[place]
        try:
            source = submission.read()
        except InputError as error:
            verdict = Verdict.NOT_RUN if submission.owner else Verdict.JURY_FAILURE
            self._rows[place] = Grade("", "", verdict, without_prefix(submission.path, error.message))
            self.count(len(self.tests))
            return
        cached = ResultCache(self.config, source)
        self._rows[place] = _Read(cached.name, source.entry, _likeness(source))
        if cached.name in self._grades:
            self.count(len(self.tests))
            return
        self._grades[cached.name] = Grade(
            "", source.language.name, Verdict.JURY_FAILURE, "it is being judged"
        )
        if not self.fresh:
            cached.load()
        yield from self._judge(source, cached)

    def _judge(self, source: Source, cached: ResultCache) -> Job:
        language = source.language.name
        if known := len(self._results(cached)):
            self.reused += known
            self.count(known)
        steps = self._left, self._left_to_rerun, self._needs_practice, self._needs_search
        if any(is_due(cached) for is_due in steps):
            built: list[Program | CompileError | JuryError] = []
            idle = [Task(partial(warm_up, self.config), warm_up)] * (self._spread - 1)
            yield [Task(partial(try_build, source, self.config.settings), built.append), *idle]
            if not isinstance(built[0], Program):
                self._grades[cached.name] = _unbuilt(language, built[0])
                self.count(len(self.tests) - known)
                return
            yield from self._test(built[0], cached)
            yield self._follow_ups(built[0], cached)
            yield from self._search(built[0], cached)
        yield from self._diagnose(cached)
        diagnosis = cached.diagnoses.get(self._tests_key, Diagnosis([], []))
        grade = Grade.of("", language, list(self._results(cached).values()), diagnosis)
        practice = cached.practice.get(self._search_key) or cached.practice.get(self._pool_key)
        self._grades[cached.name] = replace(grade, practice=practice)

    def _results(self, cached: ResultCache) -> dict[str, Result]:
        """Return the results so far, in the order of the tests and under their present names."""
        found = {
            test.name: result._replace(test=test.name, group=test.group)
            for test in self.tests
            if (result := cached.results.get(self._keys[test.name]))
        }
        for part in self.parts:
            found |= part.with_skipped(found)
        return {test.name: found[test.name] for test in self.tests if test.name in found}

    def _left(self, cached: ResultCache) -> list[Test]:
        known = self._results(cached)
        tests = {test.name: test for part in self.parts for test in (*part.trial, *part.tests)}
        return [test for name, test in tests.items() if name not in known]

    def _failed(self, cached: ResultCache) -> list[Test]:
        results = self._results(cached)
        return [test for test in self.tests if test.name in results and needs_output(results[test.name])]

    def _left_to_rerun(self, cached: ResultCache) -> list[Test]:
        return [test for test in self._failed(cached) if self._keys[test.name] not in cached.observations]

    def _needs_practice(self, cached: ResultCache) -> bool:
        return bool(self.pool) and self._pool_key not in cached.practice

    def _failed_groups(self, cached: ResultCache) -> set[str]:
        """The groups with a failed test. There are none after a jury failure, which leaves no mark."""
        failed = [each for each in self._results(cached).values() if each.verdict is not Verdict.ACCEPTED]
        is_unjudged = any(each.verdict is Verdict.JURY_FAILURE for each in failed)
        return set() if is_unjudged else {each.group for each in failed}

    def _needs_search(self, cached: ResultCache) -> bool:
        practice = cached.practice.get(self._pool_key)
        if practice is None or self._search_key in cached.practice:
            return False
        return bool(unexplained(self.config, practice, self._failed_groups(cached)))

    def _test(self, program: Program, cached: ResultCache) -> Job:
        def record(runs: Runs) -> None:
            known = len(self._results(cached))
            cached.results |= {self._keys[result.test]: result for result in runs.results}
            self._keep_observations(cached, runs.observations)
            self.count(len(self._results(cached)) - known)

        most = MAX_CALLS_PER_TASK if self.config.settings.calls else MAX_TESTS_PER_TASK
        while left := self._left(cached):
            # A fork's time-out is run again in a fresh process, so a slow program is better off without.
            forking = all(result.verdict is not Verdict.TIME for result in self._results(cached).values())
            shares = [left[lane :: self._spread][:most] for lane in range(self._spread)]
            yield [
                Task(partial(run_tests, self.config, program, share, forking), record)
                for share in shares
                if share
            ]

    def _keep_observations(self, cached: ResultCache, observations: list[Observation] | None) -> None:
        for each in observations or ():
            cached.add_observation(self._keys[each.test.name], each)
        cached.save()

    def _follow_ups(self, program: Program, cached: ResultCache) -> list[Task]:
        """Return the tasks that rerun the failed tests and run the practice tests, where those are due.

        Each gives None after a jury failure, which is never remembered.
        """
        tasks = []
        if failed := self._left_to_rerun(cached):
            keep_reruns = partial(self._keep_observations, cached)
            tasks.append(Task(partial(rerun_tests, self.config, program, failed), keep_reruns))
        if self._needs_practice(cached):
            keep = partial(_keep_practice, cached, self._pool_key)
            tasks.append(Task(partial(practise, self.config, program, self.pool), keep))
        return tasks

    def _search(self, program: Program, cached: ResultCache) -> Job:
        if self._needs_search(cached):
            search = PublicSearch(program, self._failed_groups(cached), self._secrets, SEARCH_SECONDS)
            keep = partial(_keep_practice, cached, self._search_key)
            yield [Task(partial(search.run, self.config, cached.practice[self._pool_key]), keep)]

    def _diagnose(self, cached: ResultCache) -> Job:
        def keep(diagnosis: Diagnosis) -> None:
            cached.diagnoses[self._tests_key] = diagnosis
            cached.save()

        results = list(self._results(cached).values())
        verdicts = {each.verdict for each in results}
        is_known = self._tests_key in cached.diagnoses or verdicts == {Verdict.ACCEPTED}
        if not (is_known or Verdict.JURY_FAILURE in verdicts or self._left_to_rerun(cached)):
            failures = [cached.observation(self._keys[test.name], test) for test in self._failed(cached)]
            yield [Task(partial(diagnose_outputs, self.config, self.tests, results, failures), keep)]


def _keep_practice(cached: ResultCache, key: str, practice: Practice | None) -> None:
    if practice:
        cached.practice[key] = practice
        cached.save()


def _likeness(source: Source) -> str:
    """Return a hash of the work that ignores the names of its files, its line ends and its blank space."""
    texts = (b" ".join(content.split()) for content in (source.content, *source.others.values()))
    return digest_of(*sorted(texts))


def _unbuilt(language: str, error: CompileError | JuryError) -> Grade:
    if isinstance(error, CompileError):
        return Grade("", language, Verdict.COMPILE_ERROR, error.message, compiler_log=error.log)
    return Grade("", language, Verdict.JURY_FAILURE, error.message)
