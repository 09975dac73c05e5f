import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.utils.estimator_checks import check_estimator

from rulejudge import NoAnswerError
from rulejudge.datasets import tic_tac_toe
from rulejudge.estimators import (
    BudgetError,
    InseparableError,
    MonotoneCorrector,
    NonMonotoneCorrector,
    RepresentativeVoting,
)
from rulejudge.estimators.logical import budget, voting
from rulejudge_reference import correctors as reference
from rulejudge_reference.covers import irreducible_covers, minimum_covers
from tests.matrices import own_and_others, random_matrix, training_sets

every_kind = pytest.mark.parametrize("kind", [MonotoneCorrector, NonMonotoneCorrector, RepresentativeVoting])
BOARDS, WON = map(np.array, zip(*tic_tac_toe(), strict=True))
FRUIT = pd.DataFrame({"colour": ["red", "red", "green", "yellow"], "size": [1, 3, 3, 2]})
NAMES = ["cherry", "apple", "apple", "lemon"]


def noise(height, width):
    return random_matrix(0, height, width, 0.5).astype(int), np.arange(height) % 2


@st.composite
def ordered_training_sets(draw):
    """The estimator's options; and the same data and order as the reference takes them."""
    objects, classes, queries = draw(training_sets(most_objects=6, most_features=3))
    width, kind = len(objects[0]), draw(st.sampled_from(["equality", "frequency", "numeric", "partial"]))
    two_way = kind in ("frequency", "numeric") and draw(st.booleans())
    counts = [Counter(column) for column in zip(*objects, strict=True)]
    shapes = st.sampled_from([[], [[0, 1]], [[0, 1], [0, 2]], [[0, 2], [1, 2]], [[2, 0], [0, 1], [2, 1]]])
    chains = [[pair for pair in draw(shapes) if set(pair) <= set(seen)] for seen in counts]

    def precedes(feature, first, second):
        if feature >= width:
            return precedes(feature - width, second, first)
        if kind == "frequency":
            return (counts[feature][first], first) <= (counts[feature][second], second)
        if kind == "numeric":
            return first <= second
        return first == second or (kind == "partial" and [first, second] in chains[feature])

    options = {"order": dict(enumerate(chains)) if kind == "partial" else kind, "two_way": two_way}
    doubled = [[item * (1 + two_way) for item in items] for items in (objects, queries)]
    return options, (objects, classes, queries), (precedes, *doubled)


def is_separable(sides, order, monotone=True):
    is_correct = reference.is_monotone_correct if monotone else reference.is_correct
    everyone = [*sides[0][0], *sides[0][1]]
    terms = reference.rank_one_classifiers(everyone, reference.values_seen(everyone), order)
    return all(is_correct(terms, own, others, order) for own, others in sides)


@settings(max_examples=200)
@given(ordered_training_sets(), st.booleans(), st.sampled_from(["minimum", "irreducible"]), st.integers(0, 2))
def test_correctors_score_as_the_reference_does(case, monotone, covers, choice):
    options, (objects, classes, queries), (order, known, asked) = case
    method = ["auto", "runc-m", "alkor"][choice] + "+" * (choice > 0 and covers == "minimum")
    model = (MonotoneCorrector if monotone else NonMonotoneCorrector)(covers=covers, method=method, **options)
    sides = [own_and_others(known, classes, label) for label in sorted(set(classes))]
    if not is_separable(sides, order, monotone):
        with pytest.raises(InseparableError):
            model.fit(objects, classes)
        return
    find = minimum_covers if covers == "minimum" else irreducible_covers
    voters = [(reference.correct_sets(own, others, find, order, monotone), own) for own, others in sides]
    scores = [[reference.corrector_score(item, *side, order, monotone) for side in voters] for item in asked]
    model.fit(objects, classes)
    assert [len(rules) for rules in model.rules_.values()] == [len(sets) for sets, _ in voters]
    assert model.scores(queries) == scores
    assert model.predict(queries).tolist() == [reference.decide(row) for row in scores]
    assert model.predict(objects).tolist() == classes


