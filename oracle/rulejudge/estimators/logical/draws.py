"""Where rules are sought: in the whole training set, or in random draws from it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulejudge.estimators.logical.budget import Budget, BudgetError
from rulejudge.estimators.logical.terms import Vocabulary
from rulejudge.workers import local_processes
from rulejudge_fast.correctors import Voting, inseparable_pairs
from rulejudge_fast.covers.bitsets import Cover, Matrix

Numbers = NDArray[np.intp]

AUTO_WORK = 2_000_000_000
"""The work that "auto" allows a class. It is counted, not timed, so a busy machine finds the same model."""
AUTO_DRAWS = 100
AUTO_FEATURES = 8
AUTO_OBJECTS = 20, 10, 5, 2
"""The numbers of objects that a draw may take of the class, and of the rest. It takes the first in reach."""
AUTO_COVERS = 5
"""The most covers that a corrector keeps from a draw, or one with thousands would outvote all the others."""


class Side(NamedTuple):
    """One class against the rest. The tables hold distinct objects only."""

    name: str
    own: Matrix
    others: Matrix
    inseparable: int
    """How many pairs of them no term separates."""


@dataclass(frozen=True)
class RuleSearch:
    """All that a worker process needs to find each class's rules."""

    find: Callable[[Matrix, Matrix, Numbers, Vocabulary, Budget], Iterable[Cover]]
    """Finds rules for the pairs that some term separates, in tables that hold only the given terms."""
    sides: Sequence[Side]
    vocabulary: Vocabulary
    voting: Voting
    budget: Budget

    def exact(self, work: int | None = None) -> list[list[Cover]]:
        budget, terms = self.budget.for_task(), np.arange(len(self.vocabulary.feature_of_term))
        found = []
        for side in self.sides:
            budget.stage, budget.work_left = side.name, work
            found.append(budget.collect(self._rules(side.own, side.others, terms, budget)))
        return found

    def by_draws(self, draws: int, size: int, random: np.random.RandomState, jobs: int) -> list[list[Cover]]:
        """The paper's stochastic form, with `size` features in a draw."""
        tasks = (self._draw_terms(size, random) for _ in range(draws))
        if jobs == 1:
            return self._pool(map(self._within, tasks), draws)
        with local_processes(jobs) as executor:
            return self._pool(executor.map(self._within, tasks), draws)

    def by_samples(self, random: np.random.RandomState) -> list[list[Cover]]:
        """Each class's rules, from draws of objects as well as features.

        A few features seldom separate many objects.
        """
        for count in AUTO_OBJECTS[:-1]:
            with suppress(BudgetError):
                return self._sampled(count, random, 2 * AUTO_WORK)
        return self._sampled(AUTO_OBJECTS[-1], random, None)

    def _sampled(self, count: int, random: np.random.RandomState, work: int | None) -> list[list[Cover]]:
        budget, size = self.budget.for_task(), max(AUTO_FEATURES, isqrt(len(self.vocabulary.features)))
        most = None if self.voting == "representative" else AUTO_COVERS
        pools: list[set[Cover]] = [set() for _ in self.sides]
        for side, pool in zip(self.sides, pools, strict=True):
            budget.stage, budget.work_left = f"the draws for {side.name}", work
            for _ in range(AUTO_DRAWS):
                own, others = (
                    part[random.permutation(len(part))[:count]] for part in (side.own, side.others)
                )
                rules = self._rules(own, others, self._draw_terms(size, random), budget)
                pool.update(budget.collect(islice(rules, most)))
        return [list(pool) for pool in pools]

    def _draw_terms(self, size: int, random: np.random.RandomState) -> Numbers:
        features = random.permutation(len(self.vocabulary.features))[:size]
        return np.flatnonzero(np.isin(self.vocabulary.feature_of_term, features))

    def _rules(self, own: Matrix, others: Matrix, terms: Numbers, budget: Budget) -> Iterable[Cover]:
        numbers = terms.tolist()
        for rule in self.find(own[:, terms], others[:, terms], terms, self.vocabulary, budget):
            yield tuple(numbers[column] for column in rule)

    def _within(self, terms: Numbers) -> tuple[list[list[Cover]], int]:
        """Each class's rules from these terms, and the number of nodes visited."""
        budget, found = self.budget.for_task(), []
        for name, own, others, inseparable in self.sides:
            budget.stage = name
            # Only the pairs that all features together cannot separate are excused.
            pairs = inseparable_pairs(own[:, terms], others[:, terms], self.voting != "non-monotone")
            is_hopeless = any(islice(pairs, inseparable, None))
            found.append([] if is_hopeless else budget.collect(self._rules(own, others, terms, budget)))
        return found, budget.nodes

    def _pool(self, results: Iterable[tuple[list[list[Cover]], int]], draws: int) -> list[list[Cover]]:
        """Each class's rules from all the draws. A rule that several draws find counts once."""
        pools: list[set[Cover]] = [set() for _ in self.sides]
        for number, (found, nodes) in enumerate(results, start=1):
            self.budget.stage = f"draw {number} of {draws}"
            for pool, rules in zip(pools, found, strict=True):
                pool.update(self.budget.collect(set(rules) - pool))
            self.budget.tick(nodes)
        return [list(pool) for pool in pools]
