"""Making a question's tests: the planned ones, and then those that a search finds for what they miss."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from rulejudge.define import Case
from rulejudge.define.questions import SAMPLE_GROUP, Question
from rulejudge.diagnosis.mistakes import TIE_MUTANT
from rulejudge.generation import draw, kill_matrix
from rulejudge.generation.candidates import Candidates
from rulejudge.generation.coverage import Coverage
from rulejudge.generation.draw import Draft
from rulejudge.generation.fair_tolerance import tolerance_to_suggest
from rulejudge.generation.kill_matrix import lanes_of, still_wanted
from rulejudge.generation.lazy import is_constant, lazy_solutions, solution_that
from rulejudge.generation.limits import reach_limit
from rulejudge.generation.obstacles import Obstacle, obstacle_to_draws
from rulejudge.generation.plan import affordable, past_half_case
from rulejudge.generation.search import Search, Target
from rulejudge.generation.selection import evenly_spaced, extend_plan, strongest
from rulejudge.generation.strength import Weakness, catch_or_obstacle, lazy_target
from rulejudge.generation.unstated_ties import unstated_ties
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.workers import Progress, begin_stage, map_in_order

CATCHES_WANTED = 3
"""The catches wanted of a lazy solution and of a teacher's named mistake. A mutant is wanted once."""
STEPS = {
    "lazy": 3_000_000,
    "limit": 1_000_000,
    "coverage": 34_000_000,
    "trying": 8_000_000,
    "mistakes": 4_000_000,
    "mutants": 8_000_000,
    "gaps": 2_000_000,
    "choosing": 500_000,
}
"""The budget of each search, at an effort of 1. Each limit has one, as has each test to be chosen."""
COVERING_TESTS = 50
COVERING_TESTS_PER_MODE = 3
MAX_COVERING_TESTS = 80
SPARE_CASES = 4
FEWEST_WITH_LARGE_TESTS, SMALL_TEST_COST = 8, 10_000
"""The fewest tests in a pack with large ones, and the most that a small test costs.

A pack of fewer tests has only small ones, except as a lazy solution demands.
"""
MUTANTS_PER_TEST = 20
"""The number of mutants for each test by which a pack that is cut to size is chosen."""


@dataclass(frozen=True)
class Tests:
    drafts: list[Draft]
    reasons: Mapping[str, str] = field(default_factory=dict)
    """The reason for each bound or order that no fair test reaches."""
    dropped: Sequence[str] = ()
    """The cases of a written plan that have no fair draw."""
    fair_tolerance: Tolerance | None = None
    weakness: Weakness | None = None
    """A lazy solution that no fair test catches, which makes the tests unfit for a pack."""


