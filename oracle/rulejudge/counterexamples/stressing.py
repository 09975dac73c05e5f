"""Finding the smallest input that breaks a submission."""

import math
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from rulejudge.counterexamples.findings import StressReport, explain_failure, save
from rulejudge.counterexamples.reducing import reduce
from rulejudge.counterexamples.searching import (
    ALL_FAMILIES,
    BATCH_INPUTS,
    Batch,
    BatchResult,
    batches,
    search,
)
from rulejudge.counterexamples.trials import Failure
from rulejudge.define import Answer, Problem
from rulejudge.errors import NoAnswerError, RejectedError, RulejudgeError
from rulejudge.files import StrPath, cache_folder, error_prefix, read_text
from rulejudge.numerics.digits import DEFAULT_TOLERANCE, as_tolerance
from rulejudge.packs.drawing import objection
from rulejudge.problems import find_problem
from rulejudge.running.languages import load_languages
from rulejudge.running.programs import Program, Runner, build
from rulejudge.running.results import JudgeConfig, judge_run
from rulejudge.running.scheduling import Job, Task, interleave, warm_up
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.running.sources import read_source
from rulejudge.running.verdicts import Verdict
from rulejudge.workers import Progress, core_count, no_progress, workers_for

DEFAULT_SECONDS = 30
MIN_REDUCING_SECONDS = 60
GIVEN = "given"


def stress(
    submission: StrPath,
    problem: str | Problem[Any] = "onerule",
    *,
    seconds: float | None = None,
    tests: int | None = None,
    input: StrPath | None = None,
    out: StrPath | None = None,
    only: Sequence[str] = (),
    seed: int | None = None,
    tolerance: Decimal | float | str = DEFAULT_TOLERANCE,
    limits: Limits = DEFAULT_LIMITS,
    io: str = "either",
    command: str | None = None,
    languages: StrPath | None = None,
    sandbox: bool = True,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
    on_failure: Callable[[str], None] = lambda text: None,
) -> StressReport:
    """Search for a fair input on which a submission fails, or start from the file `input`, and reduce it.

    The search ends after `seconds` or `tests`, whichever comes first. Given neither, it lasts 30 seconds, or
    as long as it takes to try every family of inputs. The result is saved in the folder `out`, if given.
    `on_failure` is shown the failing input before it is reduced.
    """
    started = time.monotonic()
    if not all(bound is None or bound > 0 for bound in (seconds, tests)):
        raise RulejudgeError("the seconds and the number of tests must be above 0")
    if out is not None and Path(out).exists() and not Path(out).is_dir():
        raise RulejudgeError(f"{out}: not a folder")
    source = read_source(submission, load_languages(languages, command))
    settings = make_settings(limits, io, sandbox, [cache_folder(), *filter(None, [out, input])])
    config = JudgeConfig(find_problem(problem), as_tolerance(tolerance), settings)
    given = None if input is None else _read_test(config, input)
    seed = secrets.randbelow(10**9) if seed is None else seed
    cores = jobs or core_count()

    with workers_for(executor, cores) as workers:
        building = workers.submit(build, source, settings)
        for _ in range(cores - 1):
            workers.submit(warm_up, config, search)
        plan = iter(()) if given else batches(config.problem, _chosen_families(only), seed)
        searching = _Search(config, building.result(), seconds, tests, progress)
        if given:
            searching.gather(workers.submit(_try_test, config, searching.program, *given).result())
        interleave(workers, [searching.lane(plan) for _ in range(cores)], cores)

        complete = bool(given) or searching.complete
        report = StressReport(str(submission), seed, dict(searching.tested), searching.unfair, complete, 0)
        if searching.failures:
            first = min(searching.failures, key=lambda failure: len(failure.input))
            on_failure(first.input)
            _save(out, first)  # In case the reduction is interrupted.
            allowed = max(seconds or 0, MIN_REDUCING_SECONDS)
            reduction = workers.submit(reduce, config, searching.program, first, allowed).result()
            saved = _save(out, reduction.failure)
            failure = workers.submit(explain_failure, config, reduction, first, searching.program).result()
            report = replace(report, failure=failure, saved=saved)
    return replace(report, seconds=round(time.monotonic() - started, 2))


@dataclass
class _Search:
    """The search, as it goes. Each lane keeps one worker busy."""

    config: JudgeConfig
    program: Program
    seconds: float | None
    tests: int | None
    progress: Progress
    started: float = field(default_factory=time.monotonic)
    tested: Counter[str] = field(default_factory=Counter)
    unfair: int = 0
    promised: int = 0
    """The most that the batches under way may still judge."""
    complete: bool = False
    cut_short: bool = False
    failures: list[Failure] = field(default_factory=list)

    def lane(self, plan: Iterator[Batch]) -> Job:
        for batch in plan:
            self.complete |= batch.cycle > 0 and not self.cut_short
            seconds, share = self._seconds_left(), self._share()
            if self.failures or seconds <= 0 or share <= 0:
                self.cut_short = True
                return
            self.promised += share
            yield [Task(partial(search, self.config, self.program, batch, share, seconds), self.gather)]
            self.promised -= share
            self._show_progress()

    def gather(self, result: BatchResult) -> None:
        self.tested[result.family] += result.judged
        self.unfair += result.unfair
        self.failures += filter(None, [result.failure])

    def _seconds_left(self) -> float:
        if self.seconds is None and (self.tests or not self.complete):
            return math.inf
        return (self.seconds or DEFAULT_SECONDS) - (time.monotonic() - self.started)

    def _share(self) -> int:
        return (
            min(BATCH_INPUTS, self.tests - self.tested.total() - self.promised)
            if self.tests
            else BATCH_INPUTS
        )

    def _show_progress(self) -> None:
        if self.tests:
            self.progress(self.tested.total(), self.tests)
        else:
            elapsed = int(time.monotonic() - self.started)
            self.progress(elapsed, max(elapsed + 1, math.ceil(self.seconds or DEFAULT_SECONDS)))


def _save(out: StrPath | None, failure: Failure) -> list[str]:
    return [] if out is None else save(Path(out), failure)


def _chosen_families(only: Sequence[str]) -> list[str]:
    for name in set(only) - set(ALL_FAMILIES):
        raise RulejudgeError(f"there is no family {name!r}; choose from {', '.join(ALL_FAMILIES)}")
    return [name for name in ALL_FAMILIES if name in only or not only]


def _read_test(config: JudgeConfig, path: StrPath) -> tuple[str, Answer]:
    """A user's input and its answer, if a submission can be blamed for failing on it."""
    problem, text = config.problem, read_text(path)
    with error_prefix(path):
        data = problem.load(text).respelled()
        text = str(data)
        if (violations := data.violations) and text != str(problem.sample()):
            raise RejectedError(f"it is illegal, so no solution has to handle it: {violations[0].message}")
        assessment = problem.assess(data, config.tolerance)
        if (reason := objection(problem, assessment)) or assessment.answer is None:
            raise NoAnswerError(reason)
    return text, assessment.answer


def _try_test(config: JudgeConfig, program: Program, text: str, answer: Answer) -> BatchResult:
    with Runner(program, config.settings) as runner:
        run = runner.run(text.encode())
    found = judge_run(config, run, answer.encode(), text.encode())
    return BatchResult(
        GIVEN, 1, 0, None if found.verdict is Verdict.ACCEPTED else Failure(text, answer, run.output, found)
    )
