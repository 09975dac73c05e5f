"""Deciding which tests a pack holds: drawn anew, kept, or filled in."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rulejudge.define import Case
from rulejudge.define.questions import Question
from rulejudge.generation import draw
from rulejudge.generation.builder import STEPS, Builder, Tests
from rulejudge.generation.draw import Draft
from rulejudge.generation.fair_tolerance import advice, check_before_build
from rulejudge.generation.kill_matrix import still_wanted, with_catches
from rulejudge.generation.plan import affordable
from rulejudge.generation.selection import extend_plan, gap_fillers, strongest
from rulejudge.generation.strength import Weakness
from rulejudge.packs.groups import groups_without_free_points
from rulejudge.packs.manifest import MAX_TESTS, Pack, PackTest, file_hashes
from rulejudge.packs.voids import is_same_test
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import (
    InputError,
    NoAnswerError,
    RejectedError,
    RulejudgeError,
)
from rulejudge.runtime.files import read_text
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.workers import Progress, map_in_order, no_progress


@dataclass(frozen=True)
class Built:
    """A built pack, with the report on it.

    What it fails to catch or reach is reported only for a pack that was drawn whole.
    """

    pack: Pack
    uncaught: Sequence[str] = ()
    """The catalogued mistakes that pass every test."""
    unreached: Sequence[str] = ()
    """The bounds of limits and the orders of sizes that no test reaches."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """The reason for each of those that no fair test can reach. The others were lost to a smaller size."""
    surviving: Sequence[str] = ()
    """The teacher's wrong solutions that pass every test, even after a search."""
    dropped: Sequence[str] = ()
    """The planned cases that have no fair draw at this tolerance."""
    replaced: Sequence[str] = ()
    """The stored tests that were unfair or missing, and have been drawn anew."""
    left_out: Sequence[str] = ()
    """The tests of an added set that are not fair, each with the reason."""
    lost_voids: Sequence[str] = ()
    """The tests voided by hand of which the new pack has neither the input nor the case."""
    weaknesses: Sequence[Weakness] = ()
    """The lazy solutions that pass, if the pack was kept, cut to size or made only of the setter's tests."""
    fair_tolerance: Tolerance | None = None
    """A tolerance at which most draws would be fair, where the pack's own makes most unfair."""


class Entry(NamedTuple):
    """A test with its files, before it is numbered."""

    record: PackTest
    test: Test

    @classmethod
    def drawn(cls, draft: Draft) -> "Entry":
        case = draft.case
        about = case.name, case.group, case.why, dict(case.recipe)
        return cls(PackTest("", *about, margins=draft.margins, **file_hashes(draft.test)), draft.test)

    @classmethod
    def stored(cls, pack: Pack, record: PackTest) -> "Entry":
        test = pack.read_test(record)
        return cls(replace(record, **file_hashes(test)), test)

    def as_draft(self, question: Question[Any]) -> Draft:
        record, data = self.record, question.load(self.test.input.decode())
        case = Case(record.case, record.group, record.why, record.recipe)
        return draw.describe_test(question, case, data, self.test, record.margins)


def draw_tests(
    asked: Pack, earlier: Pack | None, added: list[Draft], workers: Executor, progress: Progress
) -> tuple[list[Entry], Built]:
    void, texts = [], []
    for test in earlier.tests if earlier else ():
        if earlier and test.is_added and (path := earlier.input_path(test)).exists():
            # An edited problem file may have another answer.
            if test.void and earlier.question.code_digest == asked.question.code_digest:
                void.append(Entry.stored(earlier, test))
            else:
                texts.append((str(path), read_text(path)))
    try:
        admit = partial(draw.admit, asked.question)
        added = map_in_order(workers, admit, texts, no_progress) + added
    except (InputError, RejectedError, NoAnswerError) as error:
        error.add_note("To rebuild without this added test, move its file out of the pack.")
        raise

    _check_size((asked.size or 0) + len(added) + len(void))
    drawn = Tests([]) if asked.size == 0 else _generated(asked, asked.size, added, workers, progress)
    drafts = [*drawn.drafts, *added]
    entries = with_voids_of(earlier, map(Entry.drawn, drafts))
    drafts = [draft for draft, entry in zip(drafts, entries, strict=True) if not entry.record.void]
    built = _with_losses(Built(asked), drawn, drafts, workers)
    return [*entries, *void], replace(built, unreached=[]) if asked.size == 0 else built


