"""Building a pack, or adding to one."""

import os
import secrets
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rulejudge.arithmetic.digits import ToleranceLike
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Question
from rulejudge.generation.draw import Draft
from rulejudge.generation.fair_tolerance import check_before_build
from rulejudge.packs import import_tests, store, update
from rulejudge.packs.manifest import MAX_TESTS, Pack
from rulejudge.packs.originals import check_original, is_version_of
from rulejudge.packs.points import GroupPoints, allotted, with_points, with_points_of_questions, with_rules
from rulejudge.packs.update import Built, Entry
from rulejudge.packs.voids import lost_voids, with_tests_void
from rulejudge.packs.weakness import cached_weaknesses
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.running.languages import load_languages
from rulejudge.running.settings import DEFAULT_LIMITS, Limits, make_settings
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import StrPath, cache_folder
from rulejudge.runtime.functions.calls import question_name
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.workers import Progress, no_progress, with_prefix, workers_for

SEED_BOUND = 2**53
"""These are too many to search, and every JSON reader keeps them exact."""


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
        earlier_parts = {each.question.name: each for each in earlier.parts()} if earlier else {}
        for part in asked.parts() if len(asked.questions) > 1 and asked.size != 0 else ():
            # A fault of the last question must not wait until the others are built.
            if not _is_kept(part, earlier_parts.get(part.question.name)):
                check_before_build(part.question, part.seed)
        updates = [
            _update_question(
                part, earlier_parts.get(part.question.name), added, fill, may_draw, workers, progress
            )
            for part in asked.parts()
        ]
        is_kept = all(each.is_kept for each in updates)
        entries = [entry for each in updates for entry in each.entries]
        built = update.combined(
            replace(asked, size=updates[0].built.pack.size), [each.built for each in updates]
        )
        if earlier and is_kept and len(updates) > 1:
            entries = update.in_order_of(earlier, entries)
        if asked.problem.calls:
            entries = update.group_by_question(asked.questions, entries)
        if solutions:
            made, files = update.number_tests(built.pack, entries)
            found, surviving = solutions.search_for_wrong(made, files, workers, progress)
            entries, built = [*entries, *map(Entry.drawn, found)], replace(built, surviving=surviving)
        if asked.problem.calls:
            entries = update.group_by_question(asked.questions, entries)
        elif asked.question.jury().effort and (added or wrong or fill or not is_kept):
            entries = update.regroup(asked.question, entries)
        made, files = update.number_tests(built.pack, entries)
        if solutions:
            made = with_tests_void(made, late_void, ())
            solutions.check_accepted(made, files, workers, progress)
        made = _with_scoring(made, earlier, points or {}, all_or_nothing or {})
        store.store(made, files)
        lost = lost_voids(earlier, made) if earlier and not is_kept else []
        return replace(
            built, pack=made, left_out=left_out, lost_voids=lost, weaknesses=cached_weaknesses(made)
        )


class _Update(NamedTuple):
    entries: list[Entry]
    built: Built
    is_kept: bool


def _update_question(
    asked: Pack,
    earlier: Pack | None,
    all_added: Iterable[Draft],
    fill: bool,
    may_draw: bool,
    workers: Executor,
    progress: Progress,
) -> _Update:
    """The tests of one question: those that it has if the choices are the same, and otherwise new ones."""
    call = asked.question.call
    added = [each for each in all_added if not call or question_name(each.test.input) == call.name]
    progress = with_prefix(progress, f"{call.name}: ") if call else progress
    is_kept = _is_kept(asked, earlier)
    if earlier and is_kept:
        stored = replace(asked, tests=earlier.tests, migrated_types=earlier.migrated_types)
        entries, built = update.keep_tests(stored, added, may_draw, workers, progress)
    else:
        entries, built = update.draw_tests(
            replace(asked, size=0) if fill else asked, earlier, added, workers, progress
        )
    if fill:
        entries, built = update.fill_gaps(entries, built, workers, progress)
        entries = entries if is_kept else update.with_voids_of(earlier, entries)
    return _Update(entries, built, is_kept)


def _paths(given: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _identity(problem: Problem) -> tuple[str, bool, bool]:
    return problem.name, bool(problem.file), bool(problem.calls)


def _is_kept(asked: Pack, earlier: Pack | None) -> bool:
    return earlier is not None and _choices(earlier) == _choices(asked)


def _choices(pack: Pack) -> tuple[int, int | None, Tolerance, str]:
    return pack.seed, pack.size, pack.tolerance, pack.problem.digest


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
    questions = (_at_stored_tolerance(each, earlier) for each in found.questions)
    seed = secrets.randbelow(SEED_BOUND) if seed is None else seed
    return Pack(
        root,
        found,
        seed,
        tuple(each.overridden(tolerance, relative_tolerance) for each in questions),
        (),
        size,
    )


def _at_stored_tolerance(question: Question[Any], earlier: Pack | None) -> Question[Any]:
    """A pack keeps its rule, unless its file has been edited to state another."""
    for part in earlier.parts() if earlier else ():
        if part.question.name == question.name and part.problem.question().tolerance == question.tolerance:
            return question.at(part.tolerance)
    return question


def _with_scoring(
    pack: Pack, earlier: Pack | None, points: Mapping[str, float], rules: Mapping[str, bool]
) -> Pack:
    """A group that is wholly void keeps its points, for when a test is restored, until others are given."""
    stored = earlier.points if earlier else {}
    if pack.problem.calls:
        current = with_points_of_questions(_points_kept(pack, earlier), points)
    elif points:
        current = with_points(allotted(pack.groups(), stored), points)
    else:
        groups = dict.fromkeys(test.group for test in pack.tests if not test.void or test.group in stored)
        current = allotted(groups, stored)
    return replace(pack, points=with_rules(current, rules))


def _points_kept(pack: Pack, earlier: Pack | None) -> dict[str, GroupPoints]:
    """Each function question's points and rule as stored, unless its file now gives other points."""
    stored = earlier.points_of_questions() if earlier else {}
    declared = {each.name: each.points for each in earlier.questions} if earlier else {}
    kept = {}
    for question in pack.questions:
        old = stored.get(question.name, GroupPoints(question.points))
        is_edited = declared.get(question.name) != question.points
        kept[question.name] = replace(old, points=question.points) if is_edited else old
    return kept
