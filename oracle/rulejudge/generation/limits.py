"""Searching for a test at a bound of a limit, or in an order of sizes, that the planned ones miss."""

import math
from collections.abc import Callable, Sequence

from rulejudge.define import Answer, Input
from rulejudge.generation.candidates import Candidates
from rulejudge.generation.draw import Draft, bounds_counted, bounds_credited
from rulejudge.generation.lazy import lazy_solutions
from rulejudge.generation.obstacles import commonest_refusal
from rulejudge.generation.search import Misses, Search, Target

LIMITS_GROUP = "limits"
DRAWS_EXPLAINED = 5


def reach_limit(candidates: Candidates, bound: str, held: Sequence[Draft]) -> tuple[list[Draft], str]:
    """A test there, if one is found, and the reason to give if it does not count.

    It counts only if its answer is not the commonest. Failing that any will do, since a solution may crash.
    """

    def is_there(data: Input) -> bool:
        return bounds_credited(data, LIMITS_GROUP).get(bound, False)

    def search_for(error: Callable[[Input, Answer], float]) -> tuple[list[Draft], Misses]:
        search = Search(candidates.anew(), [Target(bound, error, 1, [[bound]], is_there)], LIMITS_GROUP)
        return search.by_errors(), search.misses[bound]

    def telling(data: Input, answer: Answer) -> float:
        counts_anyway = bound in bounds_counted(data, LIMITS_GROUP, is_telling=False)
        return math.inf if counts_anyway else commonest.error(question, data, answer)

    question = candidates.question
    commonest, is_held = lazy_solutions(question)[0], any(draft.bounds.get(bound) for draft in held)
    found, misses = search_for(telling)
    if not found and not is_held and misses.passed:
        found, misses = search_for(lambda data, answer: math.inf)
    if found or is_held:
        return found, f"it is tested only where a solution that {commonest.name} passes"
    if refusal := commonest_refusal(question, misses.examples[:DRAWS_EXPLAINED]):
        return [], f"in most draws {refusal.cause}"
    return [], "no legal draw has it, as if the other limits or the field's decimals forbid it"
