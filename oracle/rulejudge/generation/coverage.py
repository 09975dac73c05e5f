"""Searching for tests that cover behaviour: every branch, pairs of conditions, and extreme values."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations, islice, product
from typing import NamedTuple

from rulejudge.define import Input
from rulejudge.define.trace import RELATIVE, Trace
from rulejudge.generation import conditions
from rulejudge.generation.candidates import Candidate, Candidates
from rulejudge.generation.climb import climb
from rulejudge.generation.cover import greedy_cover
from rulejudge.generation.draw import Draft
from rulejudge.generation.lazy import is_telling
from rulejudge.generation.search import SEARCHED_GROUP

TRACED_RUNS = 4
"""The cost of a traced run, in plain runs."""
OBSERVING_STEPS = 1000
LEAST, MOST = 0, 1
PATIENCE, MAX_TRIES = 12, 40
FEWEST_PROOFS = 3
"""The number of proofs of an input that must be one affordable piece of work, or it is not worth a look."""
PROOFS_LEFT = 12
FEWEST_CLIMBS = 100
"""The divisor of the budget that gives the most that one climb may take."""
CONDITION, PAIR_WITH_MODE, EXTREME, EXTREME_WITH_MODE, PAIR = 8000, 640, 240, 120, 16
"""What each kind of goal is worth."""
COMMON_ANSWER = "the answer is the commonest"

Height = Callable[[Trace], float]
Goal = tuple[int, str, str]
"""A goal's worth, and the one or two things that must hold."""


class _Observed(NamedTuple):
    candidate: Candidate
    trace: Trace
    goals: frozenset[Goal]


def _size_at(place: str, end: int, direction: int, trace: Trace) -> float:
    ends = trace.ranges.get(place)
    return direction * conditions.binary_magnitude(ends[end]) if ends else -math.inf


def _rarer_outcome_at(place: str, trace: Trace) -> float:
    return min(trace.outcomes[place, True], trace.outcomes[place, False])


def _worth(goal: Goal, times: int) -> int:
    """What a goal is worth once it is covered `times` times.

    One test at a rare place shows only some of the slips that hide there, so a few more still count.
    """
    return goal[0] >> 3 * times


class Coverage:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates, self._question = candidates, candidates.question
        self._jury = self._question.jury()
        self._modes = {f"{name} = {token}" for name, tokens in self._jury.modes.items() for token in tokens}
        self._pool: list[_Observed] = []

    def search(self, held: Sequence[Draft], most: int) -> list[Draft]:
        """Up to `most` tests that cover most of what the held ones do not."""
        candidates = self._candidates
        for draft in held:
            if self._is_affordable(draft.cost):
                self._observe(candidates.screen(self._question.load(draft.test.input.decode())))
        covered = Counter(goal for each in self._pool for goal in each.goals)
        first_new, steps = len(self._pool), candidates.left

        draws = candidates.draws()
        while candidates.left > steps * 3 // 5:
            self._observe(next(draws))
        self._climb_extremes(until=steps * 2 // 5)
        pool = sorted(self._pool[first_new:], key=lambda each: each.candidate.cost)
        return list(islice(self._proven_cover(pool, covered), most))

    def _is_affordable(self, cost: int) -> bool:
        return self._candidates.can_afford(FEWEST_PROOFS * self._candidates.proof_cost(cost))

    def _observe(self, candidate: Candidate | None) -> Trace | None:
        if not candidate or not candidate.answer or not self._is_affordable(candidate.cost):
            return None
        self._candidates.left -= OBSERVING_STEPS + (TRACED_RUNS * candidate.cost if self._jury.trace else 0)
        data = candidate.data
        trace = self._jury.trace(data) if self._jury.trace else Trace()
        holding = {*conditions.input_conditions(data), *conditions.run_conditions(trace)}
        holding.update(f"{name} = {getattr(data, name)}" for name in self._jury.modes)
        goals = {(CONDITION, each, "") for each in holding}
        if not is_telling(self._question, data, candidate.answer):
            goals.update((PAIR, each, COMMON_ANSWER) for each in holding)
        else:
            goals.update(self._pair(*pair) for pair in combinations(sorted(holding), 2))
            extremes = list(conditions.extremes(trace))
            goals.update((EXTREME, each, "") for each in extremes)
            goals.update((EXTREME_WITH_MODE, *pair) for pair in product(extremes, holding & self._modes))
        self._pool.append(_Observed(candidate, trace, frozenset(goals)))
        return trace

    def _pair(self, first: str, second: str) -> Goal:
        return PAIR_WITH_MODE if first in self._modes or second in self._modes else PAIR, first, second

    def _climb_extremes(self, until: int) -> None:
        """Drive each place's values up and down, and each branch to go both ways as often as it can."""
        candidates = self._candidates
        heights: list[Height] = []
        for place in sorted({place for each in self._pool for place in each.trace.ranges}):
            most_goes = -1 if place.endswith(RELATIVE) else 1
            heights += [partial(_size_at, place, LEAST, -1), partial(_size_at, place, MOST, most_goes)]
        for place in sorted({place for each in self._pool for place, _ in each.trace.outcomes}):
            heights.append(partial(_rarer_outcome_at, place))
        while self._pool and candidates.left > until:
            if heights:
                self._climb(candidates.stream.choice(heights), until)
            else:
                self._observe(candidates.screen(candidates.neighbour(self._any_input())))

    def _climb(self, height: Height, until: int) -> None:
        candidates = self._candidates

        def measure(data: Input) -> float:
            trace = self._observe(candidates.screen(data))
            return height(trace) if trace else -math.inf

        start = max(self._pool, key=lambda each: (height(each.trace), -each.candidate.cost))
        until = max(until, candidates.left - candidates.steps // FEWEST_CLIMBS)
        tries = climb(start.candidate.data, height(start.trace), candidates.neighbour, measure, PATIENCE)
        for _ in islice(tries, MAX_TRIES):
            if candidates.left < until:
                break

    def _any_input(self) -> Input:
        return self._candidates.stream.choice(self._pool).candidate.data

    def _proven_cover(self, pool: Sequence[_Observed], covered: Counter[Goal]) -> Iterable[Draft]:
        """The tests of a greedy cover of the pool. Only the inputs that the cover picks are proven."""
        proven: dict[int, Draft | None] = {}

        def accept(index: int) -> bool:
            # As the budget runs low, only ever cheaper inputs are proven.
            if PROOFS_LEFT * self._candidates.proof_cost(pool[index].candidate.cost) < self._candidates.left:
                why = "It has branches, values or pairs of conditions that the others lack."
                proven[index] = self._candidates.prove(pool[index].candidate, SEARCHED_GROUP, why)
            return proven.get(index) is not None

        goals = [each.goals for each in pool]
        for index in greedy_cover(goals, _worth, covered, accept):
            draft = proven[index]
            assert draft is not None
            yield draft