def _generated(
    pack: Pack, size: int | None, given: Sequence[Draft], workers: Executor, progress: Progress
) -> Tests:
    check_before_build(pack.question, pack.seed)
    tests = Builder(pack.question, pack.seed, workers, progress).build(size, given)
    if tests.weakness:
        where = f"in `{pack.question.name}` " if pack.question.call else ""
        error = RejectedError(f"nothing was written, as {where}{tests.weakness.fault}")
        error.add_note(f"To fix that, {tests.weakness.cure}.")
        if tests.fair_tolerance:
            error.add_note(advice(tests.fair_tolerance))
        raise error
    return tests


def _with_losses(built: Built, drawn: Tests, drafts: Sequence[Draft], workers: Executor) -> Built:
    """The report, with what these drafts of the pack neither catch nor reach."""
    question = built.pack.question
    wanted = {each.name: 1 for each in question.jury().mistakes}
    unreached = [bound for bound, is_reached in draw.all_bounds(drafts).items() if not is_reached]
    reached = {bound for draft in drafts for bound in draft.reached}
    return replace(
        built,
        uncaught=list(still_wanted(wanted, with_catches(question, drafts, wanted, workers))),
        unreached=sorted(unreached),
        reasons={bound: reason for bound, reason in drawn.reasons.items() if bound not in reached},
        dropped=drawn.dropped,
        fair_tolerance=drawn.fair_tolerance,
    )


def with_voids_of(earlier: Pack | None, entries: Iterable[Entry]) -> list[Entry]:
    """The entries, void where a test that was voided by hand had the same input or the same case."""
    voided = [test for test in earlier.tests if test.void_by_hand] if earlier else []
    result = []
    for entry in entries:
        reason = next((test.void for test in voided if is_same_test(test, entry.record)), None)
        result.append(
            entry._replace(record=replace(entry.record, void=reason, void_by_hand=True)) if reason else entry
        )
    return result


def keep_tests(
    pack: Pack, added: list[Draft], may_draw: bool, workers: Executor, progress: Progress
) -> tuple[list[Entry], Built]:
    """Return the stored tests and the added ones, with a report.

    Where it may draw, generated tests that are unfair or missing give way to new ones.
    """
    is_whole = {test.name: all(path.exists() for path in pack.hashes_of(test)) for test in pack.tests}
    # Deleting an added input is the way to drop it.
    tests = [test for test in pack.tests if not test.is_added or pack.input_path(test).exists()]
    missing = [test for test in tests if not is_whole[test.name]]
    if missing and not may_draw:
        raise RulejudgeError(
            f"{pack.root} lacks a file of test {missing[0].name}; first build it with no option"
        )
    unfair = [test for test in tests if test.void and not test.void_by_hand and not test.is_added]
    stale = [test for test in tests if test in missing or (may_draw and test in unfair)]
    fresh = _replacements(pack, stale, workers, progress) if stale else {}
    entries = [
        Entry.drawn(fresh[test.name]) if test.name in fresh else Entry.stored(pack, test)
        for test in tests
        if is_whole[test.name] or test.name in fresh
    ]
    return [*entries, *map(Entry.drawn, added)], Built(pack, replaced=list(fresh))


