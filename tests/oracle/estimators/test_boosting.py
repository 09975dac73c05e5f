import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_wine, make_classification, make_friedman1
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OrdinalEncoder
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

import rulejudge
from rulejudge.estimators import BoostedTreesRegressor, DivergenceError, OneRuleBoostingClassifier
from rulejudge.problems.onerule.formats import Dataset
from tests.support import case

WEATHER = pd.DataFrame(
    {
        "sky": ["sun", "sun", "rain", "rain", "cloud", "cloud", "sun", "rain", None, None],
        "wind": pd.Categorical(["low", "high", "low", "high", "low", "high", "low", "low", "high", "low"]),
        "day": pd.array([1, 2, 3, 1, 2, 3, 1, 2, pd.NA, 1], dtype="Int64"),
    }
)
PLAYED = ["yes", "no", "yes", "no", "yes", "yes", "no", "yes", "no", "no"]


@parametrize_with_checks([OneRuleBoostingClassifier(), BoostedTreesRegressor()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    # One check skips itself without this.
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.mark.parametrize("estimator", [OneRuleBoostingClassifier(), BoostedTreesRegressor()])
def test_column_names_are_held_to(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def fitted_on(name, **options):
    data = Dataset.parse(case(name))
    return OneRuleBoostingClassifier(**{"n_estimators": data.k, **options}).fit(data.columns.T, data.y)


@pytest.mark.parametrize("name", ["sample.in", "tied.in", "fragile.in"])
def test_the_classifier_finds_the_references_rules(name):
    model = fitted_on(name)
    found = [model.start_, *(x for feature, leaves in model.rules_ for x in (feature, *leaves.values()))]
    assert found == pytest.approx(list(map(float, rulejudge.solve(case(name)).split())), abs=1e-6)


def test_text_categories_and_missing_values_fit_as_their_codes_do():
    codes = WEATHER.apply(lambda column: pd.factorize(column, use_na_sentinel=False)[0])
    by_text, by_code = (OneRuleBoostingClassifier().fit(table, PLAYED) for table in (WEATHER, codes))
    assert by_text.decision_function(WEATHER) == pytest.approx(by_code.decision_function(codes))
    assert set(by_text.predict(WEATHER)) == {"yes", "no"}


def test_an_unseen_value_adds_nothing():
    model = OneRuleBoostingClassifier().fit(WEATHER, PLAYED)
    rows = pd.DataFrame({"sky": ["snow", "snow"], "wind": [None, "low"], "day": [9, 9]})
    assert model.decision_function(rows) == pytest.approx(
        [model.start_, model.start_ + dict(model.rules_)[1]["low"]]
    )


def test_a_divergent_fit_names_its_round_and_fewer_rounds_work():
    with pytest.raises(DivergenceError, match=r"diverges at round (\d+)") as error:
        fitted_on("divergent.in")
    rounds = int(str(error.value).split("round ")[1].split(":")[0])
    with pytest.raises(DivergenceError):
        fitted_on("divergent.in", n_estimators=rounds)
    assert len(fitted_on("divergent.in", n_estimators=rounds - 1).rules_) == rounds - 1


def test_rows_fitted_past_float64s_reach_are_no_divergence():
    table, labels = np.tile(np.arange(4)[:, None], 800), [0, 1, 0, 1]
    model = OneRuleBoostingClassifier().fit(table, labels)
    assert model.predict_proba(table)[:, 1] == pytest.approx(labels)


def test_the_classifier_works_in_a_pipeline():
    table, labels = make_classification(400, 6, random_state=0)
    pipeline = make_pipeline(
        KBinsDiscretizer(encode="ordinal", strategy="uniform"), OneRuleBoostingClassifier(2)
    )
    assert cross_val_score(pipeline, table, labels).mean() > 0.8


@pytest.mark.parametrize(("load", "floor"), [(load_breast_cancer, 0.90), (load_wine, 0.88)])
def test_measurements_are_learnt_with_the_defaults(load, floor):
    assert cross_val_score(OneRuleBoostingClassifier(), *load(return_X_y=True)).mean() >= floor


def test_each_of_several_classes_is_fitted_against_the_rest():
    table, labels = load_wine(return_X_y=True)
    model = OneRuleBoostingClassifier(3).fit(table, labels)
    wrapped = OneVsRestClassifier(OneRuleBoostingClassifier(3)).fit(table, labels)
    assert model.rules_ == {label: one.rules_ for label, one in enumerate(wrapped.estimators_)}
    assert model.predict_proba(table) == pytest.approx(wrapped.predict_proba(table))


@pytest.mark.parametrize("rate", [1, 0.3])
def test_the_classifier_follows_the_formulas_for_rate_and_weights(rate):
    random = np.random.RandomState(0)
    table, labels, weights = random.randint(3, size=(80, 5)), random.randint(2, size=80), random.rand(80) ** 4
    model = OneRuleBoostingClassifier(learning_rate=rate).fit(table, labels, weights)
    scores, unused = np.full(80, np.log(weights @ labels / (weights @ (1 - labels)))), set(range(5))
    for feature, leaves in model.rules_:
        chances = 1 / (1 + np.exp(-scores))
        sums = [np.bincount(column, weights * (labels - chances)) for column in table.T]
        assert feature == max(unused, key=lambda j: sum(sums[j] ** 2 / np.bincount(table[:, j], weights)))
        expected = rate * sums[feature] / np.bincount(table[:, feature], weights * chances * (1 - chances))
        assert list(leaves.values()) == pytest.approx(expected)
        scores, unused = scores + expected[table[:, feature]], unused - {feature}
    assert model.decision_function(table) == pytest.approx(scores)


@pytest.mark.parametrize("rate", [1, 0.1])
@pytest.mark.parametrize("power", [0, 1])
def test_the_regressor_takes_rate_and_weights_as_scikit_learn_does(rate, power):
    table, targets = make_friedman1(400, noise=1, random_state=1)
    table, weights = np.round(table * 1024), 7 * np.random.RandomState(0).rand(400) ** power
    ours = BoostedTreesRegressor(8, 2, rate).fit(table, targets, weights if power else None)
    theirs = GradientBoostingRegressor(learning_rate=rate, n_estimators=8, max_depth=2)
    assert ours.predict(table) == pytest.approx(theirs.fit(table, targets, weights).predict(table))
    assert ours.squared_errors_ == pytest.approx(theirs.train_score_ * (weights.sum() if power else 400))


@pytest.mark.parametrize("kind", [OneRuleBoostingClassifier, BoostedTreesRegressor])
@pytest.mark.parametrize(
    ("rate", "weights", "message"),
    [
        (0, None, "learning_rate must be above 0 and at most 1, not 0"),
        (np.nan, None, "learning_rate"),
        (1, [1, -1, 1], "negative in row 1"),
        (1, [1, np.nan, 1], "sample_weight contains NaN"),
        (1, [1, 1], "there are 3 rows"),
        (1, [0, 0, 0], "zero in every row"),
    ],
)
def test_bad_rates_and_weights(kind, rate, weights, message):
    with pytest.raises(ValueError, match=message):
        kind(learning_rate=rate).fit([[0], [1], [2]], [0, 1, 0], weights)


def test_the_regressor_predicts_new_rows_as_scikit_learn_does():
    # Large leaves and values that float32 holds, so that the thresholds are the same too.
    table, targets = make_friedman1(1000, noise=1, random_state=0)
    table = np.round(table * 1024)
    ours = BoostedTreesRegressor(5, 2).fit(table[:800], targets[:800])
    theirs = GradientBoostingRegressor(init="zero", learning_rate=1, n_estimators=5, max_depth=2)
    assert ours.predict(table) == pytest.approx(theirs.fit(table[:800], targets[:800]).predict(table))
    assert ours.squared_errors_ == pytest.approx(800 * theirs.train_score_)


def test_the_regressor_parts_neighbouring_floats_and_breaks_ties_low():
    table = [[1 + 2.0**-52], [1 + 2.0**-51]]
    assert BoostedTreesRegressor(1, 1).fit(table, [0, 1]).predict(table).tolist() == [0, 1]
    assert BoostedTreesRegressor(1, 1).fit([[1], [2], [3]], [0, 1, 0]).trees_[0].threshold == 1.5


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_targets_whose_squares_leave_float64_are_refused(size):
    with pytest.raises(ValueError, match="scale y"):
        BoostedTreesRegressor().fit([[0], [1]], [0, size])


def test_the_regressor_works_in_a_searched_pipeline():
    table, targets = make_friedman1(300, random_state=0)
    frame = pd.DataFrame(table).add_prefix("x").assign(kind=["a", "b"] * 150)
    pipeline = make_pipeline(
        make_column_transformer((OrdinalEncoder(), ["kind"]), remainder="passthrough"),
        BoostedTreesRegressor(),
    )
    search = GridSearchCV(pipeline, {"boostedtreesregressor__max_depth": [1, 2]}, cv=3)
    assert search.fit(frame, targets + 20 * (frame["kind"] == "a")).best_score_ > 0.8


def test_without_scikit_learn_the_extra_is_named():
    script = "import sys; sys.modules['sklearn'] = None; import rulejudge; rulejudge.estimators"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "`sklearn` extra" in result.stderr.splitlines()[-1]
