"""Searching for fair tests on which wrong solutions fail, or that reach a limit."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from rulejudge.define import Answer, Input, Mistake
from rulejudge.define.questions import Question
from rulejudge.diagnosis.mistakes import caught
from rulejudge.generation.candidates import Candidate, Candidates
from rulejudge.generation.climb import climb
from rulejudge.generation.draw import Draft
from rulejudge.generation.recipes import draw_input
from rulejudge.schema.edit import mutate_cell

SEARCHED_GROUP = "searched"
MIN_DRAWS = 4
"""The number of inputs that are drawn whatever they cost, since a target may need the largest ones."""
PATIENCE = 120
SMALLEST_GAP, WIDEST_GAP = 30, 1e6
"""The bounds on the gap that a search aims for.

A closer comparison is not confirmed as fair, and even float32 decides a wider one rightly.
"""
CLOSENESS_RUNS = 12
"""The cost of watching a run's comparisons, in plain runs."""
MAX_UNFAIR = 25
"""The number of unfair inputs after which a solution that errs only on those, as on ties, is given up."""
MISSES_KEPT = 12
LEAST_ERROR = 1e-8
"""The least error to climb on, as a fraction of what is allowed.

A smaller one is rounding, which no climb can turn into a fair test.
"""
CLEARLY = 2
"""The multiple of the tolerance by which a found test shows its mistake, so that other versions fail too."""


class Target(NamedTuple):
    """Something that tests should catch."""

    name: str
    error: Callable[[Input, Answer], float]
    """Its error on an input with this answer, as a multiple of what is allowed."""
    wanted: int = 1
    aims: Sequence[Sequence[str]] = ((),)
    """Lists of bounds, which draws take turns to reach."""
    concerns: Callable[[Input], bool] = lambda data: True
    """Whether it can err on an input at all."""
    least_error: float = LEAST_ERROR

    @classmethod
    def of(cls, question: Question[Any], mistake: Mistake[Any], wanted: int = 1) -> "Target":
        def error(data: Input, answer: Answer) -> float:
            return question.comparator.error(mistake.run(data), answer, data)

        return cls(mistake.name, error, wanted)


class Misses:
    """Why the inputs that concern a target have not become its tests."""

    def __init__(self) -> None:
        self.passed = 0
        """The number of inputs on which it was within the tolerance."""
        self.nearest: tuple[float, Input] | None = None
        """The largest of those errors, with its input."""
        self.refused = 0
        """The number of inputs that were illegal or unfair."""
        self.examples: list[Input] = []
        """The first of those."""

    def refuse(self, data: Input) -> None:
        self.refused += 1
        if len(self.examples) < MISSES_KEPT:
            self.examples.append(data)


