"""The practice tests, which students may see. Feedback, the handout and the autograder share them.

They are built as a pack is, search included, under a seed that is public and the same for every pack. So they
depend on no secret, and a pack's seed cannot be searched for by them, however small it is.
"""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import compress, islice
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.caching import cached
from rulejudge.define import Case
from rulejudge.define.questions import SAMPLE_GROUP, Question
from rulejudge.generation.builder import Builder
from rulejudge.generation.draw import Draft, expand
from rulejudge.generation.plan import LARGE_GROUP
from rulejudge.generation.search import SEARCHED_GROUP
from rulejudge.generation.selection import WORTH, gap_fillers
from rulejudge.generation.strength import guessable_constants, passes
from rulejudge.packs.manifest import Pack
from rulejudge.runtime.answer import Test
from rulejudge.runtime.files import sha256
from rulejudge.workers import Progress, map_in_order, no_progress, with_prefix

PUBLIC_SEED = "practice"
"""The seed of the practice tests. No pack has it, as a pack's seed is a number."""
SMALLEST_KEPT = 12
"""The number of smallest tests that stay whatever they catch, for the mistakes that no catalogue has."""
LARGE_CASES = 2


def practice_pool(pack: Pack, workers: Executor, progress: Progress = no_progress) -> list[Test]:
    """The practice tests of each question in turn. A function question's are named and grouped after it."""
    if not pack.problem.calls:
        return _pool(pack, workers, progress)
    return [
        test._replace(name=f"{name}-{test.name}", group=name)
        for part in pack.parts()
        if part.scored
        for name in [part.question.name]
        for test in _pool(part, workers, with_prefix(progress, f"{name}: "))
    ]


def _pool(pack: Pack, workers: Executor, progress: Progress) -> list[Test]:
    """One question's fair tests with proven answers, the smallest first. The sample is among them.

    One that the pack holds as a secret is left out. So is one that is much like a secret, unless a constant
    would pass without it. The others keep their names, so that a handout stays good when the pack grows.
    """
    question, secrets = pack.question, list(map(pack.read_test, pack.tests))
    inputs = {test.input for test in secrets}
    fingerprints = {each for test in secrets for each in _fingerprints(question, test)}
    numbered = [
        test._replace(name=f"{number:02}")
        for number, test in enumerate(_cached(question, workers, progress), 1)
    ]
    allowed = [test for test in numbered if test.group == SAMPLE_GROUP or test.input not in inputs]
    kept = [
        test
        for test in allowed
        if test.group == SAMPLE_GROUP or fingerprints.isdisjoint(_fingerprints(question, test))
    ]
    for constant in guessable_constants(question, allowed) if len(kept) < len(allowed) else ():
        if all(passes(question, constant, test) for test in kept):
            kept += islice((test for test in allowed if not passes(question, constant, test)), 1)
    return sorted(kept, key=lambda test: int(test.name))


def _fingerprints(question: Question[Any], test: Test) -> set[Sequence[Any]]:
    """Return keys that similar tests share: their lines in any order, and the reals in their answers."""
    reals = tuple(sorted(question.read_answer(test).reals))
    return {lines_digest(test.input.decode()), reals} - {()}


def lines_digest(text: str) -> str:
    """A hash of a text's lines, whatever their order."""
    return sha256("\n".join(sorted(text.splitlines())).encode())


def _cached(question: Question[Any], workers: Executor, progress: Progress) -> list[Test]:
    jury = question.jury()
    key = question.name, question.code_digest, question.tolerance, jury.plan, jury.mistakes

    def draw() -> list[Test]:
        return [draft.test for draft in _drawn(question, workers, progress)]

    return cached("practice", key, list[Test], draw)


def _drawn(question: Question[Any], workers: Executor, progress: Progress) -> list[Draft]:
    plan = question.jury().plan
    # Tuned cases are costly, and come in sets that are made for the same mistakes.
    cases = list({(case.why, case.catches) if case.tuned else case.name: case for case in plan}.values())
    too_large = [case for case in cases if case.group == LARGE_GROUP][LARGE_CASES:]
    cases = [case for case in cases if case not in too_large]
    are_public = map_in_order(workers, partial(is_public, question), cases, no_progress)
    builder = Builder(question, PUBLIC_SEED, workers, progress)
    drafts = builder.whole(list(compress(cases, are_public)), must_be_sound=False).drafts

    def size(draft: Draft) -> tuple[int, str]:
        """Return a sort key: the input's length, and then a hash.

        In the order of their text, a gap in the numbers would show which input is a secret one.
        """
        return len(draft.test.input), sha256(question.code_digest.encode() + draft.test.input)

    return _thinned(sorted(drafts, key=size))


def is_public(question: Question[Any], case: Case) -> bool:
    """Whether a case depends enough on the seed. A written one that does not is a secret of every pack."""
    if case.group == SAMPLE_GROUP or case.perturbed or question.is_measured:
        return True
    draws = {lines_digest(str(expand(question, case.recipe, Stream(PUBLIC_SEED, each)))) for each in range(2)}
    return len(draws) > 1 and case.recipe["kind"] != "hard"


def _thinned(drafts: Sequence[Draft]) -> list[Draft]:
    """Return the drafts that are worth keeping as practice tests.

    The smallest drafts and those that a search found stay, and so does the largest, for the time limit.

    Of the others, those stay that catch or reach something more. Every one that catches a lazy solution
    which few others catch stays too, as some may be left out for being secrets.
    """
    catches = Counter(name for draft in drafts for name in draft.lazy_catches)
    kept = [
        draft
        for place, draft in enumerate(drafts)
        if place < SMALLEST_KEPT
        or draft is drafts[-1]
        or draft.case.group == SEARCHED_GROUP
        or any(catches[name] < SMALLEST_KEPT for name in draft.lazy_catches)
    ]
    inputs = {draft.test.input for draft in [*kept, *gap_fillers(kept, drafts, WORTH)]}
    return [draft for draft in drafts if draft.test.input in inputs]
