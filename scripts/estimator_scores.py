"""Cross-validate the estimators beside scikit-learn's on its bundled data sets, as Markdown tables."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import click
from sklearn.base import is_classifier
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris, load_wine
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.model_selection import KFold, StratifiedKFold, cross_validate

from rulejudge import NoAnswerError
from rulejudge.estimators import (
    BoostedTreesRegressor,
    MonotoneCorrector,
    NonMonotoneCorrector,
    OneRuleBoostingClassifier,
    RepresentativeVoting,
)

CLASSIFIERS = [
    OneRuleBoostingClassifier(),
    OneRuleBoostingClassifier(learning_rate=0.3),
    MonotoneCorrector(verbose=False),
    NonMonotoneCorrector(verbose=False),
    RepresentativeVoting(verbose=False),
    GradientBoostingClassifier(random_state=0),
]
REGRESSORS = [
    BoostedTreesRegressor(),
    BoostedTreesRegressor(n_estimators=100, learning_rate=0.1),
    GradientBoostingRegressor(random_state=0),
]


def score(model: Any, load: Callable[..., Any]) -> str:
    """The mean score of five shuffled folds, and the CPU time of one. A star marks random draws."""
    cv = (StratifiedKFold if is_classifier(model) else KFold)(5, shuffle=True, random_state=0)
    start = time.process_time()
    try:
        folds = cross_validate(
            model, *load(return_X_y=True), cv=cv, return_estimator=True, error_score="raise"
        )
    except NoAnswerError as error:
        return type(error).__name__
    star = "*" * any(getattr(fitted, "stochastic_", False) for fitted in folds["estimator"])
    return f"{folds['test_score'].mean():.2f}{star} ({(time.process_time() - start) / 5:.2f} s)"


def show(models: Sequence[Any], loaders: Sequence[Callable[..., Any]]) -> None:
    click.echo(f"\n| Model | {' | '.join(load.__name__.removeprefix('load_') for load in loaders)} |")
    click.echo("|---" * (1 + len(loaders)) + "|")
    for model in models:
        click.echo(f"| `{model}` | {' | '.join(score(model, load) for load in loaders)} |")


@click.command(help=__doc__)
def main() -> None:
    show(CLASSIFIERS, [load_breast_cancer, load_wine, load_iris, load_digits])
    show(REGRESSORS, [load_diabetes])


if __name__ == "__main__":
    main()
