"""The limits on a search for rules, and the draws that take over beyond them."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import NotFittedError

from rulejudge import NoAnswerError
from rulejudge.estimators import (
    BudgetError,
    MonotoneCorrector,
    RepresentativeVoting,
)
from rulejudge.estimators.logical import budget, draws, voting
from rulejudge_reference import correctors as reference
from tests.oracle.estimators.logical import FRUIT, NAMES, every_kind, noise


def test_the_stochastic_form_pools_the_minimum_covers_of_its_draws():
    objects, classes = noise(12, 16)
    model = MonotoneCorrector(draws=6, max_features=8, random_state=3).fit(objects, classes)
    random, expected = np.random.RandomState(3), set()
    for _ in range(6):
        features = np.sort(random.permutation(16)[:8])
        for cover in reference.mkor(objects[:, features].tolist(), classes.tolist(), []).covers[1]:
            expected.add(tuple(f"x{features[feature]} = {value}" for feature, value in cover))
    assert len(expected) > 6
    assert sorted(tuple(map(str, rule)) for rule in model.rules_[1]) == sorted(expected)


@pytest.mark.slow
def test_the_stochastic_form_depends_on_its_seed_and_not_on_the_processes():
    def rules(seed, jobs):
        return MonotoneCorrector(draws=8, random_state=seed, n_jobs=jobs).fit(*noise(16, 40)).rules_

    assert rules(1, None) == rules(1, 2) != rules(2, None)


def test_draws_that_separate_nothing_are_an_error():
    with pytest.raises(NoAnswerError, match="none of 5 draws of 2 features separates class 0"):
        MonotoneCorrector(draws=5, max_features=2).fit(*noise(30, 20))


@every_kind
@pytest.mark.parametrize("limit", [{"max_seconds": 0.2}, {"max_rules": 3}])
def test_a_spent_budget_points_to_the_stochastic_form_and_leaves_no_model(kind, limit):
    model = kind(draws=None).fit([[0], [1]], [0, 1]).set_params(**limit)
    objects, classes = noise(200, 100) if "max_seconds" in limit else noise(6, 40)
    with pytest.raises(BudgetError, match=f"{next(iter(limit))}.*stochastic form"):
        model.fit(objects, classes)
    with pytest.raises(NotFittedError):
        model.predict(objects)


@pytest.mark.filterwarnings("error")
def test_the_budget_holds_in_worker_processes():
    with pytest.raises(BudgetError, match="max_seconds"):
        MonotoneCorrector(draws=20, max_features=0.9, n_jobs=2, max_seconds=0.5).fit(*noise(200, 100))


def test_a_matrix_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "MAX_CELLS", 5000)
    with pytest.raises(BudgetError, match="more than 5,000 cells, at class 0"):
        MonotoneCorrector(draws=None).fit(*noise(30, 30))


@pytest.mark.parametrize("verbose", [True, False])
def test_a_long_fit_shows_progress(verbose, monkeypatch, capsys):
    monkeypatch.setattr(budget, "SECONDS_BETWEEN_NOTES", 0)
    MonotoneCorrector(verbose=verbose).fit(FRUIT, NAMES)
    shown = capsys.readouterr()
    assert ("searching class 'lemon'" in shown.err) == verbose
    assert not shown.out


@every_kind
@pytest.mark.parametrize(("load", "floor"), [(load_breast_cancer, 0.85), (load_wine, 0.8)])
def test_a_search_that_is_out_of_reach_turns_to_draws(kind, load, floor, monkeypatch):
    monkeypatch.setattr(voting, "AUTO_WORK", 1_000_000)
    monkeypatch.setattr(draws, "AUTO_DRAWS", 25)
    objects, classes = load(return_X_y=True)
    model = kind().fit(objects[::2], classes[::2])
    assert model.stochastic_
    assert model.score(objects[1::2], classes[1::2]) > floor


def test_by_default_the_search_is_exact_where_it_can_be():
    wine = load_wine(return_X_y=True)
    model = MonotoneCorrector().fit(*wine)
    assert not model.stochastic_
    assert model.rules_ == MonotoneCorrector(draws=None).fit(*wine).rules_


def test_draws_take_fewer_objects_until_they_are_within_reach_and_repeat_by_default(monkeypatch):
    monkeypatch.setattr(voting, "AUTO_WORK", 1)
    monkeypatch.setattr(draws, "AUTO_WORK", 1)
    monkeypatch.setattr(draws, "AUTO_DRAWS", 10)
    first, second = (MonotoneCorrector().fit(*noise(60, 30)).rules_ for _ in range(2))
    assert first == second
    assert 0 < max(map(len, first[0])) <= 2 * 2


def test_the_clock_stops_the_draws_too():
    with pytest.raises(BudgetError, match="max_seconds"):
        MonotoneCorrector(max_seconds=0.05).fit(*noise(200, 100))


def test_representative_rules_from_draws_are_among_the_exact_ones():
    data, options = (
        (np.random.RandomState(0).randint(3, size=(12, 8)), np.arange(12) % 2),
        {"order": "numeric"},
    )
    drawn = RepresentativeVoting(draws=4, max_features=5, **options).fit(*data)
    assert drawn.stochastic_
    assert set() < set(drawn.rules_[0]) < set(RepresentativeVoting(**options).fit(*data).rules_[0])
