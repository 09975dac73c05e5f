"""The catalogue of wrong solutions, each a variation on the plain one."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import Any, Literal

import numpy as np

from rulejudge.arithmetic.floats import Floats, total
from rulejudge.define import Integers, Mistake
from rulejudge.diagnosis.mistakes import Run, catalogue
from rulejudge.problems.trees.formats import Dataset, Output
from rulejudge.problems.trees.plain import Mask, Node, Solver
from rulejudge.schema.input import as_decimals

_right = lru_cache(maxsize=1)(Solver().fit)


def _errors_shown(changed: Callable[[list[float], Dataset], list[float]]) -> Run[Dataset]:
    return lambda data: Output.of(changed(_right(data)[0], data), _right(data)[1])


def _fitted_shown(changed: Callable[[Floats, Dataset], Floats]) -> Run[Dataset]:
    return lambda data: Output.of(_right(data)[0], changed(_right(data)[1], data))


def _until_zero(errors: list[float], data: Dataset) -> list[float]:
    return errors[: next((tree + 1 for tree, error in enumerate(errors) if error < 1e-12), None)]


def _columns(changed: Callable[[Integers], Integers]) -> Solver:
    return Solver(read=lambda data: replace(data, x=changed(data.x)))


def _within_range_of(rows: slice) -> Solver:
    """A solver with no threshold outside the range of these rows. A lone row is its own range."""
    return _columns(lambda x: x.clip(x[rows].min(axis=0), x[rows].max(axis=0)) if len(x) > 1 else x)


def _cuts(kept: Callable[[Node], Mask]) -> Solver:
    return Solver(allowed=lambda node: node.distinct & kept(node))


def _gaining(least: float) -> Solver:
    return _cuts(lambda node: node.gains() - np.square(total(node.residuals)) / node.size >= least)


def _searching_from(error: float) -> Solver:
    return _cuts(lambda node: node.gains() > total(node.residuals * node.residuals) - error)


def _features(kept: Callable[[Node, Integers], Mask]) -> Solver:
    return _cuts(lambda node: kept(node, np.arange(len(node.rows)))[:, np.newaxis])


def _variances_added(node: Node) -> Floats:
    (left, right), (on_left, on_right) = _side_errors(node), node.sizes()
    return -(left / on_left + right / on_right)


def _distance_of_means(node: Node) -> Floats:
    (left, right), (on_left, on_right) = node.sides(node.all_residuals), node.sizes()
    return np.abs(left / on_left - right / on_right)


def _crashes_with_nothing_to_split(data: Dataset) -> Output | None:
    """The output of a solver that takes the best of no splits, unless equal residuals have stopped it."""
    nodes: list[Node] = []
    output = Solver(stops=nodes.append)(data)
    return None if any(not n.distinct.any() and np.ptp(n.residuals) > 1e-9 for n in nodes) else output


def _with_sums_running_on(node: Node) -> Floats:
    """The merits, where each feature's left sum starts from where that of the feature before ended."""
    (left, right), (on_left, on_right) = node.sides(node.all_residuals), node.sizes()
    old = np.append(0, left[:-1, -1].cumsum())[:, np.newaxis]
    return np.asarray(np.square(left + old) / on_left + np.square(right - old) / on_right)


def _surviving_removal(left: Integers, node: Node) -> Integers:
    """The rows that go left, where a removal from the list of a node's rows hides the next from the loop."""
    rows = np.sort(node.rows[0])
    moves, places = np.isin(rows, left), np.arange(node.size)
    last_to_stay = np.maximum.accumulate(np.where(moves, -1, places))
    return np.asarray(rows[moves & ((places - last_to_stay) % 2 == 1)])


def _of_last_feature(node: Node) -> Mask:
    varies = np.flatnonzero(node.distinct.any(axis=1))
    return np.asarray(np.arange(len(node.rows)) == varies.max(initial=0))


def _with_repeats_left_out(node: Node) -> Floats:
    """The merits, where a row joins the left sum only if the next has another value."""
    residuals = node.all_residuals.take(node.rows)
    left, (on_left, on_right) = (residuals[:, :-1] * node.distinct).cumsum(axis=1), node.sizes()
    return np.asarray(np.square(left) / on_left + np.square(total(node.residuals) - left) / on_right)


def _side_errors(node: Node) -> list[Floats]:
    """Each cut's sum of squared errors on the left, and that on the right."""
    sides = zip(node.sides(r := node.all_residuals), node.sides(r * r), node.sizes(), strict=True)
    return [squares - sums * sums / size for sums, squares, size in sides]


def _cutting_equal_values(side: Literal["left", "right"]) -> Solver:
    """A solver that may cut between equal values.

    The rows then go by the threshold, so all those of one value end on this side of it.
    """

    def on_left(values: Integers, at: int) -> Any:
        return at + 1 if values[at] < values[at + 1] else values.searchsorted(values[at], side)

    return Solver(allowed=lambda node: np.ones_like(node.distinct), on_left=on_left)