def fill_gaps(
    entries: list[Entry], built: Built, workers: Executor, progress: Progress
) -> tuple[list[Entry], Built]:
    """Add generated tests for what the entries neither catch nor reach.

    The stored tests keep their numbers, so the new ones go last.
    """
    pack, question = built.pack, built.pack.question
    held = [entry.as_draft(question) for entry in entries if not entry.record.void]
    drawn = _generated(pack, None, held, workers, progress)
    taken = {entry.test.input for entry in entries}
    usable = [each for each in drawn.drafts if each.test.input not in taken]
    wrong = {each.name: 1 for each in [*question.jury().mistakes, *question.jury().all_mutants()]}
    held = with_catches(
        question, held, wrong, workers, steps=STEPS["trying"] if question.is_measured else math.inf
    )
    missed = still_wanted({each.name: 1 for each in question.jury().mistakes}, held)
    usable = with_catches(question, usable, dict.fromkeys(missed, len(usable)), workers)
    drafts = gap_fillers(held, usable, ("sample", "lazy", "mistake", "bound"))
    entries = [*entries, *map(Entry.drawn, drafts)]
    generated = len({entry.test.input for entry in entries if not entry.record.is_added})
    built = replace(built, pack=replace(pack, size=None if pack.size is None else generated))
    return entries, _with_losses(built, drawn, [*held, *drafts], workers)


def regroup(question: Question[Any], entries: Sequence[Entry]) -> list[Entry]:
    """The entries, in groups of which a constant passes none."""
    scored = [entry for entry in entries if not entry.record.void]
    groups = groups_without_free_points(question, [entry.test for entry in scored])
    group_of = {entry.test.input: group for entry, group in zip(scored, groups, strict=True)}
    return [
        entry._replace(record=replace(entry.record, group=group_of.get(entry.test.input, entry.record.group)))
        for entry in entries
    ]


def _replacements(
    pack: Pack, stale: Sequence[PackTest], workers: Executor, progress: Progress
) -> dict[str, Draft]:
    """Return a draft to replace each stale test, by the test's name.

    A test gets a new draw of its case where the plan still has that, or else one of the cases it lacks.
    """
    own = [test for test in stale if test.is_added]
    texts = [(str(pack.input_path(test)), read_text(pack.input_path(test))) for test in own]
    admitted = map_in_order(workers, partial(draw.admit, pack.question), texts, no_progress)
    plan = affordable(pack.question, extend_plan(pack.question.jury().plan, pack.size or 0))
    wanted, held = {test.case for test in stale if test not in own}, {test.case for test in pack.tests}
    orphans = wanted - {case.name for case in plan}
    cases = [case for case in plan if case.name in wanted or (orphans and case.name not in held)]
    drawn = map_in_order(workers, partial(draw.draw, pack.question, pack.seed), cases, progress)
    drafts = {draft.case.name: draft for draft in drawn if draft}
    found = {test.name: drafts.pop(test.case) for test in stale if test.case in drafts}
    found |= {test.name: draft for test, draft in zip(own, admitted, strict=True)}
    left = [test.name for test in stale if test.name not in found]
    wanted_catches = {each.name: len(drafts) for each in pack.question.jury().mistakes}
    spare = with_catches(
        pack.question, list(drafts.values()), wanted_catches, workers, steps=STEPS["choosing"] * len(left)
    )
    found |= dict(zip(left, strongest(spare, len(left)), strict=False))
    return dict(sorted(found.items()))


def _check_size(size: int) -> None:
    if size > MAX_TESTS:
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not {size}")


def number_tests(pack: Pack, entries: Iterable[Entry]) -> tuple[Pack, dict[Path, bytes]]:
    """Number the entries, and return the pack with the content of its tests' files.

    An input that is there twice is stored once, in its first place.
    """
    distinct: dict[bytes, Entry] = {}
    for entry in entries:
        distinct.setdefault(entry.test.input, entry)
    if not distinct:
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not 0; give some with --add")
    _check_size(max(Counter(entry.record.question for entry in distinct.values()).values()))
    tests = tuple(
        replace(entry.record, name=f"{number:03}") for number, entry in enumerate(distinct.values(), 1)
    )
    result = replace(pack, tests=tests, manifest_sha256=None, migrated_types={})
    files: dict[Path, bytes] = {}
    for test, entry in zip(tests, distinct.values(), strict=True):
        files |= result.files_of(test, entry.test)
    return result, files
