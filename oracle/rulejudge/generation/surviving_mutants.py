"""The few mutants of a teacher's `solve` that pass every test and are worth a look.

Most survivors are right solutions, so one counts only if a fair, legal input shows it to be wrong. Budgets
are in steps, so the same pack always gives the same list.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

from rulejudge.define import Case, Input, Mistake
from rulejudge.define.questions import Question
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation.candidates import Candidate, Candidates
from rulejudge.generation.draw import Draft, describe_test
from rulejudge.generation.kill_matrix import LANES, lanes_of, still_wanted, with_catches, wrong_solutions
from rulejudge.generation.search import Search, Target
from rulejudge.runtime.answer import Test
from rulejudge.workers import Progress, begin_stage, map_in_order

MOST_LISTED = 5
TRYING_STEPS = 8_000_000
MOST_SUSPECTS = 30
"""The most mutants that run on the costlier tests. All run on the cheapest, within those steps."""
SEARCH_STEPS = 6_000_000
CATCHES_COUNTED = 3
"""The most catches that are counted. A mutant with that many is easy to catch, and so the graver gap."""
NEAR_MISS = 0.5
"""The fraction of the tolerance that rounding for printing may use, so that a smaller error is no fault."""


class SurvivingMutant(NamedTuple):
    name: str
    change: str
    """A diff of `solve`, or a sentence where the change is to its arithmetic."""
    is_gap: bool
    """Whether `input` catches it. If not, it only comes near the tolerance there."""
    error: float
    """Its error on `input`, as a multiple of what is allowed. A wrong choice or a crash is infinite."""
    input: str
    """A fair, legal input that the tests lack."""


def surviving_mutants(
    question: Question[Any], tests: Sequence[Test], seed: int, workers: Executor, progress: Progress
) -> list[SurvivingMutant]:
    """At most five mutants that pass all these tests: first the easiest to catch, and last near misses.

    Mutants that one input exposes alike are listed once.
    """
    if question.jury().mutants is None or not tests:
        return []
    begin_stage(progress, "running mutants of the solution")
    drafts = map_in_order(workers, partial(_describe, question), tests, progress)
    wanted = {each.name: 1 for each in question.jury().all_mutants()}
    drafts = with_catches(question, drafts, wanted, workers, progress, TRYING_STEPS)

    begin_stage(progress, "searching for inputs that expose the surviving mutants")
    lanes = list(lanes_of(still_wanted(wanted, drafts)))
    searches = map_in_order(workers, partial(_search, question, seed), lanes, progress)
    found = [each for search in searches for each in search]
    found.sort(key=lambda each: (-each.catches, -each.mutant.error, len(each.mutant.input)))
    suspects = {each.mutant.name: 1 for each in found[:MOST_SUSPECTS]}
    alive = still_wanted(suspects, with_catches(question, drafts, suspects, workers, progress))
    return workers.submit(
        _shortlist, question, [each.mutant for each in found if each.mutant.name in alive]
    ).result()


class _Exposed(NamedTuple):
    mutant: SurvivingMutant
    catches: int
    """The number of fair inputs found that catch it."""


def _describe(question: Question[Any], test: Test) -> Draft:
    return describe_test(
        question, Case(test.name, test.group, "", {}), question.load(test.input.decode()), test, {}
    )


def _errors(question: Question[Any], mutants: Iterable[Mistake[Any]], test: Test) -> dict[str, float]:
    return errors_of(question, mutants, question.load(test.input.decode()), question.read_answer(test))


def _search(question: Question[Any], seed: int, names: Collection[str]) -> list[_Exposed]:
    """Those of the mutants that a fair input catches or nearly catches, each with the shortest one."""
    mutants = [each for each in question.jury().all_mutants() if each.name in names]
    candidates = Candidates(question, SEARCH_STEPS // LANES, seed, "surviving mutants", min(names))
    search = Search(candidates, [Target.of(question, each, CATCHES_COUNTED) for each in mutants])
    drafts, exposed = search.by_errors(), []
    for mutant in mutants:
        catching = [draft.test for draft in drafts if mutant.name in draft.catches]
        shortest = min(catching, key=lambda test: len(test.input), default=None)
        if test := shortest or _near_miss(candidates, search.misses[mutant.name].nearest):
            errors = _errors(question, [mutant], test)
            about = mutant.name, mutant.change, bool(caught(errors)), errors[mutant.name]
            exposed.append(_Exposed(SurvivingMutant(*about, test.input.decode()), len(catching)))
    return [each for each in exposed if each.mutant.error >= NEAR_MISS]


def _near_miss(candidates: Candidates, nearest: tuple[float, Input] | None) -> Test | None:
    """The input of a mutant's largest error as a test, if that error matters and the input is fair."""
    if nearest is None or nearest[0] < NEAR_MISS:
        return None
    draft = candidates.prove(Candidate(nearest[1], None, 0), group="", why="")
    return draft.test if draft else None


def _shortlist(question: Question[Any], suspects: Sequence[SurvivingMutant]) -> list[SurvivingMutant]:
    """The first suspects, less those that behave as an earlier one."""
    listed: list[SurvivingMutant] = []
    for suspect in suspects:
        (mutant,) = wrong_solutions(question, [suspect.name])
        if len(listed) < MOST_LISTED and not any(_behaves_as(question, mutant, each) for each in listed):
            listed.append(suspect)
    return listed


def _behaves_as(question: Question[Any], mutant: Mistake[Any], listed: SurvivingMutant) -> bool:
    """Whether the listed mutant's input catches this one too, or shows the same near miss."""
    data = question.load(listed.input)
    answer = question.assess_quickly(data).answer
    assert answer is not None
    errors = errors_of(question, [mutant], data, answer)
    return bool(caught(errors)) or math.isclose(errors[mutant.name], listed.error, rel_tol=0.01)
