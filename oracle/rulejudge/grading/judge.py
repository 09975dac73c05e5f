"""Judging submissions on a pack."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path

from rulejudge.arithmetic.digits import ToleranceLike
from rulejudge.grading.gradebook import Gradebook, count_mistakes
from rulejudge.grading.runs import JudgeRun, Part
from rulejudge.grading.worksheet import fill_worksheet, match_rows
from rulejudge.packs.audit import AuditFinding, audit_set, check_request, is_foreign
from rulejudge.packs.manifest import Pack
from rulejudge.packs.opening import open_pack
from rulejudge.packs.practice import practice_pool
from rulejudge.packs.weakness import cached_weaknesses
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.running.languages import load_languages
from rulejudge.running.results import JudgeConfig
from rulejudge.running.scheduler import interleave
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import InputError, RulejudgeError
from rulejudge.runtime.files import StrPath, cache_folder, sha256
from rulejudge.runtime.functions.launch import asked_names
from rulejudge.submissions.find import find_submissions
from rulejudge.submissions.worksheet_parser import read_worksheet
from rulejudge.workers import Progress, begin_stage, core_count, no_progress, workers_for


def judge(
    pack: StrPath | Pack,
    submissions: StrPath | Iterable[StrPath],
    *,
    per_folder: bool = False,
    entry: Sequence[str] = (),
    worksheet: StrPath | None = None,
    column: str | None = None,
    practice: bool = False,
    problem: ProblemLike | None = None,
    tolerance: ToleranceLike = None,
    relative_tolerance: ToleranceLike = None,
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
    """Run source files, folders of them, or a Moodle or Canvas download on every test of a pack.

    With `per_folder`, each subfolder is one student's work. Where several of a student's files could start
    the program, the first pattern in `entry` that matches one decides. With `practice`, each program is run
    on the practice tests too.

    A `worksheet` from Moodle or Canvas gets a filled-in copy beside it. `column` names its grades, where
    several columns could be meant.

    Results are kept in the user's cache, and used again while nothing that they depend on has changed,
    unless `fresh`. With an `executor`, `jobs` says how many tasks it can run at once.

    With a `problem`, the pack may be a setter's own set. Its fair tests count, with proven answers.
    """
    root = Path(pack.root if isinstance(pack, Pack) else pack)
    named = [submissions] if isinstance(submissions, str | os.PathLike) else list(submissions)
    cores = jobs or core_count()
    if column and not worksheet:
        raise RulejudgeError("--column names a column of --worksheet, so give that too")
    sheet = read_worksheet(worksheet, column) if worksheet else None
    with ExitStack() as stack:
        workers = stack.enter_context(workers_for(executor, cores))
        if is_foreign(root, problem) and problem:
            stored, calls = None, find_problem(problem).calls
        else:
            stored = open_pack(root, problem, workers)
            calls = stored.problem.calls
        known = load_languages(languages, command)
        found = stack.enter_context(
            find_submissions(named, known, per_folder, entry, sheet=sheet, asks_for=asked_names(calls))
        )
        rows = match_rows(sheet, found.submissions) if sheet else []
        findings: list[AuditFinding] = []
        # A setter's own set is a pack only in a temporary folder, which must be gone before a program runs.
        with ExitStack() as temporary:
            if stored is None:
                assert problem
                opened, findings, unused = temporary.enter_context(
                    audit_set(root, problem, tolerance, relative_tolerance, workers, progress)
                )
                found.ignored += [f"{root / name}: it is no part of a test" for name in unused]
                names = {test.name: test.case for test in opened.tests}
            else:
                opened, names = stored, {}
                check_request(opened, problem, tolerance, relative_tolerance)
            if not opened.scored:
                raise InputError(f"{root} holds no fair test; `rulejudge verify` says why")
            tests = _read_tests(opened, names)
            weaknesses = cached_weaknesses(opened, progress)
            pool = []
            if practice:
                begin_stage(progress, "preparing the practice tests")
                pool = practice_pool(opened, workers, progress)

        hidden = [root, cache_folder(), *named, *opened.problem.secrets]
        config = JudgeConfig(opened.questions, make_settings(limits, io, sandbox, hidden, calls))
        run = JudgeRun(
            config, tests, parts_of(opened, tests), pool, found.submissions, fresh, cores, progress
        )
        begin_stage(progress, "running the submissions")
        run.count(0)
        interleave(workers, map(run.job, range(len(found.submissions))), width=2 * cores)

    scoring = opened.scoring()
    grades = [grade.marked(scoring) for grade in run.grades()]
    points = {name: each.points for name, each in scoring.items()} if calls else None
    return Gradebook(
        str(root),
        opened.problem.name,
        opened.questions[0].tolerance.abs,
        opened.questions[0].tolerance.rel,
        limits,
        len(tests),
        {group: each.tests for group, each in scoring.items()},
        grades,
        count_mistakes(grades),
        found.ignored,
        run.reused,
        {names.get(name, name): reason for name, reason in opened.void.items()},
        findings,
        scoring,
        fill_worksheet(sheet, grades, rows, points) if sheet else None,
        found.notes,
        weaknesses,
        {each.name: each.tolerance for each in opened.questions if each.call},
        opened.total_points,
    )


def parts_of(pack: Pack, tests: Sequence[Test]) -> list[Part]:
    """Split the tests by question, each part with its trial tests.

    One time-out settles a function question that is all or nothing, so that one needs no trial.
    """
    if not pack.problem.calls:
        return [Part(tests, trial_tests(tests))]
    parts = []
    for name, scoring in pack.scoring().items():
        own = [test for test in tests if test.group == name]
        parts.append(Part(own, [] if scoring.all_or_nothing else trial_tests(own)))
    return parts


def trial_tests(tests: Sequence[Test], most: int = 4) -> list[Test]:
    """Return the tests to run first. A program that times out on all of them is not run further.

    They are the first test and a few more, which are chosen by hash, so that adding or voiding a test
    leaves the others as they were.
    """
    chosen = {test.name for test in sorted(tests[1:], key=lambda test: sha256(test.input))[: most - 1]}
    return [test for test in tests if test is tests[0] or test.name in chosen]


def _read_tests(pack: Pack, names: dict[str, str]) -> list[Test]:
    return [pack.read_test(test)._replace(name=names.get(test.name, test.name)) for test in pack.scored]