# fmt: off
MISTAKES: list[Mistake[Dataset]] = catalogue({
    "Fit each tree to y - f, and add the whole of it to f.": [
        ("shrinkage", "scales each tree by a learning rate of 0.1",
         Solver(update=lambda f, step: f + 0.1 * step)),
        ("fits-targets", "fits every tree to the targets instead of the residuals",
         Solver(residuals=lambda y, f: y)),
        ("last-tree-only", "replaces the fitted values by each new tree instead of adding it",
         Solver(update=lambda f, step: step)),
        ("leaves-clipped", "keeps a leaf within 150 of 0",
         Solver(update=lambda f, step: f + step.clip(-150, 150))),
        ("fitted-clipped", "keeps the fitted values within 150 of 0",
         Solver(update=lambda f, step: (f + step).clip(-150, 150))),
        ("half-shrinkage", "scales each tree by a learning rate of 0.5",
         Solver(update=lambda f, step: f + step / 2)),
        ("residuals-negated", "fits each tree to f - y", Solver(residuals=lambda y, f: f - y)),
        ("absolute-residuals", "drops the residuals' signs", Solver(residuals=lambda y, f: abs(y - f))),
    ],
    "A leaf predicts the mean of its rows' residuals.": [
        ("median-leaves", "predicts a leaf's median",
         Solver(leaf=lambda node: np.median(node.residuals))),
        ("smoothed-leaves", "divides a leaf's sum by one more than its size",
         Solver(leaf=lambda node: total(node.residuals) / (node.size + 1))),
        ("sum-leaves", "predicts a leaf's sum", Solver(leaf=lambda node: total(node.residuals))),
        ("leaves-over-all-rows", "divides a leaf's sum by m",
         Solver(leaf=lambda node: total(node.residuals) / len(node.all_residuals))),
    ],
    "The root is at depth 0. A node stays a leaf only at depth d, with equal residuals, or with no split.": [
        ("too-deep", "grows one level too many",
         Solver(read=lambda data: replace(data, d=data.d + 1))),
        ("too-shallow", "grows one level too few",
         Solver(read=lambda data: replace(data, d=data.d - 1))),
        ("pairs-unsplit", "leaves a node of two rows unsplit",
         Solver(stops=lambda node: node.size <= 2)),
        ("least-gain", "makes no split that gains under 0.001", _gaining(1e-3)),
        ("allclose-stops", "takes residuals within a relative 1e-5 for equal, as np.allclose does",
         Solver(stops=lambda node: np.allclose(node.residuals, node.residuals[0]))),
        ("least-range", "takes residuals within 0.001 for equal",
         Solver(stops=lambda node: np.ptp(node.residuals) < 1e-3)),
        ("least-gain-1e-6", "makes no split that gains under 1e-6", _gaining(1e-6)),
        ("constant-feature-stops", "stops at a node as soon as one feature is constant in it",
         Solver(stops=lambda node: not node.distinct.any(axis=1).all())),
        ("no-split-crashes", "crashes at a node in which no feature varies",
         _crashes_with_nothing_to_split),
        ("stumps", "splits only the root, whatever d is", Solver(read=lambda data: replace(data, d=1))),
        ("triples-unsplit", "leaves a node of up to three rows unsplit",
         Solver(stops=lambda node: node.size <= 3)),
    ],
    "Choose the split with the least sum of squared errors over both sides.": [
        ("unweighted-variances", "adds the two sides' variances without weighing them by size",
         Solver(merits=_variances_added)),
        ("distance-of-means", "chooses the split whose sides' means are furthest apart",
         Solver(merits=_distance_of_means)),
        ("small-infinity", "starts its search for the least error from a million", _searching_from(1e6)),
        ("infinity-1e7", "starts its search for the least error from ten million", _searching_from(1e7)),
        ("greatest-error", "chooses the split with the greatest error",
         Solver(merits=lambda node: -node.gains())),
        ("left-side-only", "counts the error of the left side alone",
         Solver(merits=lambda node: -_side_errors(node)[0])),
        ("worse-side-only", "counts the greater of the two sides' errors",
         Solver(merits=lambda node: -np.maximum(*_side_errors(node)))),
        ("squares-of-sums", "adds the squares of the sides' sums without dividing by their sizes",
         Solver(merits=lambda node: np.add(*map(np.square, node.sides(node.all_residuals))))),
        ("last-feature-wins",
         "splits on the last feature that varies, as when the best error is not kept across features",
         _features(lambda node, features: _of_last_feature(node))),
    ],
    "Try every feature in every node, at every cut between two adjacent distinct values.": [
        ("cuts-equal-values", "also splits between equal values",
         Solver(allowed=lambda node: np.ones_like(node.distinct))),
        ("feature-used-once", "does not split a feature again below a split on it",
         _features(lambda node, features: ~np.isin(features, node.used))),
        ("last-feature-skipped", "never tries the last feature",
         _features(lambda node, features: features < features[-1])),
        ("last-cut-skipped", "never tries a feature's last cut",
         _cuts(lambda node: node.values[:, 1:] < node.values[:, -1:])),
        ("last-row-never-alone", "never cuts off a feature's last row alone",
         _cuts(lambda node: node.sizes()[1] > 1)),
        ("no-single-rows", "wants at least two rows on each side",
         _cuts(lambda node: np.minimum(*node.sizes()) > 1)),
        ("weighs-equal-values-below",
         "also weighs cuts between equal values, and then splits with < on the value",
         _cutting_equal_values("left")),
        ("weighs-equal-values-up-to",
         "also weighs cuts between equal values, and then splits with <= on the value",
         _cutting_equal_values("right")),
        ("breaks-at-constant-feature", "ends its search at a feature that is constant in the node",
         _features(lambda node, features: np.logical_and.accumulate(node.distinct.any(axis=1)))),
        ("first-feature-only", "tries feature 0 alone", _features(lambda node, features: features == 0)),
        ("first-cut-skipped", "never cuts off a feature's first row alone",
         _cuts(lambda node: node.sizes()[0] > 1)),
        ("range-without-first-row", "finds a feature's least and greatest value without the first row",
         _within_range_of(slice(1, None))),
        ("range-without-last-row", "finds a feature's least and greatest value without the last row",
         _within_range_of(slice(-1))),
    ],
    "Send left the rows up to the lower of the two values; a middle in integers may equal either.": [
        ("middle-rounded-down", "sends left the values below a middle that is rounded down",
         Solver(on_left=lambda values, at: values.searchsorted((values[at] + values[at + 1]) // 2))),
        ("middle-rounded-to-zero", "sends left the values up to a middle that is rounded towards zero",
         Solver(on_left=lambda values, at: values.searchsorted(int(values[at : at + 2].mean()), "right"))),
        ("lower-value-goes-right", "sends left only the rows below the lower of the two values",
         Solver(on_left=lambda values, at: values.searchsorted(values[at]))),
        ("upper-value-goes-left", "sends left the rows up to the higher of the two values",
         Solver(on_left=lambda values, at: values.searchsorted(values[at + 1], "right"))),
    ],
    "Read features as signed 32-bit integers, and keep targets and sums in 64-bit floats.": [
        ("features-as-text", "sorts a feature's values as text",
         _columns(lambda x: np.unique(x.astype(str), return_inverse=True)[1].reshape(x.shape))),
        ("short-features", "keeps features in 16 bits",
         _columns(lambda x: x.astype(np.int16).astype(np.int64))),
        ("whole-targets", "drops the targets' decimals",
         Solver(read=lambda data: replace(data, y=as_decimals(np.trunc(data.floats), 0)))),
        ("single-precision", "computes in 32-bit floats", Solver(dtype=np.float32)),
    ],
    "Print the sum of squared residuals after each of the t trees, then f for each row in input order.": [
        ("mean-error", "prints the mean of the squared residuals",
         _errors_shown(lambda errors, data: [error / data.m for error in errors])),
        ("error-before-tree", "prints the squared residuals before each tree",
         _errors_shown(lambda errors, data: [total(data.floats * data.floats), *errors][:-1])),
        ("stops-at-zero", "stops adding trees once the fit is perfect", _errors_shown(_until_zero)),
        ("prints-residuals", "prints the residuals instead of the fitted values",
         _fitted_shown(lambda fitted, data: data.floats - fitted)),
        ("rows-left-sorted", "prints the fitted values in the order of the last feature",
         _fitted_shown(lambda fitted, data: fitted[np.argsort(data.columns[-1], kind="stable")])),
        ("root-of-error", "prints the square root of the sum of squared residuals",
         _errors_shown(lambda errors, data: np.sqrt(errors).tolist())),
    ],
    "Clear each sum before the feature or the tree that it belongs to.": [
        ("left-sum-not-reset", "does not clear the left side's sum between features",
         Solver(merits=_with_sums_running_on)),
        ("squares-not-reset", "does not clear the sum of squared residuals between trees",
         _errors_shown(lambda errors, data: list(accumulate(errors)))),
        ("repeats-not-summed", "skips a row with a repeated value before adding it to the left sum",
         Solver(merits=_with_repeats_left_out)),
    ],
    "Make new lists for the residuals and for a node's two sides, and leave the old ones as they are.": [
        ("targets-aliased", "writes the residuals over the targets",
         Solver(kept_targets=lambda targets, residuals: residuals)),
        ("removes-in-loop", "removes the left rows from the list that it loops over, and so skips some",
         Solver(left_rows=_surviving_removal)),
    ],
    "Feature 0 is like any other. Mark a missing split with None or -1, and test for that.": [
        ("zero-as-no-feature", "takes a best split on feature 0 for no split", Solver(is_found=bool)),
        ("first-feature-skipped", "never tries feature 0", _features(lambda node, features: features > 0)),
    ],
    "Keep means and fitted values in floating point. An array made from integers cuts what is put in it.": [
        ("integer-fitted", "holds the fitted values in integers",
         Solver(update=lambda f, step: np.trunc(f + step))),
        ("means-floored", "finds a leaf's mean by floor division",
         Solver(leaf=lambda node: total(node.residuals) // node.size)),
    ],
    "Print a fixed number of decimals; in C++, use std::fixed with std::setprecision.": [
        ("six-digits", "prints six significant digits, as C++ streams do",
         lambda data: Output(Output.of(*_right(data)).rounded("g"))),
    ],
})
