"""Building a pack."""

import secrets
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from rulejudge.define.problem import Problem
from rulejudge.errors import RulejudgeError
from rulejudge.files import StrPath, read_text
from rulejudge.numerics.digits import DEFAULT_TOLERANCE, as_tolerance
from rulejudge.packs import drawing, selecting, storing
from rulejudge.packs.manifest import ADDED_GROUP, MAX_TESTS, Pack, PackTest, sha256
from rulejudge.problems import find_problem
from rulejudge.workers import Progress, map_in_order, no_progress, workers_for

SEED_BOUND = 2**53
"""Too many to search, and every JSON reader keeps them exact."""


@dataclass(frozen=True)
class Built:
    pack: Pack
    uncaught: list[str]
    """The catalogued mistakes that pass every test."""
    unreached: list[str]
    """The ends of limits that a smaller pack gave up."""
    dropped: list[str]
    """The planned cases that have no fair draw at this tolerance."""


def pack(
    directory: StrPath,
    problem: str | Problem[Any] | None = None,
    *,
    seed: int | None = None,
    tests: int | None = None,
    add: Iterable[StrPath] = (),
    tolerance: Decimal | float | str | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Built:
    """Build a pack of `tests` fair tests, followed by the inputs in `add`.

    Without a seed, a new pack gets a secret one, and a pack already in the folder keeps its own, with its
    size and tolerance unless they are given. Inputs added to that pack are always kept.
    """
    root = Path(directory)
    earlier = storing.earlier_pack(root)
    found = find_problem(problem or (earlier.problem if earlier else "onerule"))
    own = [(str(path), read_text(path)) for path in add]
    if earlier:
        if earlier.problem.name != found.name:
            raise RulejudgeError(f"{root} holds a pack for {earlier.problem.name}; choose another folder")
        kept = [earlier.input_path(test) for test in earlier.tests if test.group == ADDED_GROUP]
        own = [(str(path), read_text(path)) for path in kept if path.exists()] + own
        if seed is None:
            seed = earlier.seed
            tests = len(earlier.tests) - len(kept) if tests is None else tests
            tolerance = earlier.tolerance if tolerance is None else tolerance
    seed = secrets.randbelow(SEED_BOUND) if seed is None else seed
    allowed = as_tolerance(DEFAULT_TOLERANCE if tolerance is None else tolerance)
    size = len(found.jury().plan) if tests is None else tests
    if not 1 <= size <= MAX_TESTS - len(own):
        raise RulejudgeError(f"a pack holds 1 to {MAX_TESTS} tests, not {size + len(own)}")

    cases = selecting.extended(found.jury().plan, size)
    with workers_for(executor, jobs) as workers:
        # These go first, so that a refusal comes at once.
        added = map_in_order(workers, partial(drawing.admit, found, allowed), own, no_progress)
        drawn = map_in_order(workers, partial(drawing.draw, found, seed, allowed), cases, progress)

    planned = [draft for draft in drawn if draft]
    distinct: dict[str, drawing.Draft] = {}
    for draft in selecting.strongest(planned, size) + added:
        distinct.setdefault(draft.input, draft)
    drafts = list(distinct.values())
    result = Pack(root, found, seed, allowed, tuple(_numbered(drafts)))
    files = {}
    for test, draft in zip(result.tests, drafts, strict=True):
        files[result.input_path(test)] = draft.input.encode()
        files[result.answer_path(test)] = draft.answer.encode()
    storing.store(result, files)
    return Built(
        result,
        uncaught=[
            m.name for m in found.jury().mistakes if not any(m.name in draft.catches for draft in drafts)
        ],
        unreached=sorted(_bounds(planned) - _bounds(drafts)),
        dropped=[case.name for case, draft in zip(cases, drawn, strict=True) if not draft],
    )


def _numbered(drafts: Sequence[drawing.Draft]) -> Iterable[PackTest]:
    for number, draft in enumerate(drafts, start=1):
        yield PackTest(
            name=f"{number:03}",
            case=draft.case.name,
            group=draft.case.group,
            why=draft.case.why,
            recipe=dict(draft.case.recipe),
            input_sha256=sha256(draft.input.encode()),
            answer_sha256=sha256(draft.answer.encode()),
            margins=draft.margins,
        )


def _bounds(drafts: Sequence[drawing.Draft]) -> set[str]:
    return {bound for draft in drafts for bound in draft.bounds}