class Search:
    def __init__(
        self, candidates: Candidates, targets: Iterable[Target], group: str = SEARCHED_GROUP
    ) -> None:
        self._candidates, self._group, self._targets = candidates, group, list(targets)
        self._wanted = Counter({each.name: each.wanted for each in self._targets})
        self._unfair: Counter[str] = Counter()
        self._found: list[Draft] = []
        self.misses: defaultdict[str, Misses] = defaultdict(Misses)

    def by_errors(self, starts: Iterable[Input] = ()) -> list[Draft]:
        """The tests found by following the targets' errors.

        Changes of the starting inputs and random draws go first. Then each largest error is climbed.
        """
        candidates = self._candidates
        for start in starts:
            for _ in range(PATIENCE):
                if self._open() and candidates.left > candidates.steps * 3 // 4:
                    self._try(candidates.screen(candidates.neighbour(start)), self._open())
        self._draw(candidates.steps // 2)
        climbs = [each for each in self._open() if self._nearest_error(each) > each.least_error]
        for done, target in enumerate(sorted(climbs, key=self._nearest_error, reverse=True)):
            self._climb(target, candidates.left // min(len(climbs) - done, 4))
        self._draw(0)
        return self._found

    def by_small_gaps(self) -> list[Draft]:
        """The tests found by narrowing the closest comparison.

        A solution that only chooses coarsely errs by nothing or by much, so the climb is on the gap.
        """
        candidates, stream = self._candidates, self._candidates.stream
        closeness = candidates.question.jury().closeness
        while closeness and candidates.left > 0 and self._open():
            start = draw_input(
                candidates.question.input, stream, 0, narrowing=stream.choice([1, 1, 10, 1000])
            )
            measure = partial(self._narrowness, closeness)
            if (height := measure(start)) == -math.inf:
                continue
            for data, reached in climb(start, height, partial(mutate_cell, stream=stream), measure, PATIENCE):
                if candidates.left < 0:
                    break
                if reached > max(height, -WIDEST_GAP):
                    height = reached
                    self._try(candidates.solved(data), self._open())
        return self._found

    def _narrowness(self, closeness: Callable[[Input], float], data: Input) -> float:
        if not (candidate := self._candidates.screen(data)) or not candidate.answer:
            return -math.inf
        self._candidates.left -= CLOSENESS_RUNS * candidate.cost
        return -gap if (gap := closeness(data)) > SMALLEST_GAP else -math.inf

    def _open(self) -> list[Target]:
        return [
            each
            for each in self._targets
            if self._wanted[each.name] > 0 and self._unfair[each.name] < MAX_UNFAIR
        ]

    def _nearest_error(self, target: Target) -> float:
        nearest = self.misses[target.name].nearest
        return nearest[0] if nearest else 0.0

    def _draw(self, until: int) -> None:
        """Draw until the budget is down to `until` steps."""
        candidates = self._candidates
        draws = candidates.draws(self._aim)
        least = MIN_DRAWS if until else 0
        while self._open() and (candidates.left > until or least > 0):
            self._try(next(draws), self._open())
            least -= 1

    def _aim(self) -> list[str]:
        """The bounds that the next draw must reach.

        Half of the draws aim at all the targets at once, since one test for all makes a smaller pack.
        """
        stream, targets = self._candidates.stream, [each for each in self._open() if any(each.aims)]
        if not targets:
            return []
        chosen = targets if stream.between(0, 1) else [stream.choice(targets)]
        return [end for each in chosen for end in stream.choice(each.aims)]

    def _climb(self, target: Target, steps: int) -> None:
        candidates, nearest = self._candidates, self.misses[target.name].nearest
        assert nearest is not None
        until = candidates.left - steps

        def measure(data: Input) -> float:
            return self._try(candidates.screen(data), [target]).get(target.name, -math.inf)

        for _ in climb(nearest[1], nearest[0], candidates.neighbour, measure, PATIENCE):
            if candidates.left < until or target not in self._open():
                break

    def _try(self, candidate: Candidate | None, targets: Sequence[Target]) -> dict[str, float]:
        """Make a test of a catch, and return the errors of the targets that fall short of that."""
        if not candidate or not candidate.cost:
            return {}
        data, answer = candidate.data, candidate.answer
        targets = [each for each in targets if each.concerns(data)]
        if answer is None:
            for each in targets:
                self.misses[each.name].refuse(data)
            return {}
        cost = len(targets) * candidate.cost
        if not self._candidates.can_afford(cost // 4) and not any(any(each.aims) for each in targets):
            return {}
        self._candidates.left -= cost
        errors = {each.name: each.error(data, answer) for each in targets}
        hits = [name for name, error in errors.items() if error > CLEARLY]
        if hits and not self._keep(candidate, hits):
            self._unfair.update(hits)
            for name in hits:
                self.misses[name].refuse(data)
        near = {name: error for name, error in errors.items() if name not in hits}
        for name, error in near.items():
            misses = self.misses[name]
            misses.passed += 1
            if not misses.nearest or error > misses.nearest[0]:
                misses.nearest = error, data
        return near

    def _keep(self, candidate: Candidate, hits: Sequence[str]) -> bool:
        def catches(answer: Answer) -> frozenset[str]:
            return caught(
                {each.name: each.error(candidate.data, answer) for each in self._targets if each.name in hits}
            )

        draft = self._candidates.prove(candidate, self._group, f"A search found it for: {hits[0]}.", catches)
        if draft:
            self._wanted.subtract(draft.catches)
            self._found.append(draft)
        return draft is not None
