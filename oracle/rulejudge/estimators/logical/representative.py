"""Voting by irredundant representative classifiers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rulejudge.estimators.logical.budget import Budget
from rulejudge.estimators.logical.terms import Order, Vocabulary
from rulejudge.estimators.logical.voting import RuleVoting, Side, check_positive, counted
from rulejudge_fast.correctors import representative_classifiers
from rulejudge_fast.covers.bitsets import Cover, Matrix


class RepresentativeVoting(RuleVoting):
    """GTP, or GTP+ with a rank limit, for categorical features.

    A rule of a class is a conjunction of terms that some object of the class has and no other training
    object has, and that cannot be made wider. It gives a new object that has it a vote for each training
    object that has it too. The votes are divided by the size of the class.

    `max_rank` is the most terms in a rule. The other parameters, and the attributes, are MonotoneCorrector's.
    """

    _voting = "representative"
    _advice = (
        "Try a small max_rank, such as 3, or the stochastic form of the corrector, "
        "MonotoneCorrector(draws=100); give features fewer values; or raise the limit."
    )

    def __init__(
        self,
        *,
        max_rank: int | None = None,
        order: Order = "equality",
        two_way: bool = True,
        inseparable: str = "raise",
        ties: str = "refuse",
        max_seconds: float | None = 60,
        max_rules: int | None = 1_000_000,
        verbose: bool = True,
    ) -> None:
        self.max_rank = max_rank
        self.order = order
        self.two_way = two_way
        self.inseparable = inseparable
        self.ties = ties
        self.max_seconds = max_seconds
        self.max_rules = max_rules
        self.verbose = verbose

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_positive("max_rank", self.max_rank)

    def _find_rules(self, sides: Sequence[Side], vocabulary: Vocabulary, budget: Budget) -> list[list[Cover]]:
        scales, wider = vocabulary.scale_of_term, vocabulary.successors()
        found = []
        for side in sides:
            budget.stage = side.name
            rules = representative_classifiers(
                side.own, side.others, scales, wider, self.max_rank, budget.tick
            )
            found.append(budget.collect(rules))
        return found

    def _full_vote(self, rules: Sequence[Cover], own: Matrix) -> int:
        return len(own)

    def _describe_rules(self, rules: Sequence[Cover], own: Matrix, limit: int | None) -> Iterator[str]:
        votes = Counter({rule: int(own[:, rule].all(axis=1).sum()) for rule in rules})
        for rule, count in votes.most_common(limit):
            yield f"{self._conjunction(rule)}: {counted(count, 'vote')}"
