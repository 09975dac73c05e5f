"""The catalogue of wrong solutions, each a variation on the plain one.

`slips.py` and `guards.py` hold the rest of it.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from rulejudge.arithmetic import floats
from rulejudge.arithmetic.floats import Floats
from rulejudge.define import Integers, Mistake
from rulejudge.diagnosis.mistakes import catalogue, first_of_each
from rulejudge.problems.onerule import guards, slips
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.plain import Round, Solver, Vector, keeping, log_odds, sigmoid
from rulejudge.runtime.messages import Message

LN_2, LN_10 = float(floats.log(2)), float(floats.log(10))


def _narrow(x: ArrayLike) -> Floats:
    return np.asarray(x, dtype=np.float32)


def _single(x: ArrayLike) -> Floats:
    return _narrow(x).astype(np.float64)


def _update_by_logit(scores: Floats, steps: Floats) -> Floats:
    """The new scores, where the old ones are recovered from F. Once F is 1, a score stays infinite."""
    f = sigmoid(scores)
    return floats.log(f / (1 - f)) + steps


def _means(now: Round, feature: int, terms: Floats) -> Floats:
    return now.by_value(feature, terms) / np.bincount(now.data.columns[feature])


def _leaves_of_mean_chance(now: Round, feature: int) -> Floats:
    f = _means(now, feature, sigmoid(now.scores))
    return _means(now, feature, now.residuals) / (f * (1 - f))


def _columns(changed: Callable[[Integers], Integers]) -> Solver:
    return Solver(read=lambda data: replace(data, x=changed(data.columns).T))


def _rounds(count: Callable[[Dataset], int]) -> Solver:
    return Solver(read=lambda data: replace(data, k=count(data)))


def _leaves_shown(changed: Callable[[Floats, Integers, Dataset], Floats]) -> Solver:
    """A solver that prints a rule's leaves as a function of them, the feature's column and the input."""
    return Solver(show=lambda j, w, now: [j, *changed(w, now.data.columns[j], now.data)])


def _choosing_by(residuals: Callable[[Round], Vector]) -> Solver:
    return Solver(errors=lambda now: replace(now, residuals=residuals(now)).errors)


def _deviations(now: Round) -> Floats:
    """Each group's standard deviation, which is 0 where there is no group."""
    return np.asarray(np.sqrt(now.group_errors.clip(0) / now.sizes.clip(1)))


def _minorities(now: Round) -> Floats:
    ones = now.totals(now.data.y * 1.0)
    return np.asarray(np.minimum(ones, now.sizes - ones).sum(axis=1))


def _leaves_over(denominators: Callable[[Round, int], Floats]) -> Solver:
    return Solver(rule=lambda now, j: now.by_value(j, now.residuals) / denominators(now, j))


def _scaled_leaves(factor: float) -> Solver:
    return Solver(leaf=lambda sums, weights, sizes: factor * sums / weights)


