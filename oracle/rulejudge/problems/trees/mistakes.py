"""The catalogue of wrong solutions, each a variation on the plain one."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from rulejudge.define.problem import Mistake
from rulejudge.numerics.floats import Floats, total
from rulejudge.problems.trees.data import Dataset, Integers, decimals
from rulejudge.problems.trees.output import layout
from rulejudge.problems.trees.plain import Mask, Model, Node, Solver, printed

Run = Callable[[Dataset], str]

_right_model = lru_cache(maxsize=1)(Solver().fit)


def _written(write: Callable[[Model], str], data: Dataset) -> str:
    return write(_right_model(data))


def _errors_shown(changed: Callable[[Model], list[float]]) -> Run:
    return partial(_written, lambda model: printed(model._replace(errors=changed(model))))


def _fitted_shown(changed: Callable[[Model], Floats]) -> Run:
    return partial(_written, lambda model: printed(model._replace(fitted=changed(model))))


def _six_digits(model: Model) -> str:
    return layout(map("{:g}".format, model.errors), map("{:g}".format, model.fitted.tolist()))


def _until_zero(model: Model) -> list[float]:
    count = next((tree + 1 for tree, error in enumerate(model.errors) if error < 1e-12), None)
    return model.errors[:count]


def _columns(changed: Callable[[Integers], Integers]) -> Run:
    return Solver(read=lambda data: replace(data, columns=changed(data.columns))).run


def _in_text_order(columns: Integers) -> Integers:
    return np.unique(columns.astype(str), return_inverse=True)[1].reshape(columns.shape)


def _cuts(kept: Callable[[Node], Mask]) -> Run:
    return Solver(allowed=lambda node: node.distinct & kept(node)).run


def _features(kept: Callable[[Node, Integers], Mask]) -> Run:
    return _cuts(lambda node: kept(node, np.arange(len(node.rows)))[:, np.newaxis])


def _variances_added(node: Node) -> Floats:
    r = node.all_residuals
    left, right = (
        squares / size - (sums / size) * (sums / size)
        for sums, squares, size in zip(node.sides(r), node.sides(r * r), node.sizes(), strict=True)
    )
    return -(left + right)


def _distance_of_means(node: Node) -> Floats:
    (left, right), (on_left, on_right) = node.sides(node.all_residuals), node.sizes()
    return np.abs(left / on_left - right / on_right)


def _error_under_a_million(node: Node) -> Mask:
    return node.gains() > float(total(node.residuals * node.residuals)) - 1e6


def _gain(node: Node) -> Floats:
    whole = float(total(node.residuals))
    return node.gains() - whole * whole / node.size


def _whole_middle(values: Integers, place: int) -> int:
    return math.trunc((int(values[place]) + int(values[place + 1])) / 2)


def _crashes_with_nothing_to_split(data: Dataset) -> str | None:
    """It takes the best of no splits, unless equal residuals have stopped it."""
    stuck = []

    def stops(node: Node) -> bool:
        stuck.append(not node.distinct.any() and np.ptp(node.residuals) > 1e-9)
        return False

    output = Solver(stops=stops).run(data)
    return None if any(stuck) else output


# fmt: off
FAMILIES: dict[str, list[tuple[str, str, Callable[[Dataset], str | None]]]] = {
    "Fit each tree to y - f, and add the whole of it to f.": [
        ("shrinkage", "scales each tree by a learning rate of 0.1",
         Solver(update=lambda f, step: f + 0.1 * step).run),
        ("fits-targets", "fits every tree to the targets instead of the residuals",
         Solver(residuals=lambda y, f: y).run),
        ("last-tree-only", "replaces the fitted values by each new tree instead of adding it",
         Solver(update=lambda f, step: step).run),
    ],
    "A leaf predicts the mean of its rows' residuals.": [
        ("median-leaves", "predicts a leaf's median",
         Solver(leaf=lambda node: np.median(node.residuals)).run),
        ("smoothed-leaves", "divides a leaf's sum by one more than its size",
         Solver(leaf=lambda node: total(node.residuals) / (node.size + 1)).run),
    ],
    "The root is at depth 0. A node stays a leaf only at depth d, with equal residuals, or with no split.": [
        ("too-deep", "grows one level too many",
         Solver(read=lambda data: replace(data, d=data.d + 1)).run),
        ("too-shallow", "grows one level too few",
         Solver(read=lambda data: replace(data, d=data.d - 1)).run),
        ("pairs-unsplit", "leaves a node of two rows unsplit",
         Solver(stops=lambda node: node.size <= 2).run),
        ("least-gain", "makes no split that gains under 0.001",
         _cuts(lambda node: _gain(node) >= 1e-3)),
        ("constant-feature-stops", "stops at a node as soon as one feature is constant in it",
         Solver(stops=lambda node: not node.distinct.any(axis=1).all()).run),
        ("no-split-crashes", "crashes at a node in which no feature varies",
         _crashes_with_nothing_to_split),
    ],
    "Choose the split with the least sum of squared errors over both sides.": [
        ("unweighted-variances", "adds the two sides' variances without weighing them by size",
         Solver(merits=_variances_added).run),
        ("distance-of-means", "chooses the split whose sides' means are furthest apart",
         Solver(merits=_distance_of_means).run),
        ("small-infinity", "starts its search for the least error from a million",
         _cuts(_error_under_a_million)),
    ],
    "Try every feature in every node, at every cut between two adjacent distinct values.": [
        ("cuts-equal-values", "also splits between equal values",
         Solver(allowed=lambda node: np.ones_like(node.distinct)).run),
        ("feature-used-once", "does not split a feature again below a split on it",
         _features(lambda node, features: ~np.isin(features, node.used))),
        ("last-feature-skipped", "never tries the last feature",
         _features(lambda node, features: features < features[-1])),
        ("last-cut-skipped", "never tries a feature's last cut",
         _cuts(lambda node: node.values[:, 1:] < node.values[:, -1:])),
        ("no-single-rows", "wants at least two rows on each side",
         _cuts(lambda node: np.minimum(*node.sizes()) > 1)),
    ],
    "Send left the rows up to the lower of the two values; a middle in integers may equal either.": [
        ("middle-rounded-down", "sends left the values below a middle that is rounded down",
         Solver(on_left=lambda values, at: values.searchsorted((values[at] + values[at + 1]) // 2)).run),
        ("middle-rounded-to-zero", "sends left the values up to a middle that is rounded towards zero",
         Solver(on_left=lambda values, at: values.searchsorted(_whole_middle(values, at), "right")).run),
    ],
    "Read features as signed 32-bit integers, and keep targets and sums in 64-bit floats.": [
        ("features-as-text", "sorts a feature's values as text", _columns(_in_text_order)),
        ("short-features", "keeps features in 16 bits",
         _columns(lambda x: x.astype(np.int16).astype(np.int64))),
        ("whole-targets", "drops the targets' decimals",
         Solver(read=lambda data: replace(data, targets=decimals(np.trunc(data.floats), 0))).run),
        ("single-precision", "computes in 32-bit floats", Solver(dtype=np.float32).run),
    ],
    "Print the sum of squared residuals after each of the t trees, then f for each row in input order.": [
        ("mean-error", "prints the mean of the squared residuals",
         _errors_shown(lambda model: [error / model.data.m for error in model.errors])),
        ("error-before-tree", "prints the squared residuals before each tree",
         _errors_shown(lambda model: [total(model.data.floats * model.data.floats), *model.errors][:-1])),
        ("stops-at-zero", "stops adding trees once the fit is perfect", _errors_shown(_until_zero)),
        ("prints-residuals", "prints the residuals instead of the fitted values",
         _fitted_shown(lambda model: model.data.floats - model.fitted)),
        ("rows-left-sorted", "prints the fitted values in the order of the last feature",
         _fitted_shown(lambda model: model.fitted[np.argsort(model.data.columns[-1], kind="stable")])),
    ],
    "Print a fixed number of decimals; in C++, use std::fixed with std::setprecision.": [
        ("six-digits", "prints six significant digits, as C++ streams do", partial(_written, _six_digits)),
    ],
}
"""Each mistake's name, description and output, under the advice that they share."""
# fmt: on


def mistakes() -> list[Mistake[Dataset]]:
    return [
        Mistake(name, text, advice, run) for advice, family in FAMILIES.items() for name, text, run in family
    ]