class Builder:
    def __init__(
        self, question: Question[Any], seed: int | str, workers: Executor, progress: Progress
    ) -> None:
        self._question, self._seed, self._workers, self._progress = question, seed, workers, progress
        self._jury = question.jury()
        self._effort = self._jury.effort

    def build(self, size: int | None, given: Sequence[Draft] = ()) -> Tests:
        """`size` tests, or as many as the question needs. The `given` ones may show a search the way."""
        plan = self._jury.plan
        if size is None:
            return self.whole(plan, given)
        is_small = 2 * size + SPARE_CASES < len(plan)
        tests = self._few(size, given) if is_small else None
        # Only the whole plan can show that there is no pack to be had.
        if tests is None or tests.weakness:
            tests = self.whole(extend_plan(plan, size), given)
        if tests.weakness or len(tests.drafts) <= size:
            return tests
        begin_stage(self._progress, "choosing the strongest tests")
        mutants = self._jury.all_mutants() if is_small else []
        tried = [*self._jury.mistakes, *mutants[:: len(mutants) // (MUTANTS_PER_TEST * size) + 1]]
        wanted = {each.name: len(tests.drafts) for each in tried}
        drafts = strongest(self._with_catches(tests.drafts, wanted, STEPS["choosing"] * size), size)
        return replace(tests, drafts=drafts)

    def whole(self, cases: Sequence[Case], given: Sequence[Draft] = (), must_be_sound: bool = True) -> Tests:
        """The tests of these cases, and those that they lack."""
        tests = self._planned(affordable(self._question, cases))
        if not self._effort:
            return tests
        held = tests.drafts
        begin_stage(self._progress, "searching for limits, branches and lazy solutions")
        missed = [bound for bound, is_reached in draw.all_bounds(held).items() if not is_reached]
        modes = max(map(len, self._jury.modes.values()), default=0)
        most = min(int(COVERING_TESTS * self._effort) + COVERING_TESTS_PER_MODE * modes, MAX_COVERING_TESTS)
        lazy_wanted = self._lazy_wanted(held, CATCHES_WANTED) + self._constants_wanted(held)
        covering, lazy, *limits = self._run(
            partial(_cover, self._candidates("coverage"), held, most),
            partial(_catch_lazy, self._candidates("lazy"), lazy_wanted, given),
            *(partial(reach_limit, self._candidates("limit", bound), bound, held) for bound in missed),
        )
        drafts, reasons = [*held, *covering, *lazy], {}
        for bound, (found, reason) in zip(missed, limits, strict=True):
            if not any(bound in each.reached for each in drafts):
                drafts, reasons[bound] = [*drafts, *found], reason
        tests = self._with_all_lazy_caught(replace(tests, drafts=drafts), held, given)
        if tests.weakness and must_be_sound:
            return tests
        # A written plan has cases for its catalogue, so there one catch is enough to go by.
        drafts = self._with_mistakes_caught(tests.drafts, CATCHES_WANTED if self._question.is_measured else 1)
        drafts = self._with_mutants_caught(drafts)
        reached = draw.all_bounds(drafts)
        reasons = {bound: reason for bound, reason in reasons.items() if not reached[bound]}
        return replace(tests, drafts=_in_groups(drafts), reasons=reasons | self._untested_ties(drafts))

    def _few(self, size: int, given: Sequence[Draft]) -> Tests:
        """Enough tests to choose `size` from. The work is in proportion to their number."""
        cases = evenly_spaced(affordable(self._question, self._jury.plan), 2 * size + SPARE_CASES)
        tests = self._planned(cases, SMALL_TEST_COST if size < FEWEST_WITH_LARGE_TESTS else math.inf)
        if not self._effort:
            return tests
        begin_stage(self._progress, "searching for lazy solutions")
        [large] = self._run(partial(draw.draw, self._question, self._seed, past_half_case(self._question)))
        tests = replace(tests, drafts=[*tests.drafts, *filter(None, [large])])
        [found] = self._run(
            partial(_catch_lazy, self._candidates("lazy"), self._lazy_wanted(tests.drafts, 1), given)
        )
        tests = self._with_all_lazy_caught(
            replace(tests, drafts=[*tests.drafts, *found]), tests.drafts, given
        )
        drafts = tests.drafts
        if self._question.is_measured and not tests.weakness:
            drafts = self._with_mistakes_caught(drafts, times=1)
        return replace(tests, drafts=_in_groups(drafts))

    def _planned(self, cases: Sequence[Case], most_cost: float = math.inf) -> Tests:
        begin_stage(self._progress, "drawing the planned tests")
        work = partial(draw.draw, self._question, self._seed, most_cost=most_cost)
        drawn = map_in_order(self._workers, work, cases, self._progress)
        dropped = [case.name for case, draft in zip(cases, drawn, strict=True) if not draft]
        if most_cost < math.inf:
            return Tests([draft for draft in drawn if draft and draft.cost <= most_cost])
        return Tests(
            [draft for draft in drawn if draft],
            # A derived plan has many cases that a problem rules out, and the limits say all that matters.
            dropped=[] if self._question.is_measured else dropped,
            fair_tolerance=tolerance_to_suggest(self._question, self._seed, drawn),
        )

    def _lazy_wanted(self, drafts: Sequence[Draft], times: int) -> Counter[str]:
        wanted = Counter({each.name: times for each in lazy_solutions(self._question)})
        return wanted - Counter(name for draft in drafts for name in draft.lazy_catches)

    def _constants_wanted(self, drafts: Sequence[Draft]) -> Counter[str]:
        """The number of catches that each constant still needs.

        It needs one for each group that it passes, which is then given that test.
        """
        groups = {draft.case.group for draft in drafts} - {SAMPLE_GROUP}
        failed = {(name, draft.case.group) for draft in drafts for name in draft.lazy_catches}
        constants = filter(is_constant, lazy_solutions(self._question))
        return Counter(
            each.name for each in constants for group in groups if (each.name, group) not in failed
        )

    def _with_all_lazy_caught(self, tests: Tests, planned: Sequence[Draft], given: Sequence[Draft]) -> Tests:
        """The tests, with a catch of each lazy solution, or else with the first that cannot be caught."""
        drafts = list(tests.drafts)
        open_names = self._lazy_wanted(given, 1)
        for name in filter(open_names.get, self._lazy_wanted(planned, CATCHES_WANTED)):
            is_caught = any(name in draft.lazy_catches for draft in drafts)
            match (obstacle_to_draws if is_caught else catch_or_obstacle)(self._question, name):
                case Obstacle(cause, cure):
                    fault = f"no fair test catches {solution_that(self._question, name)}: {cause}"
                    return replace(tests, drafts=drafts, weakness=Weakness(name, fault, cure))
                case Draft() as found:
                    drafts.append(found)
        return replace(tests, drafts=drafts)

    def _with_mistakes_caught(self, drafts: list[Draft], times: int) -> list[Draft]:
        begin_stage(self._progress, "searching for the named mistakes")
        wanted = {each.name: times for each in self._jury.mistakes}
        drafts = kill_matrix.with_catches(self._question, drafts, wanted, self._workers, self._progress)
        return drafts + self._search("mistakes", Search.by_errors, still_wanted(wanted, drafts), lanes=2)

    def _with_mutants_caught(self, drafts: list[Draft]) -> list[Draft]:
        if not (wanted := {each.name: 1 for each in self._jury.all_mutants()}):
            return drafts
        begin_stage(self._progress, "searching for mutants")
        drafts = self._with_catches(drafts, wanted, STEPS["trying"] * self._effort)
        drafts += self._search("mutants", Search.by_errors, still_wanted(wanted, drafts))
        wanted |= {each.name: 1 for each in self._jury.mistakes}
        return drafts + self._search("gaps", Search.by_small_gaps, still_wanted(wanted, drafts), lanes=2)

    def _untested_ties(self, drafts: Sequence[Draft]) -> dict[str, str]:
        ties = {each.name for each in self._jury.all_mutants() if each.name.startswith(TIE_MUTANT)}
        if not ties and self._question.call:
            return self._workers.submit(unstated_ties, self._question).result()
        if not ties or any(ties & draft.catches for draft in drafts):
            return {}
        return {"a tie that TIES decides": "only ties between integers or input values can be fair"}

    def _with_catches(self, drafts: Sequence[Draft], wanted: Mapping[str, int], steps: float) -> list[Draft]:
        return kill_matrix.with_catches(self._question, drafts, wanted, self._workers, self._progress, steps)

    def _search(
        self,
        name: str,
        way: Callable[[Search], list[Draft]],
        wanted: Mapping[str, int],
        lanes: int = kill_matrix.LANES,
    ) -> list[Draft]:
        steps = int(STEPS[name] * self._effort) // lanes
        tasks = [
            partial(_catch_wrong, Candidates(self._question, steps, self._seed, name, lane), way, own)
            for lane, own in enumerate(lanes_of(wanted, lanes))
        ]
        return [draft for found in self._run(*tasks) for draft in found]

    def _candidates(self, name: str, *seeds: str) -> Candidates:
        return Candidates(self._question, int(STEPS[name] * self._effort), self._seed, name, *seeds)

    def _run(self, *tasks: Callable[[], Any]) -> list[Any]:
        return map_in_order(self._workers, operator.call, tasks, self._progress)


def _cover(candidates: Candidates, held: Sequence[Draft], most: int) -> list[Draft]:
    return Coverage(candidates).search(held, most)


def _catch_lazy(candidates: Candidates, wanted: Mapping[str, int], given: Sequence[Draft]) -> list[Draft]:
    question = candidates.question
    lazy = [each for each in lazy_solutions(question) if each.name in wanted]
    search = Search(candidates, [lazy_target(question, each, wanted[each.name]) for each in lazy])
    starts = (each.test.input.decode() for each in given if each.lazy_catches & wanted.keys())
    return search.by_errors(map(question.load, starts))


def _catch_wrong(
    candidates: Candidates, way: Callable[[Search], list[Draft]], wanted: Mapping[str, int]
) -> list[Draft]:
    question = candidates.question
    mistakes = kill_matrix.wrong_solutions(question, wanted)
    return way(Search(candidates, [Target.of(question, each, wanted[each.name]) for each in mistakes]))


def _in_groups(drafts: Sequence[Draft]) -> list[Draft]:
    """The drafts with each group's together, and an input that is there twice only once."""
    distinct: dict[bytes, Draft] = {}
    for draft in drafts:
        first = distinct.setdefault(draft.test.input, draft)
        distinct[draft.test.input] = replace(first, catches=first.catches | draft.catches)
    groups = list(dict.fromkeys(draft.case.group for draft in distinct.values()))
    return sorted(distinct.values(), key=lambda draft: groups.index(draft.case.group))
