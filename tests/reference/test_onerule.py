from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import assume, given, settings
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import GradientBoostingClassifier

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import expand
from rulejudge.generation.strategies import strategies
from rulejudge.problems.onerule import QUESTION
from rulejudge.problems.onerule.formats import Dataset
from rulejudge_reference.enclosures import Enclosure
from rulejudge_reference.onerule import DivergenceError, fit
from tests.support import case, drawn_table


def fitted(data, digits=9, preferred=None):
    return fit(data.columns.tolist(), data.y.tolist(), data.k, digits, preferred)


@pytest.mark.parametrize("name", ["sample", "tied", "fragile"])
def test_known_answers(name):
    assert rulejudge.solve(case(f"{name}.in")) == case(f"{name}.ans")


def test_a_tie_goes_to_the_lowest_feature_unless_another_of_the_best_is_preferred():
    data = Dataset.parse(case("tied.in"))
    assert fitted(data).rules[0].best == [0, 4]
    assert [fitted(data, preferred={0: wish}).rules[0].feature for wish in (0, 4, 2)] == [0, 4, 0]


def test_divergence_names_the_round_and_the_cause():
    with pytest.raises(DivergenceError, match=r"round 4, feature 1, value 0: the Newton step overshoots"):
        fitted(Dataset.parse(case("divergent.in")))


def test_a_huge_score_on_the_right_side_is_no_divergence():
    m = 1000
    columns = [[0] + [1] * (m - 1), [row % 3 for row in range(m)]]
    model = fit(columns, [1] + [0] * (m - 1), 2, 9)
    assert model.rules[0].leaves[0].rounded(9) == m * 10**9


@pytest.mark.parametrize(
    ("low", "high", "digits", "units"),
    [("0.6249", "0.6251", 2, 63), ("-0.6251", "-0.6249", 2, -63), ("-0.0001", "0.0001", 2, 0)],
)
def test_a_possible_half_rounds_away_from_zero(low, high, digits, units):
    assert Enclosure(Fraction(low), Fraction(high)).rounded(digits) == units


def test_an_exact_half_is_rounded():
    assert rulejudge.solve(case("sample.in"), digits=2).splitlines()[1] == "0 0.63 -2.50 1.67"


def test_global_precision_plays_no_part():
    with mpmath.workprec(10):
        assert rulejudge.solve(case("sample.in")) == case("sample.ans")
        assert mpmath.mp.prec == 10


def flint_rounds(data, features):
    """The statement, word for word, in Arb's balls: each round's errors and leaves."""
    y, columns = data.y.tolist(), data.columns.tolist()
    scores = [(arb(sum(y)) / (len(y) - sum(y))).log()] * len(y)
    for feature in features:
        f = [1 / (1 + (-h).exp()) for h in scores]
        r = [y[j] - f[j] for j in range(len(y))]
        groups = [[[j for j, x in enumerate(c) if x == t] for t in range(max(c) + 1)] for c in columns]
        misses = [[r[j] - sum(r[i] for i in g) / len(g) for g in parts for j in g] for parts in groups]
        leaves = [sum(r[j] for j in g) / sum(f[j] * (1 - f[j]) for j in g) for g in groups[feature]]
        yield [sum(miss * miss for miss in some) / len(y) for some in misses], leaves
        scores = [h + leaves[x] for h, x in zip(scores, columns[feature], strict=True)]


def ball(enclosure):
    return arb(fmpq(*enclosure.low.as_integer_ratio())).union(arb(fmpq(*enclosure.high.as_integer_ratio())))


@settings(max_examples=25)
@given(strategies(Dataset)["rows"])
def test_flint_balls_overlap_our_enclosures_and_both_are_tight(data):
    try:
        model = fitted(data)
    except DivergenceError:
        assume(False)
    with ctx.workprec(4000):
        witness = flint_rounds(data, [rule.feature for rule in model.rules])
        for rule, (errors, leaves) in zip(model.rules, witness, strict=True):
            pairs = [
                *zip(rule.leaves, leaves, strict=True),
                *((e, errors[f]) for f, e in rule.errors.items()),
            ]
            assume(all(theirs.rad() < 1e-100 for _, theirs in pairs))
            for ours, theirs in pairs:
                assert ball(ours).overlaps(theirs)
                assert ours.high - ours.low < 1e-18
            assert not any(errors[other] < errors[rule.feature] for other in rule.errors)


def test_fifty_digits_are_right():
    text = case("fragile.in")
    lines = [line.split() for line in rulejudge.solve(text, digits=50).splitlines()[1:]]
    with ctx.workprec(1000):
        witness = flint_rounds(Dataset.parse(text), [int(line[0]) for line in lines])
        for line, (_, leaves) in zip(lines, witness, strict=True):
            for token, leaf in zip(line[1:], leaves, strict=True):
                assert len(token.partition(".")[2]) == 50
                assert abs(arb(token) - leaf) < arb("5e-51")


class StartFrom(ClassifierMixin, BaseEstimator):
    def __init__(self, scores):
        self.scores = scores

    def fit(self, x, y):
        return self

    def predict_proba(self, x):
        return 1 / (1 + np.exp(np.column_stack([self.scores, -self.scores])))


@pytest.mark.parametrize(
    "data",
    [
        Dataset.parse(case("sample.in")),
        drawn_table("witness", m=200, n=8, k=8, x=(3, 12), ones=35, followers=30),
        expand(QUESTION, {"kind": "tic-tac-toe", "percent": 80, "k": 9}, Stream("witness")),
    ],
    ids=["sample", "random", "tic-tac-toe"],
)
def test_scikit_learn_gives_our_leaves(data):
    model = fitted(data)
    scores = np.full(data.m, float(model.start.middle))
    for rule in model.rules:
        column = data.columns[rule.feature]
        witness = GradientBoostingClassifier(init=StartFrom(scores), n_estimators=1, max_depth=None)
        tree = witness.fit(column[:, None], data.y).estimators_[0, 0]
        steps = np.array([float(leaf.middle) for leaf in rule.leaves])[column]
        assert tree.predict(column[:, None]) == pytest.approx(steps, abs=1e-12)
        scores = scores + steps
