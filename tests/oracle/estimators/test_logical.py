import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.utils.estimator_checks import check_estimator

import rulejudge
from rulejudge import NoAnswerError
from rulejudge.datasets import tic_tac_toe
from rulejudge.estimators import (
    BudgetError,
    InseparableError,
    MonotoneCorrector,
    NonMonotoneCorrector,
    RepresentativeVoting,
    boolean_matrix,
    integer_matrix,
)
from rulejudge.estimators.logical import budget, draws, voting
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
    model = (MonotoneCorrector if monotone else NonMonotoneCorrector)(
        covers=covers, method=method, ties="refuse", **options
    )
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
    """Their data has equal objects in different classes."""
    check_estimator(model.set_params(inseparable="skip"))


@pytest.mark.parametrize(("order", "count"), [("equality", 34), ("frequency", 96)])
def test_the_covers_of_tic_tac_toe(order, count):
    every = MonotoneCorrector(covers="irreducible", order=order).fit(BOARDS, WON)
    assert [len(rules) for rules in every.rules_.values()] == [count, count]
    least = MonotoneCorrector(order=order).fit(BOARDS, WON)
    assert [list(map(len, rules)) for rules in least.rules_.values()] == [[9], [9]]


def test_tic_tac_toe_is_learnt_as_well_as_in_the_paper():
    figures = []
    for train, test in StratifiedShuffleSplit(10, test_size=0.2, random_state=0).split(BOARDS, WON):
        model = MonotoneCorrector(covers="irreducible", order="frequency", ties="refuse")
        model.fit(BOARDS[train], WON[train])
        right = model.predict(BOARDS[test]) == WON[test]
        figures.append([right.mean(), np.mean([right[WON[test] == label].mean() for label in (0, 1)])])
    assert min(np.mean(figures, axis=0)) >= 0.99


def test_it_works_in_a_grid_search():
    search = GridSearchCV(
        MonotoneCorrector(),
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
def test_a_tie_is_the_first_class_or_on_request_a_refusal(kind, labels, refusal):
    model = kind(ties="refuse").fit([[0, 0], [1, 1]], labels)
    queries = [[0, 1], [1, 1]]
    assert model.refuses(queries).tolist() == [True, False]
    assert model.predict(queries).tolist() == [refusal, labels[1]]
    assert model.score(queries, labels) == 0.5
    assert kind().fit([[0, 0], [1, 1]], labels).predict(queries).tolist() == labels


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
        ({"order": {"size": [["S", "M"]]}}, "does not match its values"),
        ({"order": {"size": [[1, 2, 3], [3, 1]]}}, "cycle through 3 and 1"),
        ({"n_bins": 1}, "n_bins == 1, must be >= 2"),
        ({"draws": "many"}, "draws, .* must be one of .*auto"),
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


def test_a_feature_with_too_many_values_is_refused():
    with pytest.raises(ValueError, match="'x0' has 1002 values, more than 1000; bin"):
        MonotoneCorrector(n_bins=None).fit(np.arange(1002)[:, None], np.arange(1002) % 2)


@every_kind
def test_ties_suit_metrics_and_ensembles(kind):
    objects, labels, tied = [[0, 0], [1, 1]] * 10, [False, True] * 10, [[0, 1], [1, 1]]
    assert f1_score([False, True], kind().fit(objects, labels).predict(tied)) == 1
    for ensemble in VotingClassifier([("only", kind())]), BaggingClassifier(kind(), 2, random_state=0):
        assert ensemble.fit(objects, labels).predict(tied).tolist() == [False, True]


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


def test_rows_that_binning_makes_equal_are_skipped_unless_asked():
    objects, classes = np.arange(10)[:, None] / 4, [0] * 5 + [1] * 5
    assert MonotoneCorrector().fit(objects, classes).inseparable_pairs_ == [(4, 5)]
    with pytest.raises(InseparableError):
        MonotoneCorrector(inseparable="raise").fit(objects, classes)


@pytest.mark.parametrize(
    ("order", "low", "high"),
    [
        ("equality", "x0 in (-inf, 0.15]", {"x0 in (0.15, inf]", "x0 = missing"}),
        ("numeric", "x0 <= 0.15", {"x0 > 0.15", "x0 = missing"}),
    ],
)
def test_terms_show_bins_and_missing_values(order, low, high):
    model = RepresentativeVoting(order=order, n_bins=2).fit(
        [[0], [0.1], [0.2], [0.3], [None]], [0, 0, 1, 1, 1]
    )
    assert [{str(term) for (term,) in rules} for rules in model.rules_.values()] == [{low}, high]
    assert model.predict([[-5], [0.15], [0.16], [np.nan]]).tolist() == [0, 0, 1, 1]


def test_a_new_number_takes_its_place_beside_missing_values():
    model = RepresentativeVoting(order="numeric").fit([[2], [4], [None]], ["low", "high", "none"])
    assert model.scores([[1], [3], [5], [None]]) == [[0, 1, 0], [0, 0, 0], [1, 0, 0], [0, 0, 1]]


@settings(max_examples=40)
@given(training_sets())
def test_the_papers_matrices_are_the_references(training):
    objects, classes, _ = training
    own, others = own_and_others(objects, classes, 1)
    terms = reference.rank_one_classifiers(own, reference.values_seen(objects))
    boolean, integer = boolean_matrix(objects, classes, 1), integer_matrix(objects, classes, 1)
    assert boolean.cells.tolist() == reference.boolean_matrix(terms, own, others)
    assert integer.cells.tolist() == reference.integer_matrix(own, others)
    assert [(objects[i], objects[j]) for i, j in integer.pairs] == [(a, b) for a in own for b in others]
    assert boolean.features == [feature for ((feature, _),) in terms]
    assert [str(integer.terms[j, value + 1]) for ((j, value),) in terms] == list(map(str, boolean.terms))


@pytest.mark.parametrize("order", ["equality", "frequency"])
def test_the_covers_of_the_boolean_matrix_are_the_correctors_rules(order):
    matrix = boolean_matrix(FRUIT, NAMES, "lemon", order=order)
    rules = [
        tuple(matrix.terms[j] for j in cover) for cover in sorted(rulejudge.minimum_covers(matrix.cells))
    ]
    assert rules == MonotoneCorrector(order=order).fit(FRUIT, NAMES).rules_["lemon"]


def test_the_integer_matrix_numbers_text_and_refuses_a_wrong_label_or_size():
    assert integer_matrix(FRUIT, NAMES, "lemon").cells.tolist() == [[3, 3], [3, 3], [3, 3]]
    with pytest.raises(ValueError, match=r"one of the classes .*'lemon'.*not 'pear'"):
        integer_matrix(FRUIT, NAMES, "pear")
    with pytest.raises(ValueError, match="9,000,000 rows"):
        boolean_matrix(*noise(6000, 4), 0)
