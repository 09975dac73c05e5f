"""What the logical classifiers share: fitting, voting, refusing, and showing their rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from rulejudge.estimators.logical.budget import Budget, BudgetError
from rulejudge.estimators.logical.draws import AUTO_WORK, Numbers, RuleSearch, Side
from rulejudge.estimators.logical.terms import Order, Term, Vocabulary
from rulejudge.estimators.tables import read_classes, read_columns
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.printable import printable
from rulejudge.workers import core_count
from rulejudge_fast import correctors as fast
from rulejudge_fast.covers.bitsets import Cover, Matrix

PAIRS_IN_A_MESSAGE = 5
MAX_INSEPARABLE_PAIRS = 1_000_000
MAX_DRAWS = 100_000


class InseparableError(NoAnswerError, ValueError):
    """Training objects of different classes are equal or comparable, so that no rule tells them apart."""

    pairs: list[tuple[int, int]]


@dataclass(kw_only=True, repr=False, eq=False)
class RuleVoting(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """Finds rules for each class, and gives a new object to the class whose rules vote for it most."""

    _voting: ClassVar[fast.Voting]

    order: Order = "equality"
    two_way: bool = True
    n_bins: int | None = 5
    draws: int | str | None = "auto"
    max_features: int | float = 0.25
    random_state: Any = 0
    n_jobs: int | None = None
    inseparable: str = "auto"
    ties: str = "first"
    max_seconds: float | None = 60
    max_rules: int | None = 1_000_000
    verbose: bool = True

    @abstractmethod
    def _find_rules(
        self, own: Matrix, others: Matrix, terms: Numbers, vocabulary: Vocabulary, budget: Budget
    ) -> Iterator[Cover]:
        """A class's rules, as columns of the tables, which hold these terms."""

    @abstractmethod
    def _full_vote(self, rules: Sequence[Cover], own: Matrix) -> int:
        """What a class's votes are divided by."""

    @abstractmethod
    def _describe_rules(self, rules: Sequence[Cover], own: Matrix, limit: int | None) -> Iterator[str]:
        """Lines that show at most `limit` of a class's rules."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the rules, or raise BudgetError or InseparableError and stay unfitted."""
        for learnt in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, learnt)
        self._check_parameters()
        budget = Budget(self.max_seconds, self.max_rules, self.verbose)
        columns, labels = read_columns(self, X, y)
        classes, numbers = read_classes(labels)
        vocabulary = Vocabulary(columns, self.order, self.two_way, self.n_bins)
        budget.check_cells(len(labels) * len(vocabulary.scale_of_term))
        table = vocabulary.table(columns)
        sides, pairs = self._split(table, numbers, classes, budget)
        is_binned = any(feature.edges for feature in vocabulary.features)
        if pairs and (self.inseparable == "raise" or (self.inseparable == "auto" and not is_binned)):
            raise _inseparable_error(pairs, 'Remove them, or pass inseparable="skip".')
        search = RuleSearch(self._find_rules, sides, vocabulary, self._voting, budget)
        found, self.stochastic_ = self._search(search)
        covers = list(map(sorted, found))

        terms = {number: vocabulary.term(number) for number in set(chain(*chain(*covers)))}
        self._vocabulary, self._covers = vocabulary, covers
        self._own = [table[numbers == number] for number in range(len(classes))]
        self.classes_ = classes
        self.inseparable_pairs_ = pairs
        self.refusal_label_ = _unused_label(classes.tolist())
        self.rules_: dict[Any, list[tuple[Term, ...]]] = {
            label: [tuple(terms[number] for number in rule) for rule in rules]
            for label, rules in zip(classes.tolist(), covers, strict=True)
        }
        return self

    def scores(self, X: ArrayLike) -> list[list[Fraction]]:
        """For each object, the exact score of each class in `classes_`."""
        check_is_fitted(self)
        queries = self._vocabulary.table(read_columns(self, X)[0])
        voters = list(zip(self._covers, self._own, strict=True))
        votes = [fast.count_votes(rules, own, queries, self._voting) for rules, own in voters]
        return fast.shares(votes, [self._full_vote(rules, own) for rules, own in voters])

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """The scores as floats; with two classes, the second's less the first's."""
        scores = self.scores(X)
        if len(self.classes_) == 2:
            return np.array([second - first for first, second in scores], dtype=np.float64)
        return np.array(scores, dtype=np.float64)

    def refuses(self, X: ArrayLike) -> NDArray[np.bool_]:
        """For each object, whether several classes have the top score."""
        return np.array([fast.decide(row) == fast.REFUSAL for row in self.scores(X)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the top score. A tie gives the first such class, unless ties="refuse"."""
        scores = self.scores(X)
        picks = [row.index(max(row)) if self.ties == "first" else fast.decide(row) for row in scores]
        labels = np.append(self.classes_, self.refusal_label_) if fast.REFUSAL in picks else self.classes_
        return labels[picks]

    def describe(self, limit: int | None = 5) -> str:
        """The rules as text, by feature name. Each list stops after `limit` entries; None shows all."""
        check_is_fitted(self)
        lines = []
        for label, rules, own in zip(self.classes_.tolist(), self._covers, self._own, strict=True):
            lines.append(
                f"class {printable(str(label))}: {counted(len(rules), 'rule')}, {counted(len(own), 'object')}"
            )
            lines += [f"  {line}" for line in self._describe_rules(rules, own, limit)]
            if limit is not None and len(rules) > limit:
                lines.append(f"  ... and {counted(len(rules) - limit, 'more rule')}")
        return "\n".join(lines)

    def _conjunction(self, terms: Sequence[int]) -> str:
        return " and ".join(str(self._vocabulary.term(number)) for number in terms) or "anything"

    def _check_parameters(self) -> None:
        check_choice("two_way", self.two_way, (True, False))
        check_choice("inseparable", self.inseparable, ("auto", "raise", "skip"))
        check_choice("ties", self.ties, ("refuse", "first"))
        check_positive("max_seconds", self.max_seconds, Real)
        check_positive("max_rules", self.max_rules)
        if isinstance(self.draws, str):
            check_choice("draws, unless it is a number or None,", self.draws, ["auto"])
        else:
            check_positive("draws", self.draws)
            if (self.draws or 0) > MAX_DRAWS:
                raise ValueError(f"draws must be at most {MAX_DRAWS:,}, not {self.draws}")
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise ValueError(
                f"n_jobs must be a number of processes, or -1 for all cores, not {self.n_jobs!r}"
            )

    def _search(self, search: RuleSearch) -> tuple[list[list[Cover]], bool]:
        """Each class's rules, and whether they come from random draws."""
        random = check_random_state(self.random_state)
        if self.draws is None:
            return search.exact(), False
        if isinstance(self.draws, str):
            with suppress(BudgetError):
                return search.exact(AUTO_WORK), False
            return search.by_samples(random), True

        size, jobs = self._features_in_a_draw(len(search.vocabulary.features)), self.n_jobs or 1
        jobs = min(self.draws, jobs if jobs > 0 else max(1, core_count() + 1 + jobs))
        pools = search.by_draws(self.draws, size, random, jobs)
        for side, pool in zip(search.sides, pools, strict=True):
            if not pool and side.inseparable < len(side.own) * len(side.others):
                raise NoAnswerError(
                    f"none of {counted(self.draws, 'draw')} of {counted(size, 'feature')} separates "
                    f"{side.name} from the rest; raise max_features or draws"
                )
        return pools, True

    def _features_in_a_draw(self, count: int) -> int:
        wanted: Any = self.max_features
        if isinstance(wanted, Integral) and 1 <= int(wanted) <= count:
            return int(wanted)
        if isinstance(wanted, Real) and 0 < float(wanted) <= 1:
            return max(1, round(float(wanted) * count))
        raise ValueError(
            f"max_features must be a fraction up to 1.0 or a count up to {count}, not {wanted!r}"
        )

    def _split(
        self, table: Matrix, numbers: NDArray[np.intp], classes: NDArray[Any], budget: Budget
    ) -> tuple[list[Side], list[tuple[int, int]]]:
        """Each class against the rest, and the inseparable pairs of rows, naming a repeated row only once."""
        keys = zip(map(bytes, np.packbits(table, axis=1)), numbers.tolist(), strict=True)
        first_rows: dict[tuple[bytes, int], int] = {}
        for row, key in enumerate(keys):
            first_rows.setdefault(key, row)
        rows = np.array(list(first_rows.values()))
        sides, found = [], set()
        for number, label in enumerate(classes.tolist()):
            own, others = rows[numbers[rows] == number], rows[numbers[rows] != number]
            count = 0
            for i, j in fast.inseparable_pairs(table[own], table[others], self._voting != "non-monotone"):
                budget.tick()
                found.add((int(min(own[i], others[j])), int(max(own[i], others[j]))))
                count += 1
                if len(found) > MAX_INSEPARABLE_PAIRS:
                    advice = f"There are over {MAX_INSEPARABLE_PAIRS:,} such pairs, too many to skip."
                    raise _inseparable_error(sorted(found), advice)
            sides.append(Side(f"class {label!r}", table[own], table[others], count))
        return sides, sorted(found)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rules_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


def check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {tuple(choices)}, not {value!r}")


def check_positive(name: str, value: Any, kind: type = Integral) -> None:
    if value is not None and not (isinstance(value, kind) and value > 0):  # type: ignore[operator]
        noun = "whole number" if kind is Integral else "number"
        raise ValueError(f"{name} must be a positive {noun} or None, not {value!r}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _unused_label(classes: list[Any]) -> int | str:
    if not isinstance(classes[0], str):
        return min(-1, int(classes[0]) - 1)
    label = "refused"
    while label in classes:
        label += "_"
    return label


def _inseparable_error(pairs: list[tuple[int, int]], advice: str) -> InseparableError:
    shown = ", ".join(f"{first} and {second}" for first, second in pairs[:PAIRS_IN_A_MESSAGE])
    more = (
        f", and {counted(len(pairs) - PAIRS_IN_A_MESSAGE, 'more pair')}" if pairs[PAIRS_IN_A_MESSAGE:] else ""
    )
    error = InseparableError(
        f"no rule can separate training rows {shown}{more} (counting from 0): they are in different classes, "
        f"but equal, or comparable under the order. {advice}"
    )
    error.pairs = pairs
    return error
