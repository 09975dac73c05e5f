"""Searching for a test at an end of a limit, or in an order of sizes, that the planned ones miss."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from rulejudge.define import Input
from rulejudge.generation.candidates import Candidates
from rulejudge.generation.draw import Draft, bounds_credited
from rulejudge.generation.lazy import lazy_solutions
from rulejudge.generation.obstacles import commonest_refusal
from rulejudge.generation.search import Search, Target

LIMITS_GROUP = "limits"
DRAWS_EXPLAINED = 5


def reach_limit(
    new_candidates: Callable[[], Candidates], bound: str, held: Sequence[Draft]
) -> tuple[list[Draft], str]:
    """A test there, if one is found, and the reason to give if it does not count.

    It counts only if its answer is not the commonest. Failing that any will do, since a solution may crash.
    """

    def is_there(data: Input) -> bool:
        return bounds_credited(data, LIMITS_GROUP).get(bound, False)

    candidates = new_candidates()
    question = candidates.question
    commonest = lazy_solutions(question)[0]
    target = Target(bound, partial(commonest.error, question), 1, [[bound]], is_there)
    search = Search(candidates, [target], LIMITS_GROUP)
    found, misses = search.by_errors(), search.misses[bound]
    is_held = any(draft.bounds.get(bound) for draft in held)
    if not found and not is_held and misses.passed:
        found = Search(
            new_candidates(), [target._replace(error=lambda data, answer: math.inf)], LIMITS_GROUP
        ).by_errors()
    if found or is_held:
        return found, f"it is tested only where a solution that {commonest.name} passes"
    if refusal := commonest_refusal(question, misses.examples[:DRAWS_EXPLAINED]):
        return [], f"in most draws {refusal.cause}"
    return [], "no legal draw has it, as if the other limits or the field's decimals forbid it"
