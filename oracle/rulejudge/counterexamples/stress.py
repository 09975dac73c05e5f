"""Finding the smallest input that breaks a submission."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, overload

from rulejudge.answers import question_for, questions_named
from rulejudge.arithmetic.digits import ToleranceLike
from rulejudge.counterexamples.budget import SearchBudget
from rulejudge.counterexamples.classes import ClassReport, is_accepted, stress_class, with_folders
from rulejudge.counterexamples.findings import StressReport, explain_failure, save
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Question
from rulejudge.fuzzing.reduce import Reduction, reduce
from rulejudge.fuzzing.search import ALL_FAMILIES, Batch, BatchResult, batches, search
from rulejudge.fuzzing.trials import ConfirmedFailure, make_test
from rulejudge.generation.draw import why_unfair
from rulejudge.grading.judge import judge
from rulejudge.packs.audit import check_request
from rulejudge.packs.opening import open_pack
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.running.languages import load_languages
from rulejudge.running.programs import Runner, build
from rulejudge.running.results import JudgeConfig, judge_run
from rulejudge.running.scheduler import Job, Task, interleave, warm_up
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.errors import InputError, NoAnswerError, RejectedError, RulejudgeError
from rulejudge.runtime.files import StrPath, cache_folder, error_prefix, read_text
from rulejudge.runtime.functions.launch import asked_names
from rulejudge.runtime.language import Language
from rulejudge.schema.input import as_stored
from rulejudge.submissions.find import find_submissions
from rulejudge.workers import Progress, begin_stage, core_count, no_progress, workers_for

NEEDS_PACK = "give --pack, to try the work that it accepts"
GIVEN = "given"
SEARCHING = "searching for failing inputs"


@overload
def stress(
    submission: StrPath, problem: ProblemLike | None = None, *, pack: None = None, **options: Any
) -> StressReport: ...


@overload
def stress(
    submission: StrPath, problem: ProblemLike | None = None, *, pack: StrPath, **options: Any
) -> ClassReport: ...


def stress(  # type: ignore[misc]
    submission: StrPath,
    problem: ProblemLike | None = None,
    *,
    pack: StrPath | None = None,
    question: str | None = None,
    per_folder: bool = False,
    entry: Sequence[str] = (),
    seconds: float | None = None,
    tests: int | None = None,
    input: StrPath | None = None,
    out: StrPath | None = None,
    only: Sequence[str] = (),
    seed: int | None = None,
    tolerance: ToleranceLike = None,
    relative_tolerance: ToleranceLike = None,
    limits: Limits = DEFAULT_LIMITS,
    io: str = "either",
    command: str | None = None,
    languages: StrPath | None = None,
    sandbox: bool = True,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
    on_failure: Callable[[str], None] = lambda text: None,
) -> StressReport | ClassReport:
    """Search for a fair input on which a submission fails, or start from the file `input`, and reduce it.

    The search ends after `seconds` or `tests`, whichever comes first. Given neither, it lasts 30 seconds, or
    as long as it takes to try every family of inputs. The result is saved in the folder `out`, if given.
    `on_failure` is shown the failing input before it is reduced.

    A function problem gets a search for each question, or for the one that is named. They share the seconds.

    With a `pack`, the submission is a class, as `judge` takes it, and all the work that the pack accepts is
    tried. The problem and the tolerance are then the pack's.
    """
    if not all(bound is None or bound > 0 for bound in (seconds, tests)):
        raise RulejudgeError("the seconds and the number of tests must be above 0")
    if out is not None and Path(out).exists() and not Path(out).is_dir():
        raise RulejudgeError(f"{out}: not a folder")
    if pack is None and per_folder:
        raise RulejudgeError(f"--per-folder takes a class; {NEEDS_PACK}")
    if pack is not None and input is not None:
        raise RulejudgeError("--input is reduced for one submission, so leave out --pack")
    known, families = load_languages(languages, command), _chosen_families(only)
    seed = secrets.randbelow(10**9) if seed is None else seed
    cores = jobs or core_count()
    opened = None if pack is None else open_pack(pack, problem)
    found = opened.problem if opened else find_problem(problem or "onerule")
    if opened:
        check_request(opened, problem, tolerance, relative_tolerance)
        questions = questions_named(opened.questions, question)
    else:
        chosen = [_question_of_file(input, found, question)] if input else found.questions
        questions = [
            each.overridden(tolerance, relative_tolerance) for each in questions_named(chosen, question)
        ]
    hidden = [cache_folder(), submission, *filter(None, [out, input, pack]), *found.secrets]
    settings = make_settings(limits, io, sandbox, hidden, calls=found.calls)
    asks_for = asked_names(found.calls)
    new_search = partial(SearchBudget, seconds, tests, progress, len(questions))

    def searches() -> Iterator[tuple[JudgeConfig, Iterator[Batch]]]:
        for each in questions:
            begin_stage(progress, f"{SEARCHING} of {each.name}" if each.call else SEARCHING)
            yield JudgeConfig((each,), settings), batches(each, families, seed)

    if not opened:
        source = _read_one(Path(submission), known, entry, asks_for)
        given = None if input is None else _read_test(questions[0], input)
        with workers_for(executor, cores) as workers:
            reports = [
                _stress_one(config, source, given, plan, new_search, out, workers, cores, on_failure)
                for config, plan in searches()
            ]
        reports = [replace(each, submission=str(submission), seed=seed) for each in reports]
        return StressReport.of_questions(reports) if found.calls else reports[0]

    with workers_for(executor, cores) as workers:
        running = {"limits": limits, "io": io, "command": command, "languages": languages, "sandbox": sandbox}
        options: dict[str, Any] = {
            "problem": problem,
            "jobs": cores,
            "executor": workers,
            "progress": progress,
            **running,
        }
        grades = judge(opened.root, submission, per_folder=per_folder, entry=entry, **options).grades
        with find_submissions([submission], known, per_folder, entry, asks_for=asks_for) as listed:
            accepted = [
                (grade, each.read())
                for grade, each in zip(grades, listed.submissions, strict=True)
                if any(is_accepted(grade, asked) for asked in questions)
            ]
        work = with_folders(accepted, out)
        results = [
            stress_class(config, work, plan, new_search, workers, cores, on_failure)
            for config, plan in searches()
        ]
    return replace(ClassReport.of_questions(results), submissions=len(grades), seed=seed)


def _question_of_file(path: StrPath, problem: Problem, name: str | None) -> Question[Any]:
    text = read_text(path)
    with error_prefix(path):
        return question_for(text, problem, name)


def _read_one(
    path: Path, languages: Sequence[Language], entry: Sequence[str], asks_for: Sequence[str]
) -> Source:
    with find_submissions([path], languages, entry=entry, as_one=True, asks_for=asks_for) as found:
        first, *others = found.submissions
        if others:
            raise RulejudgeError(f"{path} holds the work of {len(found.submissions)} students; {NEEDS_PACK}")
        try:
            return first.read()
        except InputError as error:
            if first.owner:
                raise InputError(f"{path}: {error}. If it is a class, {NEEDS_PACK}") from None
            raise


def _stress_one(
    config: JudgeConfig,
    source: Source,
    given: Test | None,
    plan: Iterator[Batch],
    new_search: Callable[[], SearchBudget],
    out: StrPath | None,
    workers: Executor,
    cores: int,
    on_failure: Callable[[str], None],
) -> StressReport:
    def gather(result: BatchResult) -> None:
        searching.count(result)
        failures.extend(filter(None, [result.failure]))
        searching.is_done = bool(failures)

    def try_batch(batch: Batch, share: int, seconds: float) -> Job:
        yield [Task(partial(search, config, program, batch, share, seconds), gather)]

    started = time.monotonic()
    failures: list[ConfirmedFailure] = []
    building = workers.submit(build, source, config.settings)
    for _ in range(cores - 1):
        workers.submit(warm_up, config, search)
    program, searching = building.result(), new_search()
    if given:
        gather(workers.submit(_try_test, config, program, given).result())
    else:
        interleave(workers, [searching.lane(plan, try_batch) for _ in range(cores)], cores)

    report = StressReport(
        "", 0, dict(searching.tested), searching.unfair, bool(given) or searching.complete, 0
    )
    if config.question.call:
        report = replace(report, question=config.question.name)
    if failures:
        first = min(failures, key=lambda failure: len(failure.input))
        reduction, saved = Reduction(first, finished=True, repeatable=True), []
        if first.result.verdict is not Verdict.MISSING:  # Then the input is of no interest.
            on_failure(first.input)
            _save(out, first)  # In case the reduction is interrupted.
            reduction = workers.submit(reduce, config, program, first, searching.reducing_seconds).result()
            saved = _save(out, reduction.failure)
        failure = workers.submit(explain_failure, config, reduction, first, program).result()
        report = replace(report, failure=failure, saved=saved)
    return replace(report, seconds=round(time.monotonic() - started, 2))


def _save(out: StrPath | None, failure: ConfirmedFailure) -> list[str]:
    return [] if out is None else save(Path(out), failure)


def _chosen_families(only: Sequence[str]) -> list[str]:
    for name in set(only) - set(ALL_FAMILIES):
        raise RulejudgeError(f"there is no family {name!r}; choose from {', '.join(ALL_FAMILIES)}")
    return [name for name in ALL_FAMILIES if name in only or not only]


def _read_test(question: Question[Any], path: StrPath) -> Test:
    """A user's input as a test, if a submission can be blamed for failing on it."""
    text = read_text(path)
    with error_prefix(path):
        data = as_stored(question.load(text))
        text = str(data)
        if (violations := data.violations) and text != str(question.sample()):
            raise RejectedError(f"it is illegal, so no solution has to handle it: {violations[0].message}")
        assessment = question.assess(data)
        if (reason := why_unfair(question, assessment)) or assessment.answer is None:
            raise NoAnswerError(reason)
    return make_test(question, text, assessment.answer)


def _try_test(config: JudgeConfig, program: Program, test: Test) -> BatchResult:
    with Runner(program, config.settings) as runner:
        run = runner.run(test.input)
    if (found := judge_run(config, run, test)).verdict is Verdict.ACCEPTED:
        return BatchResult(GIVEN, 1, 0, None)
    return BatchResult(
        GIVEN, 1, 0, ConfirmedFailure(test, config.question.read_answer(test), run.output, found)
    )
