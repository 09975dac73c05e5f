"""Logical correctors: voting by sets of terms that together separate a class from the rest."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from rulejudge.estimators.logical.budget import Budget
from rulejudge.estimators.logical.draws import Numbers
from rulejudge.estimators.logical.terms import Vocabulary
from rulejudge.estimators.logical.voting import RuleVoting, check_choice, counted
from rulejudge_fast import covers as fast
from rulejudge_fast.correctors import pair_rows
from rulejudge_fast.covers.bitsets import Cover, Matrix, essential_rows

SEARCHES: dict[str, tuple[Callable[..., Iterator[Cover]], Sequence[str]]] = {
    "minimum": (fast.minimum_covers, fast.MINIMUM_METHODS),
    "irreducible": (fast.irreducible_covers, fast.IRREDUCIBLE_METHODS),
}


@dataclass(kw_only=True, repr=False, eq=False)
class Corrector(RuleVoting):
    """The training that both correctors share."""

    covers: str = "minimum"
    method: str = "auto"

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("covers", self.covers, list(SEARCHES))
        check_choice(f"method, for {self.covers} covers,", self.method, SEARCHES[self.covers][1])

    def _find_rules(
        self, own: Matrix, others: Matrix, terms: Numbers, vocabulary: Vocabulary, budget: Budget
    ) -> Iterator[Cover]:
        budget.charge(10 * len(own) * others.size)
        matrix = np.empty((0, len(terms)), dtype=np.bool_)
        for block in pair_rows(own, others, self._voting == "monotone"):
            budget.tick()
            matrix = essential_rows(np.concatenate([matrix, block[block.any(axis=1)]]), budget.tick)
            budget.check_cells(matrix.size)
        if len(matrix):
            search, _ = SEARCHES[self.covers]
            tick = partial(budget.tick, work_of_a_node=5000 + matrix.size // 8)
            yield from search(
                matrix, self.method, features=vocabulary.feature_of_term[terms].tolist(), tick=tick
            )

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
    """MKOR, the monotone logical corrector.

    A rule of a class is a set of terms, such as `colour = red`, in which each object of the class has a term
    that any given object of another class lacks. For each rule, each training object of the class votes for
    a new object that has all its terms from that rule. The class with the largest fraction of votes wins.

    Parameters
    ----------
    covers : "minimum" or "irreducible"
        Which rules vote: the smallest, or all from which no term can go.
    order : "equality", "frequency", "numeric" or dict
        A term accepts its value and those before it in the order. A dict maps a feature's name or number to
        one of these words, or to ascending lists of values: {"size": [["S", "M", "L"]]}.
    two_way : bool
        Whether each order is also taken in reverse.
    n_bins : int or None
        The most bins for a column that has fractions, or over 49 whole numbers. None bins nothing.
    draws : "auto", int or None
        A number gives the stochastic form, which pools the rules of that many random sets of features. None
        gives the exact form. "auto" is exact unless that is out of reach, and then draws objects too.
    max_features : int or float
        The number of features in each of a given number of draws, or their fraction.
    random_state, n_jobs
        The seed of the draws, and the processes for a given number of them. The model ignores `n_jobs`.
    method : str
        "auto"; "runc-m+" or "alkor+" for minimum covers; "runc-m" or "alkor" for irreducible ones.
    inseparable : "auto", "raise" or "skip"
        What to do about objects of different classes that no term separates. "auto" skips them only if a
        feature was binned, as binning can make them.
    ties : "first" or "refuse"
        Whether `predict` answers equal top scores with the first such class or with `refusal_label_`.
    max_seconds, max_rules : number or None
        The budget of a fit. Passing either raises BudgetError.
    verbose : bool
        Whether a long fit writes a line to standard error every five seconds.

    Attributes
    ----------
    rules_ : dict
        For each class, its rules as tuples of terms. `describe()` shows them as text.
    stochastic_ : bool
        Whether the rules come from random draws.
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
