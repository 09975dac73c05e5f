"""Building a pack, or adding to one."""

import os
import secrets
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulejudge.arithmetic.digits import ToleranceLike
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Question
from rulejudge.packs import import_tests, store, update
from rulejudge.packs.by_question import group_by_question, update_questions
from rulejudge.packs.manifest import MAX_TESTS, Pack
from rulejudge.packs.originals import check_original, is_version_of
from rulejudge.packs.scoring import with_scoring
from rulejudge.packs.update import Built, Entry
from rulejudge.packs.voids import lost_voids, with_tests_void
from rulejudge.packs.weakness import cached_weaknesses
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.running.languages import load_languages
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import StrPath, cache_folder
from rulejudge.workers import Progress, no_progress, workers_for

SEED_BOUND = 2**53
"""The bound on secret seeds. They are too many to search, and every JSON reader keeps them exact."""


def pack(
    directory: StrPath,
    problem: ProblemLike | None = None,
    *,
    seed: int | None = None,
    tests: int | None = None,
    add: Iterable[StrPath] = (),
    fill: bool = False,
    tolerance: ToleranceLike = None,
    relative_tolerance: ToleranceLike = None,
    points: Mapping[str, float] | None = None,
    all_or_nothing: Mapping[str, bool] | None = None,
    void: Mapping[str, str] | None = None,
    restore: Iterable[str] = (),
    accepted: StrPath | Iterable[StrPath] = (),
    wrong: StrPath | Iterable[StrPath] = (),
    limits: Limits = DEFAULT_LIMITS,
    io: str = "either",
    command: str | None = None,
    languages: StrPath | None = None,
    sandbox: bool = True,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Built:
    """Build a pack of `tests` fair tests, followed by the inputs in `add`.

    Without a seed, a new pack gets a secret one. A pack already in the folder keeps its tests, unless another
    seed, size or tolerance is given; its added inputs, voids, points and tolerance are kept even then.

    A set of tests in `add`, as `verify` takes it, gives its fair ones. With `fill`, the only tests drawn are
    those for what the others miss.

    Each function question gets `tests` tests, and is a group with its own points. Of a program,
    the groups that `points` leaves out divide the rest of 100. A group that is not `all_or_nothing` pays for
    each test. `void` takes stored tests out of the score, each with a reason, and `restore` undoes that.

    Nothing is written if a solution in `accepted` fails a test. For one in `wrong` that passes, a test is
    searched. They run as in `judge`, whose keywords follow.
    """
    root, restore, accepted, wrong = Path(directory), list(restore), _paths(accepted), _paths(wrong)
    problem = find_problem(problem) if problem else None
    if fill and tests is not None:
        raise RulejudgeError("--fill decides how many tests to draw, so leave out --tests")
    with store.locked(root), workers_for(executor, jobs) as workers:
        earlier = store.earlier_pack(root, problem, workers)
        if earlier and problem is None:
            check_original(earlier)
        # The test that an accepted solution fails has its number in a pack that was never stored.
        early_void, late_void = ({}, void or {}) if accepted else (void or {}, {})
        if early_void or restore:
            if not earlier:
                raise RulejudgeError(f"{root} holds no pack, so it has no test to void or restore")
            earlier = with_tests_void(earlier, early_void, restore)
        asked = _request(root, earlier, problem, seed, tests, tolerance, relative_tolerance)
        # These go before any drawing, so that a refusal comes at once.
        added, left_out = import_tests.import_tests(asked.questions, add, workers, progress)
        settings = make_settings(
            limits, io, sandbox, [root, cache_folder(), *asked.problem.secrets], asked.problem.calls
        )
        solutions = None
        if accepted or wrong:
            from rulejudge.packs.other_solutions import Solutions  # It needs POSIX.

            solutions = Solutions.built(
                accepted, wrong, load_languages(languages, command), settings, workers
            )
        may_draw = not (added or points or all_or_nothing or void or restore)
        entries, built, is_kept = update_questions(asked, earlier, added, fill, may_draw, workers, progress)
        if solutions:
            made, files = update.number_tests(built.pack, entries)
            found, surviving = solutions.search_for_wrong(made, files, workers, progress)
            entries += group_by_question(asked.questions, list(map(Entry.drawn, found)))
            built = replace(built, surviving=surviving)
        is_changed = added or wrong or fill or not is_kept
        if is_changed and not asked.problem.calls and asked.question.jury().effort:
            entries = update.regroup(asked.question, entries)
        made, files = update.number_tests(built.pack, entries)
        if solutions:
            made = with_tests_void(made, late_void, ())
            solutions.check_accepted(made, files, workers, progress)
        made = with_scoring(made, earlier, points or {}, all_or_nothing or {})
        store.store(made, files)
        lost = lost_voids(earlier, made) if earlier and not is_kept else []
        return replace(
            built, pack=made, left_out=left_out, lost_voids=lost, weaknesses=cached_weaknesses(made)
        )


def _paths(given: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _identity(problem: Problem) -> tuple[str, bool, bool]:
    return problem.name, bool(problem.file), bool(problem.calls)


def _request(
    root: Path,
    earlier: Pack | None,
    problem: ProblemLike | None,
    seed: int | None,
    size: int | None,
    tolerance: ToleranceLike,
    relative_tolerance: ToleranceLike,
) -> Pack:
    """The pack that is asked for, as yet without tests."""
    found = find_problem(problem or (earlier.problem if earlier else "onerule"))
    if earlier and is_version_of(earlier, found):
        found = found.renamed(earlier.problem.name)  # The file may have been renamed.
    if earlier and _identity(earlier.problem) != _identity(found):
        raise RulejudgeError(f"{root} holds a pack for {earlier.problem.name}; choose another folder")
    if size is not None and not 0 <= size <= MAX_TESTS:
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not {size}")
    if earlier and seed in (None, earlier.seed):
        seed, size = earlier.seed, earlier.size if size is None else size
    questions = tuple(
        _at_stored_tolerance(each, earlier).overridden(tolerance, relative_tolerance)
        for each in found.questions
    )
    seed = secrets.randbelow(SEED_BOUND) if seed is None else seed
    return Pack(root, found, seed, questions, (), size)


def _at_stored_tolerance(question: Question[Any], earlier: Pack | None) -> Question[Any]:
    """The question at the tolerance of the earlier pack.

    A pack keeps its rule, unless its file has been edited to state another.
    """
    for part in earlier.parts() if earlier else ():
        if part.question.name == question.name and part.problem.question().tolerance == question.tolerance:
            return question.at(part.tolerance)
    return question
