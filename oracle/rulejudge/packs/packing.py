"""Building a pack, or adding to one."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rulejudge.define import Case, Problem
from rulejudge.errors import RulejudgeError
from rulejudge.files import StrPath, read_bytes, read_text
from rulejudge.numerics.digits import DEFAULT_TOLERANCE, as_tolerance
from rulejudge.packs import adding, catching, drawing, selecting, storing
from rulejudge.packs.drawing import Draft
from rulejudge.packs.manifest import ADDED_GROUP, FORMAT_VERSION, MAX_TESTS, Pack, PackTest, sha256
from rulejudge.packs.points import allotted, with_points, with_rules
from rulejudge.packs.voiding import with_tests_void, with_unfair_tests_void
from rulejudge.problems import find_problem
from rulejudge.workers import Progress, map_in_order, no_progress, workers_for

SEED_BOUND = 2**53
"""These are too many to search, and every JSON reader keeps them exact."""


@dataclass(frozen=True)
class Built:
    """The losses are those of a pack that was drawn whole."""

    pack: Pack
    uncaught: Sequence[str] = ()
    """These catalogued mistakes pass every test."""
    unreached: Sequence[str] = ()
    """A smaller pack gave up these ends of limits and orders of sizes."""
    dropped: Sequence[str] = ()
    """These planned cases have no fair draw at this tolerance."""
    replaced: Sequence[str] = ()
    """These stored tests were unfair or missing, and have been drawn anew."""
    left_out: Sequence[str] = ()
    """These tests of an added set are not fair. Each comes with the reason."""


class _Entry(NamedTuple):
    """A test with its files, before it is numbered."""

    test: PackTest
    input: bytes
    answer: bytes

    @classmethod
    def drawn(cls, draft: Draft) -> "_Entry":
        case, given, answer = draft.case, draft.input.encode(), draft.answer.encode()
        about = case.name, case.group, case.why, dict(case.recipe)
        return cls(PackTest("", *about, sha256(given), sha256(answer), draft.margins), given, answer)

    @classmethod
    def stored(cls, pack: Pack, test: PackTest) -> "_Entry":
        return cls(test, read_bytes(pack.input_path(test)), read_bytes(pack.answer_path(test)))

    def as_draft(self, problem: Problem[Any]) -> Draft:
        test, text = self.test, self.input.decode()
        bounds = drawing.bounds_credited(problem.load(text), test.group)
        case, reached = (
            Case(test.case, test.group, test.why, test.recipe),
            frozenset(filter(bounds.get, bounds)),
        )
        return Draft(case, text, self.answer.decode(), test.margins, reached, frozenset())


def pack(
    directory: StrPath,
    problem: str | Problem[Any] | None = None,
    *,
    seed: int | None = None,
    tests: int | None = None,
    add: Iterable[StrPath] = (),
    fill: bool = False,
    tolerance: Decimal | float | str | None = None,
    points: Mapping[str, int] | None = None,
    all_or_nothing: Mapping[str, bool] | None = None,
    void: Mapping[str, str] | None = None,
    restore: Iterable[str] = (),
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Built:
    """Build a pack of `tests` fair tests, followed by the inputs in `add`.

    Without a seed, a new pack gets a secret one. A pack already in the folder keeps its tests, unless another
    seed, size or tolerance is given; the inputs added to it are kept even then.

    A set of tests in `add`, as `verify` takes it, gives its fair ones. With `fill`, the only tests drawn are
    those for what the others miss.

    The groups that `points` leaves out divide the rest of 100. A group that is not `all_or_nothing` pays for
    each test. `void` takes stored tests out of the score, each with a reason, and `restore` undoes that.
    """
    root, restore = Path(directory), list(restore)
    if fill and tests is not None:
        raise RulejudgeError("--fill decides how many tests to draw, so leave out --tests")
    with storing.locked(root), workers_for(executor, jobs) as workers:
        earlier = storing.earlier_pack(root)
        earlier = earlier and with_unfair_tests_void(earlier, workers)
        if void or restore:
            if not earlier:
                raise RulejudgeError(f"{root} holds no pack, so it has no test to void or restore")
            earlier = with_tests_void(earlier, void or {}, restore)
        asked = _request(root, earlier, problem, seed, tests, tolerance)
        # These go before any drawing, so that a refusal comes at once.
        added, left_out = adding.admitted(asked.problem, asked.tolerance, add, workers, progress)
        if earlier and _choices(earlier) == _choices(asked):
            may_draw = not (added or points or all_or_nothing or void or restore)
            entries, built = _kept(replace(asked, tests=earlier.tests), added, may_draw, workers, progress)
        else:
            entries, built = _drawn(
                replace(asked, size=0) if fill else asked, earlier, added, workers, progress
            )
        if fill:
            entries, built = _filled(entries, built, workers, progress)
        made, files = _numbered(built.pack, entries)
        made = _with_scoring(made, earlier, points or {}, all_or_nothing or {})
        storing.store(made, files)
        return replace(built, pack=made, left_out=left_out)


def _choices(pack: Pack) -> tuple[int, int | None, Decimal]:
    return pack.seed, pack.size, pack.tolerance


def _request(
    root: Path,
    earlier: Pack | None,
    problem: str | Problem[Any] | None,
    seed: int | None,
    size: int | None,
    tolerance: Decimal | float | str | None,
) -> Pack:
    """The pack that is asked for, as yet without tests."""
    found = find_problem(problem or (earlier.problem if earlier else "onerule"))
    if earlier and earlier.problem.name != found.name:
        raise RulejudgeError(f"{root} holds a pack for {earlier.problem.name}; choose another folder")
    if size is not None and not 0 <= size <= MAX_TESTS:
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not {size}")
    if earlier and seed in (None, earlier.seed):
        seed, size = earlier.seed, earlier.size if size is None else size
        tolerance = earlier.tolerance if tolerance is None else tolerance
    seed = secrets.randbelow(SEED_BOUND) if seed is None else seed
    return Pack(
        root, found, seed, as_tolerance(DEFAULT_TOLERANCE if tolerance is None else tolerance), (), size
    )


def _drawn(
    asked: Pack, earlier: Pack | None, added: list[Draft], workers: Executor, progress: Progress
) -> tuple[list[_Entry], Built]:
    void, texts = [], []
    for test in earlier.tests if earlier else ():
        if earlier and test.group == ADDED_GROUP and (path := earlier.input_path(test)).exists():
            if test.void:
                void.append(_Entry.stored(earlier, test))
            else:
                texts.append((str(path), read_text(path)))
    added = (
        map_in_order(workers, partial(drawing.admit, asked.problem, asked.tolerance), texts, no_progress)
        + added
    )

    jury = asked.problem.jury()
    size = len(jury.plan) if asked.size is None else asked.size
    _check_size(size + len(added) + len(void))
    cases = selecting.extended(jury.plan, size) if size else []
    drawn = _draw(asked, cases, workers, progress)
    planned = [draft for draft in drawn if draft]
    drafts = _strongest(asked, planned, size, workers, progress) + added
    # The same seed draws the same input again, and a test that was voided by hand must stay so.
    by_hand = {
        test.input_sha256: test.void for test in (earlier.tests if earlier else ()) if test.void_by_hand
    }
    entries = [
        entry._replace(test=replace(entry.test, void=reason, void_by_hand=True))
        if (reason := by_hand.get(entry.test.input_sha256))
        else entry
        for entry in map(_Entry.drawn, drafts)
    ]
    drafts = [draft for draft, entry in zip(drafts, entries, strict=True) if not entry.test.void]
    return [*entries, *void], Built(
        asked,
        uncaught=catching.uncaught(asked.problem, asked.tolerance, drafts, workers),
        unreached=sorted(_bounds(planned) - _bounds(drafts)),
        dropped=[case.name for case, draft in zip(cases, drawn, strict=True) if not draft],
    )


def _kept(
    pack: Pack, added: list[Draft], may_draw: bool, workers: Executor, progress: Progress
) -> tuple[list[_Entry], Built]:
    """Where it may draw, generated tests that are unfair or missing give way to new ones."""
    is_whole = {
        test.name: pack.input_path(test).exists() and pack.answer_path(test).exists() for test in pack.tests
    }
    # Deleting an added input is the way to drop it.
    tests = [test for test in pack.tests if test.group != ADDED_GROUP or pack.input_path(test).exists()]
    missing = [test for test in tests if not is_whole[test.name]]
    if missing and not may_draw:
        raise RulejudgeError(
            f"{pack.root} lacks a file of test {missing[0].name}; first build it with no option"
        )
    unfair = [test for test in tests if test.void and not test.void_by_hand and test.group != ADDED_GROUP]
    stale = [test for test in tests if test in missing or (may_draw and test in unfair)]
    fresh = _replacements(pack, stale, workers, progress) if stale else {}
    entries = [
        _Entry.drawn(fresh[test.name]) if test.name in fresh else _Entry.stored(pack, test)
        for test in tests
        if is_whole[test.name] or test.name in fresh
    ]
    return [*entries, *map(_Entry.drawn, added)], Built(pack, replaced=list(fresh))


def _filled(
    entries: list[_Entry], built: Built, workers: Executor, progress: Progress
) -> tuple[list[_Entry], Built]:
    """The stored tests keep their numbers, so the new ones go last."""
    pack, plan = built.pack, built.pack.problem.jury().plan
    held = [entry.as_draft(pack.problem) for entry in entries if not entry.test.void]
    drawn = _draw(pack, plan, workers, progress)
    void = {entry.input for entry in entries if entry.test.void}
    usable = [each for each in drawn if each and each.input.encode() not in void]
    drafts = catching.filling(pack.problem, pack.tolerance, held, usable, workers)
    entries = [*entries, *map(_Entry.drawn, drafts)]
    generated = len({entry.input for entry in entries if entry.test.group != ADDED_GROUP})
    return entries, replace(
        built,
        pack=replace(pack, size=None if pack.size is None else generated),
        uncaught=catching.uncaught(pack.problem, pack.tolerance, [*drafts, *held], workers),
        dropped=[case.name for case, draft in zip(plan, drawn, strict=True) if not draft],
    )


def _replacements(
    pack: Pack, stale: Sequence[PackTest], workers: Executor, progress: Progress
) -> dict[str, Draft]:
    """A test gets a new draw of its case where the plan still has that, or else one of the cases it lacks."""
    own = [test for test in stale if test.group == ADDED_GROUP]
    texts = [(str(pack.input_path(test)), read_text(pack.input_path(test))) for test in own]
    admitted = map_in_order(workers, partial(drawing.admit, pack.problem, pack.tolerance), texts, no_progress)
    plan = selecting.extended(pack.problem.jury().plan, pack.size or 0)
    wanted, held = {test.case for test in stale if test not in own}, {test.case for test in pack.tests}
    orphans = wanted - {case.name for case in plan}
    cases = [case for case in plan if case.name in wanted or (orphans and case.name not in held)]
    drafts = {draft.case.name: draft for draft in _draw(pack, cases, workers, progress) if draft}
    found = {test.name: drafts.pop(test.case) for test in stale if test.case in drafts}
    found |= {test.name: draft for test, draft in zip(own, admitted, strict=True)}
    left = [test.name for test in stale if test.name not in found]
    found |= dict(
        zip(left, _strongest(pack, list(drafts.values()), len(left), workers, progress), strict=False)
    )
    return dict(sorted(found.items()))


def _draw(pack: Pack, cases: Sequence[Case], workers: Executor, progress: Progress) -> list[Draft | None]:
    return map_in_order(
        workers, partial(drawing.draw, pack.problem, pack.seed, pack.tolerance), cases, progress
    )


def _strongest(
    pack: Pack, drafts: list[Draft], size: int, workers: Executor, progress: Progress
) -> list[Draft]:
    if not 0 < size < len(drafts):
        return drafts[:size]
    work = partial(catching.with_catches, pack.problem, pack.tolerance, None)
    return selecting.strongest(map_in_order(workers, work, drafts, progress), size)


def _check_size(size: int) -> None:
    if size > MAX_TESTS:
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not {size}")


def _numbered(pack: Pack, entries: Iterable[_Entry]) -> tuple[Pack, dict[Path, bytes]]:
    """An input that is there twice is stored once, in its first place."""
    distinct: dict[bytes, _Entry] = {}
    for entry in entries:
        distinct.setdefault(entry.input, entry)
    if not distinct:
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not 0; give some with --add")
    _check_size(len(distinct))
    tests = tuple(
        replace(entry.test, name=f"{number:03}") for number, entry in enumerate(distinct.values(), 1)
    )
    result = replace(pack, tests=tests, version=FORMAT_VERSION)
    files: dict[Path, bytes] = {}
    for test, entry in zip(tests, distinct.values(), strict=True):
        files |= {result.input_path(test): entry.input, result.answer_path(test): entry.answer}
    return result, files


def _with_scoring(
    pack: Pack, earlier: Pack | None, points: Mapping[str, int], rules: Mapping[str, bool]
) -> Pack:
    """A group that is wholly void keeps its points, for when a test is restored, until others are given."""
    stored = earlier.points if earlier else {}
    if points:
        current = with_points(allotted(pack.groups(), stored), points)
    else:
        groups = dict.fromkeys(test.group for test in pack.tests if not test.void or test.group in stored)
        current = allotted(groups, stored)
    return replace(pack, points=with_rules(current, rules))


def _bounds(drafts: Sequence[Draft]) -> set[str]:
    return {bound for draft in drafts for bound in draft.bounds}
