"""Updating a pack a question at a time, and putting the questions' tests and reports together."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any, NamedTuple

from rulejudge.define.questions import Question, question_of
from rulejudge.generation.draw import Draft
from rulejudge.generation.fair_tolerance import check_before_build
from rulejudge.packs import update
from rulejudge.packs.manifest import Pack
from rulejudge.packs.update import Built, Entry
from rulejudge.runtime.functions.calls import question_name
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.workers import Progress, with_prefix


class Update(NamedTuple):
    entries: list[Entry]
    built: Built
    is_kept: bool
    """Whether every question has kept its stored tests."""


def update_questions(
    asked: Pack,
    earlier: Pack | None,
    added: Sequence[Draft],
    fill: bool,
    may_draw: bool,
    workers: Executor,
    progress: Progress,
) -> Update:
    """The tests of all the questions. A program has one."""
    stored = {each.question.name: each for each in earlier.parts()} if earlier else {}
    pairs = [(part, stored.get(part.question.name)) for part in asked.parts()]
    redrawn = [part for part, before in pairs if not _is_kept(part, before)]
    if len(redrawn) > 1 and asked.size != 0:
        # A fault of the last question must not wait until the others are built.
        for part in redrawn:
            check_before_build(part.question, part.seed)
    updates = [_update_question(*pair, added, fill, may_draw, workers, progress) for pair in pairs]
    entries, reports = [entry for own, _ in updates for entry in own], [built for _, built in updates]
    if earlier and not redrawn and len(pairs) > 1:
        entries = _in_order_of(earlier, entries)
    built = _combined(replace(asked, size=reports[0].pack.size), reports)
    return Update(group_by_question(asked.questions, entries), built, not redrawn)


def _update_question(
    asked: Pack,
    earlier: Pack | None,
    all_added: Iterable[Draft],
    fill: bool,
    may_draw: bool,
    workers: Executor,
    progress: Progress,
) -> tuple[list[Entry], Built]:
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
    return entries, built


def _is_kept(asked: Pack, earlier: Pack | None) -> bool:
    return earlier is not None and _choices(earlier) == _choices(asked)


def _choices(pack: Pack) -> tuple[int, int | None, Tolerance, str]:
    return pack.seed, pack.size, pack.tolerance, pack.question.code_digest


def _combined(pack: Pack, parts: Sequence[Built]) -> Built:
    """The reports on a pack's questions as one. A mistake is caught if any question catches it."""
    if len(parts) == 1:
        return replace(parts[0], pack=pack)
    named = [(f"{each.pack.question.name}: ", each) for each in parts]
    caught = {
        mistake.name
        for each in parts
        for mistake in each.pack.question.jury().mistakes
        if mistake.name not in each.uncaught
    }
    return Built(
        pack,
        uncaught=sorted({name for each in parts for name in each.uncaught} - caught),
        unreached=[prefix + bound for prefix, each in named for bound in each.unreached],
        reasons={prefix + bound: why for prefix, each in named for bound, why in each.reasons.items()},
        replaced=[name for each in parts for name in each.replaced],
        fair_tolerance=next(filter(None, (each.fair_tolerance for each in parts)), None),
    )


def group_by_question(questions: Sequence[Question[Any]], entries: list[Entry]) -> list[Entry]:
    """The entries, each in the group of its function question. A program's stay in their own groups."""
    if not questions[0].call:
        return entries
    named = ((question_of(questions, entry.test.input).name, entry) for entry in entries)
    return [Entry(replace(record, group=name, question=name), test) for name, (record, test) in named]


def _in_order_of(earlier: Pack, entries: Iterable[Entry]) -> list[Entry]:
    """The entries, with those that the pack holds in their places, and then the new ones."""
    places = {test.input_sha256: place for place, test in enumerate(earlier.tests)}
    return sorted(entries, key=lambda entry: places.get(entry.record.input_sha256, len(places)))
