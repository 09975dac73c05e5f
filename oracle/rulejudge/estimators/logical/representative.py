"""Voting by irredundant representative classifiers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rulejudge.estimators.logical.budget import Budget
from rulejudge.estimators.logical.draws import Numbers
from rulejudge.estimators.logical.terms import Vocabulary
from rulejudge.estimators.logical.voting import RuleVoting, check_positive, counted
from rulejudge_fast.correctors import representative_classifiers
from rulejudge_fast.covers.bitsets import Cover, Matrix


@dataclass(kw_only=True, repr=False, eq=False)
class RepresentativeVoting(RuleVoting):
    """GTP, or GTP+ with a rank limit.

    A rule of a class is a conjunction of terms that some object of the class has and no other training
    object has, and that cannot be made wider. It gives a new object that has it a vote for each training
    object that has it too. The votes are divided by the size of the class.

    `max_rank` is the most terms in a rule, in place of `covers` and `method`. The other parameters, and the
    attributes, are MonotoneCorrector's.
    """

    _voting = "representative"
    max_rank: int | None = None

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_positive("max_rank", self.max_rank)

    def _find_rules(
        self, own: Matrix, others: Matrix, terms: Numbers, vocabulary: Vocabulary, budget: Budget
    ) -> Iterator[Cover]:
        budget.charge(len(own) * (200_000 + 10 * others.size))
        places = {term: place for place, term in enumerate(terms.tolist())}
        scales = [vocabulary.scale_of_term[term] for term in places]
        wider = [[places[other] for other in vocabulary.successors[term]] for term in places]
        tick = partial(budget.tick, work_of_a_node=1500 + 3 * len(others))
        return representative_classifiers(own, others, scales, wider, self.max_rank, tick)

    def _full_vote(self, rules: Sequence[Cover], own: Matrix) -> int:
        return len(own)

    def _describe_rules(self, rules: Sequence[Cover], own: Matrix, limit: int | None) -> Iterator[str]:
        votes = Counter({rule: int(own[:, rule].all(axis=1).sum()) for rule in rules})
        for rule, count in votes.most_common(limit):
            yield f"{self._conjunction(rule)}: {counted(count, 'vote')}"