# fmt: off
MISTAKES: list[Mistake[Dataset]] = catalogue({
    "Choose the feature with the least mean squared distance of the residuals from their group's mean.": [
        ("absolute-error", "chooses by the absolute error",
         Solver(errors=lambda now: now.loss(now.sums / now.sizes, np.abs))),
        ("error-from-leaves", "measures the error from the leaves instead of the mean residuals",
         Solver(errors=lambda now: now.loss(now.sums / now.totals(now.weights)))),
        ("error-from-sums", "measures the error from the groups' sums instead of their means",
         Solver(errors=lambda now: now.loss(now.sums))),
        ("newton-gain", "chooses by the second-order gain, as XGBoost does",
         Solver(errors=lambda now: -now.over_groups(now.sums * now.sums, now.totals(now.weights)))),
        ("unweighted-groups", "adds up the groups' variances, whatever their sizes",
         Solver(errors=lambda now: now.over_groups(now.group_errors, now.sizes))),
        ("sample-variance", "weighs the groups by variances that divide by the size less one",
         Solver(errors=lambda now: now.over_groups(now.group_errors * now.sizes, (now.sizes - 1).clip(1)))),
        ("means-over-all-rows", "divides a group's sum by m to get its mean",
         Solver(errors=lambda now: now.loss(now.sums / now.data.m))),
        ("greatest-error", "chooses the greatest error", Solver(choose=np.argmax)),
        ("features-in-order",
         "takes the features in order, as when the errors are cut to integers, or add up over the features",
         Solver(choose=lambda errors: 0)),
        ("features-backwards",
         "takes the features from the last to the first, as when no best error is stored",
         Solver(choose=lambda errors: len(errors) - 1)),
        ("ranks-once", "ranks the features by the first round's errors, or by the classes",
         _choosing_by(lambda now: now.data.y * 1.0)),
        ("choice-by-rounded-chances", "chooses by y less the predicted class, instead of y - F",
         _choosing_by(lambda now: now.data.y - np.rint(sigmoid(now.scores)))),
        ("choice-by-scores", "chooses by y - H instead of y - F",
         _choosing_by(lambda now: now.data.y - now.scores)),
        ("choice-by-absolute-residuals", "drops the residuals' signs when it chooses",
         _choosing_by(lambda now: abs(now.residuals))),
        ("choice-by-misses", "chooses by the number of rows outside their group's commonest class",
         Solver(errors=_minorities)),
        ("classes-from-mean-residual",
         "measures the distance of the classes from their group's mean residual",
         Solver(errors=lambda now: replace(now, residuals=now.data.y * 1.0).loss(now.sums / now.sizes))),
        ("standard-deviations", "weighs the groups' standard deviations instead of their variances",
         Solver(errors=lambda now: now.over_groups(_deviations(now) * now.sizes, 1))),
        ("mean-of-variances", "averages the groups' variances, whatever their sizes",
         Solver(errors=lambda now: now.over_groups(now.group_errors, now.sizes) / now.value_counts)),
        ("error-over-values", "divides a feature's sum of squares by its number of values",
         Solver(errors=lambda now: now.errors / now.value_counts)),
        ("gain-of-sums", "chooses by the squares of the groups' sums, without dividing by their sizes",
         Solver(errors=lambda now: -now.over_groups(now.sums * now.sums, 1))),
        ("gain-of-means", "chooses by the squares of the groups' means, whatever their sizes",
         Solver(errors=lambda now: -now.over_groups(now.sums * now.sums, now.sizes * now.sizes))),
    ],
    "Each round weighs all the features that no earlier round chose, and only those.": [
        ("reuses-features", "reuses features", Solver(candidates=lambda data, used: list(range(data.n)))),
        ("bars-only-the-last", "bars only the feature of the round before",
         Solver(candidates=lambda data, used: [j for j in range(data.n) if j not in used[-1:]])),
        ("skips-first-feature", "never weighs feature 0",
         Solver(candidates=lambda data, used: [j for j in range(1, data.n) if j not in used])),
        ("skips-last-feature", "never weighs the last feature", _columns(lambda columns: columns[:-1])),
        ("mask-of-32-bits", "marks the used features in a mask of 32 bits",
         Solver(candidates=lambda data, used: sorted(
             set(range(data.n)) - {j % 32 + half for j in used for half in (0, 32)}))),
    ],
    "A leaf is its group's sum of y - F over its sum of F(1-F), and is added in full to the scores.": [
        ("mean-residual-leaf", "takes the mean residual as the leaf",
         Solver(leaf=lambda sums, weights, sizes: sums / sizes)),
        ("mean-over-sum", "divides the mean residual by the sum of F(1-F)",
         Solver(leaf=lambda sums, weights, sizes: sums / sizes / weights)),
        ("weight-is-chance", "divides by the sum of F", Solver(weight=lambda f, _: f)),
        ("weight-is-quarter", "takes F(1-F) as 1/4", Solver(weight=lambda f, _: np.full_like(f, 0.25))),
        ("weight-with-plus", "has F(1+F) for F(1-F)", Solver(weight=lambda f, _: f * (1 + f))),
        ("weight-of-score", "has H(1-H) for F(1-F)", Solver(weight=lambda _, h: h * (1 - h))),
        ("weight-of-mean", "takes F(1-F) of a group's mean F", Solver(rule=_leaves_of_mean_chance)),
        ("weights-of-all-rows", "divides by the sum of F(1-F) over all the rows",
         Solver(leaf=lambda sums, weights, sizes: sums / floats.total(weights))),
        ("sum-of-ratios", "divides row by row, and adds up the ratios",
         Solver(rule=lambda now, j: now.by_value(j, now.residuals / now.weights))),
        ("mean-residual-added", "prints the right leaves, but adds the mean residuals to the scores",
         Solver(steps=lambda t: _means(t.now, t.feature, t.now.residuals)[t.now.data.columns[t.feature]])),
        ("all-leaves-added", "adds every leaf to every score",
         Solver(steps=lambda turn: floats.total(turn.leaves))),
        ("residual-negated", "takes F - y as the residual", Solver(residual=lambda y, f: f - y)),
        ("classes-plus-minus", "takes the classes as -1 and 1", Solver(residual=lambda y, f: 2 * y - 1 - f)),
        ("sigmoid-negated", "has e^H for e^-H in the sigmoid", Solver(sigmoid=lambda h: sigmoid(-h))),
        ("sigmoid-doubled", "has 2H for H in the sigmoid", Solver(sigmoid=lambda h: sigmoid(2 * h))),
        ("learning-rate", "adds a tenth of each leaf", Solver(update=lambda h, steps: h + 0.1 * steps)),
        ("scores-never-updated", "never updates the scores, or F",
         Solver(update=lambda h, steps: h)),
        ("scores-replaced", "replaces the scores by the last leaves", Solver(update=lambda h, steps: steps)),
        ("scores-from-start", "sets the scores to h0 plus the last leaves",
         Solver(steps=lambda t: t.steps - (t.now.earlier[-1].steps if t.now.earlier else 0))),
        ("mean-of-ratios", "divides row by row, and averages the ratios",
         Solver(rule=lambda now, j: _means(now, j, now.residuals / now.weights))),
        ("sum-over-mean", "divides the sum of the residuals by the mean of F(1-F)",
         Solver(leaf=lambda sums, weights, sizes: sums * sizes / weights)),
        ("sum-as-leaf", "takes the sum of the residuals as the leaf",
         Solver(leaf=lambda sums, weights, sizes: sums)),
        ("product-of-sums", "divides by the sum of F times the sum of 1 - F",
         _leaves_over(lambda now, j: now.by_value(j, f := sigmoid(now.scores)) * now.by_value(j, 1 - f))),
        ("weight-of-residual", "has r(1-r) for F(1-F), where r is the residual",
         _leaves_over(lambda now, j: now.by_value(j, now.residuals * (1 - now.residuals)))),
        ("weight-for-plus-minus", "divides by the sum of |r|(2-|r|), which is for the classes -1 and 1",
         _leaves_over(lambda now, j: now.by_value(j, abs(now.residuals) * (2 - abs(now.residuals))))),
        ("weight-is-complement", "divides by the sum of 1 - F", Solver(weight=lambda f, _: 1 - f)),
        ("residual-from-score", "takes y - H as the residual",
         Solver(adjust=lambda now: replace(now, residuals=now.data.y - now.scores))),
        ("residual-from-class", "takes y less the predicted class as the residual",
         Solver(residual=lambda y, f: y - np.rint(f))),
        ("leaves-subtracted", "subtracts the leaves from the scores",
         Solver(update=lambda h, steps: h - steps)),
        ("half-added", "adds half of each leaf, but prints the whole",
         Solver(update=lambda h, steps: h + steps / 2)),
        ("leaves-shrunk", "scales the leaves by a learning rate of 0.1", _scaled_leaves(0.1)),
        ("leaves-halved", "halves the leaves", _scaled_leaves(0.5)),
        ("start-added-again", "adds h0 to the scores again in each round",
         Solver(steps=lambda turn: turn.steps + (turn.now.earlier or [turn])[0].now.scores)),
    ],
    "Every score starts at h0, the natural logarithm of the ones over the zeros, and h0 is printed first.": [
        ("start-zero", "takes h0 as 0, as if the classes were equal", Solver(start=lambda ones, zeros: 0.0)),
        ("start-not-added", "prints h0 but starts the scores at 0", Solver(first_scores=np.zeros_like)),
        ("start-inverted", "divides the zeros by the ones", Solver(start=lambda a, b: log_odds(b, a))),
        ("start-unsigned", "divides the larger class by the smaller",
         Solver(start=lambda a, b: abs(log_odds(a, b)))),
        ("start-share", "divides the ones by all the rows", Solver(start=lambda a, b: log_odds(a, a + b))),
        ("start-halved", "halves h0", Solver(start=lambda a, b: log_odds(a, b) / 2)),
        ("start-base-2", "takes logarithms to base 2", Solver(start=lambda a, b: log_odds(a, b) / LN_2)),
        ("start-base-10", "takes logarithms to base 10", Solver(start=lambda a, b: log_odds(a, b) / LN_10)),
        ("start-smoothed", "adds one to each class", Solver(start=lambda a, b: log_odds(a + 1, b + 1))),
        ("start-integer-division", "divides the ones by the zeros as integers",
         Solver(start=lambda a, b: log_odds(a // b, 1))),
        ("start-clipped", "keeps the fraction of ones between 1% and 99%",
         Solver(start=lambda a, b: log_odds(min(a, 99 * b), min(b, 99 * a)))),
        ("start-not-printed", "does not print h0", Solver(write=lambda rows: rows[1:])),
        ("start-is-share", "takes the fraction of ones itself as h0", Solver(start=lambda a, b: a / (a + b))),
        ("start-is-odds", "takes no logarithm for h0", Solver(start=lambda a, b: a / b)),
        ("scores-start-as-chances", "prints h0, but starts the scores from its sigmoid",
         Solver(first_scores=sigmoid)),
    ],
    "Keep every real number in 64 bits (double, not float).": [
        ("float32", "works in float32",
         Solver(first_scores=_narrow, sigmoid=lambda h: 1 / (1 + _narrow(floats.exp(-h))),
                residual=lambda y, f: _narrow(y - f), errors=lambda now: _single(now.errors))),
        ("float32-start", "holds h0 in float32", Solver(first_scores=_single)),
        ("float32-scores", "holds the scores in float32", Solver(update=lambda h, steps: _single(h + steps))),
        ("float32-exp", "takes exp in float32", Solver(sigmoid=lambda h: 1 / (1 + _single(floats.exp(-h))))),
        ("float32-chances", "holds F in float32", Solver(sigmoid=lambda h: _single(sigmoid(h)))),
        ("float32-residuals", "holds the residuals in float32", Solver(residual=lambda y, f: _single(y - f))),
        ("float32-weights", "holds F(1-F) in float32",
         Solver(weight=lambda f, _: _single(f * (1 - f)))),
        ("float32-leaves", "holds the leaves in float32", Solver(leaf=lambda r, w, sizes: _single(r / w))),
        ("float32-errors", "holds the errors in float32", Solver(errors=lambda now: _single(now.errors))),
        ("float32-gains", "holds the gains in float32", Solver(errors=lambda now: -_single(now.gains))),
    ],
    "Carry the scores H from round to round, not F: a large score rounds F to 1, and can then come back.": [
        ("chances-carried", "carries F from round to round in place of H",
         Solver(update=_update_by_logit)),
        ("logit-of-1", "crashes once F rounds to 1, as when it recovers H from F",
         Solver(update=_update_by_logit, weight=lambda f, _: np.where(f < 1, f * (1 - f), np.nan))),
    ],
    "Use the library's exp.": [
        ("short-e", "takes e as 2.71828", Solver(sigmoid=lambda h: sigmoid(h * floats.log(2.71828)))),
    ],
    "Print a line a round, in order: the feature's number in the input, from 0, then its leaves by value.": [
        ("features-from-1", "numbers the features from 1", Solver(show=lambda j, w, *_: [j + 1, *w])),
        ("place-among-unused", "prints a feature's place among the unused ones",
         Solver(show=lambda j, w, now: [now.candidates.index(j), *w])),
        ("round-for-feature", "prints the round for the feature",
         Solver(show=lambda j, w, now: [now.data.n - len(now.candidates), *w])),
        ("rules-by-feature", "prints the rules in order of feature",
         Solver(write=lambda rows: [rows[0], *sorted(rows[1:])])),
        ("leaves-as-met", "prints the leaves in the order that the values first occur",
         _leaves_shown(lambda leaves, column, _: leaves[list(dict.fromkeys(column.tolist()))])),
        ("leaves-by-text", "sorts the values as text, so that 10 comes before 2",
         _leaves_shown(lambda leaves, *_: leaves[sorted(range(len(leaves)), key=str)])),
        ("leaves-by-size", "sorts the leaves themselves", _leaves_shown(lambda leaves, *_: np.sort(leaves))),
        ("leaves-reversed", "prints the leaves backwards", _leaves_shown(lambda leaves, *_: leaves[::-1])),
        ("last-leaf-lost", "takes the greatest value for s", _leaves_shown(lambda leaves, *_: leaves[:-1])),
        ("zero-leaves-lost", "leaves out the leaves that are 0",
         _leaves_shown(lambda leaves, *_: leaves[abs(leaves) > 1e-12])),
        ("means-printed", "prints the mean residuals instead of the leaves that it adds",
         Solver(show=lambda j, w, now: [j, *_means(now, j, now.residuals)])),
    ],
    "Make room for 1750 rows, 60 features, 60 rounds and 49 values.": [
        ("1749-rows", "has room for 1749 rows", Solver(keeping(lambda data: slice(1749)))),
        ("1000-rows", "has room for 1000 rows", Solver(keeping(lambda data: slice(1000)))),
        ("59-features", "has room for 59 features", _columns(lambda columns: columns[:59])),
        ("59-rounds", "has room for 59 rounds", _rounds(lambda data: min(data.k, 59))),
        ("48-values", "has room for 48 values", _columns(lambda columns: columns.clip(max=47))),
        ("one-digit-values", "reads one digit of each value", _columns(lambda columns: columns % 10)),
        ("int8-counts", "counts a group's rows in a signed byte",
         Solver(count=lambda sizes: (sizes + 128) % 256 - 128)),
        ("uint8-counts", "counts a group's rows in a byte", Solver(count=lambda sizes: sizes % 256)),
    ],
    "Run exactly k rounds, whatever happens to the fit.": [
        ("n-rounds", "runs n rounds", _rounds(lambda data: data.n)),
        ("fewest-rounds", "takes k as 3n/4", _rounds(lambda data: -(-3 * data.n // 4))),
        ("one-round-short", "runs k - 1 rounds", _rounds(lambda data: data.k - 1)),
        ("one-round-over", "runs k + 1 rounds", _rounds(lambda data: data.k + 1)),
        ("stops-when-all-right", "stops once every row is classified rightly",
         Solver(stop=lambda now, _: abs(now.residuals).max() < 0.5)),
    ],
    "Take the table as it is: each feature has its own s, and every row, group and feature counts.": [
        ("equal-s", "gives every feature the greatest s",
         _leaves_shown(lambda leaves, _, data: np.pad(leaves, (0, max(data.value_counts) - len(leaves))))),
        ("s-of-first-feature", "gives every feature at most the s of feature 0",
         _columns(lambda columns: columns.clip(max=columns[0].max()))),
        ("first-row-lost", "skips the first row", Solver(keeping(lambda data: slice(1, None)))),
        ("last-row-lost", "skips the last row", Solver(keeping(lambda data: slice(-1)))),
        ("values-counted-without-first-row", "counts a feature's values without the first row",
         _leaves_shown(lambda leaves, column, _: leaves[: column[1:].max() + 1])),
        ("values-counted-without-last-row", "counts a feature's values without the last row",
         _leaves_shown(lambda leaves, column, _: leaves[: column[:-1].max() + 1])),
        ("repeated-rows-dropped", "counts a repeated row once",
         Solver(keeping(lambda data: first_of_each(np.column_stack([data.x, data.y]))))),
        ("rows-keyed-by-values", "keeps one class for each combination of values",
         Solver(keeping(lambda data: first_of_each(data.x)))),
        ("repeated-features-dropped", "drops a feature that repeats another",
         _columns(lambda columns: columns[first_of_each(columns)])),
        ("no-leaf-for-one-row", "gives a group of one row the leaf 0",
         Solver(leaf=lambda sums, weights, sizes: np.where(sizes > 1, sums / weights, 0))),
        ("identifiers-skipped", "skips a feature that has a value for each row",
         Solver(errors=lambda now: np.where(now.sizes.max(axis=1) > 1, now.errors, np.inf))),
    ],
}) + catalogue(slips.FAMILIES) + [
    Mistake(f"{guard.name}-{size}", Message(guard.description, size=size), Message(advice),
            guard.solver(float(size)))
    for advice, family in guards.FAMILIES.items() for guard in family for size in guard.sizes.split()
]
