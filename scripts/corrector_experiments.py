"""Redo the experiments in Genrikhov and Djukova's paper on logical correctors, as Markdown tables.

Times are CPU times. Example: python scripts/corrector_experiments.py 1 3
"""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import rulejudge
from rulejudge.datasets import tic_tac_toe
from rulejudge.estimators import MonotoneCorrector, NonMonotoneCorrector, RepresentativeVoting, boolean_matrix

Integers = NDArray[np.int64]
Table = Iterator[Sequence[object]]

TABLE_1_COVERS = {
    40: 76.2,
    60: 104.2,
    80: 169,
    100: 269.4,
    120: 861.3,
    140: 397,
    160: 422.6,
    180: 642.8,
    200: 1131.3,
}
"""The paper's mean number of minimum covers, by number of features."""
AS_IN_THE_PAPER: dict[str, Any] = {"draws": None, "ties": "refuse"}


class Result(NamedTuple):
    """Means over the splits. A split that gives no model counts as refusing every object."""

    accuracy: float
    balanced: float
    rules: float
    """The mean number of rules for one class."""
    seconds: float
    without_model: int

    @property
    def quality(self) -> str:
        return f"{self.accuracy:.3f}/{self.balanced:.3f}"


def cross_validate(model: Any, objects: Integers, classes: Integers) -> Result:
    """Score a model on ten stratified random splits, 80 to 20."""
    figures = []
    for train, test in StratifiedShuffleSplit(10, test_size=0.2, random_state=0).split(objects, classes):
        start = time.process_time()
        try:
            fitted = clone(model).fit(objects[train], classes[train])
        except rulejudge.NoAnswerError:
            figures.append([0, 0, 0, time.process_time() - start, 1])
            continue
        seconds, answers = time.process_time() - start, fitted.predict(objects[test])
        balanced = recall_score(classes[test], answers, labels=fitted.classes_, average="macro")
        rules = sum(map(len, getattr(fitted, "rules_", {}).values())) / len(fitted.classes_)
        figures.append([np.mean(answers == classes[test]), balanced, rules, seconds, 0])
    accuracy, balanced, rules, seconds, failures = np.mean(figures, axis=0)
    return Result(accuracy, balanced, rules, seconds, round(failures * len(figures)))


def papers_mkor(method: str = "auto") -> MonotoneCorrector:
    """Return MKOR as the paper sets it for tic-tac-toe."""
    return MonotoneCorrector(covers="irreducible", order="frequency", method=method, **AS_IN_THE_PAPER)


def random_binary_problem(features: int, seed: int) -> tuple[Integers, Integers]:
    return np.random.RandomState([features, seed]).randint(2, size=(20, features)), np.arange(20) % 2


def tic_tac_toe_data() -> tuple[Integers, Integers]:
    boards, classes = zip(*tic_tac_toe(), strict=True)
    return np.array(boards), np.array(classes)


def digits_data() -> tuple[Integers, Integers]:
    """A stand-in for the paper's "insult": 79 objects, binary features, and a class that is rare.

    The images are Alpaydin and Kaynak's handwritten digits (UCI), as scikit-learn ships them: 18 eights
    and 61 others. A pixel is 1 where it is darker than its median.
    """
    images, digits = load_digits(return_X_y=True)
    random = np.random.RandomState(0)
    eights, others = (random.permutation(np.flatnonzero(kind)) for kind in (digits == 8, digits != 8))
    rows = np.concatenate([eights[:18], others[:61]])
    return (images > np.median(images, axis=0))[rows].astype(np.int64), (digits[rows] == 8).astype(np.int64)


def table_1() -> Table:
    methods = "runc-m+", "alkor+", "auto"
    yield "Size", "Paper's q", "Mean q", "Median q", *(f"{method}, ms" for method in methods)
    for features, published in TABLE_1_COVERS.items():
        counts, times = [], []
        for seed in range(20):
            matrix, _, _, groups = boolean_matrix(*random_binary_problem(features, seed), 0)
            found = set()
            for method in methods:
                start = time.process_time()
                found.add(frozenset(rulejudge.minimum_covers(matrix, method, features=groups)))
                times.append(1000 * (time.process_time() - start))
            if len(found) > 1:
                raise SystemExit(f"the methods disagree on {features} features, seed {seed}")
            counts.append(len(found.pop()))
        means = np.reshape(times, (-1, len(methods))).mean(axis=0)
        yield f"20 x {features}", published, f"{np.mean(counts):.1f}", np.median(counts), *map(round, means)


def table_2() -> Table:
    yield "Method", "Q/Qb", "q", "Fit, s"
    for method in "runc-m", "alkor", "auto":
        model = papers_mkor(method)
        result = cross_validate(model, *tic_tac_toe_data())
        yield method, result.quality, f"{result.rules:.1f}", f"{result.seconds:.2f}"


def table_3() -> Table:
    one_way: dict[str, Any] = {"order": "frequency", "two_way": False, "inseparable": "skip"}
    forest, boosting = RandomForestClassifier(random_state=0), GradientBoostingClassifier(random_state=0)
    models = [
        ("MKOR, irreducible covers, frequency order", "0.99/0.99", papers_mkor()),
        (
            "MKOR, irreducible covers, equality",
            "",
            MonotoneCorrector(covers="irreducible", **AS_IN_THE_PAPER),
        ),
        ("MKOR, minimum covers, equality", "", MonotoneCorrector(**AS_IN_THE_PAPER)),
        ("Non-monotone corrector, minimum covers, equality", "", NonMonotoneCorrector(**AS_IN_THE_PAPER)),
        ("Random forest", "0.95/0.93", make_pipeline(OneHotEncoder(), forest)),
        ("Gradient boosting (the paper: LADTree)", "0.76/0.70", make_pipeline(OneHotEncoder(), boosting)),
        ("Naive Bayes", "0.64/0.71", CategoricalNB()),
        ("GTP, equality", "0.69/0.56", RepresentativeVoting(**AS_IN_THE_PAPER)),
        ("GTP, one-way frequency order", "0.69/0.56", RepresentativeVoting(**one_way, **AS_IN_THE_PAPER)),
        ("GTP+, rank 3, equality", "0.69/0.56", RepresentativeVoting(max_rank=3, **AS_IN_THE_PAPER)),
    ]
    yield "Classifier", "Paper's Q/Qb", "Q/Qb"
    for name, published, model in models:
        yield name, published, cross_validate(model, *tic_tac_toe_data()).quality


def table_4() -> Table:
    yield "w", "p", "Q/Qb", "Fit, ms", "q", "Splits without a model"
    designs = [(draws, share) for share in (0.2, 0.25) for draws in range(20, 201, 20)]
    objects, classes = digits_data()
    for draws, share in [(None, 1.0), *designs]:
        model = MonotoneCorrector(draws=draws, max_features=share, ties="refuse", max_seconds=None)
        result = cross_validate(model, objects, classes)
        figures = result.quality, round(1000 * result.seconds), f"{result.rules:.1f}", result.without_model
        yield draws or "no draws", round(share * objects.shape[1]), *figures


TABLES = {"1": table_1, "2": table_2, "3": table_3, "4": table_4}


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
def main(tables: tuple[str, ...]) -> None:
    for number in tables or TABLES:
        click.echo(f"\nTable {number}\n")
        for line, cells in enumerate(TABLES[number]()):
            click.echo(f"| {' | '.join(map(str, cells))} |")
            if line == 0:
                click.echo("|---" * len(cells) + "|")


if __name__ == "__main__":
    main()
