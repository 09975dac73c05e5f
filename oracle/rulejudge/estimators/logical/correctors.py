"""Logical correctors: voting by sets of terms that together separate a class from the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from rulejudge.errors import NoAnswerError
from rulejudge.estimators.logical.budget import Budget
from rulejudge.estimators.logical.terms import Order, Vocabulary
from rulejudge.estimators.logical.voting import RuleVoting, Side, check_choice, check_positive, counted
from rulejudge.workers import core_count, local_processes
from rulejudge_fast import covers as fast
from rulejudge_fast.correctors import pair_rows
from rulejudge_fast.covers.bitsets import Cover, Matrix, essential_rows

MAX_DRAWS = 100_000
SEARCHES: dict[str, tuple[Callable[..., Iterator[Cover]], Sequence[str]]] = {
    "minimum": (fast.minimum_covers, fast.MINIMUM_METHODS),
    "irreducible": (fast.irreducible_covers, fast.IRREDUCIBLE_METHODS),
}


@dataclass(frozen=True)
class CoverSearch:
    """All that a worker process needs to find each class's covers."""

    sides: Sequence[Side]
    feature_of_term: NDArray[np.intp]
    monotone: bool
    covers: str
    method: str
    budget: Budget

    def within(self, features: NDArray[np.intp]) -> tuple[list[list[Cover]], int]:
        """Each class's covers by the terms of these features, and the number of nodes visited."""
        budget = self.budget.for_task()
        terms = np.flatnonzero(np.isin(self.feature_of_term, features))
        return [budget.collect(self._covers(side, terms, budget)) for side in self.sides], budget.nodes

    def _covers(self, side: Side, terms: NDArray[np.intp], budget: Budget) -> Iterator[Cover]:
        budget.stage = side.name
        matrix, zero_rows = np.empty((0, len(terms)), dtype=np.bool_), 0
        for block in pair_rows(side.own[:, terms], side.others[:, terms], self.monotone):
            budget.tick()
            separated = block.any(axis=1)
            zero_rows += int(np.count_nonzero(~separated))
            # Only the pairs that all features together cannot separate are excused.
            if zero_rows > side.inseparable:
                return
            matrix = essential_rows(np.concatenate([matrix, block[separated]]), budget.tick)
            budget.check_cells(matrix.size)
        if not len(matrix):
            return
        search, _ = SEARCHES[self.covers]
        numbers, features = terms.tolist(), self.feature_of_term[terms].tolist()
        for cover in search(matrix, self.method, features=features, tick=budget.tick):
            yield tuple(numbers[column] for column in cover)


