"""Finding the tests of a version 1 pack that are not fair, since those were chosen by a weaker rule."""

from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from importlib.metadata import version
from typing import Any

import msgspec

from rulejudge.define import Problem
from rulejudge.errors import RulejudgeError
from rulejudge.files import cache_folder, read_bytes, read_text, write_atomically
from rulejudge.packs.drawing import objection
from rulejudge.packs.manifest import Pack, sha256
from rulejudge.workers import map_in_order, no_progress, workers_for


def with_unfair_tests_void(pack: Pack, executor: Executor | None = None, jobs: int | None = None) -> Pack:
    """The pack's files stay as they are. Proving takes as long as building, so the verdicts are cached."""
    # Where nothing is rounded, the rule is as it was.
    doubtful = [test for test in pack.tests if test.margins.get("values") and pack.input_path(test).exists()]
    if pack.version > 1 or not doubtful:
        return pack
    key = msgspec.json.encode(
        [version("rulejudge"), str(pack.tolerance), [test.input_sha256 for test in doubtful]]
    )
    path = cache_folder() / "fairness" / f"{sha256(key)}.json"
    try:
        reasons = msgspec.json.decode(read_bytes(path), type=dict[str, str | None])
    except (RulejudgeError, UnicodeError, msgspec.DecodeError):
        texts = [read_text(pack.input_path(test)) for test in doubtful]
        with workers_for(executor, jobs) as workers:
            found = map_in_order(
                workers, partial(_objection, pack.problem, pack.tolerance), texts, no_progress
            )
        reasons = {test.input_sha256: reason for test, reason in zip(doubtful, found, strict=True)}
        with suppress(OSError, RulejudgeError):  # Without a cache it only takes longer.
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, msgspec.json.encode(reasons))
    return replace(
        pack, tests=tuple(replace(test, void=reasons.get(test.input_sha256)) for test in pack.tests)
    )


def _objection(problem: Problem[Any], tolerance: Decimal, text: str) -> str | None:
    return objection(problem, problem.assess(problem.load(text), tolerance))


def void_note(void: Mapping[str, str]) -> str:
    return (
        f"tests {', '.join(void)} are not fair, and are left out of the score; "
        "`rulejudge verify` says why, and `rulejudge pack DIR` replaces the generated ones"
    )