@settings(max_examples=150)
@given(ordered_training_sets(), st.sampled_from([None, 1, 2]))
def test_representative_voting_scores_as_the_reference_does(case, max_rank):
    options, (objects, classes, queries), (order, known, asked) = case
    model = RepresentativeVoting(max_rank=max_rank, **options)
    sides = [own_and_others(known, classes, label) for label in sorted(set(classes))]
    if not is_separable(sides, order):
        with pytest.raises(InseparableError):
            model.fit(objects, classes)
        return
    voters = [(reference.representative_classifiers(*side, order, max_rank), side[0]) for side in sides]
    scores = [[reference.representative_score(item, *side, order) for side in voters] for item in asked]
    model.fit(objects, classes)
    assert [len(rules) for rules in model.rules_.values()] == [len(found) for found, _ in voters]
    assert model.scores(queries) == scores


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "model",
    [
        MonotoneCorrector(),
        MonotoneCorrector(draws=3, max_features=1.0),
        NonMonotoneCorrector(),
        RepresentativeVoting(),
    ],
    ids=repr,
)
def test_scikit_learns_checks(model):
    """Their data has equal objects in different classes, and they allow no refusal."""
    check_estimator(model.set_params(inseparable="skip", ties="first"))


@pytest.mark.parametrize(("order", "count"), [("equality", 34), ("frequency", 96)])
def test_the_covers_of_tic_tac_toe(order, count):
    every = MonotoneCorrector(covers="irreducible", order=order).fit(BOARDS, WON)
    assert [len(rules) for rules in every.rules_.values()] == [count, count]
    least = MonotoneCorrector(order=order).fit(BOARDS, WON)
    assert [list(map(len, rules)) for rules in least.rules_.values()] == [[9], [9]]


def test_tic_tac_toe_is_learnt_as_well_as_in_the_paper():
    figures = []
    for train, test in StratifiedShuffleSplit(10, test_size=0.2, random_state=0).split(BOARDS, WON):
        model = MonotoneCorrector(covers="irreducible", order="frequency").fit(BOARDS[train], WON[train])
        right = model.predict(BOARDS[test]) == WON[test]
        figures.append([right.mean(), np.mean([right[WON[test] == label].mean() for label in (0, 1)])])
    assert min(np.mean(figures, axis=0)) >= 0.99


def test_it_works_in_a_grid_search():
    search = GridSearchCV(
        MonotoneCorrector(ties="first"),
        {"order": ["equality", "frequency"]},
        cv=StratifiedShuffleSplit(1, test_size=0.2, random_state=0),
    )
    assert balanced_accuracy_score(WON, search.fit(BOARDS, WON).predict(BOARDS)) == 1


def test_rules_are_shown_by_feature_name():
    model = MonotoneCorrector().fit(FRUIT, NAMES)
    assert model.describe(limit=1).splitlines() == [
        "class apple: 1 rule, 2 objects",
        "  of size = 3, an object that has at least",
        "    size = 3: 2 votes",
        "class cherry: 1 rule, 1 object",
        "  of size = 1, an object that has at least",
        "    size = 1: 1 vote",
        "class lemon: 2 rules, 1 object",
        "  of colour = yellow, an object that has at least",
        "    colour = yellow: 1 vote",
        "  ... and 1 more rule",
    ]


@pytest.mark.parametrize(
    ("order", "apples"),
    [
        ({"size": "numeric"}, {"colour = green", "size >= 3", "colour = red and size >= 2"}),
        ({"colour": "frequency"}, {"colour not in {red, yellow}", "size = 3"}),
        ({"colour": [["green", "cool"], ["blue", "cool"]]}, {"colour in {blue, cool, green}", "size = 3"}),
    ],
)
def test_a_term_shows_the_values_that_it_accepts(order, apples):
    model = RepresentativeVoting(order=order, two_way="size" in order).fit(FRUIT, NAMES)
    assert {" and ".join(map(str, rule)) for rule in model.rules_["apple"]} == apples


def test_a_users_order_is_transitive_and_its_reverse_repeats_no_term():
    model = RepresentativeVoting(order={0: [["b", "c"], ["a", "b"]]}).fit(
        [["a"], ["c"], ["d"], ["z"]], [0, 0, 1, 1]
    )
    assert model.describe().splitlines() == [
        "class 0: 1 rule, 2 objects",
        "  x0 in {a, b, c}: 2 votes",
        "class 1: 2 rules, 2 objects",
        "  x0 = d: 1 vote",
        "  x0 = z: 1 vote",
    ]


