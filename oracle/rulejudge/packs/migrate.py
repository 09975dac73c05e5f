"""Reading packs of formats 1 and 2 as format 3. Their files stay as they are."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import msgspec

from rulejudge.caching import cached
from rulejudge.define.questions import ADDED_GROUP, Question
from rulejudge.generation.draw import why_unfair
from rulejudge.packs.manifest import MAX_TESTS, Digest, Heading, Manifest, Pack, PackTest, StoredQuestion
from rulejudge.packs.points import GroupPoints
from rulejudge.runtime.answer import DEFAULT_DIGITS, Test
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.workers import map_in_order, no_progress, workers_for


class OlderManifest(Heading):
    problem: str
    seed: int
    tolerance: str
    tests: tuple[PackTest, ...]
    size: Annotated[int, msgspec.Meta(ge=0, le=MAX_TESTS)] | None = None
    groups: dict[str, GroupPoints] | None = None
    problem_sha256: Digest | None = None


def migrate_manifest(old: OlderManifest) -> Manifest:
    """Convert a manifest of format 1 or 2, which had one program and no relative tolerance."""
    size = old.size
    if old.format_version == 1:
        # It has no size, so all that it holds counts as asked for.
        size = sum(test.group != ADDED_GROUP for test in old.tests)
    heading = old.format, old.format_version, old.problem, old.seed
    question = StoredQuestion.of_program(old.tolerance, "0")
    return Manifest(*heading, (question,), old.tests, size, old.groups, old.problem_sha256)


def migrate_tests(pack: Pack, format_version: int, executor: Executor | None) -> Pack:
    """The pack with what its format did not store.

    Format 1 chose tests by a weaker rule of fairness, so those that fail today's are void. In format 2 a
    problem file's answers have no labels. Either takes a run on each test, so the results are cached.
    """
    if format_version == 1:
        # Where nothing is rounded, the rule is as it was.
        tests, work = [test for test in pack.tests if test.margins.get("values")], _why_unfair
    else:
        tests, work = list(pack.tests) if pack.problem.file else [], _types
    if not (tests := list(filter(pack.is_whole, tests))):
        return pack

    def run_on_each_test() -> dict[str, str]:
        with workers_for(executor, None) as workers:
            contents = list(map(pack.read_test, tests))
            results = map_in_order(workers, partial(work, pack.question), contents, no_progress)
        return {test.name: result for test, result in zip(tests, results, strict=True) if result}

    key = pack.manifest_sha256, [test.name for test in tests]
    found = cached("migrations", key, dict[str, str], run_on_each_test)

    if format_version == 1:
        return replace(pack, tests=tuple(replace(test, void=found.get(test.name)) for test in pack.tests))
    return replace(pack, migrated_types={name: types.encode() for name, types in found.items()})


def _why_unfair(question: Question[Any], test: Test) -> str | None:
    return why_unfair(question, question.assess(question.load(test.input.decode())))


def _types(question: Question[Any], test: Test) -> str | None:
    """Return the encoded labels and types of a test's answer, or None if it cannot be solved.

    The stored values are what counts, so a run in floats will do if it has their shape.
    """
    jury, data = question.jury(), question.input.parse(test.input.decode())
    answer = jury.solve_plain(data) if jury.solve_plain else None
    if answer is None or answer.line_starts != question.read_answer(test).line_starts:
        try:
            answer = jury.solve(data, DEFAULT_DIGITS)
        except RulejudgeError:
            return None  # The test is judged all the same, with no labels in its messages.
    return answer.encode_types().decode()
