"""The logical classifiers: their scores, rules and options."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.utils.estimator_checks import check_estimator

from rulejudge.estimators import (
    InseparableError,
    MonotoneCorrector,
    NonMonotoneCorrector,
    RepresentativeVoting,
)
from rulejudge.estimators.logical import voting
from rulejudge_reference import correctors as reference
from rulejudge_reference.covers import irreducible_covers, minimum_covers
from tests.matrices import own_and_others, training_sets
from tests.oracle.estimators.logical import BOARDS, FRUIT, NAMES, WON, every_kind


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