def test_names_cannot_drive_the_terminal():
    text = MonotoneCorrector().fit(pd.DataFrame({"\x1b[2J": ["\x07", "b"]}), ["\x1b", "x"]).describe()
    assert all(line.isprintable() for line in text.splitlines())


@every_kind
@pytest.mark.parametrize(
    ("labels", "refusal"),
    [
        ([0, 1], -1),
        ([-1, 1], -2),
        ([False, True], -1),
        (["a", "b"], "refused"),
        (["a", "refused"], "refused_"),
    ],
)
def test_a_tie_is_a_refusal_with_a_label_of_its_own(kind, labels, refusal):
    model = kind().fit([[0, 0], [1, 1]], labels)
    queries = [[0, 1], [1, 1]]
    assert model.refuses(queries).tolist() == [True, False]
    assert model.predict(queries).tolist() == [refusal, labels[1]]
    assert model.score(queries, labels) == 0.5
    assert model.set_params(ties="first").predict(queries).tolist() == labels


@every_kind
def test_inseparable_pairs_are_named_or_skipped(kind):
    objects, classes = [[0], [1], [1], [2], [1]], [0, 0, 1, 1, 0]
    with pytest.raises(InseparableError, match="rows 1 and 2 ") as raised:
        kind().fit(objects, classes)
    assert pickle.loads(pickle.dumps(raised.value)).pairs == [(1, 2)]
    model = kind(inseparable="skip").fit(objects, classes)
    assert model.inseparable_pairs_ == [(1, 2)]
    assert model.predict([[0], [2]]).tolist() == [0, 1]


def test_too_many_inseparable_pairs_cannot_be_skipped(monkeypatch):
    monkeypatch.setattr(voting, "MAX_INSEPARABLE_PAIRS", 10)
    with pytest.raises(InseparableError, match=r"6 more pairs.*too many to skip"):
        MonotoneCorrector(order="numeric", two_way=False, inseparable="skip").fit(
            np.arange(20)[:, None], np.arange(20) % 2
        )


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
    model = kind().fit([[0], [1]], [0, 1]).set_params(**limit)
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
        MonotoneCorrector().fit(*noise(30, 30))


@pytest.mark.parametrize("verbose", [True, False])
def test_a_long_fit_shows_progress(verbose, monkeypatch, capsys):
    monkeypatch.setattr(budget, "SECONDS_BETWEEN_NOTES", 0)
    MonotoneCorrector(verbose=verbose).fit(FRUIT, NAMES)
    shown = capsys.readouterr()
    assert ("searching class 'lemon'" in shown.err) == verbose
    assert not shown.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covers": "all"}, "covers must be one of"),
        ({"method": "alkor"}, r"method, for minimum covers, must be one of .*alkor\+"),
        ({"order": "size"}, "order must be one of"),
        ({"order": [["a", "b"]]}, "order must be one of"),
        ({"order": {"weight": "numeric"}}, "'weight', which is neither"),
        ({"order": "numeric"}, "'colour' holds text"),
        ({"order": {"colour": ["red", "green"]}}, "list of ascending lists"),
        ({"order": {"size": [["1", "2"]]}}, "does not match its values"),
        ({"order": {"size": [[1, 2, 3], [3, 1]]}}, "cycle through 3 and 1"),
        ({"draws": 0}, "draws must be a positive whole number"),
        ({"draws": 10**9}, "draws must be at most"),
        ({"draws": 2, "max_features": 3}, "a count up to 2"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"max_seconds": "1"}, "max_seconds must be a positive number"),
        ({"ties": "random"}, "ties must be one of"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        MonotoneCorrector(**options).fit(FRUIT, NAMES)


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ([["a"], [None]], "'x0' has None in row 1"),
        ([[1.0], [np.nan]], "'x0' has nan in row 1"),
        ([[1], ["1"]], "has '1' in row 1, but its values are numbers"),
        (np.arange(1002)[:, None], "1002 values, more than 1000; bin it"),
    ],
)
def test_bad_data(objects, message):
    with pytest.raises(ValueError, match=message):
        MonotoneCorrector().fit(objects, np.arange(len(objects)) % 2)


def test_numbers_beside_text_stay_numbers():
    model = MonotoneCorrector().fit(FRUIT.to_numpy(), NAMES)
    assert model.predict([["blue", 3]]).tolist() == ["apple"]
    with pytest.raises(ValueError, match="its values are numbers"):
        model.predict(np.array([["blue", 3]]))
