"""What tolerance is safe for an input or a pack, and why."""

from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rulejudge.answers import question_for, questions_named
from rulejudge.arithmetic.digits import ToleranceLike
from rulejudge.packs.audit import audit_set, check_request, is_foreign, summary
from rulejudge.packs.opening import open_pack
from rulejudge.precision.inputs import InputReport, measure_input
from rulejudge.precision.pack_report import PackReport
from rulejudge.precision.questions import QuestionsReport, measure_questions
from rulejudge.precision.window import measure_pack
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.reports.pages import claim_page, write_tolerance_page
from rulejudge.running.languages import load_languages
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.runtime.errors import NoAnswerError, RulejudgeError
from rulejudge.runtime.files import StrPath, error_prefix, read_text
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.workers import Progress, no_progress, workers_for

if TYPE_CHECKING:
    from rulejudge.precision.submission import BuiltSubmission

MAX_DECIMALS = 17


def tolerance(
    source: StrPath,
    problem: ProblemLike | None = None,
    tolerance: ToleranceLike = None,
    *,
    relative_tolerance: ToleranceLike = None,
    question: str | None = None,
    decimals: int | None = None,
    hardest: int | None = None,
    html: StrPath | None = None,
    submission: StrPath | None = None,
    limits: Limits = DEFAULT_LIMITS,
    io: str = "either",
    command: str | None = None,
    languages: StrPath | None = None,
    sandbox: bool = True,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> InputReport | PackReport | QuestionsReport:
    """Measure the numerical headroom of a pack's folder, an input's file or, given lines, an input's text.

    With a `problem`, the source may also be a setter's own set of tests, as for `verify`.

    A pack brings its own problem, tolerance and `decimals`, which are those that correct solutions print.
    A function pack gets a row for each question, or for the one that is named.
    With `hardest`, a program pack's report comes sooner, and may list only that many mistakes.
    With `html`, the whole report is also written as a page. The keywords after `submission` are as for
    `judge`.
    """
    text = source if isinstance(source, str) and ("\n" in source or "\r" in source or not source) else None
    if text is None and Path(source).suffix == ".py" and Path(source).is_file():
        raise RulejudgeError(f"{source} is code; for a problem file, build its pack and give that")
    is_own_set = text is None and is_foreign(source, problem)
    pack = (
        open_pack(source, problem, executor)
        if text is None and not is_own_set and Path(source).is_dir()
        else None
    )
    if pack:
        check_request(pack, problem, None)
    if decimals is not None and not (pack or is_own_set):
        raise RulejudgeError("the decimals that solutions print matter only for a pack")
    if decimals is not None and not 0 <= decimals <= MAX_DECIMALS:
        raise RulejudgeError(f"the decimals must be from 0 to {MAX_DECIMALS}, not {decimals}")
    if hardest is not None and hardest < 1:
        raise RulejudgeError(f"`hardest` must be at least 1, not {hardest}")
    found = pack.problem if pack else find_problem(problem or "onerule")
    if decimals is not None and found.calls:
        raise RulejudgeError("a function's result is not printed, so --decimals does not apply")
    if pack or is_own_set:
        chosen = questions_named(pack.questions if pack else found.questions, question)
    else:
        name, content = (str(source), read_text(source)) if text is None else ("the input", text)
        with error_prefix(name) if text is None else nullcontext():
            chosen = [question_for(content, found, question)]
    asked = [each.overridden(tolerance, relative_tolerance) for each in chosen]
    if html is not None:
        claim_page(html)
        hardest = None

    program = None
    if submission is not None:
        from rulejudge.precision.submission import BuiltSubmission  # It needs POSIX.

        hidden = [*found.secrets, *([source] if pack or is_own_set else [])]
        settings = make_settings(limits, io, sandbox, hidden, calls=found.calls)
        program = BuiltSubmission.built(submission, load_languages(languages, command), settings)

    report: InputReport | PackReport | QuestionsReport
    if is_own_set:
        with workers_for(executor, jobs) as workers:
            report = _measure_set(
                source, found, asked[0].tolerance, decimals, program, workers, progress, hardest
            )
    elif pack and found.calls:
        with workers_for(executor, jobs) as workers:
            report = measure_questions(pack, asked, program, workers, progress)
    elif pack:
        with workers_for(executor, jobs) as workers:
            report = measure_pack(pack, asked[0], decimals, program, workers, progress, hardest)
    else:
        with error_prefix(name) if text is None else nullcontext():
            report = measure_input(name, content, asked[0], program)
    if html is not None:
        write_tolerance_page(report, html)
    return report


def _measure_set(
    source: StrPath,
    problem: ProblemLike,
    tolerance: Tolerance,
    decimals: int | None,
    program: "BuiltSubmission | None",
    workers: Executor,
    progress: Progress,
    hardest: int | None,
) -> PackReport:
    """Measure a setter's own set of tests.

    The window is that of the fair tests, but any faulty one makes the set unsafe.
    """
    with audit_set(source, problem, tolerance.abs, tolerance.rel, workers, progress) as (
        pack,
        findings,
        unused,
    ):
        if not pack.scored:
            raise NoAnswerError(f"{source} holds no fair test; `rulejudge verify` says why")
        report = replace(
            measure_pack(pack, pack.question, decimals, program, workers, progress, hardest),
            name=str(source),
            unused=unused,
        )
    if not findings:
        return report
    verdict = f"A tolerance of {tolerance} is not safe, as tests have faults: {summary(findings)}."
    return replace(report, safe=False, verdict=verdict, findings=findings)
