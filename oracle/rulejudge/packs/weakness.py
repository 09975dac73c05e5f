"""The lazy solutions that pass a stored pack."""

from collections.abc import Sequence

from rulejudge.caching import cached
from rulejudge.generation.strength import Weakness, weaknesses
from rulejudge.packs.manifest import Pack
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.workers import Progress, begin_stage, no_progress

STAGE = "trying lazy solutions"


def pack_weaknesses(pack: Pack) -> list[Weakness]:
    """Return the lazy solutions that earn points.

    Finding them takes a search, so a question whose jury has an `effort` of 0 is skipped.
    """
    found = []
    for part in (each for each in pack.parts() if each.scored and each.question.jury().effort):
        prefix = f"in `{part.question.name}`, " if part.question.call else ""
        own = weaknesses(part.question, list(map(part.read_test, part.scored)), paid_groups(part))
        found += [each._replace(fault=prefix + each.fault) for each in own]
    return found


def cached_weaknesses(pack: Pack, progress: Progress = no_progress) -> list[Weakness]:
    """The weaknesses of a pack whose files are whole. The user's cache keeps them by content."""
    questions = [(each.name, each.code_digest, each.tolerance) for each in pack.questions]
    tests = [(test.group, test.input_sha256, test.answer_sha256, test.types_sha256) for test in pack.scored]

    def search() -> list[Weakness]:
        begin_stage(progress, STAGE)
        return pack_weaknesses(pack)

    try:
        return cached("weaknesses", (questions, tests, paid_groups(pack)), list[Weakness], search)
    except RulejudgeError as error:  # A warning that cannot be worked out must not stop the grading.
        return [Weakness("", f"lazy solutions could not be tried: {error}", "run `rulejudge verify`")]


def paid_groups(pack: Pack) -> list[str]:
    return [group for group, each in pack.scoring().items() if each.points]


def first_fault(found: Sequence[Weakness]) -> str:
    return found[0].fault + (f" (and {len(found) - 1} more)" if found[1:] else "")


def weakness_note(found: Sequence[Weakness]) -> str:
    """One line for the teacher. Students must not see it, since it tells how to pass."""
    return f"the tests are weak: {first_fault(found)}; `rulejudge verify` says what to do"