class Corrector(RuleVoting):
    """The training that both correctors share."""

    _advice = (
        "Try the stochastic form, such as draws=100 and max_features=0.2, which searches a few features at a "
        "time (lower max_features if draws is set already); give features fewer values; or raise the limit."
    )

    def __init__(
        self,
        *,
        covers: str = "minimum",
        order: Order = "equality",
        two_way: bool = True,
        draws: int | None = None,
        max_features: int | float = 0.25,
        random_state: Any = None,
        n_jobs: int | None = None,
        method: str = "auto",
        inseparable: str = "raise",
        ties: str = "refuse",
        max_seconds: float | None = 60,
        max_rules: int | None = 1_000_000,
        verbose: bool = True,
    ) -> None:
        self.covers = covers
        self.order = order
        self.two_way = two_way
        self.draws = draws
        self.max_features = max_features
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.method = method
        self.inseparable = inseparable
        self.ties = ties
        self.max_seconds = max_seconds
        self.max_rules = max_rules
        self.verbose = verbose

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("covers", self.covers, list(SEARCHES))
        check_choice(f"method, for {self.covers} covers,", self.method, SEARCHES[self.covers][1])
        check_positive("draws", self.draws)
        if (self.draws or 0) > MAX_DRAWS:
            raise ValueError(f"draws must be at most {MAX_DRAWS:,}, not {self.draws}")
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise ValueError(
                f"n_jobs must be a number of processes, or -1 for all cores, not {self.n_jobs!r}"
            )

    def _find_rules(self, sides: Sequence[Side], vocabulary: Vocabulary, budget: Budget) -> list[list[Cover]]:
        monotone, count = self._voting == "monotone", len(vocabulary.names)
        search = CoverSearch(sides, vocabulary.feature_of_term, monotone, self.covers, self.method, budget)
        if self.draws is None:
            return search.within(np.arange(count))[0]

        size, random = self._features_in_a_draw(count), check_random_state(self.random_state)
        draws = (random.permutation(count)[:size] for _ in range(self.draws))
        jobs = self.n_jobs or 1
        jobs = min(self.draws, jobs if jobs > 0 else max(1, core_count() + 1 + jobs))
        if jobs == 1:
            pools = self._pool(map(search.within, draws), len(sides), budget)
        else:
            with local_processes(jobs) as executor:
                pools = self._pool(executor.map(search.within, draws), len(sides), budget)
        for side, pool in zip(sides, pools, strict=True):
            if not pool and side.inseparable < len(side.own) * len(side.others):
                raise NoAnswerError(
                    f"none of {counted(self.draws, 'draw')} of {counted(size, 'feature')} separates "
                    f"{side.name} from the rest; raise max_features or draws"
                )
        return [list(pool) for pool in pools]

    def _features_in_a_draw(self, count: int) -> int:
        wanted: Any = self.max_features
        if isinstance(wanted, Integral) and 1 <= int(wanted) <= count:
            return int(wanted)
        if isinstance(wanted, Real) and 0 < float(wanted) <= 1:
            return max(1, round(float(wanted) * count))
        raise ValueError(f"max_features must be a share up to 1.0 or a count up to {count}, not {wanted!r}")

    def _pool(
        self, results: Iterable[tuple[list[list[Cover]], int]], classes: int, budget: Budget
    ) -> list[set[Cover]]:
        """A cover that several draws find counts once."""
        pools: list[set[Cover]] = [set() for _ in range(classes)]
        for number, (found, nodes) in enumerate(results, start=1):
            budget.stage = f"draw {number} of {self.draws}"
            for pool, covers in zip(pools, found, strict=True):
                pool.update(budget.collect(set(covers) - pool))
            budget.tick(nodes)
        return pools

    def _full_vote(self, rules: Sequence[Cover], own: Matrix) -> int:
        return len(rules) * len(own)

    def _describe_rules(self, rules: Sequence[Cover], own: Matrix, limit: int | None) -> Iterator[str]:
        which = "at least" if self._voting == "monotone" else "exactly"
        for rule in sorted(rules, key=len)[:limit]:
            yield f"of {', '.join(self._conjunction([term]) for term in rule)}, an object that has {which}"
            patterns = Counter(tuple(compress(rule, response)) for response in own[:, rule])
            for pattern, count in patterns.most_common(limit):
                yield f"  {self._conjunction(pattern) if pattern else 'none'}: {counted(count, 'vote')}"
            if limit is not None and len(patterns) > limit:
                yield f"  ... and {counted(len(patterns) - limit, 'more pattern')}"


class MonotoneCorrector(Corrector):
    """MKOR, the monotone logical corrector, for categorical features.

    A rule of a class is a set of terms, such as `colour = red`, in which each object of the class has a term
    that any given object of another class lacks. For each rule, each training object of the class votes for
    a new object that has all its terms from that rule. The class with the largest share of votes wins.

    Parameters
    ----------
    covers : "minimum" or "irreducible"
        Which rules vote: the smallest, or all from which no term can go.
    order : "equality", "frequency", "numeric" or dict
        A term accepts its value and those before it in the order. A dict maps a feature's name or number to
        one of these words, or to ascending lists of values: {"size": [["S", "M", "L"]]}.
    two_way : bool
        Whether each order is also taken in reverse.
    draws : int or None
        The stochastic form: pool the covers of so many random sets of features.
    max_features : int or float
        The number of features in a draw, or their share.
    random_state, n_jobs
        The seed of the draws, and the number of processes for them. The model does not depend on `n_jobs`.
    method : str
        "auto"; "runc-m+" or "alkor+" for minimum covers; "runc-m" or "alkor" for irreducible ones.
    inseparable : "raise" or "skip"
        What to do about objects of different classes that no term separates.
    ties : "refuse" or "first"
        Whether `predict` answers equal top scores with `refusal_label_` or with the first such class.
    max_seconds, max_rules : number or None
        The budget of a fit. Passing either raises BudgetError.
    verbose : bool
        Whether a long fit writes a line to standard error every five seconds.

    Attributes
    ----------
    rules_ : dict
        For each class, its rules as tuples of terms. `describe()` shows them as text.
    inseparable_pairs_ : list
        The pairs of training rows that were skipped.
    refusal_label_ : int or str
        -1 or "refused", moved aside if a class has that name.
    """

    _voting = "monotone"


class NonMonotoneCorrector(Corrector):
    """The logical corrector with an arbitrary correcting function. Its parameters are MonotoneCorrector's.

    A rule is a set of terms on which any two objects, one inside the class and one outside, differ. A
    training object votes only for a new object that has exactly its terms from that rule.
    """

    _voting = "non-monotone"
